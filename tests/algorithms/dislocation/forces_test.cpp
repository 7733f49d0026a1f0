#include "networks.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

/// The textbook stress of all segments, integrated along each in even steps well below the core.
Table plain_forces(const Table& segments, const ElasticMedium& medium, int steps) {
  Table forces(0, 6);
  for (int i = 0; i < segments.rows; ++i) {
    forces = stacked(forces, integrated_forces(row(segments, i), steps, [&](const Table& points) {
                       return segment_stress(points, segments, {medium.mu, medium.nu, medium.core},
                                             reference::Loop::serial);
                     }));
  }
  return forces;
}

/// The double line integral of Cai and others, for one Burgers vector and R^2 = |r|^2 + a^2.
double loop_energy(const Table& loop, const ElasticMedium& medium) {
  constexpr int steps = 128;
  const Point b = point_at(loop, 0, 6);
  const double nu = medium.nu;
  const double a2 = medium.core * medium.core;
  long double sum = 0;
  for (int pair = 0; pair < loop.rows * loop.rows; ++pair) {
    const int i = pair / loop.rows;
    const int j = pair % loop.rows;
    const Point l = point_at(loop, i, 3) - point_at(loop, i);
    const Point m = point_at(loop, j, 3) - point_at(loop, j);
    for (int u = 0; u <= steps; ++u) {
      for (int v = 0; v <= steps; ++v) {
        const Point r = point_at(loop, i) - point_at(loop, j) + (u * l - v * m) / steps;
        const double r2 = norm2(r) + a2;
        const double laplacian = 2 + a2 / r2;
        const double edge =
            dot(cross(b, l), cross(b, m)) - dot(cross(b, l), r) * dot(cross(b, m), r) / r2;
        sum += boole_weight(u, steps) * boole_weight(v, steps) / std::sqrt(r2) *
               (laplacian * dot(b, l) * dot(b, m) / 2 + edge / (1 - nu));
      }
    }
  }
  return static_cast<double>(medium.mu / (8 * pi) * sum);
}

template <class S>
class SegmentForces : public testing::Test {};
TYPED_TEST_SUITE(SegmentForces, Precisions, );

TYPED_TEST(SegmentForces, MatchBruteForceForEveryKindOfPair) {
  const std::pair<const char*, std::vector<double>> others[] = {
      {"collinear", {1, 0, 0, 2.5, 0, 0}},
      {"nearly_collinear", {1, 0, 0, 2.5, 1e-6, 0}},
      {"corner", {1, 0, 0, 1, 0.75, 0.25}},
      {"hairpin", {1, 0, 0, 0, 0.03125, 0}},
      {"overlapping", {0.25, 0, 0, 1.5, 0, 0}},
      {"parallel", {0.25, 0.015625, 0, 1.5, 0.015625, 0}},
      {"nearly_parallel", {-0.5, 0.015625, 0, 1.5, 0.015626, 1e-7}},
      {"crossing", {0.25, -0.5, 0, 0.5, 0.5, 0}},
      {"tee", {0.375, 0, 0, 0.375, 0, 1}},
      {"short", {0.5, 0.0078125, 0, 0.5, 0.0078125, 0.0009765625}},
      {"just_near", {4.5, 0, 0, 4.5, 0.25, 0}},
      {"just_far", {4.8125, 0, 0, 4.5625, 0, 0}},
      {"far", {30, 20, 10, 31, 20, 11}}};
  const ElasticMedium medium{3, 0.3, 0.01};
  for (auto [name, other] : others) {
    other.insert(other.end(), {0.5, -1, 0.75});
    const Table pair(Matrix<typename TypeParam::Real>(
        stacked(row_of({0, 0, 0, 1, 0, 0, 1, 0.5, -0.25}), row_of(other))));
    expect_within(
        name,
        error_over_peak(forces_of<TypeParam>(pair, medium), plain_forces(pair, medium, 12000)),
        TypeParam::limit(1e-4, 1e-9));
  }
}

TYPED_TEST(SegmentForces, MatchBruteForceInATangle) {
  Table segments = random_matrix<double>(70, 9, 7, -1, 1);
  for (int i = 0; i < segments.rows; ++i) {
    for (int d = 0; d < 3; ++d)
      segments(i, d + 3) = segments(i, d) + segments(i, d + 3) / (2 + i % 9);
  }
  segments = Table(Matrix<typename TypeParam::Real>(segments));
  const ElasticMedium medium{1, 0.25, 0.05};
  expect_within(
      "tangle",
      error_over_peak(forces_of<TypeParam>(segments, medium), plain_forces(segments, medium, 600)),
      TypeParam::limit(1e-5, 1e-9));
}

TYPED_TEST(SegmentForces, TheSelfForceMatchesBruteForceAtAnyScale) {
  for (const double unit : {1.0, 2.5e-10}) {
    for (const double length : {0.1, 10.0, 300.0}) {
      const Table segment = times(row_of({0, 0, 0, 0.6 * length, 0.8 * length, 0, 2, 3, 1}), unit);
      const ElasticMedium medium{5e10, 0.3, unit};
      EXPECT_LE(error_over_peak(forces_of<TypeParam>(segment, medium),
                                plain_forces(segment, medium, 24000)),
                TypeParam::limit(1e-6, 1e-9))
          << length;
    }
  }
}

TEST(SegmentForces, SplittingAVeryLongSegmentKeepsItsMoment) {
  // The halves' pull on each other, by quadrature, must complete the whole's closed form.
  const ElasticMedium medium{1, 0.3, 1};
  const Table whole = forces_of(row_of({0, 0, 0, 2e6, 4e6, 6e6, 1, 0, 2}), medium);
  const Table halves = forces_of(
      rows_of(9, {0, 0, 0, 1e6, 2e6, 3e6, 1, 0, 2, 1e6, 2e6, 3e6, 2e6, 4e6, 6e6, 1, 0, 2}), medium);
  const Table joined = Table::from(1, 6, [&](int, int c) {
    return halves(c / 3, c) + (halves(0, 3 + c % 3) + halves(1, c % 3)) / 2;
  });
  expect_within("split", error_over_peak(joined, whole), 1e-9);
}

TYPED_TEST(SegmentForces, AnAppliedStressActsThroughEachComponent) {
  const Table segment = row_of({1, 2, 3, 2, 4, 7, 0.5, -1, 2});
  const UniformStress applied{1, 2, 3, 5, 7, 11};
  const Table expected = integrated_forces(segment, 4, [&](const Table& points) {
    return Table::from(points.rows, 6, [&](int, int c) { return applied.at(c); });
  });
  EXPECT_LE(error_over_peak(forces_of<TypeParam>(segment, {1e-20, 0.3, 1}, applied), expected),
            TypeParam::limit(1e-6, 1e-14));
}

TYPED_TEST(SegmentForces, SegmentsOfNoLengthNeitherFeelNorExertAny) {
  const Table loop = tilted_loop(5, {0, 0, 0}, 1);
  Table empty = row(loop, 2);
  for (int d = 0; d < 3; ++d) empty(0, d + 3) = empty(0, d);
  const ElasticMedium medium{1, 0.3, 0.01};
  EXPECT_EQ(forces_of<TypeParam>(stacked(loop, empty), medium).values,
            stacked(forces_of<TypeParam>(loop, medium), Table(1, 6)).values);
  EXPECT_EQ(forces_of<TypeParam>(Table(0, 9), medium).rows, 0);
}

TEST(SegmentForces, SumToZeroAroundALoop) {
  for (const int sides : {3, 8, 90}) {
    const Table forces = forces_of(tilted_loop(sides, {3, 1, 2}, 1), {1, 0.3, 1e-4});
    Table total(1, 3);
    for (int i = 0; i < sides; ++i) {
      total = plus(total, plus(forces.block(i, 1, 0, 3), forces.block(i, 1, 3, 3)));
    }
    expect_within("sides_" + std::to_string(sides), peak_of(total) / peak_of(forces), 1e-9);
  }
}

TEST(SegmentForces, AreTheDerivativeOfALoopsEnergy) {
  const ElasticMedium medium{2, 0.3, 0.25};
  const Table loop = tilted_loop(5, {0, 0, 0}, 1);
  const Table ends = forces_of(loop, medium);
  const auto energy = [&](int node, int axis, double shift) {
    Table nodes = loop.column_range(0, 3);
    nodes(node, axis) += shift;
    return loop_energy(loop_through(nodes, point_at(loop, 0, 6)), medium);
  };
  constexpr double step = 1e-5;
  const Table downhill = Table::from(loop.rows, 3, [&](int node, int axis) {
    return (energy(node, axis, -step) - energy(node, axis, step)) / (2 * step);
  });
  const Table on_nodes = Table::from(loop.rows, 3, [&](int node, int axis) {
    return ends(node, axis) + ends((node + loop.rows - 1) % loop.rows, axis + 3);
  });
  expect_within("energy", error_over_peak(on_nodes, downhill), 1e-8);
}

TEST(SegmentForces, PeriodicLinesFeelTheirNeighboursAcrossTheSeam) {
  // Opposite screw lines, 0.2 apart across x = 0, attract with mu b^2 cot(pi d / L) / (2 L).
  const Table dipole = rows_of(9, {0.1, 0, 0, 0.1, 1, 0, 0, 1, 0, 0.9, 1, 0, 0.9, 0, 0, 0, 1, 0});
  const double half = 1 / std::tan(0.2 * pi) / 4;
  expect_within("dipole",
                error_over_peak(forces_of(dipole, {1, 0.3, 1e-6}, {}, {1, 1, 8}),
                                rows_of(6, {-half, 0, 0, -half, 0, 0, half, 0, 0, half, 0, 0})),
                1e-7);
}

TEST(SegmentForces, BadInputIsNamed) {
  const Table segment(1, 9);
  EXPECT_THAT(refusal([&] {
                forces_of(segment, {1, 0.3, 0});
              }),
              HasSubstr("segment_forces: core is 0 but must be above 0"));
  EXPECT_THAT(refusal([&] {
                forces_of(segment, {1, 0.3, 1}, {0, 0, nan});
              }),
              HasSubstr("applied is nan but must be finite"));
  EXPECT_THAT(refusal([&] {
                segment_forces(Device{}, upload(segment), {1, 0.3, 1}, {}, upload(Table(1, 3)));
              }),
              HasSubstr("forces has shape 1 x 3 but must have shape 1 x 6"));
}

}  // namespace
}  // namespace pairfold::test
