// The E-step over all pairs: each fixed point's sum of Gaussians, relative to its nearest so that
// they do not underflow, and then each moving point's moments.
#include <algorithm>
#include <cmath>
#include <limits>

#include <pairfold/detail/formula_step.hpp>
#include <pairfold/detail/padded_points.hpp>
#include <pairfold/reduce.hpp>

#include "posterior.hpp"
#include "routes.hpp"

namespace pairfold::registration {
namespace {

/// Settles what a fixed point hands out for each unit of its relative Gaussians.
template <class Real>
struct Normalise {
  EStepArrays<Real> arrays;
  double log_c;  // minus infinity without outliers
  Span<double, 1> log_s;

  KOKKOS_FUNCTION Real operator()(Index n, double log_of_unit, Real sum) const {
    const Posterior posterior = Posterior::of(pairfold::log(double{sum}) + log_of_unit, log_c);
    const auto matched = static_cast<Real>(
        arrays.moving.extent(0) > 0 ? arrays.weight(n) * posterior.matched_share : 0);
    log_s(n) = posterior.log_s;
    arrays.pt1(n) = matched;
    return matched / sum;
  }
};

struct SquaredDistance {
  template <class Real>
  PAIRFOLD_INLINE Real operator()(const Vec<Real, 3>& x, const Vec<Real, 3>& y) const {
    return norm2(x - y);
  }
};

/// A fixed point, and the squared distance to which its Gaussians are relative.
template <class Real>
struct Anchored {
  Vec<Real, 3> point;
  Real shift;
};

template <class Real>
struct RelativeGaussian {
  backends::Decay<Real> decay;

  PAIRFOLD_INLINE Real operator()(const Anchored<Real>& x, const Vec<Real, 3>& y) const {
    return decay(x.shift - norm2(x.point - y));
  }
};

/// What a fixed point hands out per unit of relative Gaussian: to P 1, and to P x.
template <class Real>
struct Donor {
  Anchored<Real> at;
  Vec<Real, 4> moments;
};

template <class Real>
struct Moments {
  RelativeGaussian<Real> gaussian;

  PAIRFOLD_INLINE auto operator()(const Vec<Real, 3>& y, const Donor<Real>& x) const {
    return gaussian(x.at, y) * x.moments;
  }
};

/// Each fixed point's nearest squared distance; or zeros, if a sample of the moving points already
/// shows that every sum of Gaussians is far from underflow.
template <class ExecutionSpace, class Real>
void find_shifts(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                 detail::PaddedPoint<Real> point, Span<Vec<Real, 3>, 1> moving, double gamma,
                 Span<Real, 1> shifts) {
  constexpr std::int64_t step = 64;
  const double safe_exponent = -std::log(std::numeric_limits<Real>::min()) / 3;
  const auto sample = moving.slice(0, 0, detail::divide_up(moving.size(), step), step);
  const auto fixed = computed(shifts.size(), point);
  const auto farthest = arena.take<Real>(1);
  detail::reduce_within(call, space, SquaredDistance{}, fixed, sample, shifts, Min{},
                        arena.silent_stage());
  detail::fold_within(call, space, shifts, farthest, Max{}, arena.silent_stage());
  if (gamma * arena.download(farthest).front() < safe_exponent) {
    detail::for_each(
        "pairfold::cpd_estep::no_shifts", space, shifts.size(),
        KOKKOS_LAMBDA(std::int64_t n) { shifts(n) = 0; });
  } else {
    detail::reduce_within(call, space, SquaredDistance{}, fixed, moving, shifts, Min{},
                          arena.stage(0, 0.1));
  }
}

template <class ExecutionSpace, class Real>
void sum_in_space(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                  const Normalise<Real>& normalise, double gamma) {
  const EStepArrays<Real> arrays = normalise.arrays;
  const std::int64_t count = arrays.fixed.extent(0);
  const RelativeGaussian<Real> gaussian{backends::Decay<Real>(gamma)};
  const detail::PaddedPoint<Real> fixed{arrays.fixed};
  const auto moving = detail::padded(space, arena, arrays.moving);
  const auto shifts = arena.take<Real>(count);
  const auto donors = arena.take<Donor<Real>>(count);
  find_shifts(call, space, arena, fixed, moving, gamma, shifts);

  const auto anchored = KOKKOS_LAMBDA(Index n) { return Anchored<Real>{fixed(n), shifts(n)}; };
  const auto donate = KOKKOS_LAMBDA(Index n, Real sum) {
    const Vec<Real, 3> x = fixed(n);
    donors(n) = {{x, shifts(n)},
                 normalise(n, -gamma * shifts(n), sum) * Vec<Real, 4>{1, x[0], x[1], x[2]}};
  };
  detail::reduce_within(call, space, gaussian, computed(count, anchored), moving,
                        computed(count, donate), Sum{}, arena.stage(0.1, 0.5));

  const auto keep = KOKKOS_LAMBDA(Index m, const Vec<Real, 4>& sums) {
    arrays.p1(m) = sums[0];
    detail::unroll<3>([&](int d) {
      if (d < arrays.px.extent(1)) arrays.px(m, d) = sums[d + 1];
    });
  };
  detail::reduce_within(call, space, Moments<Real>{gaussian}, moving, donors,
                        computed(moving.size(), keep), Sum{}, arena.stage(0.5, 1));
}

template <class Real>
struct Magnitude {
  Span<const Real, 2> fixed;
  Span<const Real, 2> moving;

  KOKKOS_FUNCTION Real operator()(std::int64_t row) const {
    Real largest = 0;
    for (std::int64_t d = 0; d < fixed.extent(1); ++d) {
      const Real x = row < fixed.extent(0) ? fixed(row, d) : moving(row - fixed.extent(0), d);
      largest = detail::larger(largest, std::abs(x));
    }
    return largest;
  }
};

/// In any number of dimensions. Both passes give a pair's exponent the same bits.
template <class ExecutionSpace, class Real>
void sum_as_formulas(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                     const Normalise<Real>& normalise, double gamma) {
  using Role = Variable::Role;
  const EStepArrays<Real> arrays = normalise.arrays;
  const auto [count, dimensions] = arrays.fixed.extents();
  const std::int64_t moving = arrays.moving.extent(0);
  // No exponent may overflow. At this rate only the nearest counts, as at any higher one.
  const double largest =
      detail::largest_of(space, count + moving, Magnitude<Real>{arrays.fixed, arrays.moving});
  const double rate = std::min(gamma, std::numeric_limits<Real>::max() /
                                          std::max(16.0 * dimensions * largest * largest, 1.0));
  const std::string exponent = "-" + formula::literal(rate) + " * sqdist(x, y)";
  const Variable x{"x", Role::target, static_cast<int>(dimensions)};
  const Variable y{"y", Role::source, static_cast<int>(dimensions)};

  const auto sums = arena.take<Real>(count, 2);
  formula::reduce_within<Real>(call, space, Formula("[" + exponent + ", 1]", {x, y}),
                               {arrays.fixed, arrays.moving}, sums, {},
                               {{arena.stage(0, 0.4)}, Reduction::shifted_sum});
  detail::for_each(
      "pairfold::cpd_estep::normalise", space, count, KOKKOS_LAMBDA(std::int64_t n) {
        sums(n, 1) = normalise(static_cast<Index>(n), gamma / rate * sums(n, 0), sums(n, 1));
      });

  const auto moments = arena.take<Real>(moving, dimensions + 1);
  const Formula donated("exp(" + exponent + " - s[0]) * (s[1] * [1, x])",
                        {x, y, {"s", Role::target, 2}});
  formula::reduce_within<Real>(call, space, donated, {arrays.fixed, arrays.moving, sums}, moments,
                               {},
                               {{arena.stage(0.4, 1)}, Reduction::sum, FormulaOptions::Over::i});
  detail::for_each_cell(
      "pairfold::cpd_estep::moments", space, moving, dimensions,
      KOKKOS_LAMBDA(std::int64_t m, Index d) {
        if (d == 0) arrays.p1(m) = moments(m, 0);
        arrays.px(m, d) = moments(m, d + 1);
      });
}

template <class ExecutionSpace, class Real>
EStepResult sum_energy(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                       const EStepArrays<Real>& arrays, double sigma2, Span<double, 1> log_s) {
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
  Arena arena(space, step.options);
  const Normalise<Real> normalise{step.arrays, step.mixture.log_c,
                                  arena.take<double>(step.arrays.fixed.extent(0))};
  const double gamma = 1 / (2 * step.mixture.sigma2);
  if (step.arrays.fixed.extent(1) <= 3) {
    sum_in_space(step.call, space, arena, normalise, gamma);
  } else {
    sum_as_formulas(step.call, space, arena, normalise, gamma);
  }
  return sum_energy(step.call, space, arena, step.arrays, step.mixture.sigma2, normalise.log_s);
}

}  // namespace

template <class Real>
EStepResult estep_all_pairs(const EStepCall<Real>& step) {
  return step.space.visit([&](const auto& instance) { return sum_all_pairs(instance, step); });
}

template EStepResult estep_all_pairs(const EStepCall<float>&);
template EStepResult estep_all_pairs(const EStepCall<double>&);

}  // namespace pairfold::registration
