// The operators and functions that a formula may use.
#pragma once

#include <string_view>
#include <vector>

#include "expression.hpp"

namespace pairfold::formula {

bool is_function(std::string_view name);

/// Applies a function, or an operator by its symbol. Throws Mistake.
Value call(Expression& expression, std::string_view name, const std::vector<Value>& arguments);

Value concatenated(const std::vector<Value>& parts);

}  // namespace pairfold::formula
