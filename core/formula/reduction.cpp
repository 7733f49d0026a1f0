// Checks a reduction's arrays, and chooses its route.
#include <pairfold/detail/formula_step.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <pairfold/detail/checks.hpp>

#include "far_sum.hpp"
#include "fold.hpp"
#include "ordering.hpp"

namespace pairfold {
namespace formula {
namespace {

/// Sorting an item takes about as long as this many pairs.
constexpr double pairs_per_sorted_item = 1000;
constexpr double bytes_of_tables = 64 << 20;

struct IsNumber {
  template <class Real>
  KOKKOS_FUNCTION bool operator()(Real x) const {
    return std::abs(x) <= backends::infinity<Real>;
  }
};

struct Sizes {
  Index problems = 1;
  Index targets = -1;
  Index sources = -1;
};

template <class Real>
Span<const Real, 4> checked_array(const detail::Call& call, const Space& space,
                                  const Variable& variable, Span<const Real, 4> array, Sizes& sizes,
                                  const FormulaOptions& options) {
  const char* const name = variable.name.c_str();
  if (variable.role == Variable::Role::parameter && array.extent(1) > 1)
    array = array.transposed(1, 2);
  Index one = 1;
  Index& items = variable.role == Variable::Role::parameter ? one
                 : variable.role == Variable::Role::target  ? sizes.targets
                                                            : sizes.sources;
  if (array.extent(3) != (variable.is_complex ? 2 : 1)) {
    call.fail(variable.name + (variable.is_complex ? " must be complex" : " must be real"));
  }
  space.visit([&](const auto& instance) {
    const Span<const Real, 3> real = array.layer(3, 0);
    if (array.extent(0) == 1) {
      call.require_array(instance, name, real.layer(0, 0), {items, variable.width});
    } else {
      call.require_array(instance, name, real, {sizes.problems, items, variable.width});
    }
    if (options.check_finite) {
      const std::int64_t first = detail::first_breach(instance, array, IsNumber{});
      if (first < array.size()) {
        const std::int64_t row = first / (array.extent(2) * array.extent(3)) % array.extent(1);
        call.fail(variable.name + " has a NaN in row " + std::to_string(row) + ", counted from 0");
      }
    }
    if (options.communicator != nullptr && options.communicator->size() > 1) {
      detail::require_same_on_ranks(call, instance, name, array, *options.communicator);
    }
  });
  items = static_cast<Index>(array.extent(1));
  auto extents = array.extents();
  auto strides = array.strides();
  if (std::exchange(extents[0], sizes.problems) == 1) strides[0] = 0;
  if (variable.role == Variable::Role::parameter) strides[1] = 0;
  return {array.data(), extents, strides, array.reach()};
}

template <class Real>
Pass<Real> checked_pass(const detail::Call& call, const Space& space, const Formula& formula,
                        const std::vector<Columns<const Real>>& arrays,
                        const Destination<Real>& out, const FormulaOptions& options) {
  const int width = result_width(formula, options);
  call.require("cutoff", options.cutoff, options.cutoff >= 0, "at least 0");
  call.require_tolerance(options.tolerance);
  call.require("the number of arrays", arrays.size(), arrays.size() == formula.variables().size(),
               "that of the variables");
  const bool has_values = !detail::left_out(out.values);
  const bool has_indices = !detail::left_out(out.indices);
  if (has_indices && !selects(options.reduction)) call.fail("this reduction gives no indices");
  if (!has_values && !has_indices) call.fail("there is no array for the results");
  if (has_values && out.values.extent(3) != (formula.is_complex() ? 2 : 1)) {
    call.fail(formula.is_complex() ? "values must be complex" : "values must be real");
  }

  const auto extents = has_values ? out.values.extents() : out.indices.extents();
  Sizes sizes{static_cast<Index>(std::min(extents[0], detail::most_items))};
  Pass<Real> pass{{}, sizes.problems, {}, {}, out, options.reduction};
  for (std::size_t v = 0; v < arrays.size(); ++v) {
    pass.arrays.push_back(
        checked_array(call, space, formula.variables()[v], arrays[v].parts(), sizes, options));
  }
  if (options.over == FormulaOptions::Over::i) std::swap(sizes.targets, sizes.sources);
  // As an axis of length 1 in NumPy.
  pass.targets.count = sizes.targets < 0 ? 1 : sizes.targets;
  pass.sources.count = sizes.sources < 0 ? 1 : sizes.sources;
  space.visit([&](const auto& instance) {
    const auto require = [&](const char* name, const auto& result) {
      call.require_array(instance, name, result.layer(3, 0),
                         {pass.problems, pass.targets.count, width});
    };
    if (has_values) require("values", out.values);
    if (has_indices) require("indices", out.indices);
  });
  if (options.reduction == Reduction::k_smallest) pass.k = options.k;
  const double numbers = (pass.targets.count + 64.0) * width * (formula.is_complex() ? 2 : 1);
  call.require("the number of results", numbers, numbers <= detail::most_items,
               "at most 2000000000");
  return pass;
}

template <class Real>
void require_precision(const detail::Call& call, const Graph& graph, const Pass<Real>& pass) {
  constexpr double whole_numbers = 1ULL << std::numeric_limits<Real>::digits;
  for (Id id = 0; id < graph.size(); ++id) {
    const Node node = graph[id];
    if (std::isfinite(node.value) && std::abs(node.value) > std::numeric_limits<Real>::max()) {
      call.fail("the formula has the number " + detail::number_text(node.value) +
                ", which is too large for float; compute in double");
    }
    const Index count = node.level == of_target ? pass.targets.count : pass.sources.count;
    if (node.op == Op::index && count > whole_numbers) {
      call.fail("float cannot tell more than 16777216 indices apart; compute in double");
    }
  }
}

template <class Real>
Pass<Real> some_problems(Pass<Real> pass, Index first, Index count) {
  pass.problems = std::min(count, pass.problems - first);
  for (auto& array : pass.arrays) array = array.slice(0, first, pass.problems);
  if (pass.out.values.size() > 0) pass.out.values = pass.out.values.slice(0, first, pass.problems);
  if (pass.out.indices.size() > 0)
    pass.out.indices = pass.out.indices.slice(0, first, pass.problems);
  return pass;
}

/// As one of the call's `stages`. It takes as many problems, or as many targets of one, at a time
/// as keep the tables small. Those have a copy of the parameters for each target.
template <class Real>
void fold_exactly(const detail::Call& call, const Space& space, Arena& arena,
                  const Program& program, const Pass<Real>& pass, int stage, int stages) {
  const double folds = 2.0 * static_cast<double>(program.channels.size()) * pass.k;
  const double of_target = sizeof(Real) * (program.tables.targets.columns + folds);
  const double of_sources =
      1.0 * sizeof(Real) * pass.sources.count * program.tables.sources.columns;
  const auto fitting = [](double bytes, double each, double fewest) {
    return static_cast<Index>(std::clamp<double>(bytes / each, fewest, detail::most_items));
  };
  const bool sorts = program.horizon != Horizon::none;
  const Index count = pass.targets.count;
  const Index problems =
      sorts ? 1 : fitting(bytes_of_tables, (count + 64.0) * of_target + of_sources, 1);
  const Index targets = sorts ? count : fitting(2 * bytes_of_tables, of_target, 1024);
  const std::int64_t slabs = detail::divide_up(count, targets);
  const auto rows = arena.take<Index>(slabs > 1 ? count : 0);
  if (slabs > 1) {
    space.visit([&](const auto& instance) {
      detail::for_each("pairfold::formula::rows", instance, count, StepThrough{rows, 1});
    });
  }
  const std::int64_t parts = detail::divide_up(pass.problems, problems) * slabs;
  for (std::int64_t part = 0; part < parts; ++part) {
    Pass<Real> own = some_problems(pass, static_cast<Index>(part / slabs * problems), problems);
    if (slabs > 1) {
      const auto first = static_cast<Index>(part % slabs * targets);
      own.targets.count = std::min(targets, count - first);
      own.out.rows = own.targets.rows = rows.slice(0, first, own.targets.count);
    }
    run_pass(call, space, program, own, arena.part(stage * parts + part, stages * parts));
  }
}

}  // namespace

std::string literal(double value) {
  char text[32];
  return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

template <class Real>
Approximation reduce_within(const detail::Call& call, const Space& space, const Formula& formula,
                            const std::vector<Columns<const Real>>& arrays, Columns<Real> values,
                            Columns<Index> indices, const FormulaOptions& options) {
  const Pass<Real> pass =
      checked_pass<Real>(call, space, formula, arrays, {values.parts(), indices.parts()}, options);
  auto [graph, fold] = oriented(call, formula, options);
  require_precision(call, graph, pass);
  if (pass.problems == 0 || pass.targets.count == 0) return {};

  Arena arena(space, options);
  const double targets = pass.targets.count;
  const double sources = pass.sources.count;
  const bool is_large = targets * sources > pairs_per_sorted_item * (targets + sources);
  const auto variables = static_cast<int>(arrays.size());
  const bool periodic = options.period != Period{};
  const bool in_space = !fold.positions.empty() && fold.positions.size() <= 3;
  if (periodic && !in_space) call.fail("with a period, a position has 1, 2 or 3 coordinates");
  if (periodic || (is_large && options.tolerance > 0 && fold.cutoff == 0 && in_space)) {
    Approximation whole = detail::far_field::no_parts;
    for (Index problem = 0; problem < pass.problems; ++problem) {
      const Pass<Real> own = some_problems(pass, problem, 1);
      const auto part =
          far_sum(call, space, graph, fold, own, options, arena.part(problem, pass.problems));
      if (!part) {
        if (periodic) call.fail(detail::far_field::needs_of_a_period);
        fold_exactly(call, space, arena, compile(graph, fold, variables, false), own, problem,
                     pass.problems);
      }
      detail::far_field::add_part(whole, part.value_or(Approximation{}), pass.problems);
    }
    return whole;
  }

  if (fold.reduction != Reduction::logsumexp) {
    fold_exactly(call, space, arena, compile(graph, fold, variables, is_large), pass, 0, 1);
    return {};
  }
  // A pair of little or no weight must not set a shift under which the others underflow. So a
  // weight's size goes into the score, and each column of weights has a pass of its own.
  const auto columns = static_cast<int>(fold.values.size());
  for (int c = 0; c < columns; ++c) {
    Fold own{fold.reduction, {Graph::one}, fold.score, fold.positions, fold.cutoff};
    if (const Id weight = fold.values[c]; weight != Graph::one) {
      own.values = {graph.sign(weight)};
      own.score = graph.add(fold.score, graph.make(Op::log, graph.make(Op::abs, weight)));
    }
    Pass<Real> column = pass;
    column.out.values = pass.out.values.slice(2, c, 1);
    fold_exactly(call, space, arena, compile(graph, own, variables, is_large), column, c, columns);
  }
  return {};
}

template Approximation reduce_within(const detail::Call&, const Space&, const Formula&,
                                     const std::vector<Columns<const float>>&, Columns<float>,
                                     Columns<Index>, const FormulaOptions&);
template Approximation reduce_within(const detail::Call&, const Space&, const Formula&,
                                     const std::vector<Columns<const double>>&, Columns<double>,
                                     Columns<Index>, const FormulaOptions&);

}  // namespace formula

Approximation reduce_formula(const Space& space, const Formula& formula,
                             const std::vector<Columns<const double>>& arrays,
                             Columns<double> values, Columns<Index> indices,
                             const FormulaOptions& options) {
  const detail::Call call("pairfold::reduce_formula");
  return detail::together(options, [&] {
    return formula::reduce_within(call, space, formula, arrays, values, indices, options);
  });
}

Approximation reduce_formula(const Space& space, const Formula& formula,
                             const std::vector<Columns<const float>>& arrays, Columns<float> values,
                             Columns<Index> indices, const FormulaOptions& options) {
  const detail::Call call("pairfold::reduce_formula");
  return detail::together(options, [&] {
    return formula::reduce_within(call, space, formula, arrays, values, indices, options);
  });
}

}  // namespace pairfold
