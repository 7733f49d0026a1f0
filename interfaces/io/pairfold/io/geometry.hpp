#pragma once

#include <pairfold/io/states.hpp>
#include <pairfold/io/table.hpp>

#include <array>
#include <cstdint>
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

/// 0 along an axis that does not repeat.
using Periods = std::array<double, 3>;

/// x1, y1, z1, x2, y2, z2, bx, by, bz
std::vector<std::string> segment_names();

struct Nodes {
  std::vector<double> positions;    ///< x, y, z of each
  std::vector<std::int64_t> links;  ///< Those at each segment's start and end, from 0.
};

struct Network {
  Table segments;
  std::optional<Box> box = {};  ///< Of a ParaDiS or an ExaDiS file.
  std::vector<std::string> warnings = {};
  PeriodicAxes periodic = {};       ///< The axes along which that box repeats.
  std::optional<Nodes> nodes = {};  ///< Of a file that lists them.
  /// Of an ExaDiS file: xx, yy, zz, xy, yz, xz.
  std::optional<std::array<double, 6>> applied_stress = {};
};

/// Reads dislocation segments as the columns of `segment_names`: by name if the header has those,
/// or else from a table of those 9 columns or of DDLab's 11. It also reads ParaDiS's .data files
/// and ExaDiS's restart files, and unwraps their segments along the `periodic` axes.
Network read_network(const std::filesystem::path& path,
                     const PeriodicAxes& periodic = all_periodic);

/// Reads a network from two tables, and takes each link the shorter way round the periods.
Network read_nodes_and_links(const std::filesystem::path& nodes_path,
                             const std::filesystem::path& links_path, const Periods& periods = {});

/// For rows of nine values: a node wherever ends coincide, in the order in which they come.
Nodes nodes_where_ends_meet(const std::vector<double>& segments, const Periods& periods = {});

}  // namespace pairfold::io
