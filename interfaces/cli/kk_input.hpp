#pragma once

#include "kk.hpp"

#include <pairfold/io/table.hpp>

namespace pairfold::cli {

/// Settles what the columns hold, from the options and the file's own words, and checks them.
/// Throws an Error that names the line or the option.
KkJob prepare_kk(const io::Table& spectrum, const KkArguments& arguments);

}  // namespace pairfold::cli
