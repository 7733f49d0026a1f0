#pragma once

#include <pairfold/io/table.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

/// x, y and z, as far as they go; x1, x2 and so on in more dimensions.
std::vector<std::string> coordinate_names(std::size_t dimensions);

/// Reads points of any dimension: the vertices of a .ply file, the columns that a table's header
/// calls x, y and z, or else all its columns of numbers.
Table read_point_cloud(const std::filesystem::path& path);

/// As `write_table`, but three columns may also go to a .ply file.
void write_point_cloud(const std::filesystem::path& path, const Table& points);
void check_point_cloud_path(const std::filesystem::path& path, std::size_t dimensions);

}  // namespace pairfold::io
