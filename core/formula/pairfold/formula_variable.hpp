#pragma once

#include <string>

namespace pairfold {

/// A name in a formula that is given as text.
struct Variable {
  /// What a variable has one row for. A parameter has one row for all pairs.
  enum class Role { parameter, target, source };

  std::string name;
  Role role = Role::parameter;
  int width = 1;  ///< its number of components
  bool is_complex = false;
};

}  // namespace pairfold
