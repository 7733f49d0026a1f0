// The option that makes a sum periodic.
#pragma once

#include <pairfold/approximation.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

/// It takes all three numbers, since one alone might mean a cube as well as a row.
template <class Struct>
OptionTable<Struct> with_period(OptionTable<Struct> table) {
  return table
      .custom(
          {"period",
           Option::Type::numbers,
           "The sources repeat after these distances along x, y and z; 0 for an axis that does not "
           "repeat",
           non_negative,
           {},
           3},
          [](Arguments& given, const auto& name, Struct& into) { given.read(name, into.period); })
      .form("LX,LY,LZ")
      .otherwise("none");
}

template <class Struct>
bool uses_far_field(const Struct& options) {
  return options.tolerance > 0 || options.period != Period{};
}

}  // namespace pairfold::operations
