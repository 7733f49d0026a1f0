#include "strategy.hpp"

#include <algorithm>
#include <cmath>

#include "fit/mixture.hpp"
#include "scans.hpp"
#include "surface/polish.hpp"
#include "transform.hpp"
#include "warp/warp.hpp"

namespace pairfold::registration {
namespace {

template <class Value>
void unless_set(std::optional<Value>& option, Value value) {
  if (!option) option = value;
}

void fill_in_as_classic(RegistrationOptions& options) {
  unless_set(options.scale, true);
  unless_set(options.outliers, 0.0);
  unless_set(options.beta, 2.0);
  unless_set(options.lambda, 2.0);
  unless_set(options.tolerance, 0.0);
  unless_set(options.rotations, 1);
}

std::string percent(double share) { return std::to_string(std::lround(100 * share)) + '%'; }

Verdict no_alignment(const Fitted& fit, const RegistrationOptions& options) {
  return Verdict::wrong("no alignment was found, and the best fit's overlap of " +
                        percent(fit.overlap) + " may be chance; " +
                        (options.start.translation.empty()
                             ? "if the sets do share a part, give a `start` or `landmarks`"
                             : "check `start`, or leave it out") +
                        (options.motion == Motion::rigid && !*options.scale
                             ? ", and `scale` if their sizes differ"
                             : ""));
}

/// Whether the iterations have ended well, wherever that was.
Verdict judge_descent(const Fitted& fit, const RegistrationOptions& options) {
  if (!fit.matched) {
    return Verdict::wrong(
        "every fixed point counts as an outlier; lower `outliers` or raise `sigma2`");
  }
  if (fit.converged || options.stop == 0) return {};
  return Verdict::wrong("the registration did not converge; raise `max_iterations` or `stop`");
}

/// A mixture always ends with one set over the other, so only a close or a whole fit means much.
Verdict judge_mixture(const Fitted& fit, const RegistrationOptions& options) {
  const Cover& x = fit.covers.fixed;
  const Cover& z = fit.covers.moved;
  if (std::max(x.coincident, z.coincident) > 0.5) return {};
  if (std::min(x.nearby, z.nearby) < 0.85) return no_alignment(fit, options);
  return Verdict::uncertain(
      "the sets agree in their outlines but not in detail, so another pose may fit as well; a "
      "`start` or `landmarks` would settle that");
}

/// Whole on whole from a wide sigma, or part on part from a narrow one where the sets already are.
Fitted best_mixture(Executor& executor, const Cloud& fixed, const Cloud& moving,
                    RegistrationOptions wide) {
  const auto d = static_cast<int>(fixed.features.extent(0));
  unless_set(wide.outliers, wide.motion != Motion::nonrigid && d <= 3 ? 0.1 : 0.0);
  fill_in_as_classic(wide);
  const bool started = !wide.start.translation.empty();
  const auto attempt = [&](const RegistrationOptions& options, double from, double to) {
    Executor part = executor.inner(from, to);
    Fitted fit = fit_mixture(part, fixed, moving, options);
    fit.verdict = judge_mixture(fit, wide);
    return fit;
  };
  if (wide.sigma2 > 0 || wide.max_iterations == 0) return attempt(wide, 0, 1);

  const auto narrow = [&] {
    RegistrationOptions options = wide;
    options.rotations = 1;
    if (!started) options.start = identity_transform(d);
    const Frames frames = choose_frames(executor, fixed, moving, options);
    options.sigma2 = std::pow(0.05 * frames.fixed_radius * frames.unit, 2);
    return options;
  };
  Fitted first = attempt(started ? narrow() : wide, 0, 0.7);
  if (!first.verdict.is_wrong()) return first;
  Fitted second = attempt(started ? wide : narrow(), 0.7, 1);
  return second.verdict.is_wrong() ? first : second;
}

Fitted fitted_at(Executor& executor, const Scans& scans, const Polished& found) {
  Fitted fit;
  fit.transform = scans.frames.transform_of(found.map);
  fit.iterations = found.iterations;
  fit.converged = found.converged;
  fit.set_overlap(scans.overlap_at(executor, found.map), scans.frames.unit);
  fit.sigma2 = std::pow(std::max(fit.residual, 1e-7 * scans.frames.unit), 2) / scans.dimensions();
  return fit;
}

/// By their surfaces if those settle the pose, and otherwise as a mixture.
Fitted align(Executor& executor, const Cloud& fixed, const Cloud& moving, const Scans& scans,
             const RegistrationOptions& options) {
  using Finding = Alignment::Finding;
  const Freedom rigid = *options.scale ? Freedom::similar : Freedom::rigid;
  const ScanPair pair = scans.pair(options.motion == Motion::affine ? Freedom::affine : rigid);
  const std::optional<Alignment> found = [&] {
    Executor part = executor.inner(0, 0.5);
    return search_poses(part, pair, scans.search_rules(options));
  }();
  const auto polished = [&] {
    Executor part = executor.inner(0.9, 1);
    return fitted_at(
        part, scans,
        polish(part, pair, *found, options.max_iterations, options.stop.value_or(1e-6)));
  };
  if (found && found->finding == Finding::firm) {
    Fitted fit = polished();
    if (fit.overlap < 0.02) fit.verdict = no_alignment(fit, options);
    return fit;
  }

  Fitted mixture = [&] {
    Executor part = executor.inner(0.5, 0.9);
    return best_mixture(part, fixed, moving, options);
  }();
  if (!found || !mixture.verdict.is_wrong()) return mixture;
  Fitted fit = polished();
  fit.verdict = found->finding == Finding::sliding && found->from_given
                    ? Verdict::uncertain(
                          "the surfaces can slide along each other, and have been left where they "
                          "were in those directions; `landmarks` would settle them")
                    : no_alignment(fit, options);
  return fit.verdict.is_wrong() && mixture.overlap > fit.overlap ? mixture : fit;
}

Fitted warp(Executor& executor, const Scans& scans, bool weighted,
            const RegistrationOptions& options) {
  Executor part = executor.inner(0, 1);
  Fitted fit = fit_warp(part, scans, weighted, options);
  if (std::max(fit.covers.fixed.nearby, fit.covers.moved.nearby) < 0.3 ||
      (fit.whole && std::min(fit.covers.fixed.nearby, fit.covers.moved.nearby) < 0.6)) {
    fit.verdict = no_alignment(fit, options);
  }
  return fit;
}

/// From one E-step at the end of any fit.
void add_matches(Executor& outer, const Cloud& fixed, const Cloud& moving,
                 const RegistrationOptions& options, Fitted& fit) {
  Executor executor = outer.inner(1, 1);
  const auto d = static_cast<int>(fixed.features.extent(0));
  const Matrix moved = executor.take<double>(d, moving.size());
  Mover(executor, fit.transform).move(executor, moving.features, moved);
  RegistrationOptions at_rest;
  at_rest.start = identity_transform(d);
  at_rest.sigma2 = fit.sigma2;
  at_rest.max_iterations = 0;
  at_rest.outliers = options.outliers.value_or(d <= 3 ? 0.1 : 0);
  at_rest.tolerance = options.tolerance;
  at_rest.matches = true;
  fill_in_as_classic(at_rest);
  Fitted found = fit_mixture(executor, fixed, {moved, moving.masses}, at_rest);
  fit.fixed_matches = std::move(found.fixed_matches);
  fit.moving_matches = std::move(found.moving_matches);
}

}  // namespace

Registration fit_classic(Executor& executor, const Cloud& fixed, const Cloud& moving,
                         RegistrationOptions options, Matrix moved) {
  fill_in_as_classic(options);
  Fitted fit = fit_mixture(executor, fixed, moving, options, moved);
  fit.verdict = judge_descent(fit, options);
  return fit.result();
}

Registration fit_by_default(Executor& executor, const Cloud& fixed, const Cloud& moving,
                            RegistrationOptions options) {
  const auto d = static_cast<int>(fixed.features.extent(0));
  const bool started = !options.start.translation.empty();
  const bool matches = std::exchange(options.matches, false);
  unless_set(options.scale, options.motion != Motion::rigid);
  unless_set(options.tolerance, 1e-4);
  if (started || options.max_iterations == 0) unless_set(options.rotations, 1);
  unless_set(options.rotations, d == 3 ? 24 : d == 2 ? 8 : 1);

  Fitted fit = [&] {
    if ((d != 2 && d != 3) || options.max_iterations == 0)
      return best_mixture(executor, fixed, moving, options);
    const Scans scans(executor, fixed, moving, options);
    executor.report(0);
    if (options.motion != Motion::nonrigid) return align(executor, fixed, moving, scans, options);
    return warp(executor, scans, fixed.masses.stride(1) != 0, options);
  }();
  // Whoever asks for a number of iterations expects no more than that they run.
  if (options.stop == 0 && fit.verdict.is_wrong()) fit.verdict.level = Verdict::Level::uncertain;
  const Verdict descent = judge_descent(fit, options);
  // A fit that was given few iterations may have found nothing for want of more.
  const bool comes_first = !fit.matched || !fit.verdict.is_wrong() || options.max_iterations < 100;
  if (descent.is_wrong() && comes_first) fit.verdict = descent;
  if (fit.verdict.is_wrong()) fit.converged = false;
  if (matches) add_matches(executor, fixed, moving, options, fit);
  return fit.result();
}

}  // namespace pairfold::registration
