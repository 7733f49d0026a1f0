// A sum in the form that the far field takes.
#pragma once

#include <optional>

#include "program.hpp"

namespace pairfold::formula {

/// The sum is `finish` of the sums of `fold`, which reads only a target's position and index.
struct Separated {
  /// These variables come after the formula's own.
  enum Added { target_positions, source_positions, weights, sums, count };

  Graph graph;
  Fold fold;
  /// Fills a table of weights, in which `fold` is linear. It then reads them and the sources'
  /// positions from the added variables. Without any, it reads the sources' own.
  Code weigh;
  Code finish;
  /// It tests i == j. That is smooth at a distance only if the targets are the sources.
  bool needs_one_set = false;
};

std::optional<Separated> separated(const Graph& graph, const Fold& fold, int variables);

}  // namespace pairfold::formula
