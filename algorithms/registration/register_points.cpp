// A whole registration: from the caller's points to the units and order of the fit, and back.
#include <pairfold/registration.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

#include "point_sets.hpp"
#include "registration/fit/set_up.hpp"
#include "requirements.hpp"
#include "transform.hpp"

namespace pairfold {
namespace registration {
namespace {

std::vector<Match> in_callers_order(const std::vector<Match>& matches,
                                    const std::vector<Index>& own_order,
                                    const std::vector<Index>& other_order, double least) {
  std::vector<Match> result(matches.size());
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (matches[i].probability < least) continue;
    result[own_order[i]] = {other_order[matches[i].index], std::min(matches[i].probability, 1.0)};
  }
  return result;
}

void find_matches(Executor& executor, const Problem& problem, const EStep& estep,
                  const Scene& scene, Registration& result) {
  const Matches found{executor.take<Match>(problem.fixed.size()),
                      executor.take<Match>(problem.moving.size())};
  estep.match(executor, scene, found);
  const std::vector<Index> fixed = executor.download(problem.fixed_order.indices());
  const std::vector<Index> moving = executor.download(problem.moving_order.indices());
  result.fixed_matches =
      in_callers_order(executor.download(found.of_fixed), fixed, moving, scene.tolerance);
  result.moving_matches =
      in_callers_order(executor.download(found.of_moving), moving, fixed, scene.tolerance);
}

/// Adds the Gaussians of a non-rigid fit, in the caller's units.
void describe_warp(Executor& outer, const GramFactor& factor, const Fit& fit, Matrix sorted_points,
                   double unit, Transform& transform) {
  Executor executor = outer.inner();
  const int d = fit.coefficients.rows;
  const auto rank = static_cast<int>(factor.rank());
  const Matrix centres = gather(executor, sorted_points, executor.upload(factor.pivots()));
  const HostMatrix w =
      factor.gaussian_coefficients(executor, block(fit.coefficients, 0, d, d + 1, rank));
  transform.centres = transposed({d, rank, executor.download(centres)}).values;
  transform.coefficients = transposed(unit * w).values;
}

Verdict judge(const Fit& fit, bool converged, const Rules& rules) {
  if (fit.state == Fit::State::unmatched) {
    return Verdict::wrong(
        "every fixed point counts as an outlier; lower `outliers` or raise `sigma2`");
  }
  if (converged || rules.stop() == 0) return {};
  return Verdict::wrong("the registration did not converge; raise `max_iterations` or `stop`");
}

struct Registered {
  Registration result;
  Matrix moved;
  Span<Index, 1> rows;  // the caller's row for each column of `moved`
};

Registered solve(Executor& executor, const Cloud& fixed, const Cloud& moving, double total_weight,
                 bool in_float, const RegistrationOptions& options) {
  const auto d = static_cast<int>(fixed.features.extent(0));
  const auto count = static_cast<double>(moving.size());
  Frames frames = choose_frames(executor, fixed, moving, options);
  const Rules rules{options,
                    options.motion,
                    in_float,
                    total_weight,
                    count,
                    count / static_cast<double>(fixed.size()),
                    frames.fixed_radius};
  Problem problem = arrange(executor, fixed, moving, frames, options.landmarks);
  const Matrix y = gather(executor, moving.features, problem.moving_order.indices());
  Registered done{{}, executor.take<double>(d, moving.size()), problem.moving_order.indices()};

  const double searched = options.rotations > 1 ? 0.1 : 0;
  Fit fit = [&] {
    Executor search = executor.inner(0, searched);
    return first_fit(search, rules, y, frames, problem);
  }();
  Executor rest = executor.inner(searched, 0.99);
  std::optional<GramFactor> factor;
  if (options.motion == Motion::nonrigid)
    factor.emplace(rest, problem.moving.features, options.beta);
  const Outcome outcome = descend(rest, rules, problem, factor ? &*factor : nullptr, fit);

  Registration& result = done.result;
  result.iterations = outcome.iterations;
  result.converged = outcome.converged;
  result.verdict = judge(fit, outcome.converged, rules);
  result.sigma2 = fit.sigma2 * frames.unit * frames.unit;
  const HostMatrix& linear = frames.placement.linear;
  const Affine map =
      frames.out_of_fit() * fit.affine() * Affine{linear, -1 * linear * frames.moving_origin};
  result.transform.matrix = map.linear.values;
  result.transform.translation = map.shift.values;
  if (factor && factor->rank() > 0) {
    result.transform.width = options.beta * frames.unit;
    describe_warp(rest, *factor, fit, y, frames.unit, result.transform);
  }

  Executor last = rest.inner(1, 1);
  const Iterations whole(last, rules, {problem.fixed, problem.moving, {}, {}}, 1);
  const Scene scene = whole.scene(last, {fit});
  map_points(last, scene.moved.layer(0, 0), zeros(d, 1), frames.out_of_fit(), done.moved);
  if (options.matches) find_matches(last, problem, whole.estep(), scene, result);
  return done;
}

/// With nothing to fit, the points stay at their start.
Registered leave_at_start(Executor& executor, std::int64_t fixed_count, Matrix moving,
                          const RegistrationOptions& options) {
  const auto d = static_cast<int>(moving.extent(0));
  Registered done{{}, executor.take<double>(d, moving.extent(1)), {}};
  done.result.verdict = Verdict::wrong("there are no points to fit, or they have no weight");
  done.result.transform = options.start;
  if (options.start.translation.empty()) {
    done.result.transform.matrix = identity(d).values;
    done.result.transform.translation.resize(d);
  }
  map_points(executor, moving, zeros(d, 1), affine_part(done.result.transform), done.moved);
  done.result.fixed_matches.resize(options.matches ? fixed_count : 0);
  done.result.moving_matches.resize(options.matches ? moving.extent(1) : 0);
  return done;
}

template <class Real>
Registration run(const Space& space, Span<const Real, 2> fixed, Span<const Real, 1> weights,
                 Span<const Real, 2> moving, Span<Real, 2> moved,
                 const RegistrationOptions& options) {
  const detail::Call call("pairfold::register_points");
  require_points_as_rows(call, "fixed", fixed.extent(0), fixed.extent(1));
  space.visit([&](const auto& instance) {
    const SolverOptions always_finite{{nullptr, {}, options.communicator}, true};
    require_point_sets(call, instance, fixed, weights, moving, always_finite);
    if (detail::left_out(moved)) return;
    call.require_array(instance, "moved", moved, {moving.extent(0), moving.extent(1)});
  });
  require_options(call, options, fixed.extent(0), moving.extent(0), fixed.extent(1));

  Executor executor(call, space, options);
  const Span<const Real, 2> column(weights.data(), {weights.size(), 1}, {weights.stride(0), 0});
  const Cloud x{import_points(executor, fixed), detail::left_out(weights)
                                                    ? ones(executor, fixed.extent(0))
                                                    : import_points(executor, column)};
  const Cloud y{import_points(executor, moving), ones(executor, moving.extent(0))};
  const double weight = total(executor, x.masses);
  call.require("the sum of the weights", weight, true, "");
  const Registered done =
      weight > 0 && y.size() > 0
          ? solve(executor, x, y, weight, sizeof(Real) == 4 || options.float_pairs, options)
          : leave_at_start(executor, x.size(), y.features, options);
  export_points(executor, done.moved, done.rows, moved);
  executor.wait();
  executor.report(1);
  return done.result;
}

}  // namespace
}  // namespace registration

Registration register_points(const Space& space, Span<const double, 2> fixed,
                             Span<const double, 1> weights, Span<const double, 2> moving,
                             Span<double, 2> moved, const RegistrationOptions& options) {
  return detail::together(
      options, [&] { return registration::run(space, fixed, weights, moving, moved, options); });
}

Registration register_points(const Space& space, Span<const float, 2> fixed,
                             Span<const float, 1> weights, Span<const float, 2> moving,
                             Span<float, 2> moved, const RegistrationOptions& options) {
  return detail::together(
      options, [&] { return registration::run(space, fixed, weights, moving, moved, options); });
}

}  // namespace pairfold
