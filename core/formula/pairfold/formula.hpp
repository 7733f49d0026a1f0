// Formulas that are given as text while a program runs. docs/guides/formulas.md has their language.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <pairfold/approximation.hpp>
#include <pairfold/error.hpp>
#include <pairfold/far_field_plan.hpp>
#include <pairfold/formula_variable.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {

namespace formula {
struct Expression;
}

/// A number or a short vector for each pair of a target and a source, such as
/// `exp(-sqdist(x, y) / (2 * sigma^2)) * b`. Copies share one immutable expression.
class Formula {
 public:
  /// Throws Error at a mistake, with its place. `i` and `j` count from `first_index`.
  Formula(std::string_view text, std::vector<Variable> variables, int first_index = 0);

  const std::vector<Variable>& variables() const;
  /// Its number of components.
  int width() const;
  bool is_complex() const;

  const formula::Expression& expression() const { return *expression_; }

 private:
  std::shared_ptr<const formula::Expression> expression_;
};

/// How a formula's values are folded, component by component. In the three that take exponentials,
/// the first component is the score s and the others are values v.
enum class Reduction {
  sum,
  logsumexp,    ///< ln sum exp(s), or ln sum exp(s) v if there are values
  softmax_sum,  ///< sum exp(s) v / sum exp(s)
  shifted_sum,  ///< a shift m within 4 of the largest score, and then sum exp(s - m) v
  min,
  max,
  k_smallest  ///< in rising order; each place has a column for each component
};

/// The options of `reduce_formula`. `check_finite` lets infinities pass.
struct FormulaOptions : SolverOptions {
  /// The index that is folded away. Over i, the results have a row for each source.
  enum class Over { j, i };

  Reduction reduction = Reduction::sum;
  Over over = Over::j;
  int k = 1;

  /// If above 0, pairs whose positions are farther apart are left out.
  double cutoff = 0;
  /// For a sum, as for pairfold::approximate_sum. Where the far field cannot help, it is exact.
  double tolerance = 0;
  FarFieldPlan* plan = nullptr;
  /// The target's and the source's variables that a cut-off or a tolerance goes by. By default they
  /// are the two whose difference the formula takes.
  std::vector<std::string> positions = {};
  /// For a sum with no cut-off, as for pairfold::approximate_sum.
  Period period = {};
};

/// The number of columns that a reduction gives. Throws Error if it does not suit the formula.
int result_width(const Formula& formula, const FormulaOptions& options);

/// A real or complex View or Span, as a row of components for each item of each problem. It is made
/// from N, N x D or B x N x D elements. A parameter is one row, or a vector of its components.
template <class T>
class Columns {
 public:
  /// Stands for a result that is not wanted.
  Columns() = default;

  /// The axes are the problem, the item, the component, and the real and imaginary parts.
  explicit Columns(Span<T, 4> parts) : parts_(parts) {}

  template <class Array, class Given = decltype(Span(std::declval<const Array&>())),
            class Element = std::remove_const_t<typename Given::value_type>,
            class Plain = std::remove_const_t<T>,
            std::enable_if_t<Given::rank <= 3 && (std::is_same_v<Element, Plain> ||
                                                  std::is_same_v<Element, Complex<Plain>>),
                             int> = 0>
  Columns(const Array& array) {  // NOLINT(*explicit*)
    constexpr std::int64_t parts = std::is_same_v<Element, Plain> ? 1 : 2;
    const Given given(array);
    typename Span<T, 4>::Sizes extents{1, 1, 1, parts};
    typename Span<T, 4>::Sizes strides{0, 0, 0, 1};
    for (int axis = 0, to = Given::rank == 3 ? 0 : 1; axis < Given::rank; ++axis, ++to) {
      extents[to] = given.extent(axis);
      strides[to] = parts * given.stride(axis);
    }
    parts_ = {reinterpret_cast<T*>(given.data()), extents, strides, given.reach()};
  }

  Span<T, 4> parts() const { return parts_; }

 private:
  Span<T, 4> parts_;
};

/// Folds a formula over all pairs, in one kernel that stores none of them. The result has the same
/// bits on any number of threads. NaN is never selected, and the lower index wins a tie.
///
/// @param arrays   one for each of the formula's variables, in their order. One that is not a batch
///                 is shared by all problems.
/// @param values   N x `result_width`, and complex if the formula is
/// @param indices  for `min`, `max` and `k_smallest`: where each value was found, or -1 if
///                 there was none. Either result may be `{}`.
Approximation reduce_formula(const Space& space, const Formula& formula,
                             const std::vector<Columns<const double>>& arrays,
                             Columns<double> values, Columns<Index> indices = {},
                             const FormulaOptions& options = {});
Approximation reduce_formula(const Space& space, const Formula& formula,
                             const std::vector<Columns<const float>>& arrays, Columns<float> values,
                             Columns<Index> indices = {}, const FormulaOptions& options = {});

}  // namespace pairfold
