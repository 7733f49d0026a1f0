#include "grid.hpp"

#include <limits>

namespace pairfold::detail::far_field {
namespace {

/// The geometric mean of a box's half sides, leaving out those that are nearly flat. Unlike the
/// longest side it shrinks at every halving, so that each level takes a thin shell of sources.
double size_of(const Point& half) {
  const double longest = std::max({half[0], half[1], half[2]});
  double product = 1;
  int sides = 0;
  for (int d = 0; d < 3; ++d) {
    if (half[d] <= longest / 3) continue;
    product *= half[d] / longest;
    ++sides;
  }
  return sides == 0 ? 0 : longest * std::pow(product, 1.0 / sides);
}

}  // namespace

// The error falls as a power of the Bernstein ellipse that touches the nearest singularity.
double Accuracy::gain_per_point(double distance) const {
  return on_a_line ? std::acosh(1 + distance) : std::asinh(distance);
}

double Accuracy::distance_for(double gain) const {
  return on_a_line ? std::cosh(gain) - 1 : std::sinh(gain);
}

double Accuracy::least_gap(const Grid& grid) const {
  const double remoteness = std::sqrt(norm2(grid.centre)) + std::sqrt(norm2(grid.half));
  double distance = blur * remoteness;
  for (int d = 0; d < 3; ++d) {
    distance = std::max(distance, grid.half[d] * distance_for(-std::log(error) / grid.orders[d]));
  }
  if (distance < softening) return -1;
  return std::sqrt((distance - softening) * (distance + softening));
}

Grid Accuracy::grid_for(const Box3& box, int tile) const {
  Grid grid{centre_of(box), half_sides(box), {1, 1, 1}, 0};
  const double distance = std::max(separation * size_of(grid.half), softening);
  const Point gains = Point::from([&](int d) {
    return grid.half[d] > 0 ? gain_per_point(distance / grid.half[d]) : backends::infinity<double>;
  });
  const double wanted = -std::log(error);
  for (int d = 0; d < 3; ++d) {
    grid.orders[d] = std::clamp(static_cast<int>(std::ceil(wanted / gains[d])), 1, most_order);
  }

  const auto room = static_cast<int>(divide_up(grid.points(), tile) * tile);
  const double enough = std::max(wanted, -std::log(std::numeric_limits<double>::epsilon()));
  for (;;) {
    const Point gained = Point::from([&](int d) { return grid.orders[d] * gains[d]; });
    const auto worst = static_cast<int>(std::min_element(&gained[0], &gained[0] + 3) - &gained[0]);
    const int order = grid.orders[worst];
    if (gained[worst] >= enough || order == most_order) return grid;
    if (grid.points() / order * (order + 1) > room) return grid;
    ++grid.orders[worst];
  }
}

bool Accuracy::feasible() const {
  return -std::log(error) <= most_order * gain_per_point(separation);
}

}  // namespace pairfold::detail::far_field
