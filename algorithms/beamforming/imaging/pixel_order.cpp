// A counting sort into cells of a few pixels; a full sort would take longer than a frame. The cells
// wind to and fro at each depth, so that a tile needs nearly the same samples as the one before it.
#include "pixel_order.hpp"

#include <numeric>
#include <string>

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

  const int across = 1 << bits;
  const int rows = axes == 3 ? across : 1;
  std::vector<Index> starts((std::size_t{1} << (axes * bits)) + 1);
  std::vector<Index> ranks(count);
  for (Index p = 0; p < count; ++p) {
    const Position x = (position(p) - low) * cells_per_metre;
    const auto wind = [](Index outer, double at, int cells) {
      const auto cell = static_cast<Index>(at);
      return outer * cells + (outer % 2 == 0 ? cell : cells - 1 - cell);
    };
    ranks[p] = wind(wind(static_cast<Index>(x[2]), x[1], rows), x[0], across);
    ++starts[ranks[p] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  SortedPixels sorted{std::vector<TilePositions>(divide_up(count, tile_pixels)),
                      std::vector<Index>(count)};
  const auto put = [&](Index place, const Position& x) {
    for (int d = 0; d < 3; ++d)
      sorted.tiles[place / tile_pixels].along[d][place % tile_pixels] = x[d];
  };
  for (Index p = 0; p < count; ++p) {
    const Index place = starts[ranks[p]]++;
    put(place, position(p));
    sorted.order[place] = p;
  }
  for (Index place = count; place % tile_pixels != 0; ++place)
    put(place, position(sorted.order.back()));
  return sorted;
}

}  // namespace pairfold::bf
