// The results of the operation `propagate`, as tables and pictures.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/plot.hpp>

namespace pairfold::cli {

io::Table end_table(const Record& results, bool details);
io::Table sample_table(const Record& results);
io::Table crossing_table(const Record& results);

/// Puts km and km/s in the names of one of those tables.
void label_units(io::Table& table);

/// Of the samples.
std::vector<io::Panel> orbit_panels(const Record& results);

}  // namespace pairfold::cli
