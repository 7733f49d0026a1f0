#pragma once

#include <optional>

#include "pass.hpp"

namespace pairfold::formula {

/// A sum of one problem to a tolerance. Returns nothing, and does nothing, if the formula reads
/// more of a target than a proxy has.
template <class Real>
std::optional<Approximation> far_sum(const detail::Call& call, const Space& space,
                                     const Graph& graph, const Fold& fold, const Pass<Real>& pass,
                                     const FormulaOptions& options, const Options& stage);

}  // namespace pairfold::formula
