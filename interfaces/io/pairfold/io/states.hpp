#pragma once

#include <pairfold/io/table.hpp>

#include <filesystem>
#include <vector>

namespace pairfold::io {

struct States {
  Table table;  ///< x, y, z, vx, vy, vz: in km and km/s if `states_units`, or else as they stand.
  std::vector<double> times = {};  ///< Each row's start in seconds, if the file has such a column.
  bool states_units = false;       ///< The header gives the units.
  bool converted = false;          ///< They were not km and km/s.
};

/// Reads orbital states, by the names in the header or else from 6 columns. Keplerian elements are
/// turned into states with `mu`, in km^3/s^2. docs/reference/formats.md lists the names and the
/// units.
States read_states(const std::filesystem::path& path, double mu);

}  // namespace pairfold::io
