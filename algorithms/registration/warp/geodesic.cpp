#include "geodesic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "registration/points/median.hpp"
#include "registration/surface/surface.hpp"

namespace pairfold::registration {
namespace {

constexpr int edges_per_point = 6;
constexpr int sources = 32;
constexpr int unfolded_dimensions = 8;

struct Edge {
  Index from;
  Index to;
  float length;
  float tilt;  // the sine of its angle with the surface
};

/// Joins each point to its nearest neighbours.
std::vector<Edge> neighbour_edges(Executor& outer, const PointTree& tree, int dimensions) {
  Executor executor = outer.inner();
  const auto edges = executor.take<Edge>(tree.size(), edges_per_point);
  const auto normals = executor.take<Point3>(tree.size());
  executor.for_each(
      "pairfold::registration::edges", tree.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const auto i = static_cast<Index>(at);
        const auto near = tree.neighbours<edges_per_point + 1>(tree[i], i);
        Scatter scatter;
        detail::unroll<edges_per_point>([&](int k) {
          const Index j = near[k + 1].index < 0 ? i : near[k + 1].index;
          const Point3 step = tree[j] - tree[i];
          edges(i, k) = {i, j, std::sqrt(norm2(step)) + 1e-9F, 0};
          scatter.add(step / edges(i, k).length);
        });
        normals(i) = scatter.normal(dimensions);
      });
  executor.for_each(
      "pairfold::registration::tilts", edges.size(), KOKKOS_LAMBDA(std::int64_t at) {
        Edge& edge = edges.data()[at];
        const Point3 along = (tree[edge.to] - tree[edge.from]) / edge.length;
        edge.tilt = detail::larger(std::abs(dot(along, normals(edge.from))),
                                   std::abs(dot(along, normals(edge.to))));
      });
  return executor.download(edges);
}

std::vector<Point3> points_of(Executor& outer, const PointTree& tree) {
  Executor executor = outer.inner();
  const auto points = executor.take<Point3>(tree.size());
  executor.for_each(
      "pairfold::registration::tree_points", tree.size(),
      KOKKOS_LAMBDA(std::int64_t i) { points(i) = tree[static_cast<Index>(i)]; });
  return executor.download(points);
}

/// Joins the graph's pieces by the shortest steps of the curve, and returns how many that took.
int join_pieces(const std::vector<Point3>& points, std::vector<Edge>& edges) {
  std::vector<Index> parents(points.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](Index i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (const Edge& edge : edges) parents[root(edge.from)] = root(edge.to);
  std::vector<Edge> steps;
  for (Index i = 1; i < static_cast<Index>(points.size()); ++i) {
    if (root(i) != root(i - 1))
      steps.push_back({i - 1, i, std::sqrt(norm2(points[i] - points[i - 1])), 0});
  }
  std::stable_sort(steps.begin(), steps.end(),
                   [](const Edge& a, const Edge& b) { return a.length < b.length; });
  int joined = 0;
  for (const Edge& step : steps) {
    if (root(step.from) == root(step.to)) continue;
    parents[root(step.from)] = root(step.to);
    edges.push_back(step);
    ++joined;
  }
  return joined;
}

/// Each is the farthest from those before it.
std::vector<Index> spread_sources(const std::vector<Point3>& points) {
  std::vector<float> gaps(points.size(), backends::infinity<float>);
  std::vector<Index> chosen;
  Point3 last{};
  while (chosen.size() < sources) {
    for (std::size_t i = 0; i < points.size(); ++i)
      gaps[i] = std::min(gaps[i], norm2(points[i] - last));
    chosen.push_back(static_cast<Index>(std::max_element(gaps.begin(), gaps.end()) - gaps.begin()));
    last = points[chosen.back()];
  }
  return chosen;
}

using Paths = Vec<float, sources>;

/// Bellman-Ford from all sources at once. Along a curve, a few sweeps each way carry a path far.
std::vector<Paths> shortest_paths(const std::vector<Edge>& edges, const std::vector<Index>& from,
                                  std::size_t points) {
  std::vector<Paths> paths(points, Paths::from([](int) { return 1e9F; }));
  for (int s = 0; s < sources; ++s) paths[from[s]][s] = 0;
  const auto relax = [&](const Edge& edge) {
    Paths& a = paths[edge.from];
    Paths& b = paths[edge.to];
    int changed = 0;
    for (int s = 0; s < sources; ++s) {
      const float own = a[s];
      const float other = b[s];
      a[s] = std::min(own, other + edge.length);
      b[s] = std::min(other, own + edge.length);
      changed += a[s] + b[s] < own + other - 1e-3F ? 1 : 0;
    }
    return changed;
  };
  for (std::int64_t changed = 1; changed > 0;) {
    changed = 0;
    for (const Edge& edge : edges) changed += relax(edge);
    for (auto edge = edges.rbegin(); edge != edges.rend(); ++edge) changed += relax(*edge);
  }
  return paths;
}

/// Classical scaling of the sources, into which every point is put by its distances from them.
HostMatrix embed(const std::vector<Paths>& paths, const std::vector<Index>& from, double scale) {
  const auto squared = [&](std::size_t i, int s) { return std::pow(scale * paths[i][s], 2); };
  const HostMatrix among = HostMatrix::from(sources, sources, [&](int a, int b) {
    return (squared(from[a], b) + squared(from[b], a)) / 2;
  });
  const HostMatrix mean =
      HostMatrix::from(sources, sources, [](int, int) { return 1.0 / sources; });
  const HostMatrix centring = identity(sources) - mean;
  const HostMatrix axes = whitening(-0.5 * centring * among * centring, unfolded_dimensions);
  const HostMatrix typical = among * mean;
  return -0.5 * axes * HostMatrix::from(sources, static_cast<int>(paths.size()), [&](int s, int i) {
    return squared(i, s) - typical(s, 0);
  });
}

}  // namespace

Unfolded unfold(Executor& outer, const PointTree& tree, int dimensions) {
  std::vector<Edge> edges = neighbour_edges(outer, tree, dimensions);
  const std::vector<Point3> points = points_of(outer, tree);
  const double tilt = median(edges, &Edge::tilt);
  // An edge that leaves the surface is likely to cross the gap between two limbs.
  for (Edge& edge : edges)
    edge.length *= 1 + 120 * std::pow(std::max(edge.tilt - 0.1F, 0.0F), 2.0F);
  const int pieces = join_pieces(points, edges);
  const std::vector<Index> from = spread_sources(points);
  const std::vector<Paths> paths = shortest_paths(edges, from, points.size());

  std::vector<double> detours{1};
  for (std::size_t i = 0; i < points.size(); i += points.size() / 1000 + 1) {
    for (int s = 0; s < sources; ++s) {
      const double direct = std::sqrt(norm2(points[i] - points[from[s]]));
      if (direct > 0.1 && direct < 0.5) detours.push_back(paths[i][s] / direct);
    }
  }
  const double usual = median(detours, [](double detour) { return detour; });
  const auto long_way = std::count_if(detours.begin(), detours.end(),
                                      [&](double detour) { return detour > 2.5 * usual; });
  const bool clean = tilt < 0.2 && pieces < 30 && usual < 2.5;
  // Tilted edges lengthen every path, which must not narrow the kernel.
  return {embed(paths, from, std::min(1.0, 1.3 / usual)),
          clean && 45 * long_way > static_cast<std::ptrdiff_t>(detours.size())};
}

}  // namespace pairfold::registration
