// The far field bounds an error by the largest sum, but the E-step divides by each one. So it is
// asked for more than the tolerance, and a point whose sum is still too small is summed directly.
// Lengths are in units of sqrt(2) sigma, from the middle of the fixed points.
#include "far_gaussians.hpp"

#include <algorithm>
#include <cmath>

#include <pairfold/far_field.hpp>

#include "posterior.hpp"

namespace pairfold::registration {
namespace {

using Point = Vec<double, 3>;
using Moments = Vec<double, 4>;  // of x over its radius, and then of 1

/// Each of the two passes has a third of the tolerance, for sums down to this share of the largest.
constexpr double least_share = 0.05;

template <class Weight>
struct Charge {
  Point point;
  Weight weight;
};

struct Gaussian {
  static constexpr bool linear_in_weight = true;
  backends::Decay<double> decay{1};

  /// Chebyshev points resolve it as well as a pole at 2 sigma.
  static double softening() { return std::sqrt(2.0); }

  template <class Weight>
  PAIRFOLD_INLINE Weight operator()(const Point& x, const Charge<Weight>& y) const {
    return decay(-norm2(x - y.point)) * y.weight;
  }
};

/// A point whose Gaussians are relative to one at the squared distance `shift`.
struct Shifted {
  Point point;
  double shift;
  Moments moments;
};

struct Distance2 {
  PAIRFOLD_INLINE double operator()(const Shifted& x, const Shifted& y) const {
    return norm2(x.point - y.point);
  }
};

/// Only one side has shifts.
struct RelativeGaussian {
  backends::Decay<double> decay{1};

  PAIRFOLD_INLINE Moments operator()(const Shifted& x, const Shifted& y) const {
    return decay(x.shift + y.shift - norm2(x.point - y.point)) * y.moments;
  }
};

PAIRFOLD_INLINE Point column_of(Matrix matrix, std::int64_t n) {
  return Point::from([&](int d) { return d < matrix.extent(0) ? matrix(d, n) : 0; });
}

std::vector<Point> sample_of(Executor& outer, const Cloud& cloud) {
  Executor executor = outer.inner();
  const Matrix matrix = cloud.sample(96).features;
  const auto points = executor.take<Point>(matrix.extent(1));
  executor.for_each(
      "pairfold::registration::sample", points.size(),
      KOKKOS_LAMBDA(std::int64_t n) { points(n) = column_of(matrix, n); });
  return executor.download(points);
}

/// What samples of both sets tell.
struct Survey {
  Point centre;
  double length;  // sqrt(2) sigma
  double radius;  // of the fixed points, in that length
  detail::far_field::Terms terms;
};

Survey survey(Executor& executor, const FarProblem& problem) {
  const std::vector<Point> fixed = sample_of(executor, problem.fixed);
  const std::vector<Point> moved = sample_of(executor, problem.moved);
  const auto count = static_cast<double>(fixed.size());
  Survey found{{}, std::sqrt(2 * problem.sigma2), 0, {problem.tolerance / 3 * least_share}};
  for (const Point& x : fixed) found.centre += x / count;

  const double reach2 = 8 - std::log(found.terms.tolerance);
  double spread = 0;
  double in_reach = 1;
  for (const Point& x : fixed) {
    spread += norm2(x - found.centre) / count;
    for (const Point& z : moved) in_reach += norm2(x - z) < reach2 * 2 * problem.sigma2 ? 1 : 0;
  }
  found.radius = std::max(std::sqrt(spread) / found.length, 1.0);
  found.terms.reach = std::sqrt(reach2);
  found.terms.pair_cycles = 4;
  found.terms.rival_pairs =
      static_cast<double>(problem.fixed.size() * problem.moved.size()) *
      (problem.rival_skips ? in_reach / count / static_cast<double>(moved.size()) : 1) *
      (problem.rival_in_float ? 0.5 : 1);
  return found;
}

/// The steps are public only because nvcc allows no device lambda in a private method.
class Passes {
 public:
  Passes(Executor& executor, const FarProblem& problem, const Survey& survey)
      : executor_(executor),
        problem_(problem),
        survey_(survey),
        fixed_(executor.take<Shifted>(problem.fixed.size())),
        moved_(executor.take<Shifted>(problem.moved.size())) {
    place(problem.fixed, fixed_);
    place(problem.moved, moved_);
  }

  Approximation report() const { return report_; }

  void place(const Cloud& cloud, Span<Shifted, 1> points) const {
    const Point centre = survey_.centre;
    const double length = survey_.length;
    executor_.for_each(
        "pairfold::registration::place", points.size(), KOKKOS_LAMBDA(std::int64_t n) {
          points(n) = {
              (column_of(cloud.features, n) - centre) / length, 0, {0, 0, 0, cloud.masses(0, n)}};
        });
  }

  /// Leaves each fixed point's share of P in its moments, and the indices of those summed directly.
  bool share_out(const FarSums& out) {
    const auto fixed = fixed_;
    const auto moved = moved_;
    const auto sums = executor_.take<double>(fixed.size());
    const auto mass = KOKKOS_LAMBDA(Index m) {
      return Charge<double>{moved(m).point, moved(m).moments[3]};
    };
    const std::optional<double> error = far_sum(fixed, computed(moved.size(), mass), sums);
    if (!error) return false;
    missed_ = too_small(executor_.download(sums), *error);
    if (!afford(missed_.size() * moved.size() * 3)) return false;

    const auto missed = missed_;
    const auto picked = pick(fixed, missed);
    const auto keep_shift = KOKKOS_LAMBDA(Index k, double nearest) {
      fixed(missed(k)).shift = picked(k).shift = nearest;
    };
    executor_.space().visit([&](const auto& space) {
      detail::reduce_within(executor_.call(), space, Distance2{}, picked, moved,
                            computed(picked.size(), keep_shift), Min{}, quiet());
    });
    const auto exact = sum_exactly(picked, moved);
    executor_.for_each(
        "pairfold::registration::missed", missed.size(),
        KOKKOS_LAMBDA(std::int64_t k) { sums(missed(k)) = exact(k)[3]; });

    const double log_c = problem_.log_c;
    const double radius = survey_.radius;
    executor_.for_each(
        "pairfold::registration::share", fixed.size(), KOKKOS_LAMBDA(std::int64_t n) {
          Shifted& x = fixed(n);
          const Posterior posterior = Posterior::of(pairfold::log(sums(n)) - x.shift, log_c);
          out.log_s(0, n) = posterior.log_s;
          out.matched(0, n) = x.moments[3] * posterior.matched_share;
          const Point scaled = x.point / radius;
          const double share = sums(n) > 0 ? out.matched(0, n) / sums(n) : 0;
          x.moments = share * Moments{scaled[0], scaled[1], scaled[2], 1};
        });
    return true;
  }

  /// The fixed points that were summed directly have shares out of all proportion to the others',
  /// so they stay out of the far field here too.
  bool sum_residuals(Matrix residuals) {
    const auto fixed = fixed_;
    const auto moved = moved_;
    const auto missed = missed_;
    const auto donors = executor_.take<Charge<Moments>>(fixed.size());
    const auto sums = executor_.take<Moments>(moved.size());
    executor_.for_each(
        "pairfold::registration::donors", fixed.size(), KOKKOS_LAMBDA(std::int64_t n) {
          donors(n) = {fixed(n).point, fixed(n).moments};
        });
    executor_.for_each(
        "pairfold::registration::missed", missed.size(),
        KOKKOS_LAMBDA(std::int64_t k) { donors(missed(k)).weight = {}; });
    const std::optional<double> error = far_sum(moved, donors, sums);
    if (!error) return false;

    const auto from_missed = sum_exactly(moved, pick(fixed, missed));
    std::vector<double> p1;
    double largest = 0;
    for (const Moments& sum : executor_.download(sums)) {
      p1.push_back(sum[3]);
      for (int c = 0; c < 4; ++c) largest = std::max(largest, std::abs(sum[c]));
    }
    const auto faint = too_small(p1, *error, largest);
    afford(faint.size() * fixed.size());
    const auto exact = sum_exactly(pick(moved, faint), fixed);
    executor_.for_each(
        "pairfold::registration::add_missed", moved.size(),
        KOKKOS_LAMBDA(std::int64_t m) { sums(m) += from_missed(m); });
    executor_.for_each(
        "pairfold::registration::faint", faint.size(),
        KOKKOS_LAMBDA(std::int64_t k) { sums(faint(k)) = exact(k); });

    const double radius = survey_.radius;
    const double length = survey_.length;
    const std::int64_t dimensions = residuals.extent(0) - 1;
    executor_.for_each(
        "pairfold::registration::residuals", moved.size(), KOKKOS_LAMBDA(std::int64_t m) {
          const Shifted z = moved(m);
          const Moments sum = z.moments[3] * sums(m);
          detail::unroll<3>([&](int d) {
            if (d < dimensions) residuals(d, m) = length * (radius * sum[d] - sum[3] * z.point[d]);
          });
          residuals(dimensions, m) = sum[3];
        });
    return true;
  }

  Span<Shifted, 1> pick(Span<Shifted, 1> points, Span<Index, 1> indices) {
    const auto picked = executor_.take<Shifted>(indices.size());
    executor_.for_each(
        "pairfold::registration::pick", indices.size(),
        KOKKOS_LAMBDA(std::int64_t k) { picked(k) = points(indices(k)); });
    return picked;
  }

 private:
  /// The error over the largest sum; nothing if the far field was not used.
  template <class Sources, class Value>
  std::optional<double> far_sum(Span<Shifted, 1> targets, const Sources& sources,
                                Span<Value, 1> sums) {
    static_assert(sizeof(Shifted) % sizeof(double) == 0);
    const Span<double, 2> points(reinterpret_cast<double*>(targets.data()), {targets.size(), 3},
                                 {sizeof(Shifted) / sizeof(double), 1}, targets.reach());
    const Approximation pass = executor_.space().visit([&](const auto& space) {
      return detail::approximate_within(executor_.call(), space, Gaussian{}, rows<3>(points),
                                        sources, sums, survey_.terms, nullptr, quiet());
    });
    if (pass.method != Approximation::Method::far_field) return std::nullopt;
    report_.work += pass.work / 2;
    return std::max(pass.error, 1e-15);
  }

  /// The sums that an error of `error` times the largest would spoil.
  Span<Index, 1> too_small(const std::vector<double>& sums, double error, double largest = 0) {
    largest = std::max(largest, *std::max_element(sums.begin(), sums.end()));
    std::vector<Index> indices;
    double worst = 0;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (error * largest < problem_.tolerance / 3 * sums[i]) {
        worst = std::max(worst, error * largest / sums[i]);
      } else {
        indices.push_back(static_cast<Index>(i));
      }
    }
    report_.error += worst;
    return executor_.upload(indices);
  }

  /// Counts pairs that are summed directly. They must leave a gain over the exact E-step's passes.
  bool afford(std::int64_t pairs) {
    const auto count = static_cast<double>(pairs);
    report_.work += count / 2 / static_cast<double>(fixed_.size() * moved_.size());
    return count < 1.5 * survey_.terms.rival_pairs;
  }

  Span<Moments, 1> sum_exactly(Span<Shifted, 1> targets, Span<Shifted, 1> sources) {
    const auto sums = executor_.take<Moments>(targets.size());
    executor_.space().visit([&](const auto& space) {
      detail::reduce_within(executor_.call(), space, RelativeGaussian{}, targets, sources, sums,
                            Sum{}, quiet());
    });
    return sums;
  }

  /// These steps can be cancelled, but report no progress, since the exact E-step may yet follow.
  Options quiet() { return executor_.stage(0, 0); }

  Executor& executor_;
  const FarProblem& problem_;
  const Survey& survey_;
  Span<Shifted, 1> fixed_;
  Span<Shifted, 1> moved_;
  Span<Index, 1> missed_;
  Approximation report_{Approximation::Method::far_field, 0, 0};
};

}  // namespace

std::optional<Approximation> sum_far_gaussians(Executor& outer, const FarProblem& problem,
                                               const FarSums& sums) {
  Executor executor = outer.inner(0, 1);
  const Survey found = survey(executor, problem);
  Passes passes(executor, problem, found);
  if (!passes.share_out(sums) || !passes.sum_residuals(sums.residuals)) return std::nullopt;
  executor.report(1);
  return passes.report();
}

}  // namespace pairfold::registration
