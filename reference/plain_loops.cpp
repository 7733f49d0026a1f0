#include <pairfold/reference/plain_loops.hpp>

#include "parallel_loops.hpp"

namespace pairfold::reference {

template <class Real>
Matrix<Real> gaussian_sum(const Matrix<Real>& x, const Matrix<Real>& y, const Matrix<Real>& weights,
                          Real gamma, Loop loop) {
  if (loop == Loop::fast_math) return fast_math::gaussian_sum(x, y, weights, gamma);
  return gaussian_loop(x, y, weights, gamma, loop == Loop::openmp);
}

Matrix<double> segment_stress(const Matrix<double>& points, const Matrix<double>& segments,
                              Material material, Loop loop) {
  if (loop == Loop::fast_math) return fast_math::segment_stress(points, segments, material);
  return stress_loop(points, segments, material, loop == Loop::openmp);
}

Matrix<double> kramers_kronig(double start, double step, const Matrix<double>& k, int every) {
  const auto x = Matrix<double>::from(k.rows, 1, [&](int i, int) { return start + i * step; });
  return Matrix<double>::from((k.rows + every - 1) / every, 1, [&](int row, int) {
    const int i = row * every;
    double sum = 0;
    for (int j = 0; j < k.rows; ++j) {
      if (j != i) sum += x(j) * k(j) / (x(j) * x(j) - x(i) * x(i));
    }
    const int below = std::max(i - 1, 0);
    const int above = std::min(i + 1, k.rows - 1);
    const double slope = (k(above) - k(below)) / (x(above) - x(below));
    return std::abs(step) / pi * (2 * sum + (x(i) > 0 ? k(i) / x(i) : slope) / 2 + slope);
  });
}

template <class Real>
EStep<Real> cpd_estep(const Matrix<Real>& fixed, const Matrix<Real>& weights,
                      const Matrix<Real>& moving, double sigma2, double outliers) {
  const int dimensions = fixed.columns;
  const auto gamma = static_cast<Real>(1 / (2 * sigma2));
  const double c = std::pow(2 * pi * sigma2, dimensions / 2.0) * outliers / (1 - outliers) *
                   moving.rows / std::max(fixed.rows, 1);
  EStep<Real> out{Matrix<Real>(moving.rows), Matrix<Real>(fixed.rows),
                  Matrix<Real>(moving.rows, dimensions)};
  Matrix<Real> g(moving.rows);
  for (int n = 0; n < fixed.rows; ++n) {
    Real gaussians = 0;
    for (int m = 0; m < moving.rows; ++m) {
      Real distance2 = 0;
      for (int d = 0; d < dimensions; ++d) {
        distance2 += (fixed(n, d) - moving(m, d)) * (fixed(n, d) - moving(m, d));
      }
      g(m) = std::exp(-gamma * distance2);
      gaussians += g(m);
    }
    const auto scale = static_cast<Real>(weights(n) / (gaussians + c));
    for (int m = 0; m < moving.rows; ++m) {
      const Real p = scale * g(m);
      out.p1(m) += p;
      for (int d = 0; d < dimensions; ++d) out.px(m, d) += p * fixed(n, d);
    }
    out.pt1(n) = scale * gaussians;
    const double energy = dimensions * std::log(sigma2) / 2 - std::log(gaussians + c);
    out.energy += energy;
    out.weighted_energy += weights(n) * energy;
  }
  return out;
}

template <class Real>
Matrix<std::complex<Real>> delay_and_sum(const Matrix<std::complex<Real>>& spectra,
                                         const Matrix<Real>& frequencies,
                                         const Matrix<Real>& delays, const Matrix<Real>& weights,
                                         double start_time) {
  Matrix<std::complex<Real>> image(delays.rows);
  for (int p = 0; p < delays.rows; ++p) {
    for (int e = 0; e < spectra.columns; ++e) {
      const auto radians_per_cycle = static_cast<Real>(2 * pi * (delays(p, e) - start_time));
      std::complex<Real> echo = 0;
      for (int k = 0; k < spectra.rows; ++k) {
        echo += spectra(k, e) * std::polar(Real{1}, radians_per_cycle * frequencies(k));
      }
      image(p) += weights(p, e) * echo;
    }
  }
  return image;
}

std::complex<double> phase_product(std::complex<double> sample, double frequency, double delay,
                                   bool exponential) {
  const std::complex<double> phase(0, 2 * pi * frequency * delay);
  return sample * (exponential ? std::exp(phase) : phase);
}

using Floats = Matrix<float>;
using Doubles = Matrix<double>;
template Floats gaussian_sum(const Floats&, const Floats&, const Floats&, float, Loop);
template Doubles gaussian_sum(const Doubles&, const Doubles&, const Doubles&, double, Loop);
template EStep<float> cpd_estep(const Floats&, const Floats&, const Floats&, double, double);
template EStep<double> cpd_estep(const Doubles&, const Doubles&, const Doubles&, double, double);
template Matrix<std::complex<float>> delay_and_sum(const Matrix<std::complex<float>>&,
                                                   const Floats&, const Floats&, const Floats&,
                                                   double);
template Matrix<std::complex<double>> delay_and_sum(const Matrix<std::complex<double>>&,
                                                    const Doubles&, const Doubles&, const Doubles&,
                                                    double);

}  // namespace pairfold::reference
