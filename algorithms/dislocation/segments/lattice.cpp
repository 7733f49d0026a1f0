#include "lattice.hpp"

#include <algorithm>
#include <string>

namespace pairfold::dislocation {
namespace {

/// The sum over rings 0 to k gets a share proportional to N_k^e / prod (1 / N_k^2 - 1 / N_j^2). A
/// ring's weight is the total share of the sums that hold it.
Vec<double, Lattice::weighted_rings> extrapolating_weights(int rings, int periodic_axes) {
  const int terms = std::clamp(rings - 1, 0, Lattice::weighted_rings);
  const auto inverse_square = [&](int k) { return std::pow(rings - k + 0.5, -2); };
  Vec<double, Lattice::weighted_rings + 1> running{};
  double total = 0;
  for (int k = 0; k <= terms; ++k) {
    double share = std::pow(rings - k + 0.5, 3 - periodic_axes);
    for (int j = 0; j <= terms; ++j) share /= j == k ? 1 : inverse_square(k) - inverse_square(j);
    running[k] = total += share;
  }
  return Vec<double, Lattice::weighted_rings>::from(
      [&](int k) { return k < terms ? running[k] / total : 1; });
}

int axes_of(const Vector& size) { return int{size[0] > 0} + int{size[1] > 0} + int{size[2] > 0}; }
Vector sizes_of(const Periodicity& periodic) {
  return {periodic.size_x, periodic.size_y, periodic.size_z};
}
bool is_endless(int images) { return images == automatic_images || images == all_images; }

/// Along one axis, twelve for each period of the extent err by about 1e-10.
int rings_along_a_line(const detail::Call& call, double period, double extent) {
  const double rings = std::ceil(12 * std::max(extent / period, 1.0));
  if (rings <= 1e5) return static_cast<int>(rings);
  call.fail("the segments and points span " + detail::number_text(extent / period) +
            " periods, too much for a periodic sum");
}

}  // namespace

void require_few_copies(const detail::Call& call, double copies) {
  call.require("the number of segments with their images", copies, copies <= 1e8,
               "at most 100,000,000");
}

bool needs_extent(const Periodicity& periodic) {
  return is_endless(periodic.images) && axes_of(sizes_of(periodic)) == 1;
}

Lattice checked_lattice(const detail::Call& call, const Periodicity& periodic,
                        std::int64_t segments, double extent) {
  const Vector size = sizes_of(periodic);
  const int axes = axes_of(size);
  const double longest = std::max({size[0], size[1], size[2]});
  int rings = periodic.images;
  call.require("images", rings, is_endless(rings) || (rings >= 0 && rings <= most_periodic_images),
               ("from 0 to " + std::to_string(most_periodic_images)).c_str());
  for (int d = 0; d < 3; ++d) {
    call.require((std::string("size_") + "xyz"[d]).c_str(), size[d], size[d] >= 0, "at least 0");
    call.require("the longest period over the shortest", size[d] > 0 ? longest / size[d] : 1,
                 rings == 0 || size[d] == 0 || longest <= 1e4 * size[d], "at most 10,000");
  }
  if (rings == 0 || (axes == 0 && is_endless(rings))) return {};
  if (is_endless(rings) && axes > 1) return {size, {}, 0, {}, true};
  call.require("size_x", size[0], axes > 0, "above 0");
  call.require("images", rings, axes < 3,
               "0 or left out with three periods, since rings would give the cell a mean stress");
  if (is_endless(rings)) rings = rings_along_a_line(call, longest, extent);

  const auto nearest_odd = [](double ratio) { return 2 * static_cast<int>(ratio / 2) + 1; };
  const Lattice lattice{size, Vec<int, 3>::from([&](int d) {
                          return size[d] > 0 ? nearest_odd(longest / size[d]) : 0;
                        }),
                        rings, extrapolating_weights(rings, axes)};
  require_few_copies(call, static_cast<double>(std::max<std::int64_t>(segments, 1)) *
                               static_cast<double>(lattice.cells()));
  return lattice;
}

}  // namespace pairfold::dislocation
