// A Lorentz oscillator against its closed form, in every direction.
#include <complex>

#include "spectra.hpp"

namespace pairfold::test {
namespace {

struct Oscillator {
  double at_infinity;

  std::complex<double> permittivity(double w) const {
    return at_infinity + 0.8 / std::complex<double>(1 - w * w, -0.3 * w);
  }
  std::complex<double> index(double w) const { return std::sqrt(permittivity(w)); }
  std::complex<double> reflection(double w) const { return (index(w) - 1.0) / (index(w) + 1.0); }
};

struct Sampling {
  Column x;
  Rule rule;
};

/// The direct sum, and the FFT with each rule.
std::vector<Sampling> samplings() {
  const Column even = even_points(0.02, 0.002, 15001);
  Column uneven = even_points(0, 1, 2001);
  for (double& w : uneven.values) w = 1 + 0.1 * std::sinh(-2.975 + w * 9.34 / 2000);
  return {{uneven, Rule::linear}, {even, Rule::linear}, {even, Rule::corrected}};
}

template <class Real>
class KkOscillator : public testing::Test {};
TYPED_TEST_SUITE(KkOscillator, Reals, );

TYPED_TEST(KkOscillator, EachPartGivesTheOther) {
  const Oscillator solid{2.25};
  for (const Sampling& sampling : samplings()) {
    for (const auto response : {&Oscillator::permittivity, &Oscillator::index}) {
      const Column& x = sampling.x;
      const Column real = map(x, [&](double w) { return (solid.*response)(w).real(); });
      const Column imaginary = map(x, [&](double w) { return (solid.*response)(w).imag(); });
      Request request(Want::real_part, sampling.rule);
      request.options.at_infinity = response == &Oscillator::index ? 1.5 : 2.25;
      request.options.low_tail = Tail::power(1);
      request.options.high_tail = Tail::power(-3);
      EXPECT_LE(error_over_peak(transform<TypeParam>(x, imaginary, request), real), 5e-5);

      request.want = Want::imaginary_part;
      request.options.low_tail = Tail::power(0);
      request.options.high_tail = Tail::power(-2);
      EXPECT_LE(error_over_peak(transform<TypeParam>(x, real, request), imaginary), 3e-4);
    }
  }
}

TYPED_TEST(KkOscillator, TheReflectanceGivesThePhaseAndTheIndex) {
  for (const Sampling& sampling : samplings()) {
    for (const Oscillator medium : {Oscillator{2.25}, Oscillator{1}}) {
      const Column& x = sampling.x;
      const Column power = map(x, [&](double w) { return std::norm(medium.reflection(w)); });
      Request request(Want::phase, sampling.rule);
      if (medium.at_infinity == 1) request.options.high_tail = Tail::power(-4);
      KramersKronigPlan plan(Device{}, points_of(x), request.settings);
      const Column phase = answer<TypeParam>(plan, power, request).values;
      EXPECT_LE(
          error_over_peak(phase, map(x, [&](double w) { return std::arg(medium.reflection(w)); })),
          1e-3);

      const auto n = upload_column(Matrix<TypeParam>(power));
      const auto k = upload_column(Matrix<TypeParam>(phase));
      plan.refractive_index(n, k, n, k);
      EXPECT_LE(
          error_over_peak(download(n), map(x, [&](double w) { return medium.index(w).real(); })),
          3e-4);
      EXPECT_LE(
          error_over_peak(download(k), map(x, [&](double w) { return medium.index(w).imag(); })),
          1e-3);
    }
  }
}

TYPED_TEST(KkOscillator, AttenuationGivesKInEveryUnit) {
  constexpr double thickness = 2e-6;
  const Column wavenumber = even_points(3000, -250, 9);
  const Column k = map(wavenumber, [](double w) { return Oscillator{2}.index(w / 2000).imag(); });
  const Column transmittance = Column::from(
      9, 1, [&](int i, int) { return std::exp(-4 * pi * k(i) * thickness * 100 * wavenumber(i)); });
  const Column absorbance = map(transmittance, [](double t) { return -std::log10(t); });
  const std::vector<std::pair<AxisUnit, Column>> axes{
      {AxisUnit::per_cm, wavenumber},
      {AxisUnit::um, map(wavenumber, [](double w) { return 1e4 / w; })},
      {AxisUnit::nm, map(wavenumber, [](double w) { return 1e7 / w; })},
      {AxisUnit::eV, map(wavenumber, [](double w) { return w / 8065.543937; })},
      {AxisUnit::THz, map(wavenumber, [](double w) { return w * 0.0299792458; })}};
  for (const auto& [unit, x] : axes) {
    KramersKronigPlan plan(Device{}, points_of(x), {unit});
    for (const Attenuation kind : {Attenuation::absorbance, Attenuation::transmittance}) {
      const auto values = upload_column(
          Matrix<TypeParam>(kind == Attenuation::absorbance ? absorbance : transmittance));
      plan.extinction(kind, values, thickness, values);
      EXPECT_LE(error_over_peak(download(values), k), by_precision<TypeParam>(1e-6, 1e-9));
    }
  }
}

TYPED_TEST(KkOscillator, AConstantIndexHasNoExtinction) {
  for (const Sampling& sampling : samplings()) {
    const Column n = map(sampling.x, [](double) { return 1.5; });
    const Answer k = answer<TypeParam>(sampling.x, n, Request(Want::imaginary_part, sampling.rule));
    EXPECT_THAT(k.values.values, testing::Each(0));
    EXPECT_THAT(k.uncertainty.values, testing::Each(0));
  }
}

}  // namespace
}  // namespace pairfold::test
