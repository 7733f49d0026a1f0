// What users of other tools report going wrong.
#include "fitting.hpp"

namespace pairfold::test {
namespace {

TEST(Traps, FortyThousandPointsNeedLittleMemory) {
  const Points moving = lumpy_surface(40'000, 1);
  const Points fixed = with_noise(bent(moving, 0.01), 0.001, 2);
  for (const Motion motion : {Motion::rigid, Motion::nonrigid}) {
    Workspace workspace;
    RegistrationOptions options = exactly(2, motion, 1e-4);
    options.workspace = &workspace;
    options.sigma2 = 1e-4;  // small, so that the iterations are on all the points
    EXPECT_LT(largest_gap(fitted(fixed, moving, options).moved, fixed), largest_gap(moving, fixed));
    EXPECT_LT(workspace.bytes(), motion == Motion::rigid ? 50e6 : 200e6);  // P alone is 12,800e6
  }
}

TEST(Traps, TheUnitDoesNotMatter) {
  const Points moving = lumpy_surface(100, 1);
  const Points fixed = bent(lumpy_surface(110, 2), 0.1);
  for (const Motion motion : motions) {
    RegistrationOptions options = classic(motion);
    options.outliers = 0.1;
    const Fitted metres = fitted(fixed, moving, options);
    for (const double unit : {1e-9, 1e3}) {
      const Fitted other = fitted(scaled(fixed, unit), scaled(moving, unit), options);
      EXPECT_LE(largest_gap(scaled(other.moved, 1 / unit), metres.moved), 1e-8);
      EXPECT_NEAR(other.sigma2 / (unit * unit) / metres.sigma2, 1, 1e-8);
      EXPECT_EQ(other.iterations, metres.iterations);
    }
  }
}

TEST(Traps, MapCoordinatesKeepTheirDigits) {
  const auto on_map = [](const Points& points) {
    return Points::from(points.rows, 2,
                        [&](int i, int d) { return points(i, d) + (d == 0 ? 537000 : 7362000); });
  };
  const Points moving = lumpy_surface(100, 1).column_range(0, 2);
  const Points fixed = with_noise(bent(moving, 0.1), 0.003, 2);
  for (const Motion motion : motions) {
    for (const bool normalize : {true, false}) {
      RegistrationOptions options = exactly(40, motion);
      options.normalize = normalize;
      const Points expected = on_map(fitted(fixed, moving, options).moved);
      const Fitted fit = fitted(on_map(fixed), on_map(moving), options);
      EXPECT_LE(largest_gap(fit.moved, expected), 1e-7);
      EXPECT_LE(largest_gap(transformed(fit.transform, on_map(moving)), expected), 1e-7);
    }
  }
}

TEST(Traps, TheTransformIsInTheCallersUnitsAndNotTransposed) {
  const Points moving = scaled(lumpy_surface(150, 1), 30, 500);
  for (const Motion motion : {Motion::rigid, Motion::affine}) {
    Points matrix = scaled(rotation_about(1, 2, 3, 25), 2.5);
    if (motion == Motion::affine) matrix(0, 1) += 0.4;
    const Fitted fit = fitted(mapped(moving, matrix, -70), moving, classic(motion));
    EXPECT_LE(largest_gap(row_major(fit.transform.matrix, 3), matrix), 1e-10);
    EXPECT_THAT(fit.transform.translation, testing::Each(testing::DoubleNear(-70, 1e-7)));
  }
}

TEST(Traps, AQuarterTurnIsRecovered) {
  const Points moving = lumpy_surface(510, 1);
  const Points rotation = rotation_about(0, 0, 1, -90);
  const Points fixed = mapped(moving.every(4), rotation);
  RegistrationOptions options = classic(Motion::rigid, 1e-4);
  EXPECT_GT(degrees_between(rotation, fitted(fixed, moving, options).transform.matrix), 45);
  options.rotations = 24;
  EXPECT_LT(degrees_between(rotation, fitted(fixed, moving, options).transform.matrix), 5);
}

TEST(Traps, IdenticalSetsStayAsTheyAre) {
  for (const int dimensions : {2, 3, 5}) {
    // Two or three points in 5-D would be taken for a transposed array.
    for (const int count : dimensions < 5 ? std::vector{1, 2, 3, 50} : std::vector{1, 4, 50}) {
      const Points points = random_exact<float>(count, dimensions, 1);
      for (const Motion motion : motions) {
        SCOPED_TRACE(std::to_string(count) + " in " + std::to_string(dimensions) + "-D");
        for (const Fitted& fit :
             {fitted(points, points, classic(motion)), fitted(points, points, by_default(motion)),
              fitted<float>(points, points, classic(motion, 1e-4))}) {
          EXPECT_TRUE(fit.converged);
          EXPECT_LE(largest_gap(fit.moved, points), 1e-5);
        }
        const Fitted long_run = fitted(points, points, exactly(100, motion));
        EXPECT_EQ(long_run.iterations, 100);
        EXPECT_LE(largest_gap(long_run.moved, points), 1e-7);
      }
    }
  }
}

TEST(Traps, PointsInAPlaneOrOnALineFitAndLeaveTheOtherDirectionsSound) {
  for (const int extent : {1, 2}) {
    const Points u = lumpy_surface(120, 1);
    const Points tilt = rotation_about(1, 2, 3, 40);
    const Points moving = mapped(
        Points::from(120, 3, [&](int i, int d) { return d < extent ? u(i, d) : 0; }), tilt, 9);
    const Points fixed = mapped(moving, rotation_about(3, 1, 1, 10), 1);
    for (const Motion motion : {Motion::rigid, Motion::affine}) {
      const Fitted fit = fitted(fixed, moving, classic(motion));
      EXPECT_TRUE(fit.converged);
      EXPECT_LE(largest_gap(fit.moved, fixed), 1e-9) << extent;
      const Points normal = mapped(row_major({tilt(0, 2), tilt(1, 2), tilt(2, 2)}, 3),
                                   row_major(fit.transform.matrix, 3));
      EXPECT_NEAR(std::hypot(normal(0, 0), normal(0, 1), normal(0, 2)), 1, 1e-3);
    }
  }
}

TEST(Traps, AWarpFittedToASubsampleMovesTheRest) {
  const Points moving = scaled(lumpy_surface(3000, 1), 100, 1000);
  const Points fixed = scaled(bent(lumpy_surface(3000, 1), 0.1), 100);
  const Fitted fit = fitted(fixed.every(10), moving.every(10), classic(Motion::nonrigid));
  EXPECT_LE(largest_gap(transformed(fit.transform, moving), fixed), 0.01);
}

TEST(RegistrationVerdict, IsWrongUnlessTheFitMatchedAndConverged) {
  const Points fixed = random_matrix<double>(60, 3, 1);
  const Points moving = bent(fixed, 0.02);
  EXPECT_TRUE(fitted(fixed, moving, classic()).verdict.is_sound());
  EXPECT_TRUE(fitted(fixed, moving, exactly(2, Motion::rigid)).verdict.is_sound());
  RegistrationOptions options = classic();
  options.max_iterations = 2;
  EXPECT_THAT(fitted(fixed, moving, options).verdict.reason, HasSubstr("did not converge"));
  options = classic();
  options.outliers = 0.5;
  options.sigma2 = 1e-4;
  options.start = Transform{{1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0, 0}, {}, {}};
  const Verdict apart = fitted(fixed, scaled(fixed, 1, 100), options).verdict;
  EXPECT_TRUE(apart.is_wrong());
  EXPECT_THAT(apart.reason, HasSubstr("outlier"));
}

TEST(RegistrationVerdict, PointsGivenAsColumnsAreRefusedAtOnce) {
  for (const int dimensions : {2, 3, 6}) {
    const Points columns = random_matrix<double>(dimensions, 900, 1);
    EXPECT_THAT(refusal([&] { fitted(columns, columns, {}); }), HasSubstr("transpose it"));
  }
}

}  // namespace
}  // namespace pairfold::test
