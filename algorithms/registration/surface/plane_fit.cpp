#include "plane_fit.hpp"

#include <cmath>

#include <pairfold/math.hpp>

namespace pairfold::registration {
namespace {

/// The rows whose products are summed. Those before `residual` are sqrt(w) dr/d[A | t].
struct PlaneRows {
  int residual;
  int weight = residual + 1;
  int support = residual + 2;
  int contact = residual + 3;
  int count = residual + 4;

  explicit PlaneRows(int dimensions) : residual(dimensions * (dimensions + 1)) {}
};

struct PairWithPlanes {
  Cloud source;
  Span<Point3, 1> normals;
  Surface target;
  float spacing;
  Vec<Point3, 3> rarity;
  Matrices poses;  // [A | t | sigma]
  PlaneRows row;
  Matrices rows;

  PAIRFOLD_INLINE static float fading(float share) {
    return detail::smaller(detail::larger(share, 0.0F), 1.0F);
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    using Point = Vec<double, 3>;
    const std::int64_t b = at / rows.extent(2);
    const std::int64_t i = at % rows.extent(2);
    const auto d = static_cast<int>(poses.extent(1));
    const Point p = point_at<double>(source.features, i);
    const auto a = Vec<Point, 3>::from([&](int j) {
      return Point::from([&](int k) { return j < d && k < d ? poses(b, j, k) : j == k ? 1 : 0; });
    });
    const Point x = Point::from([&](int j) { return dot(a[j], p) + (j < d ? poses(b, j, d) : 0); });
    const double sigma = poses(b, 0, d + 1);
    const auto rounded = [](const Point& v) { return Point3::from([&](int j) { return v[j]; }); };

    const float across = 1.5F * spacing + static_cast<float>(sigma);
    const float depth = 3 * detail::larger(spacing, static_cast<float>(sigma));
    const Index j = target.tree.nearest(rounded(x), across * across + depth * depth).index;
    if (j < 0) {
      for (int k = 0; k < row.count; ++k) rows(b, k, i) = 0;
      return;
    }

    // Normals follow the cofactors of A.
    const Point3 own = normals(i);
    const Point3 turned{dot(rounded(cross(a[1], a[2])), own), dot(rounded(cross(a[2], a[0])), own),
                        dot(rounded(cross(a[0], a[1])), own)};
    const Point3 ours = turned / std::sqrt(norm2(turned));
    const Point3 theirs = target.normals.size() > 0 ? target.normals(j) : ours;
    const Point3 n = mean_normal(ours, theirs);
    const Point gap = x - point_at<double>(target.cloud.features, j);
    const double r = n[0] * gap[0] + n[1] * gap[1] + n[2] * gap[2];

    const float height = dot(theirs, rounded(gap));
    const float inside =
        fading(2 - 2 * (norm2(rounded(gap)) - height * height) / (across * across));
    const float parallel = fading(5 * std::abs(dot(ours, theirs)) - 3.75F);
    const auto deviations = static_cast<float>(r / sigma);
    const float weight = inside * parallel * pairfold::exp(-deviations * deviations / 2);
    const double root = std::sqrt(weight * source.masses(0, i) * target.cloud.masses(0, j));
    detail::unroll<12>([&](int k) {
      if (k / 4 >= d || (k % 4 >= d && k % 4 < 3)) return;
      rows(b, k / 4 * (d + 1) + detail::smaller(k % 4, d), i) =
          root * n[k / 4] * (k % 4 < 3 ? p[k % 4 % 3] : 1);
    });
    const float say = dot(own, Point3::from([&](int k) { return dot(rarity[k], own); }));
    rows(b, row.residual, i) = root * r;
    rows(b, row.weight, i) = root;
    rows(b, row.support, i) = std::sqrt(say * weight);
    rows(b, row.contact, i) = std::sqrt(say * inside);
  }
};

/// The changes of [A | t] that a step may mix, as motions of the moved points about their centre.
std::vector<Affine> generators(Freedom freedom, const HostMatrix& centre) {
  const int d = centre.rows;
  std::vector<Affine> all;
  const auto add = [&](const HostMatrix& linear) { all.push_back({linear, -1 * linear * centre}); };
  for (int i = 0; i < d; ++i) {
    all.push_back({zeros(d, d), block(identity(d), 0, d, i, 1)});
    for (int j = 0; j < (freedom == Freedom::affine ? d : i); ++j) {
      HostMatrix linear = zeros(d, d);
      linear(j, i) = freedom == Freedom::affine ? 0 : -1;
      linear(i, j) = 1;
      add(linear);
    }
  }
  if (freedom == Freedom::similar) add(identity(d));
  return all;
}

/// The motion that begins like `change`, and stays within the freedom.
Affine motion_from(const Affine& change, Freedom freedom, const HostMatrix& centre) {
  const int d = centre.rows;
  HostMatrix linear = identity(d) + change.linear;
  if (freedom != Freedom::affine) {
    // Cayley's rotation.
    const HostMatrix turn = 0.5 * (change.linear - transposed(change.linear));
    linear = std::exp(trace(change.linear) / d) *
             (identity(d) + 1 / (1 + inner(turn, turn) / 8) * (turn + 0.5 * turn * turn));
  }
  return {linear, change.linear * centre + change.shift + centre - linear * centre};
}

/// A landmark is a pair with a plane across each axis.
void add_landmarks(const PointPairs& landmarks, const Pose& pose, double weight, HostMatrix& sums) {
  const int d = pose.map.linear.rows;
  const HostMatrix moved = pose.map.linear * landmarks.from;
  for (int l = 0; l < landmarks.from.columns; ++l) {
    const auto p = [&](int k) { return k < d ? landmarks.from(k, l) : 1; };
    for (int at = 0; at < d * (d + 1); ++at) {
      const int axis = at / (d + 1);
      const double term = weight * p(at % (d + 1));
      for (int k = 0; k <= d; ++k) sums(at, axis * (d + 1) + k) += term * p(k);
      sums(d * (d + 1), at) +=
          term * (moved(axis, l) + pose.map.shift(axis, 0) - landmarks.to(axis, l));
    }
  }
}

void take_step(const PlaneProblem& problem, HostMatrix sums, double factor, Pose& pose) {
  const int d = pose.map.linear.rows;
  const PlaneRows row(d);
  pose.pairs = sums(row.weight, row.weight);
  pose.support = sums(row.support, row.support);
  pose.agreement = pose.support / (sums(row.contact, row.contact) + 1e-300);
  pose.misfit = std::sqrt(sums(row.residual, row.residual) / (pose.pairs + 1e-300));
  pose.step = pose.firmness = 0;
  if (problem.landmarks.from.columns > 0) {
    const double mass = std::max(pose.pairs, 1e-3) / static_cast<double>(problem.source.size());
    add_landmarks(problem.landmarks, pose, mass * std::pow(pose.sigma / problem.landmarks.error, 2),
                  sums);
  }

  // sum w [p 1] [p 1]^T, since the normals have a length of 1.
  HostMatrix moments = zeros(d + 1, d + 1);
  for (int axis = 0; axis < d; ++axis) {
    moments = moments + block(sums, axis * (d + 1), d + 1, axis * (d + 1), d + 1);
  }
  if (!(moments(d, d) > 1e-100)) return;
  const HostMatrix current = beside(pose.map.linear, pose.map.shift);
  const HostMatrix centre = 1 / moments(d, d) * current * block(moments, 0, d + 1, d, 1);

  const std::vector<Affine> ways = generators(problem.freedom, centre);
  const auto count = static_cast<int>(ways.size());
  HostMatrix basis{count, row.residual, {}};
  HostMatrix weighted = basis;
  for (const Affine& way : ways) {
    const Affine change = way * pose.map;
    const HostMatrix elements = beside(change.linear, change.shift);
    const HostMatrix spread = elements * moments;
    basis.values.insert(basis.values.end(), elements.values.begin(), elements.values.end());
    weighted.values.insert(weighted.values.end(), spread.values.begin(), spread.values.end());
  }
  const HostMatrix columns = transposed(basis);
  const HostMatrix lengths = weighted * columns;  // sum w |motion|^2
  // A little damping leaves the pose as it is along directions in which the surface slides.
  const HostMatrix hessian = basis * block(sums, 0, row.residual, 0, row.residual) * columns +
                             1e-4 * lengths + 1e-14 * trace(lengths) * identity(count);
  const HostMatrix amounts =
      -factor *
      divide_by_definite(block(sums, row.residual, 1, 0, row.residual) * columns, hessian);
  const double step2 = inner(amounts, amounts * lengths) / moments(d, d);
  if (!std::isfinite(step2)) return;
  pose.step = std::sqrt(std::abs(step2));
  pose.firmness = 1 / trace(divide_by_definite(lengths, hessian));

  Affine change{zeros(d, d), zeros(d, 1)};
  for (int k = 0; k < count; ++k) {
    change = {change.linear + amounts(0, k) * ways[k].linear,
              change.shift + amounts(0, k) * ways[k].shift};
  }
  pose.map = motion_from(change, problem.freedom, centre) * pose.map;
}

}  // namespace

Vec<Point3, 3> rarity_of(Executor& outer, Span<Point3, 1> normals, int dimensions) {
  Executor executor = outer.inner();
  const Matrices rows = executor.take<double>(1, 3, normals.size());
  executor.for_each(
      "pairfold::registration::normal_rows", normals.size(), KOKKOS_LAMBDA(std::int64_t i) {
        detail::unroll<3>([&](int d) { rows(0, d, i) = normals(i)[d]; });
      });
  const Matrices sums = executor.take<double>(1, 3, 3);
  add_grams(executor, rows, true, sums);
  const HostMatrix spread = download_matrices(executor, sums).front();
  // A direction that only noise gives the normals gets no say.
  const HostMatrix rarity =
      pseudo_inverse(spread + 0.1 / dimensions * trace(spread) * identity(3), 0);
  const double total = inner(rarity, spread);
  return Vec<Point3, 3>::from(
      [&](int i) { return Point3::from([&](int j) { return rarity(i, j) / total; }); });
}

void step_planes(Executor& outer, const PlaneProblem& problem, const std::vector<Pose*>& poses,
                 double factor) {
  if (poses.empty()) return;
  Executor executor = outer.inner();
  const int d = problem.target.dimensions();
  std::vector<HostMatrix> posted;
  posted.reserve(poses.size());
  for (const Pose* pose : poses) {
    const HostMatrix sigma = HostMatrix::from(d, 1, [&](int, int) { return pose->sigma; });
    posted.push_back(beside(beside(pose->map.linear, pose->map.shift), sigma));
  }
  const PlaneRows row(d);
  const Matrices rows = executor.take<double>(poses.size(), row.count, problem.source.size());
  const Matrices sums = executor.take<double>(poses.size(), row.count, row.count);
  executor.for_each("pairfold::registration::planes", rows.extent(0) * rows.extent(2),
                    PairWithPlanes{problem.source, problem.normals, problem.target,
                                   static_cast<float>(problem.spacing), problem.rarity,
                                   post_matrices(executor, posted), row, rows});
  add_grams(executor, rows, true, sums);
  std::vector<HostMatrix> all = download_matrices(executor, sums);
  for (std::size_t b = 0; b < poses.size(); ++b)
    take_step(problem, std::move(all[b]), factor, *poses[b]);
}

}  // namespace pairfold::registration
