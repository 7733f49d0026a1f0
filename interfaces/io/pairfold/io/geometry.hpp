#pragma once

#include <pairfold/io/states.hpp>
#include <pairfold/io/table.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::io {

/// Reads points as the columns x, y, z: by name if the header has those names, or else from a table
/// of 3 columns. Each reader here converts all lengths to the unit of the first.
Table read_points(const std::filesystem::path& path);

/// The unit of length in the first column's name, in metres.
std::optional<double> length_unit(const Table& table);

/// All of `table` in the unit of `reference` if both state one, and otherwise as it is. Throws
/// Error if they differ and one is not a known unit of length.
Table in_unit_of(Table table, const Table& reference);

struct Box {
  std::array<double, 3> low;
  std::array<double, 3> high;
};

using PeriodicAxes = std::array<bool, 3>;
inline constexpr PeriodicAxes all_periodic{true, true, true};

/// x1, y1, z1, x2, y2, z2, bx, by, bz
std::vector<std::string> segment_names();

struct Network {
  Table segments;
  std::optional<Box> box = {};  ///< Of a ParaDiS file.
  std::vector<std::string> warnings = {};
};

/// Reads dislocation segments as the columns of `segment_names`: by name if the header has those,
/// or else from a table of those 9 columns or of DDLab's 11. It also reads ParaDiS's .data files,
/// and unwraps their segments along the `periodic` axes.
Network read_network(const std::filesystem::path& path,
                     const PeriodicAxes& periodic = all_periodic);

}  // namespace pairfold::io
