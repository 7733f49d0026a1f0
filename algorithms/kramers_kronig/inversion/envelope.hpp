// Fits a few shapes to the lower envelope of a spectrum, by reweighted least squares. What lies far
// above the fit is a band, and loses its weight; what lies below it never does.
#pragma once

#include <cmath>

#include <pairfold/vec.hpp>

namespace pairfold::kk {

inline constexpr int shape_count = 5;
using Shapes = Vec<double, shape_count>;

struct NormalEquations {
  Vec<Shapes, shape_count> matrix{};
  Shapes right{};

  PAIRFOLD_INLINE void add(const Shapes& shapes, double value, double weight) {
    detail::unroll<shape_count>([&](int i) { matrix[i] += shapes * (weight * shapes[i]); });
    right += shapes * (weight * value);
  }

  /// By Gauss and Jordan. A shape that is 0 throughout gets none.
  KOKKOS_FUNCTION Shapes solve(const Shapes& ridge) const {
    NormalEquations e = *this;
    detail::unroll<shape_count>(
        [&](int i) { e.matrix[i][i] += ridge[i] + 1e-9 * e.matrix[i][i] + 1e-200; });
    detail::unroll<shape_count>([&](int pivot) {
      detail::unroll<shape_count>([&](int i) {
        const double factor = i == pivot ? 0.0 : e.matrix[i][pivot] / e.matrix[pivot][pivot];
        e.right[i] -= factor * e.right[pivot];
        e.matrix[i] -= e.matrix[pivot] * factor;
      });
    });
    return Shapes::from([&](int i) { return e.right[i] / e.matrix[i][i]; });
  }
};

struct Envelope {
  Shapes amounts;
  double share;  // of the values that lie on it
};

/// `rows` has `count`, `value(i)` and `shapes(i)`. `known` holds equations that always count.
/// `firmness` draws the amounts to 0, as 1 / their variance. `scale` is how far a value may at
/// first lie above the fit from `amounts`, and shrinks to the scatter of those below.
template <class Values>
KOKKOS_FUNCTION Envelope fit_envelope(const Values& rows, const NormalEquations& known,
                                      const Shapes& firmness, Shapes amounts, double scale) {
  constexpr int passes = 25;
  const double widest = scale;
  double on_it = 0;
  for (int pass = 0; pass < passes; ++pass) {
    NormalEquations equations = known;
    double squares_below = 0;
    int below = 0;
    on_it = 0;
    for (Index i = 0; i < rows.count; ++i) {
      const Shapes shapes = rows.shapes(i);
      const double excess = rows.value(i) - dot(shapes, amounts);
      const double near = scale * scale / (scale * scale + excess * excess);
      const double weight = excess < 0 ? 1.0 : near * near;
      equations.add(shapes, rows.value(i), weight);
      squares_below += excess < 0 ? excess * excess : 0.0;
      below += excess < 0 ? 1 : 0;
      on_it += weight;
    }
    amounts = equations.solve(firmness * (scale * scale));
    const double scatter = 2 * std::sqrt(squares_below / detail::larger(below, 1));
    scale = detail::larger(0.6 * scale, detail::smaller(scatter, widest)) + 1e-12;
  }
  return {amounts, on_it / rows.count};
}

}  // namespace pairfold::kk
