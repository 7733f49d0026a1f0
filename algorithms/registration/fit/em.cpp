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

/// The first feature whose coefficients the motion may change.
int first_free(Motion motion, int dimensions) {
  return motion == Motion::nonrigid ? dimensions + 1 : 0;
}

std::vector<NormalEquations> normal_equations(Executor& executor, Motion motion, Matrix features,
                                              Matrices residuals) {
  const auto dimensions = static_cast<int>(residuals.extent(1) - 1);
  const int first = first_free(motion, dimensions);
  const Matrix free = features.slice(0, first, features.extent(0) - first);
  const std::vector<HostMatrix> grams =
      weighted_grams(executor, free, residuals.slice(1, dimensions, 1));
  const std::vector<HostMatrix> rhs = products(executor, residuals.slice(1, 0, dimensions), free);
  std::vector<NormalEquations> sums;
  for (std::size_t b = 0; b < grams.size(); ++b) sums.push_back({grams[b], rhs[b]});
  return sums;
}

/// Sums over pairs of points.
struct Pairs {
  NormalEquations sums;
  double misfit = 0;
};

/// A landmark is a pair whose P is 1.
std::vector<Pairs> landmark_pairs(Executor& executor, Motion motion, const Level& level,
                                  const std::vector<Fit>& fits) {
  const Matrix x = level.fixed_landmarks;
  const std::int64_t dimensions = x.extent(0);
  const Matrices residuals = executor.take<double>(fits.size(), dimensions + 1, x.extent(1));
  const Matrices misfits = executor.take<double>(fits.size(), 1, x.extent(1));
  multiply(executor, coefficients_of(fits), level.moving_landmarks,
           residuals.slice(1, 0, dimensions));
  executor.for_each(
      "pairfold::registration::landmarks", misfits.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t b = at / x.extent(1);
        const std::int64_t l = at % x.extent(1);
        misfits(b, 0, l) = 0;
        for (std::int64_t d = 0; d < dimensions; ++d) {
          residuals(b, d, l) = x(d, l) - residuals(b, d, l);
          misfits(b, 0, l) += residuals(b, d, l) * residuals(b, d, l);
        }
        residuals(b, dimensions, l) = 1;
      });
  const auto sums = normal_equations(executor, motion, level.moving_landmarks, residuals);
  const auto misfit = products(executor, misfits, ones(executor, x.extent(1)));
  std::vector<Pairs> pairs;
  for (std::size_t b = 0; b < fits.size(); ++b) pairs.push_back({sums[b], misfit[b](0, 0)});
  return pairs;
}

/// With G = L L^T and C = W^T L, the usual system of M equations for W becomes one of L's rank.
HostMatrix nonrigid_step(NormalEquations sums, const HostMatrix& current, double stiffness) {
  for (int k = 0; k < sums.gram.rows; ++k) {
    // The first term keeps the matrix definite when the stiffness is below its rounding.
    sums.gram(k, k) += 1e-15 * sums.gram.rows * sums.gram(k, k) + stiffness;
  }
  return divide_by_definite(sums.rhs - stiffness * current, std::move(sums.gram));
}

void maximise(const Rules& rules, const Expectation& expected, double matched,
              const NormalEquations& data, const Pairs* landmarks, Fit& fit) {
  const RegistrationOptions& options = rules.options;
  const int dimensions = fit.coefficients.rows;
  const int first = first_free(rules.motion, dimensions);
  const HostMatrix current = block(fit.coefficients, 0, dimensions, first, data.gram.rows);
  double energy = expected.energy;
  NormalEquations sums = data;
  if (landmarks != nullptr) {
    const double precision = 1 / (options.landmark_error * options.landmark_error);
    energy += precision / 2 * landmarks->misfit;
    sums = {data.gram + precision * fit.sigma2 * landmarks->sums.gram,
            data.rhs + precision * fit.sigma2 * landmarks->sums.rhs};
  }

  HostMatrix change;
  if (rules.motion == Motion::nonrigid) {
    energy += options.lambda / 2 * inner(current, current);
    change = nonrigid_step(std::move(sums), current, options.lambda * fit.sigma2);
  } else {
    change = rules.motion == Motion::rigid ? rigid_step(sums, current, options.scale)
                                           : affine_step(sums);
  }
  const double sigma2 = (expected.misfit - gain(data, change)) / (matched * dimensions);
  if (!std::isfinite(sigma2)) {
    fit.state = Fit::State::unmatched;
    return;
  }

  energy /= rules.total_weight;
  // EM never raises the energy, so a rise is rounding and counts as no gain.
  fit.state = fit.energy - energy < rules.stop() ? Fit::State::settled : Fit::State::improving;
  if (sigma2 <= rules.least_sigma2()) fit.state = Fit::State::exact;
  fit.energy = energy;
  fit.sigma2 = std::max(sigma2, rules.least_sigma2());
  fit.coefficients = fit.coefficients + beside(zeros(dimensions, first), change);
}

}  // namespace

Iterations::Iterations(Executor& executor, const Rules& rules, const Level& level,
                       std::int64_t problems)
    : rules_(rules),
      level_(level),
      estep_(executor, problems, level.fixed.size(), rules.options.tolerance == 0) {}

Scene Iterations::scene(Executor& executor, const std::vector<Fit>& fits) const {
  const RegistrationOptions& options = rules_.options;
  const std::int64_t dimensions = level_.fixed.features.extent(0);
  const Matrices moved = executor.take<double>(fits.size(), dimensions, level_.moving.size());
  multiply(executor, coefficients_of(fits), level_.moving.features, moved);
  std::vector<Gaussians> mixtures;
  mixtures.reserve(fits.size());
  for (const Fit& fit : fits) {
    mixtures.push_back({fit.sigma2, log_outlier_term(dimensions, fit.sigma2, options.outliers,
                                                     rules_.moving_per_fixed)});
  }
  const double rounding = rules_.in_float ? 0x1p-24 : 0x1p-53;
  return {level_.fixed,      moved,    level_.moving.masses,
          rules_.total_mass, mixtures, std::max(options.tolerance, rounding),
          rules_.in_float};
}

void Iterations::step(Executor& executor, std::vector<Fit>& fits) {
  const std::int64_t dimensions = level_.fixed.features.extent(0);
  const std::int64_t count = level_.moving.size();
  const Matrices residuals = executor.take<double>(fits.size(), dimensions + 1, count);
  const std::vector<Expectation> expected =
      estep_.expect(executor, scene(executor, fits), residuals);

  const auto matched = products(executor, residuals.slice(1, dimensions, 1), ones(executor, count));
  const auto data = normal_equations(executor, rules_.motion, level_.moving.features, residuals);
  std::vector<Pairs> landmarks;
  if (level_.fixed_landmarks.size() > 0) {
    landmarks = landmark_pairs(executor, rules_.motion, level_, fits);
  }
  for (std::size_t b = 0; b < fits.size(); ++b) {
    maximise(rules_, expected[b], matched[b](0, 0), data[b],
             landmarks.empty() ? nullptr : &landmarks[b], fits[b]);
  }
}

}  // namespace pairfold::registration
