#pragma once

#include <pairfold/detail/call.hpp>

#include "program/program.hpp"

namespace pairfold::formula {

/// What the options ask of a formula. Over i, its graph has the targets and sources exchanged.
struct Oriented {
  Graph graph;
  Fold fold;
};

/// Throws Error if they do not suit it.
Oriented oriented(const detail::Call& call, const Formula& formula, const FormulaOptions& options);

}  // namespace pairfold::formula
