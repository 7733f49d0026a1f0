// Compares the tree's sums with direct ones, at the targets that are likeliest to be wrong.
#pragma once

#include "near_field.hpp"

namespace pairfold::detail::far_field {

/// Places along the curve: targets near the corners of boxes that receive much, and a third that
/// are spread evenly.
std::vector<Index> choose_suspects(const Problem& problem, const Octree& tree,
                                   const NearField& near, Span<double, 1> received, Index count,
                                   const Options& options);

/// Steps of the golden ratio through a run, which fall into step with no lattice.
std::vector<Index> spread_over(Run run, Index count);

struct DirectSums {
  std::vector<double> values;  // channel, pick
  double pairs;
};

/// They take the sources of the top boxes that touch a target's own, as the tree does.
DirectSums sum_at_picks(const Problem& problem, const Octree& tree, const NearField& near,
                        const std::vector<Index>& picks, const Options& options);

double worst_difference(const Problem& problem, Span<double, 2> sums,
                        const std::vector<Index>& picks, const DirectSums& direct,
                        const Options& options);

/// The root of the sum of the squares of each row.
std::vector<double> norms_of(const Problem& problem, Span<double, 2> rows, const Options& options);

}  // namespace pairfold::detail::far_field
