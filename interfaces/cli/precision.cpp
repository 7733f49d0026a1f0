#include "precision.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <cmath>
#include <limits>

namespace pairfold::cli {
namespace {

bool overflows(Precision precision, double value) {
  return precision == Precision::Float && std::abs(value) > std::numeric_limits<float>::max();
}

[[noreturn]] void refuse(const std::string& place, double value) {
  throw Error(place + ": " + io::format_number(value) +
              " is too large for float; use --precision double");
}

}  // namespace

void require_in_range(Precision precision, const std::string& option, double value) {
  if (overflows(precision, value)) refuse(option, value);
}

void require_in_range(Precision precision, const io::Table& table) {
  const std::vector<double>& values = table.values();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (overflows(precision, values[i])) refuse(table.where(i / table.columns()), values[i]);
  }
}

std::string overflow_advice(Precision precision) {
  return precision == Precision::Float
             ? "use --precision double, or units that bring the values nearer 1"
             : "use units that bring the values nearer 1";
}

}  // namespace pairfold::cli
