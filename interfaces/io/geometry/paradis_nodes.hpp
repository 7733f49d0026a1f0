#pragma once

#include "node_graph.hpp"

#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace pairfold::io::detail {

/// The contents of a .data file, as they stand there.
struct ParadisNodes {
  using Tag = std::pair<std::int32_t, std::int32_t>;

  struct Node {
    Tag tag;
    Triple position;
    bool constrained;
    std::size_t line;
  };

  struct Arm {
    std::size_t node;
    Tag neighbour;
    Triple burgers;
    std::size_t line;
  };

  std::filesystem::path path;
  Box box;
  std::vector<Node> nodes;
  std::vector<Arm> arms;  ///< In the order of their nodes.
};

/// Makes one segment of each pair of arms. Throws Error if they do not pair up.
Network connect(const ParadisNodes& file, const PeriodicAxes& periodic);

}  // namespace pairfold::io::detail
