#include <algorithm>
#include <sstream>

#include <pairfold/formula.hpp>

#include "operations/operations.hpp"
#include "period.hpp"

namespace pairfold::operations {
namespace {

struct ReduceOptions : FormulaOptions {
  std::optional<std::int64_t> plan_handle;
};

void store_positions(Arguments& given, const std::string& name, ReduceOptions& options) {
  std::string text = given.text(name);
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream words(text);
  for (std::string word; words >> word;) options.positions.push_back(word);
}

const OptionTable<ReduceOptions>& reduce_table() {
  using O = ReduceOptions;
  static const auto table = with_period(
      OptionTable<O>()
          .choice("reduction", &O::reduction,
                  {"sum", "logsumexp", "softmax_sum", "shifted_sum", "min", "max", "k_smallest"},
                  "How the formula's values are folded")
          .choice("over", &O::over, {"j", "i"},
                  "The index that is folded away. Over i, there is a result for each source")
          .add("k", &O::k, {1, 1e7}, "How many values are kept")
          .only("with the `reduction` k_smallest",
                [](const O& o) { return o.reduction == Reduction::k_smallest; })
          .add("cutoff", &O::cutoff, positive, "Pairs that are farther apart are left out")
          .otherwise("")
          .add("tolerance", &O::tolerance, share,
               "The error allowed, as a share of the largest sum. For a smooth formula in up to "
               "three dimensions, the time then grows as N + M")
          .only("with the `reduction` sum",
                [](const O& o) { return o.reduction == Reduction::sum; })
          .object(
              "plan", "FarFieldPlan",
              "Keeps what does not depend on the weights, for the next call",
              [](Arguments& given, const auto& name, O& o) { o.plan_handle = given.whole(name); })
          .only("with a `tolerance` or a `period`", uses_far_field<O>)
          .custom({"positions", Option::Type::text,
                   "The names of the target's and the source's positions, with a comma between"},
                  store_positions)
          .form("X,Y")
          .otherwise("the two variables whose difference the formula takes")
          .only("with a `cutoff`, a `tolerance` or a `period`",
                [](const O& o) { return o.cutoff > 0 || uses_far_field(o); }));
  return table;
}

/// The variables, each with its array as problems, items and components.
struct Bindings {
  std::vector<Variable> variables;
  std::vector<Array> arrays;
  std::int64_t problems = 1;
  bool is_batch = false;
  std::int64_t items[3] = {1, 1, 1};  // for each role
  std::string first_name[3] = {};

  std::int64_t count(Variable::Role role) const { return items[static_cast<int>(role)]; }
};

void insert_axis(Array& array, std::size_t axis) {
  array.extents.insert(array.extents.begin() + axis, 1);
  array.strides.insert(array.strides.begin() + axis, 0);
}

/// A matrix's components are its rows, one after another.
Array as_one_row(Request& request, const std::string& name, Array array) {
  if (array.extents[1] == 1) return array;
  if (array.extents[2] == 1) {
    std::swap(array.extents[1], array.extents[2]);
    std::swap(array.strides[1], array.strides[2]);
    return array;
  }
  if (array.strides[1] != array.extents[2] * array.strides[2]) {
    if (array.on_device())
      request.refuse(name, "is a matrix on a GPU, so its rows must be contiguous");
    array = converted(array, is_complex(array.type) ? Type::complex128 : Type::float64);
  }
  array.extents = {array.extents[0], 1, array.extents[1] * array.extents[2]};
  return array;
}

void bind(Request& request, Bindings& all, const std::string& name, Array array,
          Variable::Role role) {
  const std::size_t rank = array.extents.size();
  if (rank > 3 || (rank == 0 && role != Variable::Role::parameter)) {
    request.refuse(name, "is " + shape_text(array) + " but must have from 1 to 3 axes");
  }
  if (rank == 3 && request.language() == Language::matlab) {  // whose problems are pages
    std::rotate(array.extents.begin(), array.extents.begin() + 2, array.extents.end());
    std::rotate(array.strides.begin(), array.strides.begin() + 2, array.strides.end());
  }
  while (array.extents.size() < 2) insert_axis(array, array.extents.size());
  if (rank < 3) insert_axis(array, 0);
  if (role == Variable::Role::parameter) array = as_one_row(request, name, array);

  all.is_batch = all.is_batch || rank == 3;
  if (array.extents[0] != 1) {
    if (all.problems != 1 && all.problems != array.extents[0]) {
      request.refuse(name, "has " + std::to_string(array.extents[0]) +
                               " problems but another has " + std::to_string(all.problems));
    }
    all.problems = array.extents[0];
  }
  const auto side = static_cast<int>(role);
  if (all.first_name[side].empty()) {
    all.first_name[side] = name;
    all.items[side] = array.extents[1];
  } else if (all.items[side] != array.extents[1]) {
    request.refuse(name, "has " + std::to_string(array.extents[1]) + " rows but `" +
                             all.first_name[side] + "` has " + std::to_string(all.items[side]));
  }
  const auto width = static_cast<int>(std::min<std::int64_t>(array.extents[2], 1 << 30));
  all.variables.push_back({name, role, width, is_complex(array.type)});
  all.arrays.push_back(std::move(array));
}

Bindings bindings_of(Request& request) {
  using Role = Variable::Role;
  Bindings all;
  for (const auto& [group, role] :
       {std::pair("targets", Role::target), std::pair("sources", Role::source),
        std::pair("parameters", Role::parameter)}) {
    if (!request.has(group)) continue;
    Arguments& record = request.record(group);
    for (const std::string& name : record.names())
      bind(request, all, name, record.array(name), role);
  }
  // There a list of numbers is a row, unless it is turned.
  if (request.language() == Language::matlab &&
      all.count(Role::target) * all.count(Role::source) == 1) {
    for (const Variable& variable : all.variables) {
      if (variable.role == Role::parameter || variable.width <= 3) continue;
      request.refuse(variable.name,
                     "is one row, as are all the others; points are rows, so transpose them");
    }
  }
  return all;
}

template <class T>
Span<T, 3> results_of(Request& request, const std::string& name, const Bindings& all,
                      std::int64_t rows, std::int64_t columns) {
  if (request.has(name)) request.write_in_place(name);
  if (!all.is_batch) {
    const Span<T, 2> matrix = request.output<T>(name, rows, columns);
    return {
        matrix.data(), {1, rows, columns}, {0, matrix.stride(0), matrix.stride(1)}, matrix.reach()};
  }
  if (request.language() != Language::matlab)
    return request.output<T>(name, all.problems, rows, columns);
  return request.output<T>(name, rows, columns, all.problems).transposed(1, 2).transposed(0, 1);
}

template <class Real>
void judge_sums(Request& request, Span<Real, 4> sums, const std::string& rows) {
  const std::int64_t at =
      first_not_finite(request.space(), Span<const Real, 1>(sums.data(), {sums.size()}));
  if (at >= sums.size()) return;
  request.judge(Verdict::wrong("the sum is not finite. If a source may lie on a target, leave that "
                               "pair out, as in where(r > 0, 1 / r, 0)",
                               at / sums.stride(1) % sums.extent(1)),
                rows);
}

template <class Real>
void reduce_in(Request& request, const Formula& formula, const Bindings& all,
               ReduceOptions options) {
  std::vector<Columns<const Real>> arrays;
  for (std::size_t v = 0; v < all.arrays.size(); ++v) {
    const Variable& variable = all.variables[v];
    if (variable.is_complex) {
      arrays.emplace_back(request.input<Complex<Real>, 3>(variable.name, all.arrays[v]));
    } else {
      arrays.emplace_back(request.input<Real, 3>(variable.name, all.arrays[v]));
    }
  }
  const bool over_j = options.over == FormulaOptions::Over::j;
  const Variable::Role kept = over_j ? Variable::Role::target : Variable::Role::source;
  const std::int64_t folded = all.count(over_j ? Variable::Role::source : Variable::Role::target);
  if (options.reduction == Reduction::k_smallest && options.k > folded) {
    request.refuse("k", "is " + std::to_string(options.k) + " but there are only " +
                            std::to_string(folded) + " to choose from");
  }
  const std::int64_t rows = all.count(kept);
  const int columns = result_width(formula, options);
  const Columns<Real> values =
      formula.is_complex()
          ? Columns<Real>(results_of<Complex<Real>>(request, "values", all, rows, columns))
          : Columns<Real>(results_of<Real>(request, "values", all, rows, columns));
  Columns<Index> indices;
  if (options.reduction >= Reduction::min)
    indices = results_of<Index>(request, "indices", all, rows, columns);

  options = request.ready(options);
  request.note("the sum", options.tolerance,
               reduce_formula(request.space(), formula, arrays, values, indices, options));
  if (options.check_finite && options.reduction == Reduction::sum) {
    judge_sums(request, values.parts(), all.first_name[static_cast<int>(kept)]);
  }
}

void reduce_text(Request& request) {
  ReduceOptions options = reduce_table().read(request);
  if (options.plan_handle) options.plan = &request.plan<FarFieldPlan>("plan");
  const Bindings all = bindings_of(request);
  const Formula formula(request.text("formula"), all.variables,
                        request.language() == Language::matlab ? 1 : 0);
  std::vector<Type> types;
  for (std::size_t v = 0; v < all.arrays.size(); ++v) {
    if (all.variables[v].role != Variable::Role::parameter) types.push_back(all.arrays[v].type);
  }
  request.in_precision_for(
      types, [&](auto real) { reduce_in<decltype(real)>(request, formula, all, options); });
}

}  // namespace

Operations formula_operations() {
  return {{"reduce", {reduce_text, options_in(reduce_table(), precision_table())}}};
}

}  // namespace pairfold::operations
