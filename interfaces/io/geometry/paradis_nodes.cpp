#include "paradis_nodes.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <map>

namespace pairfold::io::detail {
namespace {

using Triple = ParadisNodes::Triple;
using Arm = ParadisNodes::Arm;

/// Files give Burgers vectors to as few as four digits.
constexpr double burgers_rounding = 1e-3;

double size_of(const Triple& v) { return std::hypot(v[0], v[1], v[2]); }
Triple sum_of(const Triple& a, const Triple& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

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

/// One warning for all the places that have a fault.
void warn(Network& network, const std::vector<std::size_t>& lines, const std::string& fault) {
  if (lines.empty()) return;
  const std::string others =
      lines.size() > 1 ? " (also in " + counted(lines.size() - 1, "other place") + ')' : "";
  network.warnings.push_back(located(network.segments.file(), lines.front(), fault + others));
}

std::vector<std::size_t> leaking_nodes(const ParadisNodes& file) {
  std::vector<std::size_t> lines;
  for (auto arm = file.arms.begin(); arm != file.arms.end();) {
    const std::size_t node = arm->node;
    Triple total{};
    double sizes = 0;
    for (; arm != file.arms.end() && arm->node == node; ++arm) {
      total = sum_of(total, arm->burgers);
      sizes += size_of(arm->burgers);
    }
    if (file.nodes[node].constrained || size_of(total) <= burgers_rounding * sizes) continue;
    lines.push_back(file.nodes[node].line);
  }
  return lines;
}

}  // namespace

Network connect(const ParadisNodes& file, const PeriodicAxes& periodic) {
  const std::vector<std::size_t> neighbours = find_neighbours(file);
  require_partners(file, neighbours);
  if (file.arms.empty()) fail(file.path, "the file has no segments");

  std::vector<double> rows;
  std::vector<std::size_t> lines;
  std::vector<std::size_t> long_ones;
  for (std::size_t i = 0; i < file.arms.size(); ++i) {
    const Arm& arm = file.arms[i];
    if (neighbours[i] < arm.node) continue;
    const Triple& start = file.nodes[arm.node].position;
    Triple end = file.nodes[neighbours[i]].position;
    double share = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!periodic.at(axis)) continue;
      const double size = file.box.high.at(axis) - file.box.low.at(axis);
      end.at(axis) -= size * std::rint((end.at(axis) - start.at(axis)) / size);
      share = std::max(share, std::abs(end.at(axis) - start.at(axis)) / size);
    }
    if (share > 0.5 - 1e-6) {
      fail(file.path, arm.line,
           "this segment spans half of the periodic box, so it is too long to unwrap; split it, or "
           "use --no-unwrap");
    }
    // A span of 0.6 boxes looks just like one of 0.4 the other way.
    if (share > 1.0 / 3) long_ones.push_back(arm.line);
    for (const Triple& part : {start, end, arm.burgers}) {
      rows.insert(rows.end(), part.begin(), part.end());
    }
    lines.push_back(arm.line);
  }

  Network network{{segment_names(), std::move(rows), {file.path, std::move(lines), {}}}, file.box};
  warn(network, long_ones,
       "this segment spans over a third of the periodic box, and may be too long to unwrap: it was "
       "taken the shorter way round");
  warn(network, leaking_nodes(file), "the Burgers vectors at this free node do not sum to zero");
  return network;
}

}  // namespace pairfold::io::detail
