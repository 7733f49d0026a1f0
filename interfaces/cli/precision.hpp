#pragma once

#include <pairfold/io/table.hpp>

#include <string>

namespace pairfold::cli {

enum class Precision { Double, Float };

/// Throw an Error that names the option, or the line, if a value would overflow the precision.
void require_in_range(Precision precision, const std::string& option, double value);
void require_in_range(Precision precision, const io::Table& table);

/// What to try when a result is not finite.
std::string overflow_advice(Precision precision);

}  // namespace pairfold::cli
