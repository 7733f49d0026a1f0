#include "paradis_nodes.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <map>

namespace pairfold::io::detail {
namespace {

using Arm = ParadisNodes::Arm;

std::string name_of(const ParadisNodes::Tag& tag) {
  return "node " + std::to_string(tag.first) + ',' + std::to_string(tag.second);
}

/// The node at the far end of each arm.
std::vector<std::size_t> find_neighbours(const ParadisNodes& file) {
  std::map<ParadisNodes::Tag, std::size_t> numbers;
  for (const auto& node : file.nodes) {
    const auto [earlier, fresh] = numbers.emplace(node.tag, numbers.size());
    if (fresh) continue;
    fail(
        file.path, node.line,
        name_of(node.tag) + " is also on line " + std::to_string(file.nodes[earlier->second].line));
  }
  std::vector<std::size_t> neighbours;
  for (const Arm& arm : file.arms) {
    const auto found = numbers.find(arm.neighbour);
    if (found == numbers.end()) {
      fail(file.path, arm.line,
           "this arm goes to " + name_of(arm.neighbour) + ", which is missing");
    }
    if (found->second == arm.node) fail(file.path, arm.line, "this arm goes to its own node");
    neighbours.push_back(found->second);
  }
  return neighbours;
}

/// Two nodes may have several segments between them, so their arms are counted and summed.
void require_partners(const ParadisNodes& file, const std::vector<std::size_t>& neighbours) {
  struct Link {
    std::array<std::int64_t, 2> arms{};  // from the earlier node, and from the later
    Triple burgers{};
  };
  std::map<std::pair<std::size_t, std::size_t>, Link> links;
  for (std::size_t i = 0; i < file.arms.size(); ++i) {
    const Arm& arm = file.arms[i];
    Link& link = links[std::minmax(arm.node, neighbours[i])];
    ++link.arms.at(arm.node < neighbours[i] ? 0 : 1);
    link.burgers = sum_of(link.burgers, arm.burgers);
  }
  for (std::size_t i = 0; i < file.arms.size(); ++i) {
    const Arm& arm = file.arms[i];
    const Link& link = links[std::minmax(arm.node, neighbours[i])];
    const bool forward = arm.node < neighbours[i];
    if (link.arms[0] != link.arms[1]) {
      if (forward != (link.arms[0] > link.arms[1])) continue;
      fail(file.path, arm.line,
           "this arm has no partner: " + name_of(arm.neighbour) + " has none back to " +
               name_of(file.nodes[arm.node].tag));
    }
    if (size_of(link.burgers) > burgers_rounding * size_of(arm.burgers)) {
      fail(file.path, arm.line,
           "this arm's Burgers vector is not opposite to its partner's at " +
               name_of(arm.neighbour));
    }
  }
}

}  // namespace

Network connect(const ParadisNodes& file, const PeriodicAxes& periodic) {
  const std::vector<std::size_t> neighbours = find_neighbours(file);
  require_partners(file, neighbours);
  NodeGraph graph{file.path, file.path, {}, {}};
  for (const auto& node : file.nodes)
    graph.nodes.push_back({node.position, node.constrained, node.line});
  for (std::size_t i = 0; i < file.arms.size(); ++i) {
    const Arm& arm = file.arms[i];
    if (neighbours[i] > arm.node)
      graph.links.push_back({arm.node, neighbours[i], arm.burgers, arm.line});
  }
  Network network = join(graph, periods_of(file.box, periodic));
  network.box = file.box;
  network.periodic = periodic;
  return network;
}

}  // namespace pairfold::io::detail
