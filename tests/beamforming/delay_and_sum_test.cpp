#include <pairfold/beamforming.hpp>

#include <fstream>
#include <nlohmann/json.hpp>
#include <pairfold/io/npy.hpp>

#include "support/cases.hpp"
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
};

template <class S>
Complexes image_of(const Problem& problem) {
  using Real = typename S::Real;
  using Layout = typename S::Layout;
  const auto image = poisoned<Kokkos::View<Complex<Real>*>>(problem.delays.rows);
  DelayAndSumOptions options;
  options.start_time = problem.start_time;
  options.check_finite = true;
  delay_and_sum(Device{}, upload<Layout>(Matrix<std::complex<Real>>(problem.spectra)),
                upload_column(Matrix<Real>(problem.frequencies)),
                upload<Layout>(Matrix<Real>(problem.delays)),
                upload<Layout>(Matrix<Real>(problem.weights)), image, options);
  return Complexes(download(image));
}

Problem random_problem(int pixels, int bins, int channels) {
  return {Complexes(reference::random_complex_matrix<float>(bins, channels, 1)),
          random_exact<float>(bins, 1, 2, -5, 20), random_exact<float>(pixels, channels, 3),
          random_exact<float>(pixels, channels, 4), 0.25};
}

Complexes plain_image(const Problem& p) {
  return reference::delay_and_sum(p.spectra, p.frequencies, p.delays, p.weights, p.start_time);
}

struct Line {
  double from;
  double to;
  int count;

  double operator[](int i) const { return from + (to - from) * i / (count - 1); }
};

/// A linear array's record, with its bins from `first_bin` to just below `end_bin`.
struct Recording {
  std::string samples;
  std::string parameters;
  int first_bin;
  int end_bin;
  Line x;
  Line z;
  double f_number;
};

Complexes spectra_of(const Matrix<double>& rf, int first_bin, int bins) {
  const auto roots = Complexes::from(
      rf.rows, 1, [&](int t, int) { return std::polar(2.0 / rf.rows, -2 * pi * t / rf.rows); });
  return Complexes::from(bins, rf.columns, [&](int bin, int e) {
    std::complex<double> sum = 0;
    for (int t = 0, phase = 0; t < rf.rows; ++t) {
      sum += rf(t, e) * roots(phase);
      phase += first_bin + bin;
      if (phase >= rf.rows) phase -= rf.rows;
    }
    return sum;
  });
}

Problem recorded_problem(const std::filesystem::path& folder, const Recording& recording) {
  const auto json = nlohmann::json::parse(std::ifstream(folder / recording.parameters));
  const auto transmit = json.at("tx_delays").get<std::vector<double>>();
  const auto speed = json.at("c").get<double>();
  const Matrix<double> rf = read_matrix(folder / recording.samples);
  const int channels = rf.columns;
  const double half_width = json.at("pitch").get<double>() * (channels - 1) / 2;
  const Line elements{-half_width, half_width, channels};
  const Line emitters{-half_width, half_width, 4 * channels};
  const int bins = recording.end_bin - recording.first_bin;
  const int pixels = recording.x.count * recording.z.count;

  Problem problem{spectra_of(rf, recording.first_bin, bins), Matrix<double>(bins),
                  Matrix<double>(pixels, channels), Matrix<double>(pixels, channels),
                  json.at("t0").get<double>()};
  const auto rate = json.at("fs").get<double>();
  for (int k = 0; k < bins; ++k)
    problem.frequencies(k) = (recording.first_bin + k) * rate / rf.rows;
  for (int p = 0; p < pixels; ++p) {
    const double x = recording.x[p % recording.x.count];
    const double z = recording.z[p / recording.x.count];
    double arrival = inf;
    for (int q = 0; q < emitters.count; ++q) {
      const double place = Line{0, channels - 1.0, emitters.count}[q];
      const int left = std::min(static_cast<int>(place), channels - 2);
      const double fired = transmit[left] + (place - left) * (transmit[left + 1] - transmit[left]);
      arrival = std::min(arrival, fired + std::hypot(x - emitters[q], z) / speed);
    }
    for (int e = 0; e < channels; ++e) {
      problem.delays(p, e) = arrival + std::hypot(x - elements[e], z) / speed;
      const double sample = (problem.delays(p, e) - problem.start_time) * rate;
      const bool recorded = sample >= 0 && sample <= rf.rows - 2;
      problem.weights(p, e) =
          recorded && 2 * recording.f_number * std::abs(x - elements[e]) <= z ? 1 : 0;
    }
  }
  return problem;
}

template <class S>
void expect_image(const std::string& name, const Recording& recording) {
  const auto folder = public_cases("beamforming");
  if (!folder) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  const io::NpyArray stored = io::read_npy(*folder / name);
  const auto expected = Complexes::from(static_cast<int>(stored.values.size()), 1, [&](int p, int) {
    return std::complex(stored.values[p], stored.imaginary[p]);
  });
  EXPECT_LE(error_over_peak(image_of<S>(recorded_problem(*folder, recording)), expected),
            S::limit(2e-4, 1e-9));
}

template <class S>
class DelayAndSum : public testing::Test {};
TYPED_TEST_SUITE(DelayAndSum, Settings, );

TYPED_TEST(DelayAndSum, MatchesNumPyOnSimulatedPoints) {
  expect_image<TypeParam>("simulated_fourier_f1p5_29x25.npy", {"simulated_points_rf.npy",
                                                               "simulated_points.json",
                                                               1,
                                                               1408,
                                                               {-1.2e-3, 1.2e-3, 25},
                                                               {29.66e-3, 30.36e-3, 29},
                                                               1.5});
}

TYPED_TEST(DelayAndSum, MatchesNumPyOnARealDisk) {
  expect_image<TypeParam>("disk_fourier_f1_26x26.npy", {"disk_frame0_rf.npy",
                                                        "disk.json",
                                                        168,
                                                        334,
                                                        {-12.5e-3, 12.5e-3, 26},
                                                        {10e-3, 35e-3, 26},
                                                        1});
}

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
}

}  // namespace
}  // namespace pairfold::test
