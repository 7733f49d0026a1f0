#include "lattice.hpp"

#include <algorithm>
#include <string>

namespace pairfold::dislocation {
namespace {

constexpr double most_copies = 1e8;

/// The sum over rings 0 to k gets a share proportional to N_k / prod (1 / N_k^2 - 1 / N_j^2). A
/// ring's weight is the total share of the sums that hold it.
Vec<double, Lattice::weighted_rings> extrapolating_weights(int rings) {
  const int terms = std::clamp(rings - 1, 0, Lattice::weighted_rings);
  const auto inverse_square = [&](int k) { return std::pow(rings - k + 0.5, -2); };
  Vec<double, Lattice::weighted_rings + 1> running{};
  double total = 0;
  for (int k = 0; k <= terms; ++k) {
    double share = rings - k + 0.5;
    for (int j = 0; j <= terms; ++j) share /= j == k ? 1 : inverse_square(k) - inverse_square(j);
    running[k] = total += share;
  }
  return Vec<double, Lattice::weighted_rings>::from(
      [&](int k) { return k < terms ? running[k] / total : 1; });
}

/// Four rings err by about 1e-3 across a height of one cell, and the need grows in proportion.
int rings_for(const detail::Call& call, const Periodicity& periodic, const Extents& extents) {
  if (periodic.images != automatic_images) return periodic.images;
  if (!needs_extents(periodic)) return 0;
  const double cell = std::max(periodic.size_x, periodic.size_y);
  const double length = extents.length / 1.5;
  const double rings = std::ceil(4 * std::max(extents.height, length) / cell - 1e-3);
  if (!(cell > 0 && std::isfinite(rings) && rings > 4)) return 4;
  if (rings <= most_periodic_images) return static_cast<int>(rings);
  call.fail(
      (length > extents.height
           ? "a segment is " + detail::number_text(extents.length / cell) + " cells long"
           : "the heights span " + detail::number_text(extents.height / cell) + " cells") +
      ", too much for the periodic images to converge; give one period of a line, or set images");
}

}  // namespace

Lattice checked_lattice(const detail::Call& call, const Periodicity& periodic,
                        std::int64_t segments, const Extents& extents) {
  const double size_x = periodic.size_x;
  const double size_y = periodic.size_y;
  const int rings = rings_for(call, periodic, extents);
  call.require("images", rings, rings >= 0 && rings <= most_periodic_images,
               ("from 0 to " + std::to_string(most_periodic_images)).c_str());
  if (rings == 0) return {{}, {1, 1}, 0, extrapolating_weights(0)};
  call.require("size_x", size_x, size_x > 0, "above 0");
  call.require("size_y", size_y, size_y > 0, "above 0");

  const auto nearest_odd = [](double ratio) { return 2 * std::floor(ratio / 2) + 1; };
  const Vec<double, 2> block{nearest_odd(size_y / size_x), nearest_odd(size_x / size_y)};
  const double copies = static_cast<double>(std::max<std::int64_t>(segments, 1)) * block[0] *
                        block[1] * std::pow(2 * rings + 1, 2);
  call.require("the number of segments with their images", copies, copies <= most_copies,
               "at most 100,000,000");
  return {{size_x, size_y}, converted<int>(block), rings, extrapolating_weights(rings)};
}

}  // namespace pairfold::dislocation
