#include <numeric>

#include <pairfold/reference/counts.hpp>

#include "plain_cpd.hpp"

namespace pairfold::test {
namespace {

template <class S>
class Register : public testing::Test {};
TYPED_TEST_SUITE(Register, Settings, );

TYPED_TEST(Register, FollowsThePlainAlgorithmInAnyDimension) {
  using Real = typename TypeParam::Real;
  int seed = 0;
  for (const int dimensions : {1, 2, 3, 4, 9}) {
    for (const Motion motion : motions) {
      for (const bool extras : {false, true}) {
        SCOPED_TRACE(std::to_string(dimensions) + "-D, seed " + std::to_string(++seed));
        const Points shape = random_exact<Real>(70 + seed, dimensions, seed, -1, 1);
        const Points fixed(Matrix<Real>(with_noise(bent(shape, 0.1), 0.1, seed + 100)));
        const Points moving = shape.block(0, 61, 0, dimensions);
        const Points weights = random_exact<Real>(fixed.rows, 1, seed + 200, 0, 2);
        RegistrationOptions options = exactly(6, motion);
        options.normalize = false;
        if (extras) {
          options.outliers = 0.2;
          options.scale = false;
          options.beta = 0.8;
          options.lambda = 30;
          options.landmarks = {{3, 3}, {65, 17}};
          options.landmark_error = 0.3;
        }
        const Fitted fit =
            fitted<Real, typename TypeParam::Layout>(fixed, moving, options, weights);
        const Fitted expected = plain::registered(fixed, moving, options, weights);
        const double limit = TypeParam::limit(2e-5, 1e-10);
        EXPECT_LE(largest_gap(fit.moved, expected.moved), limit);
        EXPECT_LE(largest_gap(transformed(fit.transform, moving), expected.moved), limit);
        EXPECT_NEAR(std::sqrt(fit.sigma2), std::sqrt(expected.sigma2), limit);
        EXPECT_EQ(fit.iterations, 6);
      }
    }
  }
}

TEST(Register, SkippedTilesStayWithinTheToleranceAmongFarPoints) {
  const Points moving = lumpy_surface(160, 1);
  Points fixed = with_noise(bent(lumpy_surface(200, 1), 0.03), 0.005, 2);
  for (int n = 0; n < 5; ++n) fixed(40 * n, n % 3) += 0.1 * (n + 1);
  const Points weights = random_matrix<double>(fixed.rows, 1, 3);
  for (const double outliers : {0.0, 0.3}) {
    RegistrationOptions options = exactly(30, Motion::affine);
    options.normalize = false;
    options.outliers = outliers;
    const Points expected = plain::registered(fixed, moving, options, weights).moved;
    for (const double tolerance : {1e-12, 1e-8, 1e-4, 1e-2}) {
      options.tolerance = tolerance;
      EXPECT_LE(largest_gap(fitted(fixed, moving, options, weights).moved, expected), tolerance);
    }
  }
}

TEST(Register, AClusterManySigmasAwayStillPullsWithoutOutliers) {
  const Points moving = lumpy_surface(600, 1);
  const Points cluster = scaled(lumpy_surface(600, 2), 0.1, 3);
  const auto fixed = Points::from(
      1200, 3, [&](int i, int d) { return i < 600 ? moving(i, d) : cluster(i - 600, d); });
  RegistrationOptions options = exactly(1, Motion::affine);
  options.normalize = false;
  options.sigma2 = 0.05;
  const Points posterior = plain::posterior(fixed, moving, options.sigma2, 0);
  EXPECT_LE(largest_gap(fitted(fixed, moving, options).moved,
                        plain::maximise(fixed, moving, posterior, options.sigma2, options)),
            1e-9);
}

TEST(Register, MergedCellsStandAtTheirPointsMean) {
  const Points moving = lumpy_surface(5000, 1);
  const Points fixed = mapped(lumpy_surface(5000, 2), rotation_about(1, 2, 3, 20), 1);
  const double gap = largest_gap(fitted(fixed, moving, exactly(2, Motion::rigid, 1e-5)).moved,
                                 fitted(fixed, moving, exactly(2, Motion::rigid)).moved);
  EXPECT_GT(gap, 1e-9) << "no cells were merged";
  EXPECT_LE(gap, 4e-4);
}

TEST(Register, AWarpStopsWhenItsPenalisedEnergyDoes) {
  const Points y = lumpy_surface(60, 1);
  const Points x = with_noise(bent(y, 0.3), 0.1, 2);
  RegistrationOptions options = classic(Motion::nonrigid);
  options.normalize = false;
  options.lambda = 100;
  options.sigma2 = 0.5;
  options.stop = 1e-6;
  Points z = y;
  double sigma2 = options.sigma2;
  double penalty = 0;
  int iterations = 0;
  for (double last = inf, gain = inf; gain >= *options.stop; ++iterations) {
    double energy = penalty / x.rows + 1.5 * std::log(sigma2);
    const Points sums = plain::times(plain::ones(1, y.rows), plain::gaussians(z, x, sigma2));
    for (const double sum : sums.values) energy -= std::log(sum) / x.rows;
    gain = std::exchange(last, energy) - energy;
    const Points p = plain::posterior(x, z, sigma2, 0);
    z = plain::maximise(x, y, p, sigma2, options);
    // At the optimum, lambda sigma2 W is the residual, and G W the displacement.
    penalty = 0;
    for (int m = 0; m < y.rows; ++m) {
      for (int n = 0; n < x.rows; ++n) {
        for (int d = 0; d < 3; ++d)
          penalty += p(m, n) * (x(n, d) - z(m, d)) * (z(m, d) - y(m, d)) / (2 * sigma2);
      }
    }
    sigma2 = plain::trace(plain::times(p, plain::distances2(x, z))) / (3 * x.rows);
  }
  EXPECT_EQ(fitted(x, y, options).iterations, iterations);
}

TEST(Register, TheRankOfTheWarpFollowsFromTheTolerance) {
  const Points moving = lumpy_surface(500, 1);
  const Points fixed = with_noise(bent(moving, 0.1), 0.01, 2);
  const Fitted exact = fitted(fixed, moving, exactly(25, Motion::nonrigid));
  std::size_t size = exact.transform.centres.size();
  EXPECT_LT(size, moving.values.size() / 2);
  for (const double tolerance : {1e-6, 1e-4, 1e-2}) {
    const Fitted fit = fitted(fixed, moving, exactly(25, Motion::nonrigid, tolerance));
    EXPECT_LE(largest_gap(fit.moved, exact.moved), tolerance);
    EXPECT_LT(fit.transform.centres.size(), size);
    size = fit.transform.centres.size();
  }
}

TEST(Register, CoarseToFineEndsWhereTheExactFitDoes) {
  const Points moving = lumpy_surface(3500, 1);
  const Points weights = random_matrix<double>(moving.rows, 1, 2);
  for (const Motion motion : {Motion::rigid, Motion::nonrigid}) {
    const Points shape = motion == Motion::nonrigid ? bent(moving, 0.05) : moving;
    const Points fixed = with_noise(mapped(shape, rotation_about(3, 1, 2, 8)), 0.004, 3);
    RegistrationOptions options = classic(motion);
    options.float_pairs = true;
    options.landmarks = {{5, 5}, {3000, 3000}};
    options.landmark_error = 0.05;
    const Fitted exact = fitted(fixed, moving, options, weights);
    options.tolerance = 1e-4;
    const Fitted fast = fitted(fixed, moving, options, weights);
    EXPECT_TRUE(exact.converged && fast.converged);
    EXPECT_LE(largest_gap(fast.moved, exact.moved), 1e-4);
    EXPECT_NEAR(fast.sigma2 / exact.sigma2, 1, 1e-3);
  }
}

TEST(Register, ASmallSigmaThatGrowsMergesThePointsAgain) {
  const Points moving = lumpy_surface(12'000, 1);
  RegistrationOptions options = exactly(6, Motion::affine, 1e-4);
  options.sigma2 = 1e-6;
  const Points fixed = with_noise(moving, 0.3, 2);
  std::vector<std::int64_t> sizes;
  for (const auto& launch :
       reference::counts_of([&] { fitted(fixed, moving, options); }).launches) {
    if (launch.kernel == "pairfold::registration::pack_moved") sizes.push_back(launch.threads);
  }
  EXPECT_EQ(sizes.front(), moving.rows);
  EXPECT_LT(sizes.back(), moving.rows / 4);
}

TEST(Register, NoiseFarAboveTheSpacingConvergesOnMergedCells) {
  const Points moving = lumpy_surface(15'000, 1).column_range(0, 2);
  const Points fixed = with_noise(scaled(moving, 1, 3), 0.3, 2);
  RegistrationOptions options = classic(Motion::rigid, 1e-4);
  options.scale = false;
  const Fitted fit = fitted(fixed, moving, options);
  EXPECT_TRUE(fit.converged);
  EXPECT_NEAR(std::sqrt(fit.sigma2), 0.3, 0.01);
  EXPECT_LE(largest_gap(fit.moved, scaled(moving, 1, 3)), 0.05);
}

TEST(Register, MatchesAreTheLargestPosteriorsOfEachRowAndColumn) {
  for (const int dimensions : {2, 3, 5}) {
    const Points moving = random_matrix<double>(150, dimensions, 1);
    const Points fixed = with_noise(moving.every(2), 0.05, 2);
    RegistrationOptions options = exactly(12, Motion::rigid);
    options.normalize = false;
    options.outliers = 0.1;
    options.matches = true;
    const Fitted fit = fitted(fixed, moving, options);
    const auto expect_row_maxima = [](const std::vector<Match>& matches, const Points& p) {
      ASSERT_EQ(matches.size(), p.rows);
      for (int i = 0; i < p.rows; ++i) {
        int best = 0;
        for (int j = 0; j < p.columns; ++j) best = p(i, j) > p(i, best) ? j : best;
        EXPECT_EQ(matches[i].index, p(i, best) > 0x1p-53 ? best : -1);
        EXPECT_NEAR(matches[i].probability, p(i, best), 1e-11);
      }
    };
    const Points p = plain::posterior(fixed, fit.moved, fit.sigma2, *options.outliers);
    expect_row_maxima(fit.moving_matches, p);
    expect_row_maxima(fit.fixed_matches, plain::transposed(p));
  }
}

}  // namespace
}  // namespace pairfold::test
