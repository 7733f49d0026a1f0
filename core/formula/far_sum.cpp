// A program as the far field's pairs.
#include "far_sum.hpp"

#include <limits>

#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/launch.hpp>

#include "program/assembler.hpp"
#include "program/separate.hpp"

namespace pairfold::formula {
namespace {

namespace far = detail::far_field;

/// to(row, column) = from(rows(row), column), or 0 past its last column.
template <class To, class From>
struct CopyRows {
  Span<To, 2> to;
  Span<From, 2> from;
  Span<const Index, 1> rows = {};

  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    const std::int64_t own = rows.size() > 0 ? rows(row) : row;
    for (int c = 0; c < to.extent(1); ++c) {
      to(row, c) = c < from.extent(1) ? static_cast<To>(from(own, c)) : To{0};
    }
  }
};

/// The positions and indices of real items and of proxies. A real one keeps its own bits.
template <class Real>
struct PlaceItems {
  Span<Real, 2> own_positions;
  Span<Index, 1> order;  // -1, or past its end, for a proxy
  Span<far::Point, 1> points;
  far::Frame frame;
  bool moved;
  Index proxy_number;
  Span<Real, 2> positions;
  Span<Index, 1> numbers;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Index i = item < order.size() ? order(item) : -1;
    const bool at_point = moved || i < 0;
    const far::Point proxy = at_point ? frame.out_of(points(item)) : far::Point{};
    detail::unroll<3>([&](int d) {
      if (d >= positions.extent(1)) return;
      positions(item, d) = at_point ? static_cast<Real>(proxy[d]) : own_positions(i, d);
    });
    numbers(item) = i < 0 ? proxy_number : i;
  }
};

template <class Real>
struct RowsDiffer {
  Span<Real, 2> first;
  Span<Real, 2> second;

  KOKKOS_FUNCTION Real operator()(std::int64_t row) const {
    int differing = 0;
    for (int c = 0; c < first.extent(1); ++c) differing += first(row, c) != second(row, c) ? 1 : 0;
    return static_cast<Real>(differing);
  }
};

template <class T>
Span<T, 4> as_array(Span<T, 2> table) {
  return {table.data(),
          {1, table.extent(0), table.extent(1), 1},
          {0, table.stride(0), table.stride(1), 0},
          table.reach()};
}

template <class Real>
class ProgramPairs final : public far::Pairs {
 public:
  ProgramPairs(const detail::Call& call, const Space& space, Arena& arena, const Graph& graph,
               const Fold& fold, const Separated& parts, const Pass<Real>& pass)
      : call_(call),
        space_(space),
        pass_(pass),
        variables_(static_cast<int>(pass.arrays.size())),
        program_(compile(parts.graph, parts.fold, variables_ + Separated::count, false)) {
    const auto table = [&](const Code& code, const Items& items) {
      const auto rows = arena.take<Real>(1, items.count, code.columns);
      tabulate(call, space, code, pass.arrays, items, rows, arena.silent_stage());
      return rows.layer(0, 0);
    };
    targets_ = table(table_code(graph, side_of(fold.positions, &Term::first)), pass.targets);
    sources_ = table(table_code(graph, side_of(fold.positions, &Term::second)), pass.sources);
    weights_ = table(parts.weigh, pass.sources);
    sums_ = arena.take<Real>(pass.targets.count, fold.values.size());
    pass_.arrays.insert(pass_.arrays.end(), {as_array(targets_), as_array(sources_),
                                             as_array(weights_), as_array(sums_)});
  }

  const Arrays<Real>& arrays() const { return pass_.arrays; }
  double pair_cycles() const { return program_.cost * sizeof(Real) / 4; }

  /// As far as both have items.
  bool has_one_set() const {
    const std::int64_t count = std::min(targets_.extent(0), sources_.extent(0));
    return space_.visit([&](const auto& instance) {
      return detail::largest_of(instance, count, RowsDiffer<Real>{targets_, sources_}) == 0;
    });
  }

  far::Form form() const {
    constexpr double epsilon = std::numeric_limits<Real>::epsilon();
    return {pass_.targets.count,
            pass_.sources.count,
            static_cast<int>(targets_.extent(1)),
            static_cast<int>(sums_.extent(1)),
            static_cast<int>(weights_.extent(1)),
            tile_on<Real>(space_),
            false,
            epsilon,
            epsilon};
  }

  void locate(Span<double, 2> targets, Span<double, 2> sources) const override {
    copy(targets, targets_);
    copy(sources, sources_);
  }

  void weigh(Span<Index, 1> order, Span<double, 2> weights) const override {
    copy(weights.transposed().slice(0, 0, order.size()), weights_, order);
  }

  void sum_listed(const far::Listed& listed, const Options& options) const override {
    Arena arena(space_, options);
    Pass<Real> pass = pass_;
    const auto place = [&](int added, Span<Real, 2> own, std::int64_t count, Span<Index, 1> order,
                           Span<far::Point, 1> points, Index proxy_number) {
      const PlaceItems<Real> kernel{own,
                                    order,
                                    points,
                                    listed.frame,
                                    listed.moved,
                                    proxy_number,
                                    arena.take<Real>(count, own.extent(1)),
                                    arena.take<Index>(count)};
      launch("pairfold::formula::place", count, kernel);
      pass.arrays[variables_ + added] = as_array(kernel.positions);
      return Items{static_cast<Index>(count), {}, kernel.numbers};
    };
    // The proxies' indices differ, so that no formula takes two of them for one point.
    pass.targets = place(Separated::target_positions, targets_, listed.slot_targets.size(),
                         listed.slot_targets, listed.slot_points, -1);
    if (listed.source_points.size() > 0) {
      pass.sources = place(Separated::source_positions, sources_, listed.source_points.size(),
                           listed.source_order, listed.source_points, -2);
      const auto weights = arena.take<Real>(pass.sources.count, weights_.extent(1));
      copy(weights, listed.source_weights.transposed());
      pass.arrays[variables_ + Separated::weights] = as_array(weights);
    } else {
      pass.sources.rows = listed.source_order;
    }
    pass.listed = {listed.tile_runs, listed.runs, listed.pairs};
    sum_into(arena, pass, listed.values);
  }

  void sum_directly(Span<Index, 1> picks, Span<double, 2> values,
                    const Options& options) const override {
    Pass<Real> pass = pass_;
    if (picks.size() == 0) {
      pass.out = {as_array(sums_)};
      return run_pass(call_, space_, program_, pass, options);
    }
    Arena arena(space_, options);
    pass.targets = {static_cast<Index>(picks.size()), picks};
    sum_into(arena, pass, values);
  }

  void store(Span<Index, 1> slots, Span<double, 2> values) const override {
    copy(sums_, values.transposed(), slots);
  }

 private:
  void sum_into(Arena& arena, Pass<Real>& pass, Span<double, 2> values) const {
    const auto sums = arena.take<Real>(pass.targets.count, sums_.extent(1));
    pass.out = {as_array(sums)};
    run_pass(call_, space_, program_, pass, arena.stage(0, 1));
    copy(values.transposed().slice(0, 0, sums.extent(0)), sums);
  }

  template <class To, class From>
  void copy(Span<To, 2> to, Span<From, 2> from, Span<const Index, 1> rows = {}) const {
    launch("pairfold::formula::copy", to.extent(0), CopyRows<To, From>{to, from, rows});
  }

  template <class Kernel>
  void launch(const char* label, std::int64_t count, const Kernel& kernel) const {
    space_.visit([&](const auto& instance) { detail::for_each(label, instance, count, kernel); });
  }

  const detail::Call& call_;
  const Space& space_;
  Pass<Real> pass_;
  int variables_;
  Program program_;
  Span<Real, 2> targets_;
  Span<Real, 2> sources_;
  Span<Real, 2> weights_;
  Span<Real, 2> sums_;
};

/// The columns of `finish` that are one part of a result.
Code part_of(Code code, int part, int parts) {
  std::vector<Instruction> kept;
  for (Instruction instruction : code.instructions) {
    if (instruction.step == Step::store) {
      if (instruction.column % parts != part) continue;
      instruction.column /= parts;
    }
    kept.push_back(instruction);
  }
  code.instructions = std::move(kept);
  return code;
}

}  // namespace

template <class Real>
std::optional<Approximation> far_sum(const detail::Call& call, const Space& space,
                                     const Graph& graph, const Fold& fold, const Pass<Real>& pass,
                                     const FormulaOptions& options, const Options& stage) {
  const auto parts = separated(graph, fold, static_cast<int>(pass.arrays.size()));
  if (!parts) return std::nullopt;
  Arena arena(space, stage);
  const ProgramPairs<Real> pairs(call, space, arena, graph, fold, *parts, pass);
  if (parts->needs_one_set && !pairs.has_one_set()) return std::nullopt;
  far::Terms terms{options.tolerance};
  terms.period = far::period_of(options.period);
  terms.pair_cycles = pairs.pair_cycles();
  const Approximation report =
      far::sum(call, space, pairs, pairs.form(), terms, options.plan, arena.stage(0, 1));
  const auto count = static_cast<int>(pass.out.values.extent(3));
  for (int part = 0; part < count; ++part) {
    tabulate(call, space, part_of(parts->finish, part, count), pairs.arrays(), pass.targets,
             pass.out.values.layer(3, part), arena.silent_stage());
  }
  return report;
}

template std::optional<Approximation> far_sum(const detail::Call&, const Space&, const Graph&,
                                              const Fold&, const Pass<float>&,
                                              const FormulaOptions&, const Options&);
template std::optional<Approximation> far_sum(const detail::Call&, const Space&, const Graph&,
                                              const Fold&, const Pass<double>&,
                                              const FormulaOptions&, const Options&);

}  // namespace pairfold::formula
