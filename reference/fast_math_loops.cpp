#include "parallel_loops.hpp"

namespace pairfold::reference::fast_math {

template <class Real>
Matrix<Real> gaussian_sum(const Matrix<Real>& x, const Matrix<Real>& y, const Matrix<Real>& weights,
                          Real gamma) {
  return gaussian_loop(x, y, weights, gamma, true);
}

template Matrix<float> gaussian_sum(const Matrix<float>&, const Matrix<float>&,
                                    const Matrix<float>&, float);
template Matrix<double> gaussian_sum(const Matrix<double>&, const Matrix<double>&,
                                     const Matrix<double>&, double);

Matrix<double> segment_stress(const Matrix<double>& points, const Matrix<double>& segments,
                              Material material) {
  return stress_loop(points, segments, material, true);
}

}  // namespace pairfold::reference::fast_math
