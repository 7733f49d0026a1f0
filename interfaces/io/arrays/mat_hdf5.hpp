// Version 7.3 of MATLAB's format, which is HDF5. matio misreads the classes that other programs
// write, and follows a cell that holds itself until it crashes.
#pragma once

#include <pairfold/io/named_arrays.hpp>

namespace pairfold::io::detail {

std::vector<MatVariable> list_hdf5_mat(const std::filesystem::path& path);

/// Nothing if the variable is not a full array of numbers.
std::optional<NpyArray> read_hdf5_array(const std::filesystem::path& path, const std::string& name);

/// Nothing if the variable is not one struct.
std::optional<std::vector<NamedArray>> read_hdf5_struct(const std::filesystem::path& path,
                                                        const std::string& name);

}  // namespace pairfold::io::detail
