#include "point_tree.hpp"

#include <pairfold/detail/near_tiles.hpp>

namespace pairfold::registration {
namespace {

using detail::divide_up;
using Box = detail::Bounds<float, 3>;

KOKKOS_INLINE_FUNCTION void set_child(PointTree::Node* nodes, std::int64_t child, const Box& box) {
  for (int d = 0; d < 3; ++d) {
    nodes[child / PointTree::fan].low[d][child % PointTree::fan] = box.low[d];
    nodes[child / PointTree::fan].high[d][child % PointTree::fan] = box.high[d];
  }
}

struct FillLeaves {
  Matrix points;
  PointTree::Leaf* leaves;
  PointTree::Node* parents;

  KOKKOS_FUNCTION void operator()(std::int64_t leaf) const {
    Box box = Box::empty();
    for (int k = 0; k < PointTree::leaf_size; ++k) {
      const std::int64_t i = leaf * PointTree::leaf_size + k;
      const Point3 x = i < points.extent(1) ? point_at(points, i) : Box::empty().low;
      for (int d = 0; d < 3; ++d) leaves[leaf].points[d][k] = x[d];
      if (i < points.extent(1)) box.include({x, x, 0});
    }
    set_child(parents, leaf, box);
  }
};

struct BoundNodes {
  const PointTree::Node* nodes;
  std::int64_t count;
  PointTree::Node* parents;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    Box box = Box::empty();
    for (int k = 0; number < count && k < PointTree::fan; ++k) {
      box.include({Point3::from([&](int d) { return nodes[number].low[d][k]; }),
                   Point3::from([&](int d) { return nodes[number].high[d][k]; }), 0});
    }
    set_child(parents, number, box);
  }
};

}  // namespace

PointTree::PointTree(Executor& executor, Matrix points)
    : size_(static_cast<Index>(points.extent(1))),
      lowest_nodes_(static_cast<Index>(divide_up(size_, std::int64_t{leaf_size} * fan))),
      leaves_(executor.take<Leaf>(lowest_nodes_ * fan).data()),
      nodes_(executor.take<Node>(level_start(fan)).data()) {
  executor.for_each("pairfold::registration::leaves", std::int64_t{lowest_nodes_} * fan,
                    FillLeaves{points, leaves_, nodes_});
  for (std::int64_t count = lowest_nodes_; count > 1; count = divide_up(count, fan), ++top_) {
    executor.for_each(
        "pairfold::registration::nodes", divide_up(count, fan) * fan,
        BoundNodes{nodes_ + level_start(top_), count, nodes_ + level_start(top_ + 1)});
  }
}

}  // namespace pairfold::registration
