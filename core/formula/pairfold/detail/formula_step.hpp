#pragma once

#include <pairfold/detail/call.hpp>
#include <pairfold/formula.hpp>

namespace pairfold::formula {

/// A finite number as text that a formula reads back exactly.
std::string literal(double value);

/// `reduce_formula` as a step of another call, whose name its kernels and errors carry.
template <class Real>
Approximation reduce_within(const detail::Call& call, const Space& space, const Formula& formula,
                            const std::vector<Columns<const Real>>& arrays, Columns<Real> values,
                            Columns<Index> indices, const FormulaOptions& options);

}  // namespace pairfold::formula
