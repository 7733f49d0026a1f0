// The E-step in up to three passes over the pairs: each fixed point's nearest distance, if its
// Gaussians could underflow; their sum, relative to the nearest; and each moving point's moments.
#include <algorithm>
#include <cmath>
#include <limits>

#include <pairfold/reduce.hpp>

#include "distances.hpp"
#include "posterior.hpp"
#include "routes.hpp"

namespace pairfold::registration {
namespace {

template <class Real>
using Arrays = EStepArrays<Real>;

struct Mixture {
  double gamma;  // 1 / (2 sigma2)
  double log_c;  // minus infinity without outliers
};

/// A fixed point, and the squared distance to which its Gaussians are relative.
template <class Real, class Distances>
struct Anchored {
  typename Distances::Fixed point;
  Real shift;
};

template <class Real, class Distances>
struct RelativeGaussian {
  Distances distance2;
  backends::Decay<Real> decay;

  PAIRFOLD_INLINE Real operator()(const Anchored<Real, Distances>& x,
                                  const typename Distances::Moving& y) const {
    return decay(x.shift - distance2(x.point, y));
  }
};

/// What a fixed point hands out per unit of relative Gaussian: to P 1, and to some columns of P x.
template <class Real, class Distances>
struct Donor {
  Anchored<Real, Distances> at;
  Vec<Real, Distances::group + 1> moments;
};

template <class Real, class Distances>
struct Moments {
  RelativeGaussian<Real, Distances> gaussian;

  PAIRFOLD_INLINE auto operator()(const typename Distances::Moving& y,
                                  const Donor<Real, Distances>& x) const {
    return gaussian(x.at, y) * x.moments;
  }
};

/// Each fixed point's nearest squared distance; or zeros, if a sample of the moving points already
/// shows that every sum of Gaussians is far from underflow.
template <class ExecutionSpace, class Real, class Distances, class Moving>
void find_shifts(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                 const Distances& distances, Span<Moving, 1> moving, double gamma,
                 Span<Real, 1> shifts) {
  constexpr std::int64_t step = 64;
  const double safe_exponent = -std::log(std::numeric_limits<Real>::min()) / 3;
  const Span<Moving, 1> sample(moving.data(), {detail::divide_up(moving.size(), step)}, {step},
                               moving.reach());
  const auto point = KOKKOS_LAMBDA(Index n) { return distances.fixed(n); };
  const auto fixed = computed(shifts.size(), point);
  const auto farthest = arena.take<Real>(1);
  detail::reduce_within(call, space, distances, fixed, sample, shifts, Min{}, arena.silent_stage());
  detail::fold_within(call, space, shifts, farthest, Max{}, arena.silent_stage());
  if (gamma * arena.download(farthest).front() < safe_exponent) {
    detail::for_each(
        "pairfold::cpd_estep::no_shifts", space, shifts.size(),
        KOKKOS_LAMBDA(std::int64_t n) { shifts(n) = 0; });
  } else {
    detail::reduce_within(call, space, distances, fixed, moving, shifts, Min{},
                          arena.stage(0, 0.1));
  }
}

template <class ExecutionSpace, class Real, class Distances>
void sum_panel(const detail::Call& call, const ExecutionSpace& space, const Arrays<Real>& arrays,
               const Mixture& mixture, const Distances& distances, std::int64_t first,
               Span<double, 1> log_s, Span<Vec<double, Distances::group + 1>, 2> totals,
               const Options& options) {
  constexpr int group = Distances::group;
  const std::int64_t groups = totals.extent(0);
  const std::int64_t count = std::min(distances.panel_size(), arrays.fixed.extent(0) - first);
  const std::int64_t moving_count = arrays.moving.extent(0);
  const RelativeGaussian<Real, Distances> gaussian{distances, backends::Decay<Real>(mixture.gamma)};
  Arena arena(space, options);
  const auto moving = arena.take<typename Distances::Moving>(moving_count);
  const auto shifts = arena.take<Real>(count);
  const auto donors = arena.take<Donor<Real, Distances>>(groups, count);
  detail::for_each(
      "pairfold::cpd_estep::prepare", space, moving_count,
      KOKKOS_LAMBDA(std::int64_t m) { moving(m) = distances.moving(static_cast<Index>(m)); });

  find_shifts(call, space, arena, distances, moving, mixture.gamma, shifts);

  const auto anchored = KOKKOS_LAMBDA(Index n) {
    return Anchored<Real, Distances>{distances.fixed(n), shifts(n)};
  };
  const auto normalise = KOKKOS_LAMBDA(Index n, Real sum) {
    const Posterior posterior =
        Posterior::of(pairfold::log(double{sum}) - mixture.gamma * shifts(n), mixture.log_c);
    const auto matched = static_cast<Real>(
        moving_count > 0 ? arrays.weight(first + n) * posterior.matched_share : 0);
    log_s(first + n) = posterior.log_s;
    arrays.pt1(first + n) = matched;
    for (int number = 0; number < groups; ++number) {
      const auto x = coordinates<group>(arrays.fixed, first + n, number * group);
      Donor<Real, Distances>& donor = donors(number, n);
      donor.at = {distances.fixed(n), shifts(n)};
      donor.moments[0] = matched / sum;
      for (int k = 0; k < group; ++k) donor.moments[k + 1] = donor.moments[0] * x[k];
    }
  };
  detail::reduce_within(call, space, gaussian, computed(count, anchored), moving,
                        computed(count, normalise), Sum{}, arena.stage(0.1, 0.5));

  const auto add_moments = KOKKOS_LAMBDA(Index number, Index m, const Vec<Real, group + 1>& sums) {
    auto& total = totals(number, m);
    for (int k = 0; k <= group; ++k) total[k] = sums[k] + (first > 0 ? total[k] : 0);
    if (number == 0) arrays.p1(m) = static_cast<Real>(total[0]);
    for (int k = 0; k < group; ++k) {
      const int d = number * group + k;
      if (d < arrays.px.extent(1)) arrays.px(m, d) = static_cast<Real>(total[k + 1]);
    }
  };
  detail::reduce_within(call, space, Moments<Real, Distances>{gaussian}, moving, batched(donors),
                        computed(groups, moving_count, add_moments), Sum{}, arena.stage(0.5, 1));
}

template <class ExecutionSpace, class Real, class Distances>
void sum_panels(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                const Arrays<Real>& arrays, const Mixture& mixture, Distances distances,
                Span<double, 1> log_s) {
  // With no fixed points, one empty panel clears the moments.
  const std::int64_t panels =
      std::max<std::int64_t>(detail::divide_up(arrays.fixed.extent(0), distances.panel_size()), 1);
  // In double, or the rounding of float would grow with the number of panels.
  const auto totals = arena.take<Vec<double, Distances::group + 1>>(
      detail::divide_up(arrays.px.extent(1), Distances::group), arrays.px.extent(0));
  for (std::int64_t panel = 0; panel < panels; ++panel) {
    const std::int64_t first = panel * distances.panel_size();
    if (first < arrays.fixed.extent(0)) distances.start_panel(space, first);
    sum_panel(call, space, arrays, mixture, distances, first, log_s, totals,
              arena.part(panel, panels));
  }
}

template <class ExecutionSpace, class Real>
EStepResult sum_energy(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                       const Arrays<Real>& arrays, double sigma2, Span<double, 1> log_s) {
  const double log_volume = static_cast<double>(arrays.fixed.extent(1)) / 2 * std::log(sigma2);
  const auto term = KOKKOS_LAMBDA(Index n) {
    const double energy = log_volume - log_s(n);
    return Vec<double, 2>{energy, arrays.weight(n) != 0 ? arrays.weight(n) * energy : 0};
  };
  const auto total = arena.take<Vec<double, 2>>(1);
  detail::fold_within(call, space, computed(log_s.size(), term), total, Sum{},
                      arena.silent_stage());
  const Vec<double, 2> energies = arena.download(total).front();
  return {energies[0], energies[1]};
}

template <class ExecutionSpace, class Real>
EStepResult sum_all_pairs(const ExecutionSpace& space, const EStepCall<Real>& step) {
  const Arrays<Real>& arrays = step.arrays;
  const Mixture mixture{1 / (2 * step.mixture.sigma2), step.mixture.log_c};
  Arena arena(space, step.options);
  const auto log_s = arena.take<double>(arrays.fixed.extent(0));
  const auto sum_with = [&](const auto& distances) {
    sum_panels(step.call, space, arena, arrays, mixture, distances, log_s);
  };
  if (arrays.fixed.extent(1) <= 3) {
    sum_with(DirectDistances<Real, 3>{arrays.fixed, arrays.moving});
  } else if (arrays.fixed.extent(1) <= 8) {
    sum_with(DirectDistances<Real, 8>{arrays.fixed, arrays.moving});
  } else {
    sum_with(StoredDistances<Real>::make(arena, arrays.fixed, arrays.moving));
  }
  return sum_energy(step.call, space, arena, arrays, step.mixture.sigma2, log_s);
}

}  // namespace

template <class Real>
EStepResult estep_all_pairs(const EStepCall<Real>& step) {
  return step.space.visit([&](const auto& instance) { return sum_all_pairs(instance, step); });
}

template EStepResult estep_all_pairs(const EStepCall<float>&);
template EStepResult estep_all_pairs(const EStepCall<double>&);

}  // namespace pairfold::registration
