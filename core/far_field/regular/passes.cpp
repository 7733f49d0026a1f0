#include "passes.hpp"

#include <algorithm>
#include <deque>

#include "leaves.hpp"

namespace pairfold::detail::far_field {
namespace {

struct LeafField {
  Cells cells;
  Vec<int, 3> orders;
  Coefficients grids;
  Span<const int, 1> channels;
  Span<const double, 1> scales;

  KOKKOS_FUNCTION Grid grid(const Box& leaf) const {
    return cells.grid_of(leaf.cell, leaf.level, orders);
  }

  template <class Body>
  PAIRFOLD_INLINE void for_each_channel(Index number, const Box& /*leaf*/, const Body& body) const {
    const std::int64_t nodes = std::int64_t{orders[0]} * orders[1] * orders[2];
    for (int column = 0; column < grids.columns; ++column) {
      for (int c = 0; c < scales.size(); ++c) {
        body(channels(column * scales.size() + c), grids.row(number, column) + c * nodes,
             scales(c));
      }
    }
  }
};

struct MeasureRows {
  Coefficients rows;
  double scale;
  Span<double, 1> sizes;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const Index box = rows.first + static_cast<Index>(k);
    const double* values = rows.row(box, 0);
    double size = 0;
    for (int at = 0; at < rows.columns * rows.stride; ++at)
      size = larger(size, std::abs(values[at]));
    sizes(box) = scale * size;
  }
};

class Passes {
 public:
  Passes(const Problem& problem, const FarField& field, const Options& options)
      : problem_(problem),
        field_(field),
        tree_(field.tree),
        top_(tree_.cells.first_far_level()),
        options_(options),
        arena_(problem.space, options),
        chebyshev_(Chebyshev::in(arena_)) {}

  void run(Span<double, 2> sums, Span<double, 1> received) {
    std::vector<Coefficients> weights(tree_.depth() + 1);
    for (int level = tree_.depth(); level >= top_; --level) {
      weights[level] = take_rows(level, operators(level).sources.size(), nullptr);
      gather(level, weights[level]);
      if (level < tree_.depth()) {
        translate(level, Relation::child, between_levels(level + 1, true), weights[level + 1],
                  weights[level], true);
      }
    }
    Coefficients above{};
    for (int level = top_; level <= tree_.depth(); ++level) {
      const Coefficients values =
          take_rows(level, operators(level).targets.size(), options_.communicator);
      cross(level, weights[level], values);
      const std::vector<double>& scales = field_.levels[level].scales.channels;
      problem_.launch(
          "pairfold::far_field::received", count_on(level),
          MeasureRows{values, *std::max_element(scales.begin(), scales.end()), received});
      if (level > top_)
        translate(level, Relation::parent, between_levels(level, false), above, values, true);
      scatter(level, values, sums);
      above = values;
    }
    arena_.wait();  // kernels read the matrices that this object holds
  }

 private:
  const Operators& operators(int level) const { return *field_.levels[level].operators; }
  Index count_on(int level) const { return tree_.starts[level + 1] - tree_.starts[level]; }

  Coefficients rows_without_memory(int level, int length, const Communicator* ranks) const {
    return {nullptr, tree_.starts[level], field_.structure.columns, padded_row(length),
            RoundRobin::among(ranks, divide_up(count_on(level), boxes_per_team))};
  }

  static std::int64_t size_of(const Coefficients& rows) {
    return rows.tiles.places() * boxes_per_team * rows.columns * rows.stride;
  }

  Coefficients take_rows(int level, int length, const Communicator* ranks) {
    Coefficients rows = rows_without_memory(level, length, ranks);
    rows.values = arena_.take<double>(size_of(rows)).data();
    return rows;
  }

  /// Rows of values at all Chebyshev points. They last until the next are taken.
  Coefficients take_grids(int level, const Skeleton& skeleton) {
    Coefficients rows = rows_without_memory(level, skeleton.shares.columns, nullptr);
    rows.values = arena_.take_briefly<double>(size_of(rows)).data();
    return rows;
  }

  /// The matrices of some terms on the device, in one copy. A term has one or two.
  Span<const Term, 1> post(const std::vector<const Dense*>& matrices,
                           const std::vector<Cell>& offsets = {}) {
    std::size_t size = 0;
    for (const Dense* matrix : matrices) size += matrix->values.size();
    std::vector<double>& all = posted_.emplace_back();
    all.reserve(size);
    for (const Dense* matrix : matrices)
      all.insert(all.end(), matrix->values.begin(), matrix->values.end());
    const double* next = arena_.lend(all).data();
    std::vector<Term> terms;
    for (std::size_t k = 0; k < matrices.size(); ++k) {
      const Factor factor{next, matrices[k]->rows, matrices[k]->columns, matrices[k]->stride()};
      next += matrices[k]->values.size();
      if (offsets.empty() || k % 2 == 0) {
        terms.push_back({factor, {}, offsets.empty() ? Cell{} : offsets[k / 2]});
      } else {
        terms.back().second = factor;
      }
    }
    return arena_.upload(terms);
  }

  /// From a level's skeletons up to their parents', or down from those.
  Span<const Term, 1> between_levels(int level, bool upward) {
    const Operators& child = operators(level);
    const Operators& parent = operators(level - 1);
    const auto side = upward || field_.structure.even ? &Operators::sources : &Operators::targets;
    if (&(child.*side) != shared_.child || &(parent.*side) != shared_.parent) {
      shared_ = {&(child.*side), &(parent.*side), shares_of_parent(child, parent, side)};
    }
    const auto scales = upward ? &Scales::weights : &Scales::channels;
    const std::vector<double>& own = field_.levels[level].scales.*scales;
    const std::vector<double>& above = field_.levels[level - 1].scales.*scales;
    const int nodes = child.orders[0] * child.orders[1] * child.orders[2];
    std::vector<Dense> octants = shared_.shares;
    std::vector<const Dense*> matrices;
    for (Dense& shares : octants) {
      for (int k = 0; k < shares.rows; ++k) {
        const int component = (child.*side).places[k] / nodes;
        for (int j = 0; j < shares.columns; ++j) shares[k][j] *= above[component] / own[component];
      }
      if (!upward) shares = transposed(shares);
      matrices.push_back(&shares);
    }
    return post(matrices);
  }

  void translate(int level, Relation relation, Span<const Term, 1> terms, const Coefficients& from,
                 const Coefficients& to, bool adds, const Progress& progress = {}) const {
    // Ranks share only the cousins, which are nearly all of the work.
    const RoundRobin teams = relation == Relation::cousin ? to.tiles : RoundRobin{to.tiles.teams};
    problem_.space.visit([&](const auto& instance) {
      using Shape = backends::ShapeFor<std::decay_t<decltype(instance)>>;
      const std::int64_t work =
          std::int64_t{boxes_per_team} * terms.size() * to.columns * to.stride;
      launch_teams<Shape>(
          problem_.call, instance, {teams, work, Translate<Shape>::scratch_bytes},
          Translate<Shape>{tree_.boxes, tree_.level(level), relation, terms, from, to, adds},
          progress);
    });
  }

  void gather(int level, const Coefficients& weights) {
    const Operators& own = operators(level);
    const Coefficients grids = take_grids(level, own.sources);
    const double* scales = arena_.lend(field_.levels[level].scales.weights).data();
    problem_.in_shape([&](const auto& instance, auto shape) {
      using Shape = decltype(shape);
      const int threads = Anterpolation<Shape>::threads(own.orders, problem_.form.weights);
      for_each("pairfold::far_field::gather", instance, std::int64_t{count_on(level)} * threads,
               GatherLeaves<Shape>{{chebyshev_, tree_.sources.points, field_.near.weights},
                                   tree_.cells,
                                   tree_.boxes,
                                   own.orders,
                                   threads,
                                   scales,
                                   grids});
    });
    const Dense shares = transposed(own.sources.shares);
    translate(level, Relation::leaf_with_sources, post({&shares}), grids, weights, false);
  }

  void cross(int level, const Coefficients& weights, const Coefficients& values) {
    if (level == top_ || &operators(level) != &operators(level - 1)) {
      std::vector<const Dense*> matrices;
      std::vector<Cell> offsets;
      for (const Translation& translation : operators(level).translations) {
        if (translation.widen.rows == 0) continue;
        matrices.insert(matrices.end(), {&translation.narrow, &translation.widen});
        offsets.push_back(translation.offset);
      }
      translations_ = post(matrices, offsets);
    }
    const double all = tree_.starts.back() - tree_.starts[top_];
    const Options stage = arena_.stage((tree_.starts[level] - tree_.starts[top_]) / all,
                                       (tree_.starts[level + 1] - tree_.starts[top_]) / all);
    translate(level, Relation::cousin, translations_, weights, values, false, stage.progress);
    if (values.tiles.ranks == 1) return;
    const std::int64_t bytes = size_of(values) * std::int64_t{sizeof(double)};
    gather_blocks(arena_, *options_.communicator,
                  {reinterpret_cast<char*>(values.values), {bytes}, arena_.reach()}, bytes);
  }

  void scatter(int level, const Coefficients& values, Span<double, 2> sums) {
    const RunRange slots{field_.lists.level_slots[level], field_.lists.level_slots[level + 1]};
    if (slots.begin == slots.end) return;
    const Operators& own = operators(level);
    const Coefficients grids = take_grids(level, own.targets);
    translate(level, Relation::leaf_with_targets, post({&own.targets.shares}), values, grids,
              false);
    const LeafField field{tree_.cells, own.orders, grids, arena_.lend(field_.structure.channels),
                          arena_.lend(field_.levels[level].scales.channels)};
    scatter_to_targets(problem_, chebyshev_, tree_, field_.near, slots, field, sums);
  }

  /// The last result of `shares_of_parent`, which the next level mostly needs too.
  struct SharedShares {
    const Skeleton* child = nullptr;
    const Skeleton* parent = nullptr;
    std::vector<Dense> shares;
  };

  const Problem& problem_;
  const FarField& field_;
  const Octree& tree_;
  int top_;
  const Options& options_;
  Arena arena_;
  Chebyshev chebyshev_;
  std::deque<std::vector<double>> posted_;
  SharedShares shared_;
  Span<const Term, 1> translations_;
};

}  // namespace

void add_far_field(const Problem& problem, const FarField& field, Span<double, 2> sums,
                   Span<double, 1> received, const Options& options) {
  Passes(problem, field, options).run(sums, received);
}

}  // namespace pairfold::detail::far_field
