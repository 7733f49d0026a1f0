#pragma once

#include <pairfold/io/table.hpp>

#include <filesystem>

namespace pairfold::io {

/// Reads points as the columns x, y, z: by name if the header has those names, or else from a table
/// of 3 columns.
Table read_points(const std::filesystem::path& path);

/// Reads orbital states as the columns x, y, z, vx, vy, vz: by name if the header has those names,
/// or else from a table of 6 columns.
Table read_states(const std::filesystem::path& path);

/// Reads dislocation segments as the columns x1, y1, z1, x2, y2, z2, bx, by, bz: by name if the
/// header has those names, or else from a table of those 9 columns or of DDLab's 11.
Table read_segments(const std::filesystem::path& path);

}  // namespace pairfold::io
