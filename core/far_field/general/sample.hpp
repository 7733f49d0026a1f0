// Chooses the targets at which a result is checked. Errors are very uneven, so most of them are
// where each of the two interpolations shows its worst.
#pragma once

#include <vector>

#include "lists.hpp"

namespace pairfold::detail::far_field {

/// The line of a group's proxies along which its own sum is resolved worst.
struct RoughLine {
  double roughness;  // the coefficient of the highest degree
  Point ends[2];
};

/// Slots that sum a bundle at the nearest targets that use it, and as many again that sum its
/// members there. The second half of each array is the members'.
struct Probes {
  std::vector<Index> targets;
  std::vector<RunRange> tile_runs;
  std::vector<Run> runs;
};

Probes probes_for(const Tree& targets, const Lists& lists, int tile);

struct Suspect {
  double error;
  Index target;
};

/// The caller's indices of `count` targets: at the ends of the roughest lines, at the probes that
/// differ most, and spread along the curve.
std::vector<Index> choose_sample(const Tree& targets, const Lists& lists,
                                 const std::vector<RoughLine>& lines, std::vector<Suspect> probed,
                                 Index count);

}  // namespace pairfold::detail::far_field
