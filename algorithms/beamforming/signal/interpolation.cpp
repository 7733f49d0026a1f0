#include "interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include <pairfold/backends/fft_plans.hpp>
#include <pairfold/detail/constants.hpp>

namespace pairfold::bf {
namespace {

using detail::pi;

/// The polynomials through kernel(distance from the position to each tap) at Chebyshev's nodes.
template <class Kernel>
TapTable fit_taps(int count, int terms, const Kernel& kernel) {
  std::vector<long double> nodes(terms);
  for (int i = 0; i < terms; ++i) nodes[i] = std::cos(pi * (i + 0.5) / terms);
  TapTable table{count, {}};
  for (int tap = 0; tap < count; ++tap) {
    std::vector<long double> c(terms);
    for (int i = 0; i < terms; ++i) c[i] = kernel(tap - (count - 1 + nodes[i]) / 2);
    // Divided differences, and then from Newton's form to powers.
    for (int order = 1; order < terms; ++order) {
      for (int i = terms - 1; i >= order; --i) {
        c[i] = (c[i] - c[i - 1]) / (nodes[i] - nodes[i - order]);
      }
    }
    for (int order = terms - 2; order >= 0; --order) {
      for (int i = order; i < terms - 1; ++i) c[i] -= nodes[order] * c[i + 1];
    }
    table.coefficients.insert(table.coefficients.end(), c.rbegin(), c.rend());
  }
  return table;
}

/// I0(beta sqrt(1 - (2 d / width)^2)), scaled to a peak of 1. Its transform has a closed form.
class KaiserBessel {
 public:
  /// `edge` is the highest frequency, in cycles per sample. Beta is that of Beatty, Nishimura and
  /// Pauly (2005).
  KaiserBessel(int width, double edge)
      : width_(width),
        beta_squared_(pi * pi * (std::pow(width * (1 - edge), 2) - 0.8)),
        peak_(bessel_of_root(beta_squared_)) {}

  long double operator()(long double distance) const {
    const long double x = 2 * distance / width_;
    return bessel_of_root(beta_squared_ * (1 - x * x)) / peak_;
  }

  double transform(double frequency) const {
    const double root = std::sqrt(beta_squared_ - std::pow(pi * width_ * frequency, 2));
    return width_ * std::sinh(root) / root / static_cast<double>(peak_);
  }

 private:
  /// I0(sqrt(square))
  static long double bessel_of_root(long double square) {
    long double sum = 1;
    long double term = 1;
    for (int k = 1; term > 1e-19L * sum; ++k) sum += term *= square / (4 * k * k);
    return sum;
  }

  int width_;
  double beta_squared_;
  long double peak_;
};

/// The largest relative error in interpolating a tone, over the band and the positions.
double worst_tone_error(const TapTable& table, const KaiserBessel& kernel, double edge) {
  constexpr int positions = 16;
  constexpr int tones = 24;
  const Taps<double> taps = table.at(table.coefficients.data());
  double worst = 0;
  for (int position = 0; position <= positions; ++position) {
    const double fraction = 1.0 * position / positions;
    double weights[most_taps];
    for (int tap = 0; tap < taps.count; ++tap) taps.weigh<1, 1>(tap, &fraction, &weights[tap]);
    for (int tone = 0; tone <= tones; ++tone) {
      const double frequency = edge * std::sqrt(1.0 * tone / tones);  // errors crowd at the edge
      const std::complex<double> step = std::polar(1.0, 2 * pi * frequency);
      std::complex<double> sum = 0;
      for (int tap = taps.count - 1; tap >= 0; --tap) sum = sum * step + weights[tap];
      sum *= std::polar(1 / kernel.transform(frequency),
                        -2 * pi * frequency * (taps.count / 2.0 - 1 + fraction));
      worst = std::max(worst, std::abs(sum - 1.0));
    }
  }
  return worst;
}

std::int64_t transform_length(std::int64_t bins, bool prefer_short) {
  const std::int64_t twice = backends::fast_fft_length(std::max<std::int64_t>(2 * bins, 32));
  std::int64_t power = 32;
  while (5 * power < 7 * bins) power *= 2;
  return prefer_short ? std::min(power, twice) : twice;
}

}  // namespace

TapTable taps_in_time(Interpolation rule) {
  if (rule == Interpolation::nearest) return {1, {1}};
  if (rule == Interpolation::linear) return {2, {-0.5, 0.5, 0.5, 0.5}};
  return fit_taps(4, 4, [](double distance) {
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - d / 2) * d - 4) * d + 2;
  });
}

Gridding design_gridding(std::int64_t bins, double tolerance, bool prefer_short_transform) {
  // A short transform's correction is steep, and would magnify rounding past a tight tolerance.
  const std::int64_t length = transform_length(bins, prefer_short_transform && tolerance >= 1e-5);
  const std::int64_t centre = bins / 2;
  const double edge = static_cast<double>(centre) / static_cast<double>(length);
  const double allowed = 0.8 * tolerance;  // the error is only sampled
  const double decay_per_tap = pi * std::sqrt(1 - 2 * edge);

  int count = std::clamp(static_cast<int>(-std::log(tolerance) / decay_per_tap), 2, most_taps);
  const auto meets = [&](int terms) {
    const KaiserBessel kernel(count, edge);
    return worst_tone_error(fit_taps(count, terms, kernel), kernel, edge) <= allowed;
  };
  while (count < most_taps && !meets(count + 3)) ++count;
  int terms = count + 3;
  while (terms > 2 && meets(terms - 1)) --terms;

  const KaiserBessel kernel(count, edge);
  std::vector<double> correction(bins);
  for (std::int64_t k = 0; k < bins; ++k) {
    correction[k] =
        1 / kernel.transform(static_cast<double>(k - centre) / static_cast<double>(length));
  }
  return {length, centre, fit_taps(count, terms, kernel), correction};
}

}  // namespace pairfold::bf
