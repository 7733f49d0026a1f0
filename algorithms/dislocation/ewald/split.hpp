// Ewald's method for segments that repeat along two or three axes.
//
// A segment's stress is made of third derivatives of R = sqrt(r^2 + a^2), which is a mixture of
// Gaussians exp(-t R^2). Those with t below xi^2 are the smooth part, which is summed as a Fourier
// series, with no mean. The rest fades as exp(-xi^2 r^2), and is summed over near pairs.
#pragma once

#include <pairfold/detail/call.hpp>

#include "dislocation/segments/gauss_rule.hpp"
#include "dislocation/segments/lines.hpp"

namespace pairfold::dislocation {

inline constexpr int most_piece_nodes = 6;

struct Split {
  /// A slab gets a third period, so long that only the mean of each plane reaches the next copy.
  Vector size;
  int free_axis;  // or -1
  double xi;
  double cutoff;
  Vec<int, 3> grid;
  /// The smooth part takes each piece of a segment as a few points.
  int nodes;
  Vec<double, most_piece_nodes> node_places;
  Vec<double, most_piece_nodes> node_weights;

  KOKKOS_FUNCTION double longest_piece() const { return cutoff / 4; }
  /// Half of the Gaussian takes the points to the grid, and half takes the stress back.
  KOKKOS_FUNCTION double window_rate() const { return 2 * xi * xi; }
  KOKKOS_FUNCTION double window_radius() const { return cutoff / std::sqrt(2.0); }
  KOKKOS_FUNCTION double step(int axis) const { return size[axis] / grid[axis]; }
  KOKKOS_FUNCTION std::int64_t grid_points() const {
    return std::int64_t{grid[0]} * grid[1] * grid[2];
  }
};

/// What the split goes by.
struct Crowd {
  Vector period;
  double segments = 0;
  double length = 0;  // of them all
  double longest = 0;
  double points = 0;
  /// Along a free axis: the span of the segments and points, and the width that most segments fill.
  double height = 0;
  double thickness = 0;
  double least_cutoff = 0;
};

/// The quickest one for which the terms that are left out are `error` of the largest, or the one
/// with this cut-off if that is above 0.
Split choose_split(const detail::Call& call, const Crowd& crowd, double error, double cutoff = 0);

}  // namespace pairfold::dislocation
