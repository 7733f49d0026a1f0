#include <algorithm>

#include "fitting.hpp"

namespace pairfold::test {
namespace {

TEST(RegisterOptions, AWeightCountsAPointThatManyTimes) {
  const Points moving = lumpy_surface(80, 1);
  Points fixed = bent(lumpy_surface(90, 2), 0.1);
  fixed(0, 0) = 1e3;
  const auto weights = Points::from(90, 1, [](int n, int) { return n % 3; });
  const auto repeated =
      Points::from(90, 3, [&](int i, int d) { return fixed(i - i % 3 + (i % 3 == 0 ? 1 : 2), d); });
  for (const Motion motion : motions) {
    EXPECT_LE(largest_gap(fitted(fixed, moving, exactly(10, motion), weights).moved,
                          fitted(repeated, moving, exactly(10, motion)).moved),
              1e-10);
  }
}

TEST(RegisterOptions, TheUnitOfTheWeightsDoesNotMatterToARigidFit) {
  const Points moving = lumpy_surface(80, 1);
  const Points fixed = bent(moving, 0.1);
  const Points weights = random_matrix<double>(80, 1, 2);
  RegistrationOptions options = exactly(10, Motion::rigid);
  const Points expected = fitted(fixed, moving, options, weights).moved;
  options.float_pairs = true;
  for (const double unit : {1e-60, 1e60}) {
    EXPECT_LE(largest_gap(fitted(fixed, moving, options, scaled(weights, unit)).moved, expected),
              1e-5);
  }
}

TEST(RegisterOptions, OutliersLeaveTheFitAlone) {
  const Points moving = lumpy_surface(200, 1);
  const Points truth = mapped(moving, rotation_about(1, 1, 0, 20), 2);
  const Points clutter = random_matrix<double>(260, 3, 2, 0.5, 3.5);
  const auto fixed =
      Points::from(260, 3, [&](int n, int d) { return n < 200 ? truth(n, d) : clutter(n, d); });
  RegistrationOptions options = classic();
  EXPECT_GT(largest_gap(fitted(fixed, moving, options).moved, truth), 0.05);
  options.outliers = 0.5;
  options.matches = true;
  const Fitted fit = fitted(fixed, moving, options);
  EXPECT_LE(largest_gap(fit.moved, truth), 1e-9);
  for (int n = 0; n < 260; ++n) EXPECT_EQ(fit.fixed_matches[n].index, n < 200 ? n : -1);
}

TEST(RegisterOptions, AStartOrLandmarksSettleAHalfTurn) {
  const Points moving = lumpy_surface(200, 1);
  const Points fixed = mapped(moving, rotation_about(0, 0, 1, 170), 40);
  for (const Motion motion : motions) {
    RegistrationOptions options = classic(motion);
    EXPECT_GT(largest_gap(fitted(fixed, moving, options).moved, fixed), 0.5);

    options.start.matrix = {-1, 0, 0, 0, -1, 0, 0, 0, 1};
    options.start.translation = {40, 40, 40};
    options.sigma2 = 0.02;
    const Fitted fit = fitted(fixed, moving, options);
    EXPECT_LE(largest_gap(fit.moved, fixed), 1e-3);
    EXPECT_LE(largest_gap(transformed(fit.transform, moving), fit.moved), 1e-9);

    options.max_iterations = 0;
    const Fitted unmoved = fitted(fixed, moving, options);
    EXPECT_LE(largest_gap(unmoved.moved, transformed(options.start, moving)), 1e-13);
    EXPECT_NEAR(unmoved.sigma2, 0.02, 1e-15);

    options = classic(motion);
    for (int i = 0; i < 200; i += 20) options.landmarks.push_back({i, i});
    EXPECT_LE(largest_gap(fitted(fixed, moving, options).moved, fixed), 1e-2);
  }
}

TEST(RegisterOptions, StartingRotationsRecoverAnyOrientation) {
  const Points moving = lumpy_surface(60, 1);
  const Points turns = random_matrix<double>(6, 4, 2, -1, 1);
  for (int trial = 0; trial < turns.rows; ++trial) {
    const Points rotation = rotation_about(turns(trial, 0), turns(trial, 1), turns(trial, 2),
                                           135 + 45 * turns(trial, 3));
    const Points fixed = mapped(moving, rotation, 7);
    RegistrationOptions options = classic(motions[trial % 3]);
    options.rotations = 24;
    options.normalize = trial % 2 == 0;
    const Fitted fit = fitted(fixed, moving, options);
    EXPECT_LE(largest_gap(fit.moved, fixed), 1e-6) << trial;
    EXPECT_LE(largest_gap(transformed(fit.transform, moving), fixed), 1e-6) << trial;
  }
}

TEST(RegisterOptions, StartingRotationsWorkInOtherDimensions) {
  for (const int dimensions : {2, 4}) {
    const Points u = random_matrix<double>(60, dimensions, 1);
    const auto moving = Points::from(
        60, dimensions, [&](int i, int d) { return u(i, d) * u(i, d) * (1 - 0.2 * d); });
    const Points fixed = scaled(moving, -1);
    RegistrationOptions options = classic();
    EXPECT_GT(largest_gap(fitted(fixed, moving, options).moved, fixed), 0.1);
    options.rotations = dimensions == 2 ? 7 : 60;
    EXPECT_LE(largest_gap(fitted(fixed, moving, options).moved, fixed), 1e-6);
  }
}

TEST(RegisterOptions, ARigidMotionNeverReflects) {
  const auto moving =
      Points::from(40, 2, [](int i, int d) { return d == 0 ? i : i * i % 7 * 0.01; });
  const auto mirrored =
      Points::from(40, 2, [&](int i, int d) { return (1 - 2 * d) * moving(i, d); });
  RegistrationOptions options = classic();
  options.scale = false;
  const std::vector<double> a = fitted(mirrored, moving, options).transform.matrix;
  EXPECT_NEAR(a[0] * a[3] - a[1] * a[2], 1, 1e-12);
}

TEST(RegisterOptions, AFitThatFallsShortSaysSo) {
  const Points moving = lumpy_surface(50, 1);
  RegistrationOptions options = classic();
  options.max_iterations = 3;
  const Fitted early = fitted(bent(moving, 0.1), moving, options);
  EXPECT_FALSE(early.converged);
  EXPECT_EQ(early.iterations, 3);

  options.normalize = false;
  options.outliers = 0.5;
  options.sigma2 = 1e-6;
  for (const Motion motion : motions) {
    options.motion = motion;
    const Fitted lost = fitted(scaled(moving, 1, 100), moving, options);
    EXPECT_FALSE(lost.converged);
    EXPECT_EQ(lost.iterations, 0);
    EXPECT_LE(largest_gap(lost.moved, moving), 1e-12);
  }
}

TEST(RegisterOptions, WithNothingToFitThePointsStay) {
  const Points some = lumpy_surface(5, 1);
  const Points none(0, 3);
  for (const Fitted& fit : {fitted(none, some, {}), fitted(some, some, {}, Points(5, 1))}) {
    EXPECT_FALSE(fit.converged);
    EXPECT_EQ(fit.moved.values, some.values);
  }
  EXPECT_EQ(transformed(fitted(some, none, {}).transform, some).values, some.values);
}

TEST(RegisterOptions, ProgressRisesToOneAndCanCancel) {
  const Points moving = lumpy_surface(100, 1);
  RegistrationOptions options = classic(Motion::nonrigid);
  options.rotations = 3;
  options.matches = true;
  std::vector<double> fractions;
  options.progress = [&](double done) {
    fractions.push_back(done);
    return true;
  };
  fitted(bent(moving, 0.1), moving, options);
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_EQ(fractions.back(), 1);
  options.progress = [](double done) { return done < 0.11; };
  EXPECT_THROW(fitted(bent(moving, 0.1), moving, options), Cancelled);
}

TEST(RegisterOptions, AHopelessBetaIsRefusedLongBeforeTheLimit) {
  const Points moving = lumpy_surface(3500, 1);
  RegistrationOptions options = exactly(1, Motion::nonrigid);
  options.beta = 1e-3;
  int reports = 0;  // one for each Gaussian
  options.progress = [&](double) { return ++reports < 500; };
  EXPECT_THAT(refusal([&] { fitted(lumpy_surface(50, 2), moving, options); }),
              HasSubstr("needs more than 3000 Gaussians"));
}

TEST(RegisterOptions, BadInputIsNamed) {
  const Points points = lumpy_surface(4, 1);
  const auto problem = [&](const auto& change) {
    RegistrationOptions options = classic();
    change(options);
    return refusal([&] { fitted(points, points, options); });
  };
  EXPECT_EQ(problem([](auto& o) { o.outliers = 1; }),
            "pairfold::register_points: outliers is 1 but must be at least 0 and below 1");
  EXPECT_THAT(problem([](auto& o) { o.beta = 0; }), HasSubstr("beta is 0"));
  EXPECT_THAT(problem([](auto& o) { o.tolerance = nan; }), HasSubstr("tolerance is nan"));
  EXPECT_THAT(problem([](auto& o) { o.rotations = 0; }), HasSubstr("rotations is 0"));
  EXPECT_THAT(problem([](auto& o) {
                o.landmarks = {{0, 4}};
              }),
              HasSubstr("landmarks[0].moving is 4 but there are 4 moving points"));
  EXPECT_THAT(problem([](auto& o) {
                o.start.translation = {1, 2, 3};
              }),
              HasSubstr("start.matrix has 0 values"));
  EXPECT_THAT(problem([](auto& o) {
                o.start = {{1}, {0}, {}, {}, 0};
              }),
              HasSubstr("start has 1 dimensions but the points have 3"));
  EXPECT_THAT(refusal([&] { fitted(points, Points(4, 2), {}); }),
              HasSubstr("moving has shape 4 x 2"));
  EXPECT_THAT(refusal([&] { fitted(points, scaled(points, inf), {}); }),
              HasSubstr("moving(0, 0) is not finite"));
  EXPECT_THAT(refusal([&] { fitted(points, points, {}, scaled(Points(4, 1), 0, -1)); }),
              HasSubstr("weights(0) is negative"));
  EXPECT_THAT(refusal([&] {
                transformed({{1}, {0}, {}, {}, 0}, points);
              }),
              HasSubstr("points has shape 4 x 3"));
}

}  // namespace
}  // namespace pairfold::test
