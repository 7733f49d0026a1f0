// A formula's instructions each run over all the nodes of a team, which spreads the cost of
// choosing them. An equation of second order is one of first order in x and v, so one kernel serves
// both.
#include <pairfold/formula_equation.hpp>

#include <pairfold/detail/picard/integrate.hpp>

#include "formula/kernels/operations.hpp"
#include "formula/language/expression.hpp"
#include "formula/program/assembler.hpp"
#include "formula/program/simplify.hpp"

namespace pairfold {
namespace {

using formula::Instruction;
using formula::Step;

struct FormulaSystem {
  using Real = double;
  static constexpr int order = 1;
  static constexpr int fixed_dimension = 0;
  static constexpr bool built_in = false;
  static constexpr bool corrected = false;
  static constexpr bool eventful = false;
  static constexpr bool orbital = false;
  static constexpr bool needs_velocity = false;
  static constexpr bool uses_correction = false;
  static constexpr bool correction_takes_velocity = false;

  Span<const Instruction, 1> code;
  Span<const Span<const double, 2>, 1> parameters;
  int width;            // of x
  int state_variables;  // x, or x and v
  int slots;
  int cost;
  bool uses_events = false;

  PAIRFOLD_INLINE int dimension() const { return state_variables * width; }
  PAIRFOLD_INLINE int work_rows() const { return slots; }

  /// A thread reads only the items that it has written, so no instruction needs a barrier.
  template <class Wide, class Scratch>
  PAIRFOLD_INLINE void evaluate(const Wide& wide, const Scratch& scratch,
                                const detail::picard::Nodes<double>& nodes,
                                detail::picard::Rows<double> out) const {
    const auto work = scratch.rows.from(scratch.at().work());
    PAIRFOLD_KEEP_ROLLED
    for (std::int64_t at = 0; at < code.size(); ++at) {
      const Instruction step = code(at);
      const double* const a = work[detail::larger(step.in[0], 0)];
      const double* const b = work[detail::larger(step.in[1], 0)];
      const double* const c = work[detail::larger(step.in[2], 0)];
      double* const result = work[detail::larger(step.out, 0)];
      const auto fill = [&](const auto& value) {
        wide.each_own_pack(out.length, [&](int j) {
          Wide::store(result + j, Wide::template across_lanes<1>([&](int lane) {
                        return Vec<double, 1>{value(j + lane)};
                      })[0]);
        });
      };
      if (step.step == Step::apply) {
        formula::with_function<double>(
            step.op, [&](const auto& f) { fill([&](int j) { return f(a[j]); }); },
            [&](const auto& f) { fill([&](int j) { return f(a[j], b[j]); }); },
            [&](const auto& f) { fill([&](int j) { return f(a[j], b[j], c[j]); }); });
      } else if (step.step == Step::store) {
        wide.each_own_pack(out.length, [&](int j) {
          detail::picard::store_active<Wide>(scratch, out.from(step.column), j,
                                             Vec<typename Wide::Pack, 1>{Wide::load(a + j)});
        });
      } else if (step.step == Step::fill) {
        fill([&](int /*j*/) { return step.value; });
      } else if (step.step == Step::number) {
        fill([&](int j) { return static_cast<double>(nodes.indices[j]); });
      } else if (step.source > state_variables) {
        const Span<const double, 2> rows = parameters(step.source - state_variables - 1);
        const double* const first = &rows(0, step.column);
        const std::int64_t stride = rows.extent(0) > 1 ? rows.stride(0) : 0;
        fill([&](int j) { return first[nodes.indices[j] * stride]; });
      } else {
        const double* const from =
            step.source == 0 ? nodes.times : nodes.states[(step.source - 1) * width + step.column];
        fill([&](int j) { return from[j]; });
      }
    }
    wide.barrier();
  }
};

void require_equation(const detail::Call& call, const Formula& force, int order,
                      std::size_t parameters) {
  call.require("order", order, order == 1 || order == 2, "1 or 2");
  const std::vector<Variable>& variables = force.variables();
  if (variables.size() != 1 + order + parameters) {
    call.fail(std::string("the formula's variables must be t, x") + (order == 2 ? ", v" : "") +
              " and one for each array of parameters");
  }
  const int width = variables[1].width;
  call.require("the width of x", width, width <= most_formula_dimensions, "at most 1000");
  if (force.is_complex()) call.fail("the formula must be real");
  if (force.width() != width) {
    call.fail("the formula has " + std::to_string(force.width()) + " components but " +
              variables[1].name + " has " + std::to_string(width));
  }
  for (std::size_t n = 0; n < variables.size(); ++n) {
    const Variable& variable = variables[n];
    const bool is_state = n <= static_cast<std::size_t>(order);
    if (variable.is_complex) call.fail(variable.name + " must be real");
    if (variable.role == Variable::Role::source ||
        (is_state && variable.role != Variable::Role::target)) {
      call.fail(variable.name + " must have the role of a target" +
                (is_state ? "" : " or of a parameter"));
    }
    const int wanted = n == 0 ? 1 : width;
    if (is_state && variable.width != wanted)
      call.fail(variable.name + " must have a width of " + std::to_string(wanted));
  }
}

/// The code for the rate of each component of the state.
formula::Code rates_of(const detail::Call& call, const Formula& force, int order) {
  const formula::Expression& expression = force.expression();
  std::vector<formula::Id> roots;
  for (const formula::Number& component : expression.result.components) {
    if ((expression.graph[component.real].level & formula::of_source) != 0)
      call.fail("an equation has no index j");
    roots.push_back(component.real);
  }
  auto [graph, copies, uncentred] =
      formula::simplified(expression.graph, roots, static_cast<int>(expression.variables.size()));
  std::vector<formula::Id> rates;
  for (int d = 0; d < force.width() && order == 2; ++d)
    rates.push_back(graph.input({2, d, 0}, formula::of_target));
  for (const formula::Id root : roots) rates.push_back(copies[root]);
  return formula::table_code(graph, rates);
}

}  // namespace

void integrate_formula(const Space& space, const Formula& force, int order,
                       const std::vector<Span<const double, 2>>& parameters, Interval interval,
                       Span<const double, 2> start, const Trajectories<double>& out,
                       const PicardOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    const detail::Call call("pairfold::integrate_formula");
    require_equation(call, force, order, parameters.size());
    for (std::size_t n = 0; n < parameters.size(); ++n) {
      const Variable& variable = force.variables()[1 + order + n];
      const std::int64_t rows = variable.role == Variable::Role::target ? start.extent(0) : 1;
      detail::require_input(call, instance, variable.name.c_str(), parameters[n],
                            {rows, variable.width}, options);
    }
    const formula::Code code = rates_of(call, force, order);
    Arena arena(instance, options);
    const int cost = 1 + static_cast<int>(code.instructions.size() / 100);
    const FormulaSystem system{arena.lend(code.instructions),
                               arena.lend(parameters),
                               force.width(),
                               order,
                               code.slots,
                               cost};
    detail::picard::integrate(call, instance, system, interval, start, out, options);
  });
}

}  // namespace pairfold
