// Version 7.3 of MATLAB's format, which is HDF5. matio misreads the classes that other programs
// write, and follows a cell that holds itself until it crashes.
#pragma once

#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/stored_array.hpp>

namespace pairfold::io::detail {

inline constexpr std::size_t deepest_mat_value = 3;

std::vector<MatVariable> list_hdf5_mat(const std::filesystem::path& path);
std::vector<std::string> list_hdf5_names(const std::filesystem::path& path);
MatStruct read_hdf5_values(const std::filesystem::path& path, const std::set<std::string>& names);

/// Null if the variable or its cell is not a full array of numbers.
std::unique_ptr<StoredArray> open_hdf5_array(const std::filesystem::path& path,
                                             const std::string& name,
                                             std::optional<std::size_t> cell);

/// Nothing if the variable is not a full array of numbers.
std::optional<NpyArray> read_hdf5_array(const std::filesystem::path& path, const std::string& name);

/// Nothing if the variable is not one struct.
std::optional<std::vector<NamedArray>> read_hdf5_struct(const std::filesystem::path& path,
                                                        const std::string& name);

}  // namespace pairfold::io::detail
