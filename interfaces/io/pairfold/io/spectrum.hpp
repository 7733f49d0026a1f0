#pragma once

#include <pairfold/io/table.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

/// Reads a spectrum as the columns x, k. `columns` holds their names, or their numbers from 1. If
/// it is empty they are columns 1 and 2, unless the header names k and an axis elsewhere.
Table read_spectrum(const std::filesystem::path& path,
                    const std::vector<std::string>& columns = {});

/// Whether a column's name says that it holds wavelengths: "Wavelength", "lambda_um", "x (nm)".
bool names_wavelength(const std::string& name);

}  // namespace pairfold::io
