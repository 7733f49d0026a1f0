#include "warp.hpp"

#include <algorithm>
#include <cmath>

#include "registration/points/median.hpp"
#include "registration/transform.hpp"
#include "stages.hpp"

namespace pairfold::registration {
namespace {

/// A pose of the moving set, as one of its anchors.
Affine for_anchors(const Scans& scans, const Affine& pose) {
  return {scans.frames.moving_radius * pose.linear, pose.shift};
}

/// The whole of one set on the whole of the other: as they came, and as rigid fits turn them.
std::vector<Affine> whole_starts(Executor& executor, const Scans& scans, Stages& stages,
                                 const std::optional<Alignment>& rigid,
                                 const RegistrationOptions& options) {
  if (!options.start.translation.empty()) return {for_anchors(scans, scans.given())};
  std::vector<Affine> starts{unmoved(scans.dimensions())};
  const auto consider = [&](const HostMatrix& rotation) {
    const auto alike = [&](const Affine& start) { return scale_of(start.linear - rotation) < 0.4; };
    if (std::none_of(starts.begin(), starts.end(), alike))
      starts.push_back({rotation, starts.front().shift});
  };
  if (rigid) consider(rigid->map.linear);
  if (*options.rotations > 1 && !(rigid && rigid->from_given))
    consider(stages.likeliest_rotation(executor));
  return starts;
}

/// How far a warp has taken the part that the sets share in a rigid pose.
double drag(Executor& outer, Matrix rigid, Matrix warped, Span<double, 1> shared) {
  Executor executor = outer.inner();
  const auto distances = executor.take<double>(shared.size());
  executor.for_each(
      "pairfold::registration::drag", shared.size(), KOKKOS_LAMBDA(std::int64_t m) {
        distances(m) = shared(m) == 1 ? std::sqrt(squared_distance(rigid, m, warped, m)) : -1;
      });
  std::vector<double> all = executor.download(distances);
  all.erase(std::remove(all.begin(), all.end(), -1), all.end());
  return all.empty() ? 0 : median(all, [](double distance) { return distance; });
}

/// Scans that overlap in part would be stretched over each other by a fit of the whole. A body
/// whose limbs have moved also fits rigidly in part, but a fit of the whole leaves that part where
/// it is.
std::optional<Warped> fit_of_parts(Executor& executor, const Scans& scans, const Anchors& anchors,
                                   Stages& stages, const Alignment& rigid, const Warped& whole) {
  const Overlap overlap = scans.overlap_at(executor, rigid.map);
  const auto [less, more] = std::minmax(overlap.fixed.nearby, overlap.moved.nearby);
  if (less > 0.93) return std::nullopt;
  const bool within = more > 0.9 && less < 0.75;
  const Affine pose = for_anchors(scans, rigid.map);
  const Matrix z = stages.moved(executor, {beside(pose.linear, pose.shift)});
  const SharedPart shared = shared_part(executor, anchors.fixed.features, z);
  const double dragged = drag(executor, z, stages.moved(executor, whole.fit), shared.of_moving);
  if (!within && dragged < 0.04) return std::nullopt;
  keep_only(executor, anchors, shared);
  Warped parts = stages.descend(executor, {pose}, 1e-3, false);
  if (parts.fit.state == Fit::State::unmatched || (!within && parts.misfit2 > whole.misfit2 / 2))
    return std::nullopt;
  return parts;
}

}  // namespace

Fitted fit_warp(Executor& executor, const Scans& scans, bool weighted,
                const RegistrationOptions& options) {
  SearchRules search = scans.search_rules(options);
  search.thorough = false;
  std::optional<Alignment> rigid = [&] {
    Executor part = executor.inner(0, 0.05);
    return search_poses(part, scans.pair(Freedom::rigid), search);
  }();
  if (rigid && rigid->finding != Alignment::Finding::firm) rigid.reset();

  Executor set_up = executor.inner(0.05, 0.1);
  const Anchors anchors = choose_anchors(set_up, scans);
  if (!weighted) even_out_unlike_densities(set_up, anchors);
  Stages stages(set_up, scans, anchors, options);
  const std::vector<Affine> starts = whole_starts(set_up, scans, stages, rigid, options);
  const double usual = options.start.translation.empty() ? 2.0 / scans.dimensions() : 0.05;
  const double sigma2 = search.sigma > 0 ? search.sigma * search.sigma : usual;
  Executor first = executor.inner(0.1, 0.8);
  const Warped whole = stages.descend(first, starts, sigma2, true);
  Executor second = executor.inner(0.8, 1);
  const auto parts =
      rigid ? fit_of_parts(second, scans, anchors, stages, *rigid, whole) : std::nullopt;

  const Warped& best = parts ? *parts : whole;
  const double unit = scans.frames.unit;
  Fitted done;
  done.transform = stages.transform_of(second, best.fit);
  done.sigma2 = best.fit.sigma2 * unit * unit;
  done.iterations = best.iterations;
  done.matched = best.fit.state != Fit::State::unmatched;
  // Unless `stop` is given, a warp that still creeps at the end of its last stage has converged.
  done.converged = done.matched && (best.fit.state == Fit::State::settled ||
                                    best.iterations < options.max_iterations);
  done.whole = !parts;
  done.set_overlap(measure_overlap(second, anchors.fixed.features, stages.moved(second, best.fit)),
                   unit);
  return done;
}

}  // namespace pairfold::registration
