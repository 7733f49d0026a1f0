#include "networks.hpp"
#include "support/cases.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

template <class S>
class SegmentStress : public testing::Test {};
TYPED_TEST_SUITE(SegmentStress, Settings, );

TYPED_TEST(SegmentStress, MatchesNinetyDigitArithmeticWhereTheTextbookFormCancels) {
  const Matrix<double> cases = stored_case("dislocation/hard_cases.csv");
  for (int i = 0; i < cases.rows; ++i) {
    // These points are beside a line and ten million core radii from its ends: beyond float.
    const bool on_a_line = i >= 36 && i <= 38;
    if (on_a_line && sizeof(typename TypeParam::Real) == sizeof(float)) continue;
    const auto stress =
        stress_of<TypeParam>(cases.block(i, 1, 9, 3), cases.block(i, 1, 0, 9), {1, 0.3, 1});
    EXPECT_LE(error_over_peak(stress, cases.block(i, 1, 12, 6)),
              TypeParam::limit(5e-3, on_a_line ? 1e-8 : 1e-12))
        << "row " << i + 1;
  }
}

TYPED_TEST(SegmentStress, MatchesOpenDisOnRealNetworks) {
  const auto folder = public_cases("dislocation");
  if (!folder) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  const std::pair<std::string, ElasticMedium> networks[] = {
      {"copper", {54.6e9, 0.324, 6}}, {"frank_read", {6.488424e10, 0.3327533, 5}}};
  for (const auto& [name, medium] : networks) {
    const auto expected = read_matrix(*folder / (name + "_stress.csv"));
    const auto stress =
        stress_of<TypeParam>(read_matrix(*folder / (name + "_points.csv")),
                             read_matrix(*folder / (name + "_segments.csv")), medium);
    for (int i = 0; i < expected.rows; ++i) {
      const bool on_a_line = i >= 190;
      if (on_a_line && sizeof(typename TypeParam::Real) == sizeof(float)) continue;
      EXPECT_LE(error_over_peak(row(stress, i), row(expected, i)),
                TypeParam::limit(5e-3, on_a_line ? 1e-9 : 1e-12))
          << name << ", row " << i + 1;
    }
  }
}

TYPED_TEST(SegmentStress, MatchesTheTextbookFormAtEveryEdge) {
  using Real = typename TypeParam::Real;
  for (const auto& [n, m] : edge_sizes) {
    const auto points = random_exact<Real>(n, 3, 1, -1, 1);
    const auto segments = random_exact<Real>(m, 9, 2, -1, 1);
    EXPECT_LE(
        error_over_peak(stress_of<TypeParam>(points, segments, {2, 0.3, 0.05}),
                        segment_stress(points, segments, {2, 0.3, 0.05}, reference::Loop::serial)),
        TypeParam::limit(1e-4, 1e-12))
        << sized(n, m);
  }
}

TYPED_TEST(SegmentStress, LongLinesMatchTheClassicalFields) {
  constexpr double nu = 0.25;
  constexpr double x = 3;
  constexpr double y = 4;
  const auto along_z = [&](double bx, double bz) {
    return stress_of<TypeParam>(row_of({x, y, 0}), row_of({0, 0, -1e5, 0, 0, 1e5, bx, 0, bz}),
                                {2 * pi, nu, 0});
  };
  const double limit = TypeParam::limit(1e-5, 1e-8);
  EXPECT_LE(error_over_peak(along_z(0, 1), row_of({0, 0, 0, 0, x / 25, -y / 25})), limit);
  const double sxx = -y * (3 * x * x + y * y);
  const double syy = y * (x * x - y * y);
  const auto edge = row_of({sxx, syy, nu * (sxx + syy), x * (x * x - y * y), 0, 0});
  EXPECT_LE(error_over_peak(along_z(1, 0), times(edge, 1 / (625 * (1 - nu)))), limit);
}

TYPED_TEST(SegmentStress, TheUnitOfLengthDoesNotMatter) {
  const auto points = random_matrix<double>(20, 3, 1);
  const auto segments = random_matrix<double>(20, 9, 2);
  for (const double core : {0.0, 0.01}) {
    const auto expected = stress_of<TypeParam>(points, segments, {5e10, 0.3, core});
    for (const double unit : {1e-12, 1e12}) {
      EXPECT_LE(error_over_peak(stress_of<TypeParam>(times(points, unit), times(segments, unit),
                                                     {5e10, 0.3, core * unit}),
                                expected),
                TypeParam::limit(1e-4, 1e-12));
    }
  }
}

TYPED_TEST(SegmentStress, ALineFromAfarIsAsAccurateAsOneThatLeaves) {
  const auto point = row_of({2, 0, 0});
  const auto leaving = stress_of(point, row_of({0, 0, 0, 6e5, 0, 8e5, -1, -1, 0}), {1, 0.3, 1});
  const auto arriving =
      stress_of<TypeParam>(point, row_of({6e5, 0, 8e5, 0, 0, 0, 1, 1, 0}), {1, 0.3, 1});
  EXPECT_LE(error_over_peak(arriving, leaving), TypeParam::limit(1e-5, 1e-14));
}

TYPED_TEST(SegmentStress, DegenerateGeometryGivesNoNaN) {
  const auto segment = row_of({0, 0, 0, 0, 0, 1, 1, 0, 1});
  const auto at = [&](double x, double z) {
    return stress_of<TypeParam>(row_of({x, 0, z}), segment, {1, 0.3, 0});
  };
  EXPECT_LE(error_over_peak(at(0, 3), at(1e-7, 3)), 1e-5) << "on the extension, with no core";
  EXPECT_NE(at(0, 3)(0, yz), 0);
  // From on the segment, through every distance at which an integral could overflow, to far away.
  const int step = sizeof(typename TypeParam::Real) == sizeof(float) ? 1 : 8;
  const auto points = Table::from(4 * 200, 3, [&](int i, int axis) {
    const double x = std::ldexp(1.0, (i / 4 - 160) * step + (step == 1 ? 60 : 0));
    return std::array<double, 3>{x, 0.0, std::array<double, 4>{0.0, -x, 0.25, 1.0}[i % 4]}[axis];
  });
  for (const Table& near : {points, row_of({0, 0, 0}), row_of({0, 0, 0.25})}) {
    EXPECT_THAT(stress_of<TypeParam>(near, segment, {1, 0.3, 0}).values,
                testing::Each(testing::Truly([](double s) { return std::isfinite(s); })));
  }
  const auto no_length = row_of({1, 2, 3, 1, 2, 3, 1, 0, 0});
  for (const double core : {0.0, 1.0}) {
    for (const auto& point : {row_of({1, 2, 3}), row_of({0, 0, 0})}) {
      EXPECT_THAT(stress_of<TypeParam>(point, no_length, {1, 0.3, core}).values, testing::Each(0));
    }
  }
}

TEST(SegmentStress, OnlyAClosedLoopHasNoDivergence) {
  const Table loop = tilted_loop(7, {0, 0, 0}, 1);
  const Table points = random_matrix<double>(8, 3, 5, -1.5, 1.5);
  const auto worst = [&](const Table& segments) {
    double largest = 0;
    for (int i = 0; i < points.rows; ++i) {
      largest =
          std::max(largest, relative_divergence(point_at(points, i), 5e-4, [&](const Table& x) {
                     return stress_of(x, segments, {1, 0.3, 0.1});
                   }));
    }
    return largest;
  };
  expect_within("divergence", worst(loop), 1e-9);
  EXPECT_GT(worst(loop.block(0, 6, 0, 9)), 0.1);
}

TEST(SegmentStress, ANaNSpreadsUnlessItIsChecked) {
  for (int column = 0; column < 12; ++column) {
    Table both = row_of({0, 0, 0, 0, 0, 1, 1, 0, 1, 2, 3, 4});
    both(0, column) = nan;
    const Table stress = output_of<Double>(1, 6, [&](const auto& out) {
      segment_stress(Device{}, upload(both.column_range(9, 3)), upload(both.column_range(0, 9)),
                     {1, 0.3, 1}, out);
    });
    EXPECT_TRUE(std::isnan(stress(0, xx))) << column;
  }
}

TEST(SegmentStress, BadInputIsNamed) {
  const Matrix<double> points(4, 3);
  Matrix<double> segments(2, 9);
  const auto problem = [&](const Matrix<double>& x, const ElasticMedium& medium) {
    return refusal([&] { stress_of(x, segments, medium); });
  };
  EXPECT_EQ(problem(points, {0, 0.3, 1}), "pairfold::segment_stress: mu is 0 but must be above 0");
  EXPECT_THAT(problem(points, {1, 0.6, 1}), HasSubstr("nu is 0.6"));
  EXPECT_THAT(problem(points, {1, 0.3, -1}), HasSubstr("core is -1"));
  EXPECT_THAT(problem(points, {inf, 0.3, 1}), HasSubstr("mu is inf but must be finite"));
  EXPECT_THAT(problem(Matrix<double>(3, 4), {1, 0.3, 1}),
              HasSubstr("points has shape 3 x 4 but must have shape N x 3"));
  segments(1, 7) = inf;
  EXPECT_THAT(problem(points, {1, 0.3, 1}), HasSubstr("segments(1, 7) is not finite"));
}

}  // namespace
}  // namespace pairfold::test
