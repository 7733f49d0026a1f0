#include <pairfold/formula_equation.hpp>

#include "ensemble.hpp"
#include "operations/operations.hpp"

namespace pairfold::operations {
namespace {

struct IntegrationOptions : PicardOptions {
  int order = 1;
};

const OptionTable<IntegrationOptions>& integration_table() {
  using O = IntegrationOptions;
  static const auto table =
      picard_table<O>()
          .add("order", &O::order, {1, 2}, "1 for x' = f(t, x), and 2 for x'' = f(t, x, v)")
          .required()
          .list("discontinuities", &O::discontinuities, "Times at which the formula jumps")
          .add("force_samples", &O::force_samples, {0, 1e8},
               "The formula is looked at this often over the run or more, so that a brief force is "
               "seen")
          .only("without `fixed.count`", [](const O& o) { return !o.fixed; });
  return table;
}

/// The formula's variables, and an array for each after t, x and v.
struct EquationVariables {
  std::vector<Variable> variables;
  std::vector<Span<const double, 2>> arrays;

  void add(Request& request, const std::string& name, Variable::Role role, const Array& rows) {
    variables.push_back(
        {name, role, static_cast<int>(std::min<std::int64_t>(rows.extents[1], 1 << 30))});
    arrays.push_back(request.input<double, 2>(name, rows));
  }
};

/// A matrix's components are its rows, one after another.
Array shared_row(Arguments& given, const std::string& name) {
  const Array& array = given.array(name);
  given.require_real_on_host(name, array);
  if (array.extents.size() > 2 || array.size() == 0) {
    given.refuse(name, "is " + shape_text(array) + " but must be a number, a vector or a matrix");
  }
  return array_of(doubles_of(array), {1, array.size()});
}

Array member_rows(Arguments& given, const std::string& name, std::int64_t members) {
  Array array = given.array(name);
  const bool is_row = given.language() == Language::matlab &&
                      array.extents == std::vector<std::int64_t>{1, members};
  if (is_row) array = given.array(name, 1);
  if (array.extents.size() == 1) {
    array.extents.push_back(1);
    array.strides.push_back(1);
  }
  if (array.extents.size() != 2 || array.extents[0] != members) {
    given.refuse(name, "is " + shape_text(given.array(name)) +
                           " but must have a row for each of the " + std::to_string(members) +
                           " members");
  }
  return array;
}

EquationVariables equation_variables(Request& request, int order, int dimensions,
                                     std::int64_t members) {
  using Role = Variable::Role;
  EquationVariables all{{{"t", Role::target, 1}, {"x", Role::target, dimensions}}, {}};
  if (order == 2) all.variables.push_back({"v", Role::target, dimensions});
  for (const auto& [group, role] :
       {std::pair("parameters", Role::parameter), std::pair("member_parameters", Role::target)}) {
    if (!request.has(group)) continue;
    Arguments& given = request.record(group);
    for (const std::string& name : given.names()) {
      for (const Variable& earlier : all.variables) {
        if (earlier.name == name) given.refuse(name, "has the name of another variable");
      }
      all.add(
          request, name, role,
          role == Role::parameter ? shared_row(given, name) : member_rows(given, name, members));
    }
  }
  return all;
}

void integrate_text(Request& request) {
  const IntegrationOptions options = integration_table().read(request);
  const std::vector<double> ends = request.numbers("interval", 2);
  const Interval interval{ends[0], ends[1]};
  const auto start = request.input<double, 2>("start");
  const std::int64_t members = start.extent(0);
  const std::int64_t components = start.extent(1);
  if (components == 0 || components % options.order != 0) {
    request.refuse("start", "has " + std::to_string(components) +
                                " columns, but must have those of x" +
                                (options.order == 2 ? " and then as many of v" : ""));
  }
  if (components / options.order > most_formula_dimensions) {
    request.refuse("start", "gives x " + std::to_string(components / options.order) +
                                " components, over the limit of " +
                                std::to_string(most_formula_dimensions));
  }
  const auto dimensions = static_cast<int>(components / options.order);
  const EquationVariables all = equation_variables(request, options.order, dimensions, members);
  const Formula force(request.text("formula"), all.variables,
                      request.language() == Language::matlab ? 1 : 0);
  if (force.width() != dimensions) {
    request.refuse("formula", "has " + std::to_string(force.width()) +
                                  " components, but by `start` x has " +
                                  std::to_string(dimensions) + "; each member is a row");
  }

  Trajectories<double> out{request.output<double>("states", members, components),
                           request.arena().take<Outcome>(members),
                           sample_times_in(request, interval, members * ((components + 5) / 6))};
  out.samples = request.output<double>(
      "samples", members, static_cast<std::int64_t>(out.sample_times.size()), components);
  integrate_formula(request.space(), force, options.order, all.arrays, interval, start, out,
                    request.ready(options));
  request.set("sample_times", array_of(out.sample_times));
  set_outcomes(request, request.arena().download(out.outcomes));
  request.judge(verdict_on(request.space(), out.outcomes), "start");
}

}  // namespace

Operations equation_operations() {
  return {{"integrate", {integrate_text, options_in(integration_table(), samples_table())}}};
}

}  // namespace pairfold::operations
