// Each sum as one would first write it, for float and double. Nothing here uses pairfold or Kokkos.
#pragma once

#include <complex>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::reference {

enum class Loop {
  serial,
  openmp,     ///< the outer loop in parallel
  fast_math,  ///< that, and the inner loop vectorised under -ffast-math
};

/// sum_j weight_j exp(-gamma |x_i - y_j|^2) in 3-D
template <class Real>
Matrix<Real> gaussian_sum(const Matrix<Real>& x, const Matrix<Real>& y, const Matrix<Real>& weights,
                          Real gamma, Loop loop);

struct Material {
  double mu;
  double nu;
  double core;
};

/// The five tensors and five integrals of the paper, worked from each pair's end points.
Matrix<double> segment_stress(const Matrix<double>& points, const Matrix<double>& segments,
                              Material material, Loop loop);

/// n - n_inf by the corrected rule, at samples 0, `every`, 2 `every` and so on.
Matrix<double> kramers_kronig(double start, double step, const Matrix<double>& k, int every = 1);

template <class Real>
struct EStep {
  Matrix<Real> p1;
  Matrix<Real> pt1;
  Matrix<Real> px;
  double energy = 0;
  double weighted_energy = 0;
};

/// For each fixed point, one loop for its Gaussians and one to spread them: one exp per pair.
template <class Real>
EStep<Real> cpd_estep(const Matrix<Real>& fixed, const Matrix<Real>& weights,
                      const Matrix<Real>& moving, double sigma2, double outliers);

template <class Real>
Matrix<std::complex<Real>> delay_and_sum(const Matrix<std::complex<Real>>& spectra,
                                         const Matrix<Real>& frequencies,
                                         const Matrix<Real>& delays, const Matrix<Real>& weights,
                                         double start_time);

/// One element of the phase product.
std::complex<double> phase_product(std::complex<double> sample, double frequency, double delay,
                                   bool exponential);

namespace fast_math {

template <class Real>
Matrix<Real> gaussian_sum(const Matrix<Real>& x, const Matrix<Real>& y, const Matrix<Real>& weights,
                          Real gamma);
Matrix<double> segment_stress(const Matrix<double>& points, const Matrix<double>& segments,
                              Material material);

}  // namespace fast_math
}  // namespace pairfold::reference
