#include "tree.hpp"

#include <cstdint>
#include <utility>

namespace pairfold::detail::far_field {
namespace {

/// Whether a node holds a cluster that the rest of its keys' bits cannot part. It is asked while a
/// third of them are left, so that one new sort serves many cells.
bool needs_finer_keys(const Node& node, const std::vector<CurvePoint>& curve, int axes,
                      Index leaf_items) {
  const std::uint64_t differing = curve[node.begin].key ^ curve[node.end - 1].key;
  if (differing >> (axes * curve_bits / 3) != 0) return false;
  for (Index i = node.begin; i + leaf_items < node.end; i += leaf_items) {
    if (curve[i].key == curve[i + leaf_items].key) return true;
  }
  return false;
}

bool all_coincide(const Node& node, const std::vector<CurvePoint>& curve, const Places& places) {
  const Point first = places.point(curve[node.begin].index);
  return std::all_of(
      curve.begin() + node.begin, curve.begin() + node.end,
      [&](const CurvePoint& at) { return norm2(places.point(at.index) - first) == 0; });
}

void sort_again(const Node& node, std::vector<CurvePoint>& curve, const Sorter& sort) {
  std::vector<Index> indices(node.count());
  for (Index k = 0; k < node.count(); ++k) indices[k] = curve[node.begin + k].index;
  const std::vector<CurvePoint> finer = sort(indices);
  for (Index k = 0; k < node.count(); ++k) {
    curve[node.begin + k] = {finer[k].key, indices[finer[k].index]};
  }
}

/// Where the highest bit that differs among a node's keys turns to 1; its end if none differs.
Index middle_of(const Node& node, const std::vector<CurvePoint>& curve) {
  const std::uint64_t first = curve[node.begin].key;
  const std::uint64_t last = curve[node.end - 1].key;
  const auto middle = std::partition_point(
      curve.begin() + node.begin, curve.begin() + node.end,
      [&](const CurvePoint& at) { return (at.key ^ first) <= (at.key ^ last); });
  return static_cast<Index>(middle - curve.begin());
}

void fit_boxes(Tree& tree) {
  for (auto node = tree.nodes.rbegin(); node != tree.nodes.rend(); ++node) {
    if (node->leaf()) {
      for (Index k = node->begin; k < node->end; ++k) {
        node->box.include(box_of(tree.places.extent(tree.order[k])));
      }
    } else {
      node->box.include(tree.nodes[node->child].box);
      node->box.include(tree.nodes[node->child + 1].box);
    }
  }
}

}  // namespace

Tree build_tree(Places places, int axes, Index leaf_items, const Sorter& sort) {
  std::vector<CurvePoint> curve = sort({});
  const Index count = places.count();
  Tree tree{std::move(places), std::vector<Index>(count), {{Box3::empty(), 0, count, 0, 0}}};
  for (std::size_t n = 0; n < tree.nodes.size(); ++n) {
    const Node node = tree.nodes[n];
    if (node.count() <= leaf_items) continue;
    if (needs_finer_keys(node, curve, axes, leaf_items)) {
      if (all_coincide(node, curve, tree.places)) continue;
      sort_again(node, curve, sort);
    }
    const Index middle = middle_of(node, curve);
    if (middle == node.end) continue;
    tree.nodes[n].child = static_cast<Index>(tree.nodes.size());
    tree.nodes.push_back({node.box, node.begin, middle, 0, node.depth + 1});
    tree.nodes.push_back({node.box, middle, node.end, 0, node.depth + 1});
  }
  for (Index k = 0; k < count; ++k) tree.order[k] = curve[k].index;
  fit_boxes(tree);
  return tree;
}

}  // namespace pairfold::detail::far_field
