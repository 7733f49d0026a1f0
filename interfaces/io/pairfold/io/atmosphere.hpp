#pragma once

#include <filesystem>
#include <vector>

namespace pairfold::io {

struct DensityTable {
  std::vector<double> heights;          ///< km, rising
  std::vector<double> densities;        ///< kg/m^3
  std::vector<double> bulge_densities;  ///< The greatest of the day, if the file has them too.
};

/// Reads a table of heights with a density, or with the least and the greatest.
DensityTable read_atmosphere(const std::filesystem::path& path);

}  // namespace pairfold::io
