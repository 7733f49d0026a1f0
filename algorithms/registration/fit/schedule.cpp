#include "schedule.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "registration/mstep/extrapolation.hpp"
#include "resolution.hpp"

namespace pairfold::registration {
namespace {

/// The widest cells to merge at this sigma. Merging errs by the square of their width.
double cell_width(const RegistrationOptions& options, double sigma2) {
  return std::sqrt(sigma2 * std::min(1.0, 1e4 * *options.tolerance));
}

/// How much the linear part of a fit enlarges the moving points' cells.
double stretch(const Fit& fit) { return std::max(1.0, scale_of(fit.affine().linear)); }

/// The mean diagonal of the Gram matrix that its factor may leave out. That part could answer a
/// residual of sigma with a displacement of itself times weight / (lambda sigma).
double gram_limit(const Rules& rules, double sigma2) {
  const RegistrationOptions& options = rules.options;
  const double weight = rules.total_weight + static_cast<double>(options.landmarks.size()) *
                                                 sigma2 / std::pow(options.landmark_error, 2);
  return *options.tolerance * rules.radius * *options.lambda * std::sqrt(sigma2) / weight;
}

class Descent {
 public:
  Descent(const Rules& rules, Problem& problem, GramFactor* factor, Fit& fit)
      : rules_(rules),
        problem_(problem),
        factor_(factor),
        fit_(fit),
        fixed_(problem.fixed_order, coarsens()),
        moving_(problem.moving_order, coarsens()),
        extrapolation_(rules.radius, rules.motion == Motion::rigid, *rules.options.scale) {}

  Outcome run(Executor& executor) {
    int settled_at = -3;  // the last iteration that settled on merged cells
    while (iterations_ < rules_.options.max_iterations) {
      keep_up_with_sigma(executor);
      iterate_on_level(executor);
      if (fit_.state == Fit::State::unmatched) break;
      if (!stopped()) continue;
      // A fit that has settled on merged cells stands, if cells of half the width do not move it.
      if ((fixed_.full() && moving_.full()) || iterations_ == settled_at + 2) {
        return {iterations_, true};
      }
      settled_at = iterations_;
      fixed_.deepen(fit_.coefficients.rows);
      moving_.deepen(fit_.coefficients.rows);
    }
    if (before_jump_) fit_ = *before_jump_;
    return {iterations_, false};
  }

 private:
  bool coarsens() const {
    return *rules_.options.tolerance > 0 && fit_.coefficients.rows <= most_near_dimensions;
  }
  bool stopped() const { return rules_.stop() > 0 && fit_.state != Fit::State::improving; }
  double fixed_width() const {
    return cell_width(rules_.options, fit_.sigma2) / problem_.fixed_scale;
  }
  double moving_width() const {
    return cell_width(rules_.options, fit_.sigma2) / (problem_.moving_scale * stretch(fit_));
  }
  bool factor_lags() const {
    return factor_ != nullptr && factor_->coarser_than(gram_limit(rules_, fit_.sigma2));
  }

  void keep_up_with_sigma(Executor& executor) {
    fixed_.adapt_to(fixed_width());
    moving_.adapt_to(moving_width());
    if (!factor_lags()) return;
    // With some headroom, so that it need not grow at every iteration.
    factor_->refine(executor, gram_limit(rules_, fit_.sigma2) / 2,
                    1.0 * iterations_ / rules_.options.max_iterations);
    problem_.moving.features = factor_->features();
    HostMatrix& coefficients = fit_.coefficients;
    const auto added = static_cast<int>(problem_.moving.features.extent(0)) - coefficients.columns;
    coefficients = beside(coefficients, zeros(coefficients.rows, added));
  }

  void iterate_on_level(Executor& outer) {
    Executor executor = outer.inner(0, 1);
    const Cloud fixed = fixed_.of(executor, problem_.fixed);
    const Cloud moving = moving_.of(executor, problem_.moving);
    Iterations iterations(executor, rules_, problem_.level(executor, fixed, moving), 1);
    const double most = rules_.options.max_iterations;
    std::vector<Fit> fits{{fit_.coefficients, fit_.sigma2}};
    do {
      Executor part = executor.inner(iterations_ / most, (iterations_ + 1) / most);
      iterations.step(part, fits);
      accept(fits.front());
      if (fit_.state == Fit::State::unmatched) return;
      ++iterations_;
      fits.front() = fit_;
    } while (!stopped() && iterations_ < most && !fixed_.unfit_for(fixed_width()) &&
             !moving_.unfit_for(moving_width()) && !factor_lags());
  }

  /// Takes an EM step's result, and may jump beyond it. A jump that raised the energy is undone.
  void accept(Fit next) {
    const std::optional<Fit> fallback = std::exchange(before_jump_, std::nullopt);
    if (fallback && (next.state == Fit::State::unmatched || next.energy > fallback->energy)) {
      fit_ = {fallback->coefficients, fallback->sigma2};
      extrapolation_.forget();
      return;
    }
    // Only the limit is asked for, and sigma is too small for the steps to choose another.
    const double sigma = std::sqrt(next.sigma2);
    if (rules_.motion != Motion::nonrigid && *rules_.options.tolerance > 0 && rules_.stop() > 0 &&
        next.state == Fit::State::improving && sigma < 0.2 * rules_.radius) {
      const auto map = extrapolation_.map_beyond(fit_.coefficients, next.coefficients, 2 * sigma);
      const auto sigma2 = extrapolation_.sigma2_beyond(fit_.sigma2, next.sigma2);
      if (map || sigma2) before_jump_ = next;
      next.coefficients = map.value_or(next.coefficients);
      next.sigma2 = sigma2.value_or(next.sigma2);
    }
    fit_ = std::move(next);
  }

  const Rules& rules_;
  Problem& problem_;
  GramFactor* factor_;
  Fit& fit_;
  Resolution fixed_;
  Resolution moving_;
  Extrapolation extrapolation_;
  std::optional<Fit> before_jump_;
  int iterations_ = 0;
};

}  // namespace

Outcome descend(Executor& executor, const Rules& rules, Problem& problem, GramFactor* factor,
                Fit& fit) {
  return Descent(rules, problem, factor, fit).run(executor);
}

}  // namespace pairfold::registration
