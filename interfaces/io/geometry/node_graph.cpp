#include "node_graph.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>
#include <map>

namespace pairfold::io {
namespace detail {
namespace {

/// One warning for all the places that have a fault.
void warn(Network& network, const std::filesystem::path& path,
          const std::vector<std::size_t>& lines, const std::string& fault) {
  if (lines.empty()) return;
  const std::string others =
      lines.size() > 1 ? " (also in " + counted(lines.size() - 1, "other place") + ')' : "";
  network.warnings.push_back(located(path, lines.front(), fault + others));
}

std::vector<std::size_t> leaking_nodes(const NodeGraph& graph) {
  std::vector<Triple> totals(graph.nodes.size());
  std::vector<double> sizes(graph.nodes.size());
  for (const GraphLink& link : graph.links) {
    const Triple& b = link.burgers;
    totals[link.from] = sum_of(totals[link.from], b);
    totals[link.to] = sum_of(totals[link.to], {-b[0], -b[1], -b[2]});
    for (const std::size_t node : {link.from, link.to}) sizes[node] += size_of(b);
  }
  std::vector<std::size_t> lines;
  for (std::size_t node = 0; node < totals.size(); ++node) {
    if (graph.nodes[node].constrained || size_of(totals[node]) <= burgers_rounding * sizes[node])
      continue;
    lines.push_back(graph.nodes[node].line);
  }
  return lines;
}

}  // namespace

double size_of(const Triple& v) { return std::hypot(v[0], v[1], v[2]); }
Triple sum_of(const Triple& a, const Triple& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

Periods periods_of(const Box& box, const PeriodicAxes& periodic) {
  Periods periods{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    periods.at(axis) = periodic.at(axis) ? box.high.at(axis) - box.low.at(axis) : 0;
  return periods;
}

Network join(const NodeGraph& graph, const Periods& periods) {
  if (graph.links.empty()) fail(graph.links_path, "the file has no segments");
  Nodes nodes;
  std::vector<double> rows;
  std::vector<std::size_t> lines;
  std::vector<std::size_t> long_ones;
  for (const GraphLink& link : graph.links) {
    if (link.from == link.to)
      fail(graph.links_path, link.line, "this link goes from a node to itself");
    const Triple& start = graph.nodes[link.from].position;
    Triple end = graph.nodes[link.to].position;
    double share = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double size = periods.at(axis);
      if (size == 0) continue;
      end.at(axis) -= size * std::rint((end.at(axis) - start.at(axis)) / size);
      share = std::max(share, std::abs(end.at(axis) - start.at(axis)) / size);
    }
    if (!(share <= 0.5 - 1e-6)) {
      fail(graph.links_path, link.line,
           "this segment spans half of the periodic box, so it is too long to unwrap; split it, or "
           "use --no-unwrap");
    }
    // A span of 0.6 boxes looks just like one of 0.4 the other way.
    if (share > 1.0 / 3) long_ones.push_back(link.line);
    for (const Triple& part : {start, end, link.burgers})
      rows.insert(rows.end(), part.begin(), part.end());
    lines.push_back(link.line);
    nodes.links.insert(nodes.links.end(),
                       {static_cast<std::int64_t>(link.from), static_cast<std::int64_t>(link.to)});
  }
  for (const GraphNode& node : graph.nodes)
    nodes.positions.insert(nodes.positions.end(), node.position.begin(), node.position.end());

  Network network{{segment_names(), std::move(rows), {graph.links_path, std::move(lines), {}}}};
  network.nodes = std::move(nodes);
  warn(network, graph.links_path, long_ones,
       "this segment spans over a third of the periodic box, and may be too long to unwrap: it was "
       "taken the shorter way round");
  warn(network, graph.nodes_path, leaking_nodes(graph),
       "the Burgers vectors at this free node do not sum to zero");
  return network;
}

}  // namespace detail

Nodes nodes_where_ends_meet(const std::vector<double>& segments, const Periods& periods) {
  // Unwrapping rounds a coordinate. The odd offset keeps round numbers from the edge of a step.
  constexpr double steps = 1e10;
  Nodes nodes;
  std::map<detail::Triple, std::int64_t> numbers;
  for (std::size_t end = 0; end < segments.size() / 9 * 2; ++end) {
    const double* x = &segments[end / 2 * 9 + end % 2 * 3];
    detail::Triple key{x[0], x[1], x[2]};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (periods.at(axis) == 0) continue;
      const double step = std::floor(x[axis] / periods.at(axis) * steps + 0.4321);
      key.at(axis) = step - steps * std::floor(step / steps);
    }
    const auto [found, fresh] = numbers.emplace(key, numbers.size());
    if (fresh) nodes.positions.insert(nodes.positions.end(), x, x + 3);
    nodes.links.push_back(found->second);
  }
  return nodes;
}

}  // namespace pairfold::io
