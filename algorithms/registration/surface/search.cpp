#include "search.hpp"

#include <algorithm>
#include <cmath>

#include "candidates.hpp"
#include "consensus.hpp"
#include "registration/mstep/mstep.hpp"

namespace pairfold::registration {
namespace {

struct Effort {
  double cells;   // the geometric mean of the two sets' numbers
  double radius;  // of the descriptors, in spacings
  int poses;
  Allows allows = Allows::noise;
};

/// Cells of one width for both sets, no finer than the sparser one's points.
std::pair<int, int> common_depths(const CurveOrder& a, const CurveOrder& b, double b_scale,
                                  double cells, int dimensions) {
  const double step = std::exp2(-1.0 / dimensions);
  std::pair<int, int> depths;
  for (double width = std::max(a.width(0), b_scale * b.width(0));; width *= step) {
    depths = {a.depth_for(width), b.depth_for(width / b_scale)};
    const auto counts = std::pair<double, double>(a.cells(depths.first), b.cells(depths.second));
    const auto saturated = [](const CurveOrder& order, int depth) {
      return 10 * order.cells(depth) >= 8 * order.cells(order.full_depth() - 1);
    };
    if (counts.first * counts.second >= cells * cells ||
        std::max(counts.first, counts.second) >= 6 * cells) {
      return depths;
    }
    if (saturated(a, depths.first) || saturated(b, depths.second)) {
      // Equal sets are best seen point for point.
      const auto whole = [&](const CurveOrder& order, int depth) {
        return 10 * order.cells(depth) >= 7 * order.cells(order.full_depth() - 1)
                   ? order.full_depth() - 1
                   : depth;
      };
      return {whole(a, depths.first), whole(b, depths.second)};
    }
  }
}

Cloud patches_of(Executor& executor, const SortedCloud& cloud, int depth, bool only_dense) {
  const Cloud merged = cloud.merged(executor, depth);
  const Matrix points = only_dense
                            ? gather(executor, merged.features, dense_cells(executor, merged))
                            : merged.features;
  return {points, ones(executor, points.extent(1))};
}

/// A scale or a shear can bring any surface onto another, by shrinking it.
bool has_collapsed(const Candidate& candidate) {
  const HostMatrix change = candidate.map.linear * candidate.first_inverse;
  return !(scale_of(change) < 1.5 && scale_of(pseudo_inverse(change, 0)) < 1.5);
}

/// Narrows each sigma as its pose comes to rest, down to `least`.
void anneal(Executor& executor, const PlaneProblem& problem, double least, int most_steps,
            std::vector<Candidate>& candidates) {
  std::vector<Pose*> active;
  active.reserve(candidates.size());
  for (Candidate& candidate : candidates) active.push_back(&candidate);
  for (int step = 1; step <= most_steps && !active.empty(); ++step) {
    // So that the last step sees every pose at the same sigma.
    const double widest = least * std::pow(2.0, most_steps - step);
    for (Pose* pose : active) pose->sigma = std::clamp(pose->sigma, least, widest);
    step_planes(executor, problem, active);
    const auto at_rest = [&](const Pose* pose) {
      return pose->sigma <= least && pose->step < 0.2 * least;
    };
    active.erase(std::remove_if(active.begin(), active.end(), at_rest), active.end());
    for (Pose* pose : active)
      pose->sigma = std::clamp(3 * pose->step, 0.6 * pose->sigma, pose->sigma);
  }
  if (problem.freedom == Freedom::rigid) return;
  for (Candidate& candidate : candidates) {
    if (has_collapsed(candidate)) candidate.support = candidate.agreement = 0;
  }
}

Affine pose_of_landmarks(const PointPairs& landmarks, bool scale) {
  const int d = landmarks.from.rows;
  const HostMatrix features = HostMatrix::from(d + 1, landmarks.from.columns, [&](int i, int l) {
    return i < d ? landmarks.from(i, l) : 1;
  });
  const HostMatrix start = beside(identity(d), zeros(d, 1));
  const NormalEquations sums{features * transposed(features),
                             (landmarks.to - landmarks.from) * transposed(features)};
  const HostMatrix pose = start + rigid_step(sums, start, scale);
  return {block(pose, 0, d, 0, d), block(pose, 0, d, d, 1)};
}

std::vector<Effort> efforts_for(std::int64_t dimensions, bool thorough) {
  if (dimensions == 2) {
    if (!thorough) return {{100, 8, 16}};
    return {{100, 8, 16},
            {400, 8, 16, Allows::clutter},
            {400, 15, 40},
            {100, 8, 24, Allows::distortion}};
  }
  if (!thorough) return {{500, 4, 8}};
  return {{1100, 5, 12},
          {2500, 5, 12, Allows::clutter},
          {3500, 5, 40},
          {700, 5, 12, Allows::distortion}};
}

/// One try, at one scale of the moving set. `earlier` is what the last try has found.
std::optional<Candidate> attempt(Executor& outer, const ScanPair& scans, const SearchRules& rules,
                                 const Effort& effort, double scale,
                                 const std::optional<Candidate>& earlier) {
  constexpr std::int64_t fewest_patches = 30;
  Executor executor = outer.inner();
  const auto d = static_cast<int>(scans.fixed.features.extent(0));
  const auto [fixed_depth, moving_depth] =
      common_depths(scans.fixed.order, scans.moving.order, scale, effort.cells, d);
  const bool cluttered = effort.allows == Allows::clutter;
  const Cloud x = patches_of(executor, scans.fixed, fixed_depth, cluttered);
  const Cloud y = patches_of(executor, scans.moving, moving_depth, cluttered);
  const std::int64_t all =
      scans.fixed.order.cells(fixed_depth) + scans.moving.order.cells(moving_depth);
  const bool nothing_new = cluttered && 10 * (x.size() + y.size()) > 7 * all;
  if (std::min(x.size(), y.size()) < fewest_patches || nothing_new) return std::nullopt;
  const Surface fixed = surface_through(executor, x);
  const Surface moving = surface_through(executor, y);

  // The smaller surface is laid on the larger, since more of it can find a partner.
  const bool reversed = fixed.cloud.size() < moving.cloud.size();
  const auto as_laid = [&](const Affine& map) { return reversed ? inverse(map) : map; };
  const Surface& source = reversed ? fixed : moving;
  const Surface& target = reversed ? moving : fixed;
  const double enlarged = reversed ? 1 / scale : scale;
  const double unit = reversed ? enlarged : 1;  // the fixed set's, in the target's
  const double spacing = std::max(target.spacing, enlarged * source.spacing);
  const double roughness = std::hypot(target.roughness, enlarged * source.roughness);
  const double least = effort.allows == Allows::distortion
                           ? (d == 2 ? 0.4 : 0.3) * spacing
                           : std::clamp(1.5 * roughness, 0.04 * spacing, 0.25 * spacing);

  std::vector<Candidate> candidates;
  const auto add = [&](const Affine& map, double sigma, bool from_given) {
    candidates.push_back(
        {{map, std::max(sigma, least)}, from_given, pseudo_inverse(map.linear, 0), effort.allows});
  };
  const Affine given = as_laid(rules.given);
  if (rules.sigma > 0) {
    add(given, unit * rules.sigma, true);
  } else {
    for (const double sigma : {spacing / 2, 2 * spacing, 0.3 * unit}) add(given, sigma, true);
  }
  if (earlier) add(as_laid(earlier->map), spacing / 2, earlier->from_given);
  const PointPairs& known = scans.landmarks;
  if (known.from.columns >= d) {
    add(as_laid(pose_of_landmarks(known, scans.freedom != Freedom::rigid)), 2 * spacing, false);
  }
  if (rules.anywhere) {
    const ConsensusRules consensus{enlarged, scans.freedom != Freedom::rigid, spacing,
                                   effort.radius, effort.poses};
    for (const Affine& map : poses_by_consensus(executor, source, target, consensus)) {
      add(map, spacing, false);
    }
  }

  const auto problem_on = [&](std::int64_t most) {
    const Cloud sample = source.cloud.sample(most);
    const auto normals = source.normals.slice(0, 0, sample.size(), sample.features.stride(1));
    return PlaneProblem{sample,
                        normals,
                        target,
                        spacing,
                        scans.freedom,
                        reversed ? known.reversed(unit) : known,
                        rarity_of(executor, normals, d)};
  };
  const double radius = reversed ? 1 : 1 / rules.size_ratio;
  anneal(executor, problem_on(std::lround(effort.cells / 4)), least, 14, candidates);
  keep_best(candidates, 4, spacing, radius);
  anneal(executor, problem_on(source.cloud.size()), least, 6, candidates);
  keep_best(candidates, 4, spacing, radius);
  find_rivals(candidates, rules.anywhere);
  Candidate chosen = choose(candidates, given, radius);
  chosen.map = as_laid(chosen.map);
  chosen.sigma /= unit;
  return chosen;
}

}  // namespace

std::optional<Alignment> search_poses(Executor& outer, const ScanPair& scans,
                                      const SearchRules& rules) {
  // Neighbours are found in float.
  if (!(rules.size_ratio > 1e-9 && rules.size_ratio < 1e9)) return std::nullopt;
  const std::vector<Effort> efforts = efforts_for(scans.fixed.features.extent(0), rules.thorough);
  std::vector<double> scales{1};
  if (scans.freedom != Freedom::rigid && rules.anywhere) {
    scales = {rules.size_ratio, 1, rules.size_ratio * 1.4, rules.size_ratio / 1.4};
  }

  std::optional<Candidate> best;
  const auto tries = static_cast<double>(efforts.size() * scales.size());
  for (std::size_t number = 0; number < efforts.size() * scales.size(); ++number) {
    const double scale = scales[number % scales.size()];
    const Effort& effort = efforts[number / scales.size()];
    if (effort.allows == Allows::distortion && best && best->firm() && best->stands_out()) break;
    const auto found = attempt(outer, scans, rules, effort, scale, best);
    const auto rank = [](const Candidate& one) {
      return std::pair(one.agrees() && one.firm(), one.score());
    };
    if (found && (!best || rank(*found) > rank(*best))) best = found;
    outer.report(static_cast<double>(number + 1) / tries);
    if (best && best->convinces()) break;
  }
  if (!best) return std::nullopt;
  using Finding = Alignment::Finding;
  const Finding finding = !best->agrees() ? Finding::none
                          : best->firm()  ? Finding::firm
                                          : Finding::sliding;
  return Alignment{finding, best->map, best->sigma, best->allowed == Allows::clutter,
                   best->from_given};
}

}  // namespace pairfold::registration
