// Levenberg and Marquardt's method. The unknowns are a curvature and a direction rather than the
// focus itself, which goes to infinity as a wave becomes plane.
#include "sphere_fit.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::bf {
namespace {

/// The head start, the curvature and the two tangents, in units of the aperture's radius.
using Unknowns = Vec<double, 4>;

struct SphereModel {
  std::vector<Emitter> emitters;  ///< About their centroid, in those units.
  Position normal;
  std::array<Position, 2> axes;

  Position direction(const Unknowns& x) const {
    return unit(normal + x[2] * axes[0] + x[3] * axes[1]);
  }

  std::vector<double> residuals(const Unknowns& x) const {
    const Position n = direction(x);
    const double curvature = x[1];
    std::vector<double> result;
    result.reserve(emitters.size());
    for (const auto& [r, head_start] : emitters) {
      // (1 - |n - curvature r|) / curvature, in a form that holds at a curvature of 0.
      const double lag = (2 * dot(n, r) - curvature * norm2(r)) / (1 + distance(n, curvature * r));
      result.push_back(x[0] + lag - head_start);
    }
    return result;
  }
};

double inner_product(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

/// Solves (J'J + damping) step = -J' residuals, whose matrix is positive definite.
Unknowns damped_step(const SphereModel& model, const Unknowns& x,
                     const std::vector<double>& residuals, double damping) {
  constexpr double nudge = 1e-7;
  std::array<std::vector<double>, 4> jacobian;
  for (int i = 0; i < 4; ++i) {
    Unknowns moved = x;
    moved[i] += nudge;
    jacobian[i] = model.residuals(moved);
    for (std::size_t e = 0; e < residuals.size(); ++e) {
      jacobian[i][e] = (jacobian[i][e] - residuals[e]) / nudge;
    }
  }
  std::array<Unknowns, 4> matrix{};
  Unknowns right{};
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) matrix[i][j] = inner_product(jacobian[i], jacobian[j]);
    matrix[i][i] += damping * static_cast<double>(residuals.size());
    right[i] = -inner_product(jacobian[i], residuals);
  }
  for (int pivot = 0; pivot < 4; ++pivot) {
    for (int i = 0; i < 4; ++i) {
      const double factor = i == pivot ? 0 : matrix[i][pivot] / matrix[pivot][pivot];
      matrix[i] -= factor * matrix[pivot];
      right[i] -= factor * right[pivot];
    }
  }
  return Unknowns::from([&](int i) { return right[i] / matrix[i][i]; });
}

}  // namespace

SphereFit fit_sphere(const std::vector<Emitter>& emitters, const Position& normal,
                     const std::array<Position, 2>& axes) {
  const auto count = static_cast<double>(emitters.size());
  Emitter mean{};
  for (const Emitter& emitter : emitters) {
    mean.position += emitter.position / count;
    mean.head_start += emitter.head_start / count;
  }
  double radius = 0;
  for (const Emitter& emitter : emitters) {
    radius = std::max(radius, distance(emitter.position, mean.position));
  }
  SphereModel model{emitters, normal, axes};
  for (Emitter& emitter : model.emitters) {
    emitter = {(emitter.position - mean.position) / radius,
               (emitter.head_start - mean.head_start) / radius};
  }

  Unknowns x{};
  std::vector<double> residuals = model.residuals(x);
  double damping = 1e-4;
  for (int iteration = 0; iteration < 100; ++iteration) {
    const Unknowns step = damped_step(model, x, residuals, damping);
    std::vector<double> next = model.residuals(x + step);
    const bool better = inner_product(next, next) < inner_product(residuals, residuals);
    if (better) {
      x += step;
      residuals.swap(next);
    }
    damping = better ? std::max(damping / 10, 1e-12) : damping * 10;
    if (!(norm2(step) > 1e-20)) break;
  }
  return {mean.position, model.direction(x), mean.head_start + radius * x[0], x[1] / radius,
          radius * std::sqrt(inner_product(residuals, residuals) / (count - 4))};
}

}  // namespace pairfold::bf
