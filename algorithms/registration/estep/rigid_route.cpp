#include "rigid_route.hpp"

#include <cmath>

#include <pairfold/detail/gather_rows.hpp>
#include <pairfold/detail/near_tiles.hpp>

#include "posterior.hpp"

namespace pairfold::registration {
namespace {

constexpr int leaf_size = PointTree::leaf_size;

template <class Real>
Span<RigidRoute::Leaf<Real>, 1> leaves_of(Executor& executor, Matrix points, Matrix masses) {
  const auto leaves =
      executor.take<RigidRoute::Leaf<Real>>(detail::divide_up(points.extent(1), leaf_size));
  executor.for_each(
      "pairfold::registration::rigid_leaves", leaves.size() * leaf_size,
      KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t m = detail::smaller(at, points.extent(1) - 1);
        const Vec<Real, 3> y = point_at<Real>(points, m);
        RigidRoute::Leaf<Real>& leaf = leaves(at / leaf_size);
        for (int d = 0; d < 3; ++d) leaf.points[d][at % leaf_size] = y[d];
        leaf.masses[at % leaf_size] = static_cast<Real>(m == at ? masses(0, m) : 0);
      });
  return leaves;
}

/// The rows whose products are summed. With p = sum_m P_mn, those before `weight` are sqrt(p) times
/// the partners' mean y, 1, their mean residual and their standard deviation.
struct MomentRows {
  int one;
  int residual = one + 1;
  int deviation = 2 * one + 1;
  int weight = deviation + 1;  // the root of the fixed point's
  int log_s = weight + 1;      // times that root
  int count = log_s + 1;
};

/// Neighbouring fixed points q, a lane each, walk the tree together.
template <class Real, int Lanes>
struct Group {
  Real q[3][Lanes];
  Real shift[Lanes];  // the squared distance of the nearest point, to whose Gaussian g is relative
  Point3 low;
  Point3 high;

  PAIRFOLD_INLINE Vec<Real, 3> step_to(const Vec<Real, 3>& y, int lane) const {
    return Vec<Real, 3>::from([&](int d) { return y[d] - q[d][lane]; });
  }

  PAIRFOLD_INLINE static Vec<Real, 3> point_of(const RigidRoute::Leaf<Real>& leaf, int k) {
    return Vec<Real, 3>::from([&](int d) { return leaf.points[d][k]; });
  }

  /// The tree rounds to float, so it must look a little further.
  PAIRFOLD_INLINE float widened(double distance2) const {
    const auto distance = static_cast<float>(std::sqrt(distance2));
    const float wider =
        distance + 1e-6F * (distance + std::sqrt(norm2(low) + norm2(high))) + 1e-18F;
    return wider * wider;
  }

  PAIRFOLD_INLINE void find_nearest(const PointTree& tree, const RigidRoute::Leaf<Real>* leaves) {
    float bound = 0;
    const auto search = [&](Index number) {
      for (int k = 0; k < leaf_size; ++k) {
        const Vec<Real, 3> y = point_of(leaves[number], k);
        backends::for_each_lane<Lanes>(
            [&](int lane) { shift[lane] = detail::smaller(shift[lane], norm2(step_to(y, lane))); });
      }
      Real farthest = 0;
      for (int lane = 0; lane < Lanes; ++lane) farthest = detail::larger(farthest, shift[lane]);
      bound = widened(farthest);
    };
    const Index first = tree.nearby(0.5F * (low + high)) / leaf_size;
    search(first);
    tree.for_each_leaf_within(low, high, bound, [&](Index number) {
      if (number != first) search(number);
    });
  }

  /// Of g (y - q), g and g |y - q|^2.
  PAIRFOLD_INLINE void sum(const PointTree& tree, const RigidRoute::Leaf<Real>* leaves,
                           float reach2, const backends::Decay<Real>& decay, Real gamma,
                           double (&totals)[5][Lanes]) const {
    tree.for_each_leaf_within(low, high, reach2, [&](Index number) {
      Real sums[5][Lanes] = {};  // over one leaf, so that the rounding of float does not grow
      for (int k = 0; k < leaf_size; ++k) {
        const Vec<Real, 3> y = point_of(leaves[number], k);
        const Real own = leaves[number].masses[k];
        backends::for_each_lane<Lanes>([&](int lane) {
          const Vec<Real, 3> step = step_to(y, lane);
          const Real distance2 = norm2(step);
          const Real g = own * decay(gamma * (shift[lane] - distance2));
          detail::unroll<3>([&](int d) { sums[d][lane] += g * step[d]; });
          sums[3][lane] += g;
          sums[4][lane] += g * distance2;
        });
      }
      backends::for_each_lane<Lanes>(
          [&](int lane) { detail::unroll<5>([&](int k) { totals[k][lane] += sums[k][lane]; }); });
    });
  }
};

template <class Shape, class Real>
struct PartnerMoments {
  static constexpr int lanes = Shape::run(2 * backends::cpu_step_bytes / sizeof(Real));
  static constexpr int points_per_team = Shape::threads * Shape::run(64);
  using Point = Vec<double, 3>;

  PointTree tree;
  const RigidRoute::Leaf<Real>* leaves;
  Cloud fixed;
  Matrices problems;  // [s R | t | sigma^2 | ln c]
  double reach;       // the exponent past which all Gaussians together are negligible
  MomentRows row;
  Matrices rows;  // row, problem, fixed point
  backends::Decay<Real> decay{1};

  PAIRFOLD_INLINE void find(std::int64_t b, std::int64_t first) const {
    const int d = row.one;
    const auto a = Vec<Point, 3>::from([&](int i) {
      return Point::from([&](int j) { return i < d && j < d ? problems(b, i, j) : 0; });
    });
    const double scale2 = norm2(a[0]);
    const double gamma = scale2 / (2 * problems(b, 0, d + 1));
    const double log_c = problems(b, 0, d + 2);
    const auto number = [&](int lane) {
      return detail::smaller(first + lane, fixed.features.extent(1) - 1);
    };

    Group<Real, lanes> group;
    auto box = detail::Bounds<float, 3>::empty();
    for (int lane = 0; lane < lanes; ++lane) {
      const auto x = Point::from(
          [&](int i) { return i < d ? fixed.features(i, number(lane)) - problems(b, i, d) : 0; });
      const Point q = 1 / scale2 * (x[0] * a[0] + x[1] * a[1] + x[2] * a[2]);
      detail::unroll<3>([&](int i) { group.q[i][lane] = static_cast<Real>(q[i]); });
      group.shift[lane] = backends::infinity<Real>;
      const auto rounded = Point3::from([&](int i) { return q[i]; });
      box.include({rounded, rounded, 0});
    }
    group.low = box.low;
    group.high = box.high;
    group.find_nearest(tree, leaves);

    // s_n is at least the nearest Gaussian, and at least c. A c above 1 must not cut off all.
    double exponent = 0;
    for (const Real shift : group.shift) {
      exponent = detail::larger(exponent, detail::smaller(gamma * shift, -log_c));
    }
    double sums[5][lanes] = {};
    group.sum(tree, leaves, group.widened((reach + exponent) / gamma), decay,
              static_cast<Real>(gamma), sums);

    Posterior posteriors[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      posteriors[lane] =
          Posterior::of(pairfold::log(sums[3][lane]) - gamma * group.shift[lane], log_c);
    });
    for (int lane = 0; lane < lanes && first + lane < fixed.features.extent(1); ++lane) {
      const std::int64_t n = first + lane;
      const double share = sums[3][lane] > 0 ? 1 / sums[3][lane] : 0;
      const Point mean = share * Point{sums[0][lane], sums[1][lane], sums[2][lane]};
      const double root_weight = std::sqrt(fixed.masses(0, n));
      const double root = share > 0 ? root_weight * std::sqrt(posteriors[lane].matched_share) : 0;
      detail::unroll<3>([&](int i) {
        if (i >= d) return;
        rows(i, b, n) = root * (group.q[i][lane] + mean[i]);
        rows(row.residual + i, b, n) = -root * dot(a[i], mean);
      });
      rows(row.one, b, n) = root;
      rows(row.deviation, b, n) =
          root * std::sqrt(detail::larger(share * sums[4][lane] - norm2(mean), 0.0));
      rows(row.weight, b, n) = root_weight;
      rows(row.log_s, b, n) = root_weight > 0 ? root_weight * posteriors[lane].log_s : 0;
    }
  }

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    const std::int64_t teams = rows.stride(1) / points_per_team;  // for each problem
    const std::int64_t first = number % teams * points_per_team;
    const std::int64_t count =
        detail::smaller<std::int64_t>(points_per_team, rows.extent(2) - first);
    Shape::for_each_cell(
        team, 1, static_cast<int>(detail::divide_up(count, lanes)),
        [&](int, int group) { find(number / teams, first + std::int64_t{group} * lanes); });
  }
};

/// Returns the rows, by row, problem and fixed point.
template <class ExecutionSpace, class Real>
Matrices find_moments(const ExecutionSpace& space, Executor& executor, const PointTree& tree,
                      Span<RigidRoute::Leaf<Real>, 1> leaves, const Cloud& fixed, Matrices problems,
                      double reach) {
  using Shape = backends::ShapeFor<ExecutionSpace>;
  using Kernel = PartnerMoments<Shape, Real>;
  const std::int64_t points = Kernel::points_per_team;
  const std::int64_t each = detail::divide_up(fixed.size(), points);
  const MomentRows row{static_cast<int>(fixed.features.extent(0))};
  const Matrices padded = executor.take<double>(row.count, problems.extent(0), each * points);
  const Matrices rows = padded.slice(2, 0, fixed.size());
  const Options options = executor.stage(0, 1);
  const auto teams = detail::RoundRobin::among(options.communicator, problems.extent(0) * each);
  detail::launch_teams<Shape>(executor.call(), space, {teams, points * tree.size()},
                              Kernel{tree, leaves.data(), fixed, problems, reach, row, rows},
                              options.progress);
  const Matrix by_point(padded.data(), {teams.teams * points, row.count}, {1, padded.stride(0)},
                        padded.reach());
  detail::gather_rows(space, detail::RawRows(by_point), {teams, points}, executor.stage(1, 1));
  return rows;
}

RigidExpectation expectation_from(const HostMatrix& sums, const HostMatrix& map, double sigma2) {
  const int d = map.rows;
  const MomentRows row{d};
  const HostMatrix linear = block(map, 0, d, 0, d);
  // A similarity treats all directions alike, so the variance may be spread evenly over them.
  const double variance = sums(row.deviation, row.deviation) / d;
  RigidExpectation result{
      {sums(row.weight, row.weight) * d / 2 * std::log(sigma2) - sums(row.weight, row.log_s),
       trace(block(sums, row.residual, d, row.residual, d)) + variance * inner(linear, linear)},
      {block(sums, 0, d + 1, 0, d + 1),
       block(sums, row.residual, d, 0, d + 1) - beside(variance * linear, zeros(d, 1))}};
  for (int i = 0; i < d; ++i) result.sums.gram(i, i) += variance;
  return result;
}

}  // namespace

RigidRoute::RigidRoute(Executor& executor, const Cloud& moving, bool in_float)
    : tree_(executor, moving.features.slice(0, 0, moving.features.extent(0) - 1)) {
  const Matrix points = moving.features.slice(0, 0, moving.features.extent(0) - 1);
  if (in_float) {
    floats_ = leaves_of<float>(executor, points, moving.masses);
  } else {
    doubles_ = leaves_of<double>(executor, points, moving.masses);
  }
}

std::vector<RigidExpectation> RigidRoute::expect(Executor& executor, const Cloud& fixed,
                                                 const std::vector<HostMatrix>& maps,
                                                 const std::vector<Gaussians>& mixtures,
                                                 double negligible) const {
  const int d = maps.front().rows;
  const auto count = static_cast<std::int64_t>(maps.size());
  std::vector<HostMatrix> posted;
  for (std::int64_t b = 0; b < count; ++b) {
    posted.push_back(beside(maps[b], HostMatrix::from(d, 2, [&](int, int j) {
                              return j == 0 ? mixtures[b].sigma2 : mixtures[b].log_c;
                            })));
  }
  const Matrices problems = post_matrices(executor, posted);
  const int size = MomentRows{d}.count;
  const double reach = -std::log(negligible);
  Matrices rows;
  executor.space().visit([&](const auto& space) {
    rows = floats_.size() > 0
               ? find_moments(space, executor, tree_, floats_, fixed, problems, reach)
               : find_moments(space, executor, tree_, doubles_, fixed, problems, reach);
  });
  const Matrices sums = executor.take<double>(count, size, size);
  add_grams(executor, rows.transposed(0, 1), true, sums);
  std::vector<RigidExpectation> results;
  for (const HostMatrix& own : download_matrices(executor, sums)) {
    results.push_back(expectation_from(own, maps[results.size()], mixtures[results.size()].sigma2));
  }
  return results;
}

}  // namespace pairfold::registration
