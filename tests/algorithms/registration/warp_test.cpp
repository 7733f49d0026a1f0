// Non-rigid fits with no options, and the transforms that they give.
#include "fitting.hpp"

namespace pairfold::test {
namespace {

const RegistrationOptions warp = by_default(Motion::nonrigid);

/// A tube that is bent into a U. Its legs lie close together, until they are spread by an angle.
Points pair_of_legs(double spread) {
  constexpr int around = 20;
  constexpr int along = 140;
  const double pi = std::acos(-1.0);
  return Points::from(around * along, 3, [&](int i, int d) {
    const int ring = i / around;
    const double s = 2.0 * ring / (along - 1) - 1;
    const double bend = std::clamp(8 * s, -1.0, 1.0) * (pi / 2 - spread);
    const double leg = 1.8 * std::max(std::abs(s) - 0.125, 0.0);
    const double angle = 2 * pi * (i + 0.5 * (ring % 2)) / around;
    const double radius = 0.1 * (1 + 0.15 * std::sin(9 * s));
    const double out = 0.135 + radius * std::cos(angle);
    if (d == 2) return radius * std::sin(angle);
    return d == 0 ? out * std::sin(bend) + std::copysign(leg, s) * std::cos(bend)
                  : out * std::cos(bend) - leg * std::abs(std::sin(bend));
  });
}

TEST(Warp, FindsThePoseAndTheSizeAsWell) {
  const Points shape = lumpy_surface(700, 1);
  const Points fixed = bent(shape, 0.1);
  const Points moving = mapped(shape, scaled(rotation_about(1, 2, 3, 140), 30), 500);
  const Fitted fit = fitted(fixed, moving, warp);
  EXPECT_TRUE(fit.verdict.is_sound());
  EXPECT_LT(miss(fit.moved, fixed), 1e-4);
  EXPECT_TRUE(fit.transform.anchors.empty());
}

TEST(Warp, PartsLimbsThatLieClose) {
  const Points moving = pair_of_legs(0);
  const Points fixed = pair_of_legs(0.5);
  const Fitted fit = fitted(fixed, moving, warp);
  EXPECT_EQ(fit.transform.anchors.size(), moving.values.size());
  RegistrationOptions through_space = warp;
  through_space.geodesic = 0;
  EXPECT_LT(miss(fit.moved, fixed), miss(fitted(fixed, moving, through_space).moved, fixed) / 2);
  EXPECT_LT(miss(fit.moved, fixed), 0.06);
}

TEST(Warp, DoesNotStretchAPartOverTheWhole) {
  const Points all = lumpy_surface(2400, 1);
  const Points part = rows_where(all, [&](int i) { return all(i, 0) + all(i, 1) > 0; });
  const Fitted fit = fitted(bent(all, 0.02), mapped(part, rotation_about(1, 0, 1, 100)), warp);
  EXPECT_TRUE(fit.verdict.is_sound());
  EXPECT_LT(miss(fit.moved, bent(part, 0.02)), 0.01);
}

TEST(Warp, DoesNotCrowdThePointsWhereTheOtherSetIsDense) {
  const Points many = lumpy_surface(6000, 1);
  const Points fixed = rows_where(many, [&](int i) { return many(i, 0) > 0.3 || i % 6 == 0; });
  const Points moving = lumpy_surface(2000, 2);
  EXPECT_LT(miss(fitted(fixed, moving, warp).moved, moving), 0.1);
}

TEST(Warp, OfManyPointsIsFittedToFewerAndMeetsItsLandmarks) {
  const Points moving = lumpy_surface(32'000, 1);
  const Points fixed = bent(moving, 0.05);
  RegistrationOptions options = warp;
  options.max_iterations = 12;
  options.stop = 0;
  options.landmark_error = 1e-6;
  for (int row = 0; row < 32'000; row += 1000) options.landmarks.push_back({row, row});
  const Fitted fit = fitted(fixed, scaled(moving, 1000), options);  // in another unit
  EXPECT_EQ(fit.iterations, 12);
  EXPECT_LT(miss(fit.moved, fixed), miss(moving, fixed) / 3);
  EXPECT_LT(miss(fit.moved.every(1000), fixed.every(1000)), 1e-4);
}

TEST(Warp, EndsAlthoughAStrayIsVeryFarAlongTheSurface) {
  const Points fixed = lumpy_surface(300, 1);
  RegistrationOptions options = warp;
  options.geodesic = 0.5;
  const Fitted fit = fitted(fixed, stacked(fixed, row_major({3e4, 1e4, 2e4}, 3)), options);
  EXPECT_TRUE(std::isfinite(largest_gap(fit.moved, fit.moved)));
}

TEST(Warp, OfAStraightLineIsNotUpsetByItsFreeRoll) {
  const Points line = Points::from(200, 3, [](int i, int d) { return i * (d + 1.0); });
  EXPECT_LT(miss(fitted(line, scaled(line, 1, 1), warp).moved, line), 0.05);
}

TEST(Warp, OfASurfaceOntoASolidIsNoSuccess) {
  EXPECT_TRUE(
      fitted(random_matrix<double>(1500, 3, 1), lumpy_surface(600, 2), warp).verdict.is_wrong());
}

Transform with_offsets(const Points& anchors, const Points& offsets) {
  const auto by_rows = [](const Points& points) {
    std::vector<double> values;
    values.reserve(points.values.size());
    for (int at = 0; at < points.rows * 3; ++at) values.push_back(points(at / 3, at % 3));
    return values;
  };
  return {{1, 0, 0, 0, 1, 0, 0, 0, 1}, {0, 0, 0}, {}, {}, 0, by_rows(anchors), by_rows(offsets)};
}

TEST(Offsets, AreExactAtTheAnchorsAndSmoothBetweenThem) {
  const auto on_map = [](const Points& points) { return scaled(points, 1, 1e6); };
  const auto offsets_at = [](const Points& points) {
    const Points moved = bent(points, 0.2);
    return Points::from(points.rows, 3, [&](int i, int d) { return moved(i, d) - points(i, d); });
  };
  const Points between = lumpy_surface(500, 2);
  std::vector<double> errors;
  for (const int count : {1, 5, 1000, 16'000}) {
    const Points anchors = lumpy_surface(count, 1);
    const Transform transform = with_offsets(on_map(anchors), offsets_at(anchors));
    const Points some = anchors.every(count / 100 + 1);
    EXPECT_LT(largest_gap(transformed(transform, on_map(some)), on_map(bent(some, 0.2))), 1e-8);
    errors.push_back(miss(transformed(transform, on_map(between)), on_map(bent(between, 0.2))));
    const Points far = scaled(between, 1e4);
    EXPECT_LT(largest_gap(transformed(transform, far), far), 0.25);
  }
  EXPECT_LT(errors[2], 2e-3);
  EXPECT_LT(errors[3], errors[2] / 6) << "anchors four times as close give only the first order";
}

TEST(Offsets, ThatDoNotMatchTheirAnchorsAreRefused) {
  const Points points = lumpy_surface(4, 1);
  EXPECT_THAT(refusal([&] { transformed(with_offsets(points, points.every(2)), points); }),
              HasSubstr("transform.offsets has 6 values"));
}

}  // namespace
}  // namespace pairfold::test
