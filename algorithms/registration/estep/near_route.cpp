// The E-step in three passes over the tiles in reach: each fixed point's nearest moved point, which
// sets its reach; its sum of Gaussians, relative to the nearest one; and each moved point's
// residual. Lengths are in units of sqrt(2) sigma, so one formula serves a batch with a sigma each.
#include <cmath>

#include <pairfold/reduce.hpp>

#include "posterior.hpp"
#include "routes.hpp"

namespace pairfold::registration {
namespace {

template <class Real>
using Point = Vec<Real, most_near_dimensions>;
template <class Real>
using Region = Ball<Real, most_near_dimensions>;
template <class Real>
using Moved = Weighted<Real, most_near_dimensions>;

template <class Real>
struct Fixed {
  Point<Real> point;
  Real reach;
  Real shift;  // the squared distance to which its Gaussians are relative
  Real share;  // the weight that it hands out per unit of relative Gaussian
};

template <class Real>
struct WithinReach {
  backends::Decay<Real> decay{1};

  PAIRFOLD_INLINE static Region<Real> ball(const Fixed<Real>& x) { return {x.point, x.reach}; }
  PAIRFOLD_INLINE static Region<Real> ball(const Moved<Real>& z) { return {z.point, 0}; }

  template <class Item>
  PAIRFOLD_INLINE Region<Real> target_ball(const Item& item) const {
    return ball(item);
  }
  template <class Item>
  PAIRFOLD_INLINE Region<Real> source_ball(const Item& item) const {
    return ball(item);
  }
};

template <class Real>
struct Distance2 : WithinReach<Real> {
  PAIRFOLD_INLINE Real operator()(const Fixed<Real>& x, const Moved<Real>& z) const {
    return norm2(x.point - z.point);
  }
};

/// The relative Gaussian, and that times its exponent, from which the misfit follows.
template <class Real>
struct Density : WithinReach<Real> {
  PAIRFOLD_INLINE Vec<Real, 2> operator()(const Fixed<Real>& x, const Moved<Real>& z) const {
    const Real exponent = x.shift - norm2(x.point - z.point);
    const Real g = this->decay(exponent);
    return {z.weight * g, z.weight * exponent * g};
  }
};

/// P x and P.
template <class Real>
struct Moments : WithinReach<Real> {
  PAIRFOLD_INLINE Vec<Real, 4> operator()(const Moved<Real>& z, const Fixed<Real>& x) const {
    const Point<Real> moment = x.share * x.point;
    return this->decay(x.shift - norm2(x.point - z.point)) *
           Vec<Real, 4>{moment[0], moment[1], moment[2], x.share};
  }
};

struct Probability : WithinReach<double> {
  PAIRFOLD_INLINE double operator()(const Moved<double>& z, const Fixed<double>& x) const {
    return x.share * decay(x.shift - norm2(x.point - z.point));
  }
};

struct Units {
  double length;  // sqrt(2) sigma
  double log_c;
};

template <class Real>
struct Packed {
  Span<Units, 1> units;
  Span<Fixed<Real>, 2> fixed;
  Span<Moved<Real>, 2> moved;
};

template <class Formula, class Targets, class Sources, class Output, class Reducer>
void pass(Executor& executor, const Formula& formula, const Targets& targets,
          const Sources& sources, const Output& out, const Reducer& reducer, double from,
          double to) {
  const auto results = computed(targets.extent(0), targets.extent(1), out);
  executor.space().visit([&](const auto& space) {
    detail::reduce_within(executor.call(), space, formula, batched(targets), batched(sources),
                          results, reducer, executor.stage(from, to));
  });
}

template <class Real>
Packed<Real> pack(Executor& executor, const Scene& scene, const Nearest& known) {
  std::vector<Units> on_host;
  for (const Gaussians& mixture : scene.mixtures) {
    on_host.push_back({std::sqrt(2 * mixture.sigma2), mixture.log_c});
  }
  const Matrix x = scene.fixed.features;
  const Matrices z = scene.moved;
  const Matrix masses = scene.masses;
  const Span<Index, 2> nearest = known.indices;
  const bool remembered = known.remembered;
  const std::int64_t problems = z.extent(0);
  const Packed<Real> packed{executor.upload(on_host),
                            executor.take<Fixed<Real>>(problems, x.extent(1)),
                            executor.take<Moved<Real>>(problems, z.extent(2))};
  executor.for_each(
      "pairfold::registration::pack_moved", z.extent(2), KOKKOS_LAMBDA(std::int64_t m) {
        for (std::int64_t b = 0; b < problems; ++b) {
          const double scale = 1 / packed.units(b).length;
          const auto point =
              Point<Real>::from([&](int d) { return d < z.extent(1) ? scale * z(b, d, m) : 0; });
          packed.moved(b, m) = {point, static_cast<Real>(masses(0, m))};
        }
      });
  executor.for_each(
      "pairfold::registration::pack_fixed", x.extent(1), KOKKOS_LAMBDA(std::int64_t n) {
        for (std::int64_t b = 0; b < problems; ++b) {
          const double scale = 1 / packed.units(b).length;
          const auto point =
              Point<Real>::from([&](int d) { return d < x.extent(0) ? scale * x(d, n) : 0; });
          const Point<Real> last = packed.moved(b, remembered ? nearest(b, n) : 0).point;
          packed.fixed(b, n) = {point, std::sqrt(norm2(point - last)), 0, 0};
        }
      });
  return packed;
}

/// Any moved point bounds the search for the nearest. With none remembered, ever denser samples
/// bound each other's.
template <class Real>
void find_nearest(Executor& executor, const Scene& scene, const Nearest& known,
                  const Packed<Real>& packed) {
  constexpr std::int64_t thinning = 16;
  const std::int64_t count = packed.moved.extent(1);
  const Span<Index, 2> nearest = known.indices;
  // Past this exponent, all the moved points together add less than the tolerance to s_n.
  const double negligible = std::log(scene.total_mass / scene.tolerance);
  std::int64_t step = 1;
  while (!known.remembered && step * thinning * thinning < count) step *= thinning;
  for (; step > 0; step /= thinning) {
    const auto keep = KOKKOS_LAMBDA(Index b, Index n, const Indexed<Real>& found) {
      const auto m = static_cast<Index>(detail::larger(found.index, 0) * step);
      nearest(b, n) = m;
      Fixed<Real>& x = packed.fixed(b, n);
      x.shift = found.value;
      if (step > 1) {
        x.reach = std::sqrt(found.value);
      } else {
        // s_n is at least the nearest Gaussian, and at least c. A c above 1 must not cut off all.
        const double own = found.value - pairfold::log(packed.moved(b, m).weight);
        const double outlier = detail::larger(-packed.units(b).log_c, 0.0);
        x.reach = static_cast<Real>(std::sqrt(negligible + detail::smaller(own, outlier)));
      }
    };
    pass(executor, Distance2<Real>{}, packed.fixed,
         packed.moved.slice(1, 0, detail::divide_up(count, step), step), keep, ArgMin{}, 0, 0);
  }
}

/// Sets each fixed point's share, in a unit of weight that keeps it within the range of float.
/// Returns a row of ln s_n, and one of sum_m g_mn |x_n - z_m|^2 / s_n.
template <class Real>
Matrices share_out(Executor& executor, const Packed<Real>& packed, Matrix weights, double unit) {
  const Matrices terms = executor.take<double>(packed.fixed.extent(0), 2, packed.fixed.extent(1));
  const auto settle = KOKKOS_LAMBDA(Index b, Index n, const Vec<Real, 2>& sums) {
    Fixed<Real>& x = packed.fixed(b, n);
    const Units units = packed.units(b);
    const double sum = sums[0];
    const Posterior posterior = Posterior::of(pairfold::log(sum) - x.shift, units.log_c);
    const double share = sum > 0 ? posterior.matched_share / sum : 0;
    terms(b, 0, n) = posterior.log_s;
    terms(b, 1, n) = share * (sum * x.shift - sums[1]) * units.length * units.length;
    x.share = static_cast<Real>(weights(0, n) / unit * share);
  };
  pass(executor, Density<Real>{}, packed.fixed, packed.moved, settle, Sum{}, 0, 0.5);
  return terms;
}

template <class Real>
std::vector<Expectation> expect(Executor& executor, const Scene& scene, const Nearest& known,
                                Matrices residuals) {
  const std::int64_t dimensions = scene.moved.extent(1);
  const Matrix weights = scene.fixed.masses;
  const Packed<Real> packed = pack<Real>(executor, scene, known);
  find_nearest(executor, scene, known, packed);
  const double weight = total(executor, weights);
  const Matrices terms = share_out(executor, packed, weights, weight);
  const auto keep = KOKKOS_LAMBDA(Index b, Index m, const Vec<Real, 4>& sums) {
    const Moved<Real> z = packed.moved(b, m);
    const double p1 = sums[3];
    const double factor = weight * z.weight;
    detail::unroll<most_near_dimensions>([&](int d) {
      if (d >= dimensions) return;
      residuals(b, d, m) = factor * packed.units(b).length * (sums[d] - p1 * z.point[d]);
    });
    residuals(b, dimensions, m) = factor * p1;
  };
  pass(executor, Moments<Real>{}, packed.moved, packed.fixed, keep, Sum{}, 0.5, 1);

  std::vector<Expectation> results;
  for (const HostMatrix& sums : products(executor, terms, weights)) {
    const double log_sigma2 = std::log(scene.mixtures[results.size()].sigma2);
    results.push_back(
        {weight / 2 * static_cast<double>(dimensions) * log_sigma2 - sums(0, 0), sums(1, 0)});
  }
  return results;
}

}  // namespace

std::vector<Expectation> expect_near(Executor& executor, const Scene& scene, const Nearest& known,
                                     Matrices residuals) {
  return scene.in_float ? expect<float>(executor, scene, known, residuals)
                        : expect<double>(executor, scene, known, residuals);
}

void match_near(Executor& executor, const Scene& scene, const Nearest& known,
                const Matches& matches) {
  const Packed<double> packed = pack<double>(executor, scene, known);
  find_nearest(executor, scene, known, packed);
  share_out(executor, packed, ones(executor, scene.fixed.size()), 1);
  const Span<Index, 2> nearest = known.indices;
  executor.for_each(
      "pairfold::registration::match", scene.fixed.size(), KOKKOS_LAMBDA(std::int64_t n) {
        matches.of_fixed(n) = {nearest(0, n), packed.fixed(0, n).share};
      });
  const auto keep = KOKKOS_LAMBDA(Index, Index m, const Indexed<double>& best) {
    matches.of_moving(m) = {best.index, best.value};
  };
  pass(executor, Probability{}, packed.moved, packed.fixed, keep, ArgMax{}, 0.5, 1);
}

}  // namespace pairfold::registration
