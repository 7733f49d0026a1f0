#include "sample.hpp"

#include <array>
#include <numeric>
#include <set>

namespace pairfold::detail::far_field {
namespace {

/// Two targets of a node that are close to a point. One alone might be at a zero of the error.
std::array<Index, 2> targets_near(const Tree& tree, Index top, const Point& x) {
  const auto gap = [&](Index n) { return gap_between(tree.nodes[n].box, Box3{x, x, 0}); };
  const Node* node = &tree.nodes[top];
  while (!node->leaf()) {
    node = &tree.nodes[node->child + (gap(node->child + 1) < gap(node->child) ? 1 : 0)];
  }
  std::array<Index, 2> nearest{tree.order[node->begin], tree.order[node->begin]};
  std::partial_sort_copy(tree.order.begin() + node->begin, tree.order.begin() + node->end,
                         nearest.begin(), nearest.end(), [&](Index a, Index b) {
                           return norm2(tree.places.point(a) - x) < norm2(tree.places.point(b) - x);
                         });
  return nearest;
}

/// Adds the worst suspects until the sample has `count` targets.
void add_worst(std::vector<Suspect> suspects, std::size_t count, std::set<Index>& sample) {
  std::stable_sort(suspects.begin(), suspects.end(),
                   [](const Suspect& a, const Suspect& b) { return a.error > b.error; });
  for (const Suspect& suspect : suspects) {
    if (sample.size() >= count) return;
    sample.insert(suspect.target);
  }
}

}  // namespace

Probes probes_for(const Tree& targets, const Lists& lists, int tile) {
  Probes probes;
  for (const Bundle& bundle : lists.bundles) {
    const std::size_t before = probes.targets.size();
    for (const Index user : bundle.nearest_users) {
      if (user < 0) continue;
      for (const Index i : targets_near(targets, user, bundle.grid.centre))
        probes.targets.push_back(i);
    }
    if (probes.targets.size() == before) continue;
    probes.targets.resize(divide_up(probes.targets.size(), tile) * tile, probes.targets[before]);
    const auto first = static_cast<std::int64_t>(probes.runs.size());
    probes.tile_runs.resize(probes.targets.size() / tile, {first, first + 1});
    probes.runs.insert(probes.runs.end(),
                       {{bundle.grid.first, bundle.grid.first + bundle.grid.points()},
                        bundle.members[0],
                        bundle.members[1]});
  }
  const Probes of_bundles{probes.targets, probes.tile_runs, {}};
  probes.targets.insert(probes.targets.end(), of_bundles.targets.begin(), of_bundles.targets.end());
  for (const RunRange& range : of_bundles.tile_runs)
    probes.tile_runs.push_back({range.end, range.end + 2});
  return probes;
}

std::vector<Index> choose_sample(const Tree& targets, const Lists& lists,
                                 const std::vector<RoughLine>& lines, std::vector<Suspect> probed,
                                 Index count) {
  std::vector<Index> roughest(lines.size());
  std::iota(roughest.begin(), roughest.end(), 0);
  std::stable_sort(roughest.begin(), roughest.end(),
                   [&](Index a, Index b) { return lines[a].roughness > lines[b].roughness; });
  roughest.resize(std::min<std::size_t>(roughest.size(), count));
  std::vector<Suspect> rough;
  for (const Index g : roughest) {
    for (const Point& end : lines[g].ends) {
      for (const Index i : targets_near(targets, lists.groups[g].node, end)) {
        rough.push_back({lines[g].roughness, i});
      }
    }
  }

  std::set<Index> suspects;
  add_worst(std::move(probed), count / 4, suspects);
  add_worst(std::move(rough), count * 2 / 3, suspects);
  std::vector<Index> sample(suspects.begin(), suspects.end());
  // Steps of the golden ratio fall into step with no lattice.
  const auto all = static_cast<double>(targets.order.size());
  for (double place = 0; static_cast<Index>(sample.size()) < count;) {
    sample.push_back(targets.order[static_cast<std::size_t>(place * all)]);
    place = std::fmod(place + 0.6180339887498949, 1.0);
  }
  return sample;
}

}  // namespace pairfold::detail::far_field
