#include "em.hpp"

#include <algorithm>
#include <cmath>

#include "registration/estep/posterior.hpp"

namespace pairfold::registration {
namespace {

std::vector<HostMatrix> coefficients_of(const std::vector<Fit>& fits) {
  std::vector<HostMatrix> all;
  all.reserve(fits.size());
  for (const Fit& fit : fits) all.push_back(fit.coefficients);
  return all;
}

/// A landmark is a pair whose P is 1. Its rows are an E-step's, and then its squared distance.
Matrices landmark_residuals(Executor& executor, const Level& level, const std::vector<Fit>& fits) {
  const Matrix x = level.fixed_landmarks;
  const std::int64_t dimensions = x.extent(0);
  const Matrices rows = executor.take<double>(fits.size(), dimensions + 2, x.extent(1));
  multiply(executor, coefficients_of(fits), level.moving_landmarks, rows.slice(1, 0, dimensions));
  executor.for_each(
      "pairfold::registration::landmarks", rows.extent(0) * x.extent(1),
      KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t b = at / x.extent(1);
        const std::int64_t l = at % x.extent(1);
        double misfit = 0;
        for (std::int64_t d = 0; d < dimensions; ++d) {
          rows(b, d, l) = x(d, l) - rows(b, d, l);
          misfit += rows(b, d, l) * rows(b, d, l);
        }
        rows(b, dimensions, l) = 1;
        rows(b, dimensions + 1, l) = misfit;
      });
  return rows;
}

/// The residuals of the data and of any landmarks, for an M-step.
struct Residuals {
  Matrices data;
  Matrices landmarks;
  double precision;  // of a landmark
};

/// The sums of [y 1 r] [y 1 r]^T hold the normal equations.
NormalEquations equations_in(const HostMatrix& sums) {
  const int d = sums.rows / 2;
  return {block(sums, 0, d + 1, 0, d + 1), block(sums, d + 1, d, 0, d + 1)};
}

std::vector<Step> pose_steps(Executor& executor, const Rules& rules, const Level& level,
                             const std::vector<NormalEquations>& data, const Residuals& residuals,
                             const std::vector<Fit>& fits) {
  std::vector<HostMatrix> landmarks;
  if (residuals.landmarks.size() > 0) {
    landmarks = weighted_grams(executor, level.moving_landmarks, residuals.landmarks);
  }
  std::vector<Step> steps;
  for (std::size_t b = 0; b < fits.size(); ++b) {
    const NormalEquations& own = data[b];
    NormalEquations sums = own;
    if (!landmarks.empty()) {
      const NormalEquations more =
          equations_in(residuals.precision * fits[b].sigma2 * landmarks[b]);
      sums = {own.gram + more.gram, own.rhs + more.rhs};
    }
    const HostMatrix change = rules.motion == Motion::rigid
                                  ? rigid_step(sums, fits[b].coefficients, *rules.options.scale)
                                  : affine_step(sums);
    steps.push_back({change, gain(own, change), own.gram(change.rows, change.rows)});
  }
  return steps;
}

Step step_of_warp(Executor& outer, const Rules& rules, const Level& level,
                  const Residuals& residuals, bool afresh, const Fit& fit) {
  Executor executor = outer.inner();
  const std::int64_t size = fit.coefficients.rows + fit.coefficients.columns;
  const Matrices sums = executor.take<double>(1, size, size);
  find_warp_sums(executor, level.moving.features, level.merged, residuals.data, afresh, sums);
  if (residuals.landmarks.size() > 0) {
    add_weighted_grams(executor, level.moving_landmarks, residuals.landmarks,
                       residuals.precision * fit.sigma2, false, sums);
  }
  // With a small sigma the warp can stand in for any pose, and rounding would choose one.
  const bool pose = rules.warp_has_pose && fit.sigma2 > 1e-4 * rules.radius * rules.radius;
  const HostMatrix change = warp_step(executor, sums.layer(0, 0), fit.coefficients,
                                      *rules.options.lambda * fit.sigma2, pose);
  return measured_step(executor, change, level.moving.features, residuals.data.layer(0, 0));
}

void take_step(const Rules& rules, const Expectation& expected, const Step& step, Fit& fit) {
  const int d = fit.coefficients.rows;
  const double sigma2 = (expected.misfit - step.gain) / (step.matched * d);
  if (!std::isfinite(sigma2)) {
    fit.state = Fit::State::unmatched;
    return;
  }
  const HostMatrix warp = block(fit.coefficients, 0, d, d + 1, fit.coefficients.columns - d - 1);
  const double energy =
      (expected.energy + rules.options.lambda.value_or(0) / 2 * inner(warp, warp)) /
      rules.total_weight;
  // EM never raises the energy, so a rise is rounding and counts as no gain.
  fit.state = fit.energy - energy < rules.stop() ? Fit::State::settled : Fit::State::improving;
  if (sigma2 <= rules.least_sigma2()) fit.state = Fit::State::exact;
  fit.energy = energy;
  fit.sigma2 = std::max(sigma2, rules.least_sigma2());
  fit.step2 = step.length2;
  fit.coefficients = fit.coefficients + step.change;
}

}  // namespace

Iterations::Iterations(Executor& executor, const Rules& rules, const Level& level,
                       std::int64_t problems)
    : rules_(rules),
      level_(level),
      estep_(executor, problems, level.fixed.size(), *rules.options.tolerance == 0) {
  if (rules.motion == Motion::rigid && level.fixed.features.extent(0) <= most_near_dimensions) {
    rigid_.emplace(executor, level.moving, rules.in_float);
  }
}

std::vector<Gaussians> Iterations::mixtures_of(const std::vector<Fit>& fits) const {
  std::vector<Gaussians> mixtures;
  mixtures.reserve(fits.size());
  for (const Fit& fit : fits) {
    mixtures.push_back(
        {fit.sigma2, log_outlier_term(fit.coefficients.rows, fit.sigma2, *rules_.options.outliers,
                                      rules_.moving_per_fixed)});
  }
  return mixtures;
}

double Iterations::tolerance() const {
  return std::max(*rules_.options.tolerance, rules_.in_float ? 0x1p-24 : 0x1p-53);
}

bool Iterations::takes_rigid_route(const std::vector<Fit>& fits) const {
  // It takes the fixed points among the moving ones, and in float.
  const auto in_range = [&](const Fit& fit) {
    const double scale = scale_of(fit.affine().linear);
    return scale > 1e-2 && scale < 1e2 && rules_.radius > 1e-8 && rules_.radius < 1e8;
  };
  return rigid_ && std::all_of(fits.begin(), fits.end(), in_range);
}

Scene Iterations::scene(Executor& executor, const std::vector<Fit>& fits) const {
  const std::int64_t dimensions = level_.fixed.features.extent(0);
  const Matrices moved = executor.take<double>(fits.size(), dimensions, level_.moving.size());
  multiply(executor, coefficients_of(fits), level_.moving.features, moved);
  return {level_.fixed,      moved,       level_.moving.masses, rules_.total_mass,
          mixtures_of(fits), tolerance(), rules_.in_float};
}

void Iterations::step(Executor& executor, std::vector<Fit>& fits) {
  const std::int64_t dimensions = level_.fixed.features.extent(0);
  Residuals residuals{{}, {}, std::pow(rules_.options.landmark_error, -2)};
  std::vector<Expectation> expected;
  std::vector<NormalEquations> for_poses;
  const bool rigid = takes_rigid_route(fits);
  if (!rigid || estep_.tries_far_field(level_.fixed, level_.moving, tolerance())) {
    residuals.data = executor.take<double>(fits.size(), dimensions + 1, level_.moving.size());
    const Scene moved = scene(executor, fits);
    expected = rigid ? estep_.expect_if_far(executor, moved, residuals.data)
                     : estep_.expect(executor, moved, residuals.data);
  }
  if (expected.empty()) {
    for (auto& [own, sums] : rigid_->expect(executor, level_.fixed, coefficients_of(fits),
                                            mixtures_of(fits), tolerance() / rules_.total_mass)) {
      expected.push_back(own);
      for_poses.push_back(std::move(sums));
    }
  } else if (rules_.motion != Motion::nonrigid) {
    for (const HostMatrix& sums :
         weighted_grams(executor, level_.moving.features, residuals.data)) {
      for_poses.push_back(equations_in(sums));
    }
  }
  if (level_.fixed_landmarks.size() > 0) {
    const Matrices rows = landmark_residuals(executor, level_, fits);
    residuals.landmarks = rows.slice(1, 0, dimensions + 1);
    const auto misfits =
        products(executor, rows.slice(1, dimensions + 1, 1), ones(executor, rows.extent(2)));
    for (std::size_t b = 0; b < fits.size(); ++b) {
      expected[b].energy += residuals.precision / 2 * misfits[b](0, 0);
    }
  }
  const std::vector<Step> steps =
      rules_.motion == Motion::nonrigid
          ? std::vector{step_of_warp(executor, rules_, level_, residuals, steps_++ % 4 == 0,
                                     fits.front())}
          : pose_steps(executor, rules_, level_, for_poses, residuals, fits);
  for (std::size_t b = 0; b < fits.size(); ++b) take_step(rules_, expected[b], steps[b], fits[b]);
}

}  // namespace pairfold::registration
