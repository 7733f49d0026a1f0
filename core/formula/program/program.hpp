#pragma once

#include <vector>

#include <pairfold/formula.hpp>

#include "formula/language/graph.hpp"
#include "instruction.hpp"

namespace pairfold::formula {

/// From here on, a distance comes from a matrix product.
inline constexpr std::size_t fewest_expanded_dimensions = 32;

/// What is folded, in a graph whose targets are the rows of the results.
struct Fold {
  Reduction reduction;
  /// Each channel of the results. `score` goes with those that are weighted by its exponential.
  std::vector<Id> values;
  Id score = Graph::zero;
  /// For a cut-off or a tolerance: the coordinates of the positions.
  Terms positions = {};
  double cutoff = 0;
};

constexpr bool takes_exponentials(Reduction reduction) {
  return reduction >= Reduction::logsumexp && reduction <= Reduction::shifted_sum;
}
constexpr bool selects(Reduction reduction) { return reduction >= Reduction::min; }

struct Code {
  std::vector<Instruction> instructions;
  int slots = 0;
  int columns = 0;  ///< of the table that it fills
};

/// The code for a table of the targets, and for one of the sources.
struct Tables {
  Code targets;
  Code sources;
};

/// How far a target needs to look for its sources.
enum class Horizon {
  none,
  cutoff,
  worst_square,  ///< The formula is a squared distance, and only the least are wanted.
  worst_root     ///< The same for a distance.
};

struct Program {
  Tables tables;
  Code pairs;
  int accumulators = 0;
  std::vector<Channel> channels;
  bool keeps_lists = false;
  /// The work of a pair, as a multiple of a Gaussian's.
  double cost = 1;

  /// The coordinates of expanded distances. The tables subtract their centres, which are one more
  /// variable.
  Tables uncentred;

  /// Three coordinates by which sources are sorted and skipped, and their columns in `tables`.
  Horizon horizon = Horizon::none;
  Tables positions;
  int axes = 0;
  int target_position = 0;
  int source_position = 0;
  double cutoff = 0;
};

/// `variables` is their number. Without `may_skip`, the horizon is none.
Program compile(const Graph& graph, const Fold& fold, int variables, bool may_skip);

}  // namespace pairfold::formula
