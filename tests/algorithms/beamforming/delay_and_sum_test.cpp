#include <pairfold/beamforming.hpp>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;
using Complexes = Matrix<std::complex<double>>;

struct Problem {
  Complexes spectra;
  Matrix<double> frequencies;
  Matrix<double> delays;
  Matrix<double> weights;
  double start_time = 0;
  /// If set, the frequencies are these, and go through a plan.
  std::optional<UniformGrid> uniform = {};
  double tolerance = 0;
};

template <class S>
Complexes image_of(const Problem& problem) {
  using Real = typename S::Real;
  using Layout = typename S::Layout;
  const auto image = poisoned<Kokkos::View<Complex<Real>*>>(problem.delays.rows);
  DelayAndSumOptions options;
  options.start_time = problem.start_time;
  options.check_finite = true;
  const auto spectra = upload<Layout>(Matrix<std::complex<Real>>(problem.spectra));
  const auto delays = upload<Layout>(Matrix<Real>(problem.delays));
  const auto weights = upload<Layout>(Matrix<Real>(problem.weights));
  if (problem.uniform) {
    DelayAndSumPlan(Device{}, *problem.uniform, {problem.tolerance})
        .sum(spectra, delays, weights, image, options);
  } else {
    delay_and_sum(Device{}, spectra, upload_column(Matrix<Real>(problem.frequencies)), delays,
                  weights, image, options);
  }
  return Complexes(download(image));
}

Problem random_problem(int pixels, int bins, int channels) {
  return {Complexes(reference::random_complex_matrix<float>(bins, channels, 1)),
          random_exact<float>(bins, 1, 2, -5, 20), random_exact<float>(pixels, channels, 3),
          random_exact<float>(pixels, channels, 4), 0.25};
}

Problem uniform_problem(int pixels, int bins, int channels, double step = 0.7) {
  Problem problem = random_problem(pixels, bins, channels);
  problem.delays = random_exact<float>(pixels, channels, 3, -2, 3);
  problem.uniform = {-3.3, step, bins};
  for (int k = 0; k < bins; ++k) problem.frequencies(k) = -3.3 + k * step;
  return problem;
}

Complexes plain_image(const Problem& p) {
  return reference::delay_and_sum(p.spectra, p.frequencies, p.delays, p.weights, p.start_time);
}

template <class S>
class DelayAndSum : public testing::Test {};
TYPED_TEST_SUITE(DelayAndSum, Settings, );

TYPED_TEST(DelayAndSum, MatchesAPlainLoopAtEveryEdge) {
  for (const auto& [pixels, bins] : edge_sizes) {
    for (const int channels : {0, 1, 5}) {
      const Problem problem = random_problem(pixels, bins, channels);
      EXPECT_LE(error_over_peak(image_of<TypeParam>(problem), plain_image(problem)),
                TypeParam::limit(2e-5, 1e-12))
          << sized(pixels, bins) << ", " << channels << " channels";
    }
  }
}

TYPED_TEST(DelayAndSum, APlanMatchesAPlainLoopAtEveryEdge) {
  for (const auto& [pixels, bins] : edge_sizes) {
    for (const int channels : {0, 3}) {
      const Problem problem = uniform_problem(pixels, bins, channels, bins % 2 == 0 ? 0.7 : -0.1);
      EXPECT_LE(error_over_peak(image_of<TypeParam>(problem), plain_image(problem)),
                TypeParam::limit(3e-6, 1e-11))
          << sized(pixels, bins) << ", " << channels << " channels";
    }
  }
}

// A lone bin is one term of the sum, and those at the band's ends are the hardest.
TYPED_TEST(DelayAndSum, APlanKeepsEveryTermWithinItsTolerance) {
  for (const int bins : {2, 31, 91, 256}) {
    Problem problem = uniform_problem(200, bins, 1);
    problem.weights.values.assign(200, 1);
    for (const double tolerance : {1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-8, 1e-11}) {
      if (tolerance < TypeParam::limit(1e-5, 0)) continue;
      problem.tolerance = tolerance;
      for (const int lone : {0, bins / 3, bins - 1}) {
        problem.spectra = Complexes::from(bins, 1, [&](int k, int) { return k == lone ? 1 : 0; });
        EXPECT_LE(error_over_peak(image_of<TypeParam>(problem), plain_image(problem)), tolerance)
            << "bin " << lone << " of " << bins;
      }
    }
  }
}

TEST(DelayAndSum, APlanTakesManyChannelsInBatches) {
  const Problem problem = uniform_problem(2, 4100, 70);
  using Plain = Setting<double, Kokkos::LayoutRight>;
  EXPECT_LE(error_over_peak(image_of<Plain>(problem), plain_image(problem)), 1e-10);
}

TEST(DelayAndSum, ALargeImageIsMadeInStrips) {
  const Problem problem = random_problem(1025, 1, 1024);
  using Plain = Setting<double, Kokkos::LayoutRight>;
  EXPECT_LE(error_over_peak(image_of<Plain>(problem), plain_image(problem)), 1e-12);
}

TEST(DelayAndSum, EchoesAddInPhaseAtTheirOwnDelays) {
  Problem problem = random_problem(3, 50, 7);
  problem.weights = {};
  problem.spectra = Complexes::from(50, 7, [&](int k, int e) {
    return std::polar(
        1.0, -2 * pi * problem.frequencies(k) * (problem.delays(1, e) - problem.start_time));
  });
  const Complexes image = image_of<Setting<double, Kokkos::LayoutLeft>>(problem);
  EXPECT_LE(std::abs(image(1) - 350.0), 1e-10);
  EXPECT_LE(std::abs(image(0)), 150);
}

TEST(DelayAndSum, BadInputIsNamed) {
  const auto problem_with = [](const auto& change) {
    Problem problem = random_problem(3, 4, 5);
    change(problem);
    return refusal([&] { image_of<Setting<float, Kokkos::LayoutRight>>(problem); });
  };
  EXPECT_EQ(problem_with([](Problem& p) { p.delays = Matrix<double>(5, 3); }),
            "pairfold::delay_and_sum: delays has shape 5 x 3 but must have shape N x 5");
  EXPECT_THAT(problem_with([](Problem& p) { p.frequencies = Matrix<double>(3); }),
              HasSubstr("frequencies has shape 3"));
  EXPECT_THAT(problem_with([](Problem& p) { p.weights = Matrix<double>(3, 1); }),
              HasSubstr("weights has shape 3 x 1"));
  EXPECT_THAT(problem_with([](Problem& p) {
                p.spectra(2, 1) = {0, nan};
              }),
              HasSubstr("spectra(2, 1) is not finite"));
  EXPECT_THAT(problem_with([](Problem& p) {
                p.uniform = {0, 1, 5};
              }),
              HasSubstr("spectra has shape 4 x 5 but must have shape 5 x N"));
  EXPECT_THAT(problem_with([](Problem& p) {
                p.uniform = {0, 1, std::int64_t{1} << 40};
              }),
              HasSubstr("frequencies.count is"));
}

}  // namespace
}  // namespace pairfold::test
