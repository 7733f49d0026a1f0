// Nodes and the links between them, which is how dislocation codes store a network.
#pragma once

#include <pairfold/io/geometry.hpp>

#include <array>
#include <vector>

namespace pairfold::io::detail {

using Triple = std::array<double, 3>;

struct GraphNode {
  Triple position;
  bool constrained;
  std::size_t line;
};

struct GraphLink {
  std::size_t from;
  std::size_t to;
  Triple burgers;
  std::size_t line;
};

struct NodeGraph {
  std::filesystem::path nodes_path;
  std::filesystem::path links_path;
  std::vector<GraphNode> nodes;
  std::vector<GraphLink> links;
};

/// Files give Burgers vectors to as few as four digits.
inline constexpr double burgers_rounding = 1e-3;

double size_of(const Triple& v);
Triple sum_of(const Triple& a, const Triple& b);

/// A box's sizes along the axes that repeat, and 0 along the others.
Periods periods_of(const Box& box, const PeriodicAxes& periodic);

/// Makes a segment of each link, the shorter way round along each axis with a period.
Network join(const NodeGraph& graph, const Periods& periods);

bool is_exadis_restart(std::string_view text);

/// It unwraps along the axes that both the file and `periodic` name.
Network parse_exadis_restart(std::string_view text, const std::filesystem::path& path,
                             const PeriodicAxes& periodic);

}  // namespace pairfold::io::detail
