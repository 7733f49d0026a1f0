// A counting sort into cells of a few pixels, which follow a Hilbert curve. A full sort would take
// as long as half a frame.
#include "pixel_order.hpp"

#include <numeric>
#include <string>

#include <pairfold/detail/curve.hpp>

#include "beamforming/acquisition/scene.hpp"

namespace pairfold::bf {

SortedPixels sort_pixels(const detail::Call& call, Span<const double, 2> pixels) {
  const auto count = static_cast<Index>(pixels.extent(0));
  if (count == 0) return {};
  const auto position = [&](Index p) { return pixel_position(pixels, p); };
  Position low = position(0);
  Position high = low;
  for (Index p = 0; p < count; ++p) {
    const Position x = position(p);
    if (!std::isfinite(norm2(x))) call.fail("pixels[" + std::to_string(p) + "] is not finite");
    low = Position::from([&](int d) { return smaller(low[d], x[d]); });
    high = Position::from([&](int d) { return larger(high[d], x[d]); });
  }

  const Position sides = high - low;
  const int axes = sides[1] > 0 ? 3 : 2;
  int bits = 0;
  while (std::int64_t{16} << (axes * bits) < count) ++bits;
  const double side = larger(larger(sides[0], sides[1]), larger(sides[2], 1e-100));
  const double cells_per_metre = 0.999 * (1 << bits) / side;

  std::vector<Index> rank_of_cell(std::size_t{1} << (axes * bits), -1);
  std::vector<Index> starts(rank_of_cell.size() + 1);
  std::vector<Index> ranks(count);
  for (Index p = 0; p < count; ++p) {
    const Position x = (position(p) - low) * cells_per_metre;
    const auto at = Vec<std::uint32_t, 3>::from([&](int d) { return static_cast<int>(x[d]); });
    Index& rank = rank_of_cell[(at[1] << bits | at[2]) << bits | at[0]];
    if (rank < 0) {
      const int finer = detail::curve_bits - bits;
      const std::uint64_t key =
          detail::hilbert_key({at[0] << finer, at[2] << finer, at[1] << finer}, axes);
      rank = static_cast<Index>(key >> (axes * finer));
    }
    ranks[p] = rank;
    ++starts[rank + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  SortedPixels sorted{std::vector<Position>(count), std::vector<Index>(count)};
  for (Index p = 0; p < count; ++p) {
    const Index place = starts[ranks[p]]++;
    sorted.positions[place] = position(p);
    sorted.order[place] = p;
  }
  return sorted;
}

}  // namespace pairfold::bf
