#pragma once

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "numbers.hpp"

namespace pairfold::formula {

inline constexpr std::size_t most_characters = 100'000;
inline constexpr int most_nesting = 100;
inline constexpr int most_components = 100'000;
inline constexpr std::int64_t most_operations = 4'000'000;

/// A short vector for each pair. A number is one of a single component.
struct Value {
  std::vector<Number> components;
  bool is_complex = false;
  bool is_condition = false;
  int variable = -1;  ///< if it is the whole of one

  int width() const { return static_cast<int>(components.size()); }
  /// A number stands for each component.
  Number operator[](int c) const { return components[width() == 1 ? 0 : c]; }
};

struct Expression {
  std::vector<Variable> variables;
  Graph graph = {};
  Value result = {};
  /// Each target's variable and source's variable whose difference it takes.
  std::set<std::pair<int, int>> differences = {};
};

/// Throws Error, with the place of the mistake. `first_index` is where i and j count from.
Expression parse(std::string_view text, std::vector<Variable> variables, int first_index);

}  // namespace pairfold::formula
