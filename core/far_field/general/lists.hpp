// Decides, on the host, which sources each box sums, and whether at its targets or at its proxies.
#pragma once

#include <optional>
#include <vector>

#include "far_field/problem.hpp"
#include "grid.hpp"
#include "tree.hpp"

namespace pairfold::detail::far_field {

/// Some whole tiles of slots: a box's proxies, or the targets of a box that is not divided.
struct Group {
  Grid grid;     // with targets, only `first` counts
  Run targets;   // along the curve; empty for proxies
  Index parent;  // the group of proxies that it interpolates from, or -1
  Index node;
  RunRange runs;

  KOKKOS_FUNCTION bool of_proxies() const { return targets.begin == targets.end; }
};

/// A box's proxy sources, and the sources or smaller proxies that they stand for.
struct Bundle {
  Grid grid;
  Run members[2];
  int depth;
  /// On each of its six sides, the node of the nearest box that uses it, or -1.
  Index nearest_users[6] = {-1, -1, -1, -1, -1, -1};
};

struct Lists {
  std::vector<Group> groups;  // the proxies by depth, and then all targets
  std::vector<Index> stages;  // the first slot of each depth, of the targets, and past the last
  std::vector<Run> runs;
  std::vector<Bundle> bundles;  // by depth
  Index sources = 0;            // proxies included
  double pairs = 0;
  double cycles = 0;  // of the pairs and of the interpolation

  Index slots() const { return stages.back(); }
};

/// Nothing if the sum would take more than `most_cycles`, or if the lists grow too long to make.
std::optional<Lists> make_lists(const Tree& targets, const Tree& sources, const Form& form,
                                const Terms& terms, const Accuracy& accuracy, double most_cycles,
                                const Pause& pause);

}  // namespace pairfold::detail::far_field
