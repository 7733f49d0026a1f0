// The folds, and waves that have receivers of their own, beside plain loops over every term.
#include "imaging.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

/// Ten plane waves: more than share their ways back at once.
Scan compound_scan() {
  Scan scan{{Probe::linear(21, 3e-4), {}, {8e6, 2.1e6, 5.3e-6}, 90, 1500},
            pixel_grid({-4.03e-3, 4e-3, 9}, {1.5e-3, 13e-3, 8}),
            {0.8, Interpolation::linear, Window::tukey}};
  for (int v = 0; v < 10; ++v) scan.acquisition.waves.push_back(Wave::plane(0.03 * v));
  return scan;
}

Records noise_in(const Scan& scan, int frames) {
  return Records(
      reference::random_complex_matrix<float>(90, scan.channels() * scan.waves() * frames, 3));
}

struct Term {
  double weight;
  std::complex<double> echo;
};

std::vector<Term> terms_of(const Scan& scan, const Records& data, int p, int frame) {
  const Acquisition& given = scan.acquisition;
  const Point3 x = scan.pixel(p);
  std::vector<Term> terms;
  for (int v = 0; v < scan.waves(); ++v) {
    const Wave& wave = given.waves[v];
    const double down =
        (x[0] - given.probe.positions[0][0]) * wave.direction[0] + x[2] * wave.direction[2];
    for (int channel = 0; channel < scan.channels(); ++channel) {
      const int e = wave.receivers.empty() ? channel : static_cast<int>(wave.receivers[channel]);
      if (e < 0) continue;
      const double tau = (down + separation(x, given.probe.positions[e])) / given.sound_speed;
      const double u = (tau - given.sampling.start_time) * given.sampling.sampling_frequency;
      const double weight = reference::aperture_weight(given.probe, e, x, scan.settings);
      if (weight == 0 || u < 0 || u > 88) continue;
      const int column = channel + scan.channels() * (v + scan.waves() * frame);
      terms.push_back({weight, Interpolated{data, scan.settings.interpolation}(column, u) *
                                   reference::turned(given.sampling.centre_frequency * tau)});
    }
  }
  return terms;
}

std::complex<double> folded(const std::vector<Term>& terms, Fold fold) {
  std::complex<double> sum = 0;
  std::complex<double> pairs = 0;
  std::complex<double> earlier_roots = 0;
  double weights = 0;
  double energy = 0;
  for (const auto& [weight, echo] : terms) {
    sum += weight * echo;
    weights += weight;
    energy += weight * std::norm(echo);
    const std::complex<double> root = weight * echo / std::sqrt(std::abs(echo));
    pairs += root * earlier_roots;
    earlier_roots += root;
  }
  if (fold == Fold::multiply_and_sum) return pairs;
  return fold == Fold::sum || terms.empty() ? sum : sum * (std::norm(sum) / (weights * energy));
}

void expect_folded(Scan scan, int frames, double scale = 1) {
  const Records unit = noise_in(scan, frames);
  const Records data =
      Records::from(unit.rows, unit.columns, [&](int n, int e) { return scale * unit(n, e); });
  const Records expected = Records::from(scan.pixels.rows, frames, [&](int p, int frame) {
    return folded(terms_of(scan, data, p, frame), scan.settings.fold);
  });
  for (const bool single : {false, true}) {
    scan.single = single;
    EXPECT_LE(error_over_peak(scan.image(data), expected), scan.limit())
        << "fold " << static_cast<int>(scan.settings.fold) << ", " << frames << " frames, single "
        << single;
  }
}

constexpr Fold every_fold[]{Fold::sum, Fold::coherence_factor, Fold::multiply_and_sum};

TEST(Folds, MatchPlainLoopsOverAllWavesAndElements) {
  Scan scan = compound_scan();
  for (const Fold fold : every_fold) {
    for (const int frames : {1, 5, 19}) {
      scan.settings.fold = fold;
      scan.settings.interpolation = frames == 5 ? Interpolation::cubic : Interpolation::linear;
      scan.settings.window = frames == 19 ? Window::boxcar : Window::tukey;
      expect_folded(scan, frames);
    }
  }
}

TEST(Folds, HoldForEchoesWhoseSquaresVanishInFloat) {
  Scan scan = compound_scan();
  for (const Fold fold : {Fold::coherence_factor, Fold::multiply_and_sum}) {
    scan.settings.fold = fold;
    for (const double scale : {0x1p-83, 0x1p-35, 0x1p40}) expect_folded(scan, 1, scale);
  }
}

TEST(Folds, DarkenWhatLiesBesideAScatterer) {
  Scan scan{{Probe::linear(48, 3e-4), {Wave::plane()}, {40e6, 5e6, 1e-5}, 400},
            pixel_grid({0, 2e-3, 21}, {10e-3, 10e-3, 1}),
            {0.75}};
  const Records iq = reference::simulate_iq(
      scan.acquisition, [](const Point3& x) { return x[2] / 1540; }, {{0, 0, 10e-3}});
  const auto side_lobes = [&](Fold fold) {
    scan.settings.fold = fold;
    const Records image = scan.image(iq);
    double largest = 0;
    for (int p = 5; p < image.rows; ++p) largest = std::max(largest, std::abs(image(p)));
    return std::pair(image(0), largest / std::abs(image(0)));
  };
  const auto [peak, plain] = side_lobes(Fold::sum);
  const auto [coherent_peak, coherent] = side_lobes(Fold::coherence_factor);
  EXPECT_LE(std::abs(coherent_peak / peak - 1.0), 1e-3);
  EXPECT_LE(coherent, plain / 10);
  EXPECT_LE(side_lobes(Fold::multiply_and_sum).second, plain / 2);
}

TEST(Folds, OtherThanTheSumNeedAComplexImage) {
  Scan scan = compound_scan();
  scan.settings.fold = Fold::multiply_and_sum;
  EXPECT_THAT(refusal([&] { scan.image(real_parts(noise_in(scan, 1)), Form::rf_to_real); }),
              HasSubstr("need a complex image"));
}

TEST(Receivers, MayDifferByWave) {
  Scan scan = compound_scan();
  for (int v = 0; v < scan.waves(); ++v) {
    // A multiplexer's window, which wraps around the channels, with one that is not connected.
    for (int channel = 0; channel < 8; ++channel) {
      const int e = v + (channel + 8 - v % 8) % 8 + (v > 6 ? 4 : 0);
      scan.acquisition.waves[v].receivers.push_back(channel == v ? -1 : e);
    }
  }
  for (const Fold fold : every_fold) {
    scan.settings = {0.4, Interpolation::linear};
    scan.settings.fold = fold;
    for (const int frames : {1, 4}) expect_folded(scan, frames);
  }
}

TEST(Receivers, ThatAreWrongAreNamed) {
  const auto refused = [](std::vector<std::int64_t> first, std::vector<std::int64_t> second) {
    Scan scan = compound_scan();
    scan.acquisition.waves.resize(2);
    scan.acquisition.waves[0].receivers = std::move(first);
    scan.acquisition.waves[1].receivers = std::move(second);
    return refusal([&] { scan.verdict(); });
  };
  EXPECT_THAT(refused({0, 1}, {}), HasSubstr("waves[1].receivers has 0 values but must have 2"));
  EXPECT_THAT(refused({}, {0, 1}), HasSubstr("waves[1].receivers has 2 values but must have 21"));
  EXPECT_THAT(refused({0, 21}, {0, 1}), HasSubstr("names element 21, but the probe has 21"));
  EXPECT_THAT(refused({0, 1}, {4, 4}), HasSubstr("names element 4, counted from 0, twice"));
}

TEST(Receivers, DecideWhetherEchoesReachTheImage) {
  Scan scan = compound_scan();
  scan.acquisition.waves.resize(1);
  scan.settings = {3, Interpolation::linear};
  scan.pixels = pixel_grid({2e-3, 3e-3, 5}, {5e-3, 8e-3, 5});
  scan.acquisition.waves[0].receivers = {18, 19};
  EXPECT_TRUE(scan.verdict().is_sound());
  scan.acquisition.waves[0].receivers = {0, 1};
  EXPECT_TRUE(scan.verdict().is_wrong());
}

}  // namespace
}  // namespace pairfold::test
