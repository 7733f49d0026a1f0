// Targets x and sources y with weights b, for formulas and for the plain loops that check them.
#pragma once

#include <pairfold/formula.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using Role = Variable::Role;

struct Reduced {
  Matrix<double> values;
  Matrix<Index> indices;
  Approximation approximation;
};

inline FormulaOptions reducing(Reduction reduction, int k = 1) {
  FormulaOptions options;
  options.reduction = reduction;
  options.k = k;
  return options;
}

template <class Real, class Layout = Kokkos::LayoutRight>
struct Pairs {
  Matrix<double> x;
  Matrix<double> y;
  Matrix<double> b;

  Pairs(int targets, int sources, int dimensions = 3, int weights = 1, double low = 0)
      : x(random_exact<Real>(targets, dimensions, 1, low, low + 1)),
        y(random_exact<Real>(sources, dimensions, 2, low, low + 1)),
        b(random_exact<Real>(sources, weights, 3)) {}

  double square(int i, int j) const {
    double sum = 0;
    for (int d = 0; d < x.columns; ++d) sum += (x(i, d) - y(j, d)) * (x(i, d) - y(j, d));
    return sum;
  }

  /// Of term(i, j, column), over j.
  template <class Term>
  Matrix<double> plain_sums(int columns, const Term& term) const {
    return Matrix<double>::from(x.rows, columns, [&](int i, int column) {
      double sum = 0;
      for (int j = 0; j < y.rows; ++j) sum += term(i, j, column);
      return sum;
    });
  }

  Formula formula(const std::string& text) const {
    return {text,
            {{"x", Role::target, x.columns},
             {"y", Role::source, y.columns},
             {"b", Role::source, b.columns}}};
  }

  Reduced reduce(const std::string& text, const FormulaOptions& options = {}) const {
    const Formula parsed = formula(text);
    const int rows = options.over == FormulaOptions::Over::j ? x.rows : y.rows;
    const int width = result_width(parsed, options);
    const auto values = poisoned<Kokkos::View<Real**, Layout>>(rows, width);
    const Kokkos::View<Index**, Layout> indices("indices", rows, width);
    const Approximation approximation = reduce_formula(
        Device{}, parsed,
        {upload<Layout>(Matrix<Real>(x)), upload<Layout>(Matrix<Real>(y)),
         upload<Layout>(Matrix<Real>(b))},
        values, options.reduction >= Reduction::min ? indices : Columns<Index>{}, options);
    return {Matrix<double>(download(values)), download(indices), approximation};
  }
};

template <class Real>
constexpr double limit_in(double in_float, double in_double) {
  return Setting<Real, void>::limit(in_float, in_double);
}

}  // namespace pairfold::test
