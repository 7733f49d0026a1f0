// The route for a formula that is linear in its weights, and otherwise depends only on the
// difference of the positions. Boxes of one size then share every translation.
#pragma once

#include <optional>

#include "far_field/peaks.hpp"
#include "far_field/periodic/far_images.hpp"
#include "passes.hpp"
#include "survey.hpp"

namespace pairfold::detail::far_field {

/// It does not depend on the positions, as long as the boxes keep their size or the kernel scales.
struct RegularPlan {
  double tolerance = 0;
  double error = 0;  // that the operators needed to meet it
  std::vector<SharedOperators> operators;
  std::vector<SharedLattice> lattices;
};

class RegularSum {
 public:
  /// From the sizes alone.
  static bool may_pay(const Problem& problem, double budget);

  /// Builds the tree in the arena, if the formula suits it. With a period, throws if it does not.
  RegularSum(const Problem& problem, const Located& located, RegularPlan& plan, Arena& arena);

  /// What the first attempt will take.
  double cycles() const;
  bool within(double budget) const { return suits_ && cycles() < budget; }
  /// Whether the operators and the tree cost little more than evenly spread points must.
  bool is_near_its_best() const;

  /// Refines the operators until the sum passes its check. Returns whether it wrote the outputs.
  bool sum(Account& account);

 private:
  Costs costs() const { return {problem_, structure_, tree_.cells.axes(), error_}; }
  double far_cycles() const;
  bool interpolates() const { return tree_.depth() >= tree_.cells.first_far_level(); }
  Peaks peaks_of(Span<double, 2> sums) const;
  /// What the largest boxes would add to an output, if the weights had random signs.
  double natural_size(const NearField& near) const;
  /// A periodic sum's error is measured against at least this.
  double least_size() const;
  /// The error for the operators at which the first attempt should pass.
  double suited_error(const NearField& near, Account& account);
  bool provide_operators();
  /// The estimated error over the largest output. The outputs are written if it meets the
  /// tolerance.
  double attempt(const NearField& near, const FarImages& images, Account& account,
                 const Options& options);

  const Problem& problem_;
  RegularPlan& plan_;
  Arena& arena_;
  Options silent_;
  Sampler sampler_;
  double error_;
  double size_ = 0;  // of the last attempt's outputs
  double natural_size_ = 0;
  bool suits_ = false;
  Structure structure_;
  Octree tree_{};
  NearLists lists_{};
  std::vector<FarLevel> levels_;
};

}  // namespace pairfold::detail::far_field
