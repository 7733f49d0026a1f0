// Rigid and affine fits with no options.
#include <pairfold/backends/shape.hpp>
#include <pairfold/reference/counts.hpp>

#include "fitting.hpp"

namespace pairfold::test {
namespace {

Points random_turn(std::uint64_t seed) {
  const Points u = random_matrix<double>(1, 4, seed, -1, 1);
  return rotation_about(u(0, 0), u(0, 1), u(0, 2), 180 * u(0, 3));
}

Points flat_turn(double radians) {
  return row_major({std::cos(radians), -std::sin(radians), std::sin(radians), std::cos(radians)},
                   2);
}

/// The share of the points that lies furthest along a direction.
Points cap(const Points& points, const Points& direction, double share) {
  const Points heights = Points::from(points.rows, 1, [&](int i, int) {
    double height = 0;
    for (int d = 0; d < points.columns; ++d) height += points(i, d) * direction(0, d);
    return height;
  });
  std::vector<double> sorted = heights.values;
  std::sort(sorted.begin(), sorted.end());
  const double least = sorted[static_cast<std::size_t>((1 - share) * points.rows)];
  return rows_where(points, [&](int i) { return heights(i) >= least; });
}

Points outline(int count, std::uint64_t seed) {
  const Points angles = random_matrix<double>(count, 1, seed, 0, 2 * std::acos(-1.0));
  return Points::from(count, 2, [&](int i, int d) {
    const double a = angles(i);
    const double radius =
        1 + 0.2 * std::sin(2 * a + 1) + 0.15 * std::cos(3 * a) + 0.08 * std::sin(7 * a);
    return radius * (d == 0 ? std::cos(a) : std::sin(a));
  });
}

/// In map coordinates, in metres.
Points ground(int count, double west, std::uint64_t seed) {
  const Points u = random_matrix<double>(count, 2, seed, 0, 200);
  return Points::from(count, 3, [&](int i, int d) {
    const double x = u(i, 0) + west;
    const double y = u(i, 1);
    const double height =
        5 * std::sin(x / 19) * std::cos(y / 13 + x / 50) + 3 * std::cos(x * y / 1100);
    return d == 0 ? x + 430'000 : d == 1 ? y + 6'100'000 : height;
  });
}

void expect_aligned(const Fitted& fit, const Points& truth, double limit) {
  EXPECT_TRUE(fit.verdict.is_sound()) << fit.verdict.reason;
  EXPECT_LT(miss(fit.moved, truth), limit);
}

TEST(Alignment, OfRandomPosesAndOverlapsIsRightOrSaysThatItIsNot) {
  const int trials = backends::runs_on_host<Device> ? 200 : 6;
  int right = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const Points u = random_matrix<double>(1, 6, 1000 + trial, -1, 1);
    const double overlap = 0.4 + 0.6 * u(0, 3) * u(0, 3);
    const auto scan = [&](int side) {
      const auto count = static_cast<int>(1800 + 1000 * u(0, 4 + side));
      const Points all = with_noise(lumpy_surface(count, 2 * trial + side), 0.001, trial);
      return cap(all, scaled(u, side == 0 ? 1 : -1), 1 / (2 - overlap));
    };
    const Points truth = scan(1);
    const Fitted fit = fitted(scan(0), mapped(truth, random_turn(trial), 3 * u(0, 0)), {});
    const double error = miss(fit.moved, truth);
    right += error < 0.01 && fit.verdict.is_sound() ? 1 : 0;
    EXPECT_TRUE(error < 0.03 || fit.verdict.is_wrong())
        << "trial " << trial << " is off by " << error;
  }
  RecordProperty("right", right);
  EXPECT_GE(right, 95 * trials / 100);
}

TEST(Alignment, OfACopyIsExactInAnyPoseAndUnit) {
  for (const double unit : {1e-6, 1e4}) {
    const Points surface = scaled(lumpy_surface(900, 1), unit);
    expect_aligned(fitted(surface, mapped(surface, random_turn(2), 5 * unit), {}), surface, 1e-10);
    const Points curve = scaled(outline(300, 1), unit);
    expect_aligned(fitted(curve, mapped(curve, flat_turn(2.5), unit), {}), curve, 1e-10);
  }
}

TEST(Alignment, OfOutlinesNeedsOnlyHalfOfThem) {
  const Points east = row_major({1, 0.3}, 2);
  const Points truth = cap(outline(500, 2), scaled(east, -1), 0.68);
  expect_aligned(fitted(cap(outline(700, 1), east, 0.68), mapped(truth, flat_turn(2), 4), {}),
                 truth, 0.005);
}

TEST(Alignment, OfAPartAndTheWholeKeepsTheirSizeEitherWay) {
  const Points whole = lumpy_surface(2500, 1);
  const Points part = cap(lumpy_surface(20'000, 2), row_major({1, 1, 1}, 3), 0.25);
  const Fitted fit = fitted(whole, mapped(part, random_turn(3), 2), {});
  expect_aligned(fit, part, 0.005);
  EXPECT_NEAR(std::hypot(fit.transform.matrix[0], fit.transform.matrix[1], fit.transform.matrix[2]),
              1, 1e-12);
  expect_aligned(fitted(part, mapped(whole, random_turn(4), 2), {}), whole, 0.005);
}

TEST(Alignment, OfSurveyStripsStaysWhereTheyShareTheirGround) {
  const Points fixed = ground(3000, 0, 1);
  const Points truth = ground(3000, 70, 2);
  expect_aligned(fitted(fixed, scaled(truth, 1, 2), {}), truth, 0.002);
  RegistrationOptions options;
  options.start = Transform{{1, 0, 0, 0, 1, 0, 0, 0, 1}, {-40, -40, -40}, {}, {}};
  expect_aligned(fitted(fixed, scaled(truth, 1, 40), options), truth, 0.002);
}

TEST(Alignment, KeepsAStartEvenIfItIsWrong) {
  const Points points = lumpy_surface(600, 1);
  RegistrationOptions options;
  options.start = Transform{{-1, 0, 0, 0, -1, 0, 0, 0, 1}, {0, 0, 0}, {}, {}};
  const Fitted fit = fitted(points, points, options);
  EXPECT_GT(degrees_between(rotation_about(0, 0, 1, 0), fit.transform.matrix), 120);
  EXPECT_THAT(fit.verdict.reason, HasSubstr("check `start`"));
}

TEST(Alignment, ScalesAndShearsOnlyWhenAsked) {
  const Points fixed = lumpy_surface(1500, 1);
  const Points truth = cap(lumpy_surface(1500, 2), row_major({0, 1, 1}, 3), 0.7);
  const Points larger = mapped(truth, scaled(random_turn(5), 2.5));
  EXPECT_THAT(fitted(fixed, larger, {}).verdict.reason, HasSubstr("`scale` if their sizes differ"));
  RegistrationOptions options;
  options.scale = true;
  expect_aligned(fitted(fixed, larger, options), truth, 0.005);
  const Points shear = row_major({1.1, 0.1, 0, 0, 0.9, 0.05, 0.1, 0, 1}, 3);
  expect_aligned(fitted(fixed, mapped(larger, shear), by_default(Motion::affine)), truth, 0.01);
}

TEST(Alignment, SeesThroughClutter) {
  const auto cluttered = [](const Points& points, std::uint64_t seed) {
    return stacked(points, random_matrix<double>(points.rows / 4, 3, seed, -1.3, 1.3));
  };
  const Points truth = cluttered(cap(lumpy_surface(25'000, 2), row_major({1, 0, 1}, 3), 0.7), 4);
  const Points fixed = cluttered(cap(lumpy_surface(25'000, 1), row_major({-1, 0, 1}, 3), 0.7), 3);
  expect_aligned(fitted(fixed, mapped(truth, random_turn(6)), {}), truth, 0.005);
}

TEST(Alignment, OfPointsThatShowNoSurfaceTakesAMixture) {
  for (const int count : {5, 20}) {
    const Points markers = random_matrix<double>(count, 3, 1);
    expect_aligned(fitted(markers, mapped(markers, random_turn(count), 9), {}), markers, 1e-9);
  }
  const Points u = outline(150, 1);
  const Points flat = Points::from(u.rows, 3, [&](int i, int d) { return d < 2 ? u(i, d) : 0; });
  expect_aligned(fitted(flat, mapped(flat, random_turn(7)), {}), flat, 1e-9);
}

TEST(Alignment, OfUnrelatedSetsIsNoSuccess) {
  const Points surface = lumpy_surface(700, 1);
  for (const Points& other :
       {random_matrix<double>(700, 3, 2, -1, 1), scaled(ground(700, 0, 3), 0.01)}) {
    const Verdict verdict = fitted(other, surface, {}).verdict;
    EXPECT_TRUE(verdict.is_wrong());
    EXPECT_THAT(verdict.reason, HasSubstr("no alignment was found"));
  }
}

TEST(Alignment, OfUnrelatedSolidsIsNeverSoundInAnyUnit) {
  for (const double unit : {1.0, 1e-60, 1e60}) {
    RegistrationOptions options;
    options.normalize = unit == 1;
    const auto solid = [&](std::uint64_t seed) {
      return scaled(random_matrix<double>(25, 3, seed), unit);
    };
    EXPECT_FALSE(fitted(solid(1), solid(2), options).verdict.is_sound()) << unit;
    EXPECT_TRUE(fitted(solid(1), solid(1), options).verdict.is_sound()) << unit;
  }
}

TEST(Alignment, WithAScaleTakesAnyRatioOfSizes) {
  const Points shape = lumpy_surface(200, 1);
  RegistrationOptions options;
  options.scale = true;
  for (const double ratio : {1e-30, 1e-3, 1e3, 1e30}) {
    expect_aligned(fitted(shape, mapped(shape, scaled(random_turn(1), ratio)), options), shape,
                   1e-9);
  }
}

TEST(Alignment, OfPlanesClosesTheGapAndSaysThatTheyCanSlide) {
  const auto strip = [](double length, std::uint64_t seed) {
    const Points u = random_matrix<double>(900, 2, seed);
    return Points::from(900, 3, [&](int i, int d) {
      return d == 0 ? length * u(i, 0) : d == 1 ? u(i, 1) / length : 0;
    });
  };
  const Points truth = strip(1.5, 2);
  const Points raised =
      Points::from(900, 3, [&](int i, int d) { return d < 2 ? truth(i, d) : 0.03; });
  const Fitted fit = fitted(strip(1, 1), raised, {});
  EXPECT_LT(miss(fit.moved, truth), 1e-6);
  EXPECT_EQ(fit.verdict.level, Verdict::Level::uncertain);
  EXPECT_THAT(fit.verdict.reason, HasSubstr("slide"));
}

TEST(Alignment, OfASymmetricShapeTurnsLeastUnlessLandmarksOrWeightsDecide) {
  const Points half = cap(lumpy_surface(1000, 1), row_major({1, 0, 0}, 3), 0.5);
  const Points turn = rotation_about(0, 0, 1, 180);
  const Points shape = stacked(half, mapped(half, turn));
  const Points moving = mapped(shape, rotation_about(0, 0, 1, 70));
  expect_aligned(fitted(shape, moving, {}), shape, 1e-9);
  RegistrationOptions options;
  for (const int row : {0, 100, 200}) options.landmarks.push_back({row + half.rows, row});
  expect_aligned(fitted(shape, moving, options), mapped(shape, turn), 1e-9);
  const Points weights =
      Points::from(shape.rows, 1, [&](int i, int) { return i < half.rows ? 0 : 1; });
  expect_aligned(fitted(shape, half, {}, weights), mapped(half, turn), 1e-9);
}

TEST(Alignment, PassesOverHolesAndRaysThatDidNotReturn) {
  const Points surface = lumpy_surface(600, 1);
  const Points gaps =
      Points::from(100, 3, [](int i, int d) { return i % 2 == 0 && d == 1 ? nan : 0; });
  const Points moving = stacked(gaps, scaled(surface, 1, 0.05));
  for (const Motion motion : motions) {
    RegistrationOptions options = by_default(motion);
    options.matches = true;
    options.landmarks = {{7, 107}};
    const Fitted fit = fitted(stacked(surface, gaps), moving, options);
    EXPECT_LT(miss(fit.moved.block(100, 600, 0, 3), surface), 1e-5);
    EXPECT_TRUE(std::isnan(fit.moved(0, 0)));
    for (int m = 0; m < moving.rows; ++m)
      EXPECT_EQ(fit.moving_matches.at(m).index, std::max(m - 100, -1));
    EXPECT_EQ(fit.fixed_matches.at(650).index, -1);
    options.landmarks = {{7, 2}};
    EXPECT_THAT(refusal([&] { fitted(surface, moving, options); }),
                HasSubstr("a point that is NaN"));
  }
}

TEST(Alignment, ReportsTheOverlapAndTheResidualOfAPlainLoop) {
  const Points fixed = cap(lumpy_surface(1200, 1), row_major({0, 0, 1}, 3), 0.8);
  const Fitted fit = fitted(fixed, cap(lumpy_surface(900, 2), row_major({0, 0, -1}, 3), 0.6), {});
  const auto nearest = [](const Points& from, const Points& to) {
    std::vector<double> distances(from.rows, inf);
    for (int i = 0; i < from.rows; ++i) {
      for (int j = 0; j < to.rows; ++j) {
        const double gap =
            std::hypot(from(i, 0) - to(j, 0), from(i, 1) - to(j, 1), from(i, 2) - to(j, 2));
        if (gap > 0) distances[i] = std::min(distances[i], gap);
      }
    }
    std::sort(distances.begin(), distances.end());
    return distances;
  };
  const double spacing = nearest(fixed, fixed)[fixed.rows / 2];
  double near = 0;
  double misfit = 0;
  for (const double gap : nearest(fit.moved, fixed)) {
    near += gap <= 2 * spacing ? 1 : 0;
    misfit += gap <= 2 * spacing ? gap * gap : 0;
  }
  EXPECT_NEAR(fit.overlap, near / fit.moved.rows, 1e-12);
  EXPECT_NEAR(fit.residual, std::sqrt(misfit / near), 1e-12);
}

TEST(Alignment, TakesFourLaunchesAndOneWaitForEachRigidIteration) {
  const Points fixed = lumpy_surface(500, 1);
  const Points moving = lumpy_surface(400, 2);
  for (const bool as_the_paper : {false, true}) {
    Workspace workspace;
    const auto counts = [&](int iterations) {
      RegistrationOptions options = exactly(iterations, Motion::rigid);
      options.classic = as_the_paper;
      options.workspace = &workspace;
      return reference::counts_of([&] { fitted(fixed, moving, options); });
    };
    counts(2);
    const auto few = counts(2);
    const auto more = counts(7);
    EXPECT_EQ(more.launches.size() - few.launches.size(), 5 * 4);
    EXPECT_EQ(more.waits - few.waits, 5);
  }
}

}  // namespace
}  // namespace pairfold::test
