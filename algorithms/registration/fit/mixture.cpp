// One descent of Coherent Point Drift: from the caller's points to the units and order of the fit,
// and back.
#include "mixture.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "frames.hpp"
#include "registration/points/usable.hpp"
#include "registration/transform.hpp"
#include "schedule.hpp"
#include "starts.hpp"

namespace pairfold::registration {
namespace {

/// Where some of the caller's points are along a curve.
Span<Index, 1> places_of(Executor& executor, Span<Index, 1> rows, Span<Index, 1> order) {
  if (rows.size() == 0) return rows;
  Executor temporary = executor.inner();
  const auto places = temporary.take<Index>(order.size());
  temporary.for_each(
      "pairfold::registration::invert", order.size(),
      KOKKOS_LAMBDA(std::int64_t i) { places(order(i)) = static_cast<Index>(i); });
  temporary.for_each(
      "pairfold::registration::look_up", rows.size(),
      KOKKOS_LAMBDA(std::int64_t l) { rows(l) = places(rows(l)); });
  return rows;
}

/// Puts the points in the order of their curves, and the fixed ones in the units of the fit.
Problem arrange(Executor& executor, const Cloud& fixed, const Cloud& moving, const Frames& frames,
                const std::vector<Landmark>& landmarks) {
  const std::int64_t d = fixed.features.extent(0);
  const CurveOrder fixed_order(executor, fixed.features);
  const CurveOrder moving_order(executor, moving.features);
  const auto place_fixed = [&](Span<Index, 1> rows) {
    const Matrix placed = executor.take<double>(d, rows.size());
    Executor temporary = executor.inner();
    map_points(temporary, gather(temporary, fixed.features, rows), frames.fixed_origin,
               frames.into_fit(), placed);
    return placed;
  };
  return {
      {place_fixed(fixed_order.indices()), gather(executor, fixed.masses, fixed_order.indices())},
      {executor.take<double>(d + 1, moving.size()), moving.masses},
      fixed_order,
      moving_order,
      place_fixed(landmark_rows(executor, landmarks, &Landmark::fixed)),
      places_of(executor, landmark_rows(executor, landmarks, &Landmark::moving),
                moving_order.indices()),
      1 / frames.unit};
}

/// Fills in the moving points' features, turned to the best starting rotation if there are several.
Fit first_fit(Executor& executor, const Rules& rules, Matrix sorted_points, Frames& frames,
              Problem& problem) {
  const int d = frames.fixed_origin.rows;
  HostMatrix& linear = frames.placement.linear;
  // The features stay about their own centroid, or their moments would cancel.
  const auto place_moving = [&] {
    map_points(executor, sorted_points, frames.moving_origin, {linear, zeros(d, 1)},
               problem.moving.features);
    problem.moving_scale = scale_of(linear);
  };
  place_moving();
  const auto usable = [&](double sigma2) { return std::max(sigma2, rules.least_sigma2()); };
  if (*rules.options.rotations == 1) {
    return {beside(identity(d), frames.placement.shift), usable(frames.sigma2)};
  }
  // By default the surfaces have been searched already, and this is a second opinion.
  const int points = rules.options.classic ? 500 : 300;
  const Level sample =
      problem.level(executor, problem.fixed.sample(points), problem.moving.sample(points));
  const Fit best =
      best_of_starts(executor, rules, sample, usable(frames.overlaid_sigma2), points / 5);
  linear = best.affine().linear * linear;
  place_moving();
  // Wider than the sample's, so that all the points can still correct its fit.
  return {beside(identity(d), best.affine().shift),
          usable(std::min(frames.overlaid_sigma2, 4 * best.sigma2))};
}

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

/// Column i of `sorted` goes to column order(i).
void scatter(const Executor& executor, Matrix sorted, Span<Index, 1> order, Matrix out) {
  executor.for_each(
      "pairfold::registration::scatter", order.size(), KOKKOS_LAMBDA(std::int64_t i) {
        for (std::int64_t d = 0; d < out.extent(0); ++d) out(d, order(i)) = sorted(d, i);
      });
}

}  // namespace

Fitted fit_mixture(Executor& executor, const Cloud& fixed, const Cloud& moving,
                   const RegistrationOptions& options, Matrix moved) {
  const auto d = static_cast<int>(fixed.features.extent(0));
  const auto count = static_cast<double>(moving.size());
  Frames frames = choose_frames(executor, fixed, moving, options);
  const double room = options.classic || d > most_near_dimensions
                          ? static_cast<double>(fixed.size())
                          : outlier_volume(frames.fixed_radius, d);
  const Rules rules{options, options.motion, options.float_pairs, total(executor, fixed.masses),
                    count,   count / room,   frames.fixed_radius};
  Problem problem = arrange(executor, fixed, moving, frames, options.landmarks);
  const Matrix y = gather(executor, moving.features, problem.moving_order.indices());

  const double searched = *options.rotations > 1 ? 0.1 : 0;
  Fit fit = [&] {
    Executor search = executor.inner(0, searched);
    return first_fit(search, rules, y, frames, problem);
  }();
  Executor rest = executor.inner(searched, 0.99);
  std::optional<GramFactor> factor;
  if (options.motion == Motion::nonrigid) {
    factor.emplace(rest, problem.moving.features, WarpKernel{*options.beta});
  }
  const Outcome outcome = descend(rest, rules, problem, factor ? &*factor : nullptr, fit);

  Fitted done;
  done.iterations = outcome.iterations;
  done.converged = outcome.converged;
  done.matched = fit.state != Fit::State::unmatched;
  done.sigma2 = fit.sigma2 * frames.unit * frames.unit;
  done.transform = frames.transform_of(fit.affine());
  if (factor) factor->describe(rest, fit.coefficients, y, frames.unit, done.transform);

  Executor last = rest.inner(1, 1);
  const Iterations whole(last, rules, {problem.fixed, problem.moving, {}, {}}, 1);
  const Scene scene = whole.scene(last, {fit});
  const auto at_radius_one = [&](Matrix points) {
    const Matrix scaled = last.take<double>(d, points.extent(1));
    map_points(last, points, zeros(d, 1), {1 / frames.fixed_radius * identity(d), zeros(d, 1)},
               scaled);
    return scaled;
  };
  const Matrix x = at_radius_one(problem.fixed.features);
  done.set_overlap(measure_overlap(last, x, at_radius_one(scene.moved.layer(0, 0))),
                   frames.unit * frames.fixed_radius);
  if (options.matches) find_matches(last, problem, whole.estep(), scene, done);
  if (moved.size() > 0) {
    map_points(last, scene.moved.layer(0, 0), zeros(d, 1), frames.out_of_fit(), y);
    scatter(last, y, problem.moving_order.indices(), moved);
  }
  return done;
}

}  // namespace pairfold::registration
