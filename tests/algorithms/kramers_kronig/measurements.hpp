// Made-up measurements, and their inversion on the device.
#pragma once

#include <functional>

#include <pairfold/reference/optics.hpp>

#include "spectra.hpp"

namespace pairfold::test {

using reference::Oscillators;
using reference::RefractiveIndex;

/// The share of the light that arrives, from the sample's index and the wavenumber in 1/cm.
using Instrument = std::function<double(RefractiveIndex, double)>;

inline Instrument film_on(RefractiveIndex plate, double um, double returned = 1) {
  return [=](RefractiveIndex n, double x) {
    return reference::film_transmittance(n, um * 1e-4 * x, plate, returned);
  };
}

inline Instrument reflection_in(double medium, double angle, double s_share = 0.5,
                                double bounces = 1) {
  return [=](RefractiveIndex n, double /*x*/) {
    return reference::reflectance(medium, n, angle, s_share, bounces);
  };
}

struct Inverted {
  InversionReport report;
  Column n, k, predicted, residual, baseline;
};

/// The absorbances of some materials on one axis, a column for each.
struct Measured {
  Column x;
  std::vector<Oscillators> materials;
  Column absorbance;
  InversionOptions options;
  KramersKronigSettings settings;

  Measured(std::vector<Oscillators> given, const Instrument& instrument,
           Column axis = even_points(400, 2, 1801))
      : x(std::move(axis)), materials(std::move(given)) {
    absorbance = Column::from(x.rows, static_cast<int>(materials.size()), [&](int i, int b) {
      return -std::log10(instrument(materials[b](x(i)), x(i)));
    });
    anchor_at(3800);
  }

  void anchor_at(double at) { options.anchor = {at, materials[0](at).real()}; }

  /// Uniform, with this standard deviation.
  void add_noise(double size) {
    const Column noise = random_matrix<double>(x.rows, absorbance.columns, 9, -1, 1);
    for (std::size_t i = 0; i < noise.values.size(); ++i) {
      absorbance.values[i] += std::sqrt(3) * size * noise.values[i];
    }
  }

  template <class Real = double>
  Inverted invert(const OpticalSample& sample, Attenuation kind = Attenuation::absorbance) const {
    using View = Kokkos::View<Real**, Kokkos::LayoutRight>;
    const auto as_given = [&](double a) {
      return kind == Attenuation::absorbance ? a : std::pow(10, -a);
    };
    const auto given = upload(Matrix<Real>(map(absorbance, as_given)));
    std::array<View, 5> out;
    for (View& view : out) view = poisoned<View>(x.rows, absorbance.columns);
    KramersKronigPlan plan(Device{}, points_of(x), settings);
    const Spectra<const Real> in = spectra_in(given);
    const OpticalConstants<Real> results{spectra_in(out[0]), spectra_in(out[1]), spectra_in(out[2]),
                                         spectra_in(out[3]), spectra_in(out[4])};
    const InversionReport report = plan.invert(sample, kind, in, results, options);
    const auto column = [&](int i) { return Column(download(out[i])); };
    return {report, column(0), column(1), column(2), column(3), column(4)};
  }

  /// The largest in n or k, from a wavenumber up.
  double error(const Inverted& found, double from = 0) const {
    double largest = 0;
    for (int b = 0; b < absorbance.columns; ++b) {
      for (int i = 0; i < x.rows; ++i) {
        const RefractiveIndex miss =
            RefractiveIndex(found.n(i, b), found.k(i, b)) - materials[b](x(i));
        if (std::isnan(std::norm(miss))) return INFINITY;
        if (x(i) >= from)
          largest = std::max({largest, std::abs(miss.real()), std::abs(miss.imag())});
      }
    }
    return largest;
  }

  /// The same for a result that must be sound.
  double error_as(const OpticalSample& sample) const {
    const Inverted found = invert(sample);
    EXPECT_TRUE(found.report.verdict.is_sound()) << found.report.verdict.reason;
    return error(found);
  }
};

/// Random materials that share their n at the usual anchor, so that they make one batch.
inline std::vector<Oscillators> random_materials(int first_seed, int count, double peak = 0.3) {
  std::vector<Oscillators> materials;
  for (int b = 0; b < count; ++b) {
    Oscillators& made = materials.emplace_back(Oscillators::random(first_seed + b, peak));
    for (int pass = 0; pass < 8; ++pass)
      made.n_infinity += materials[0](3800).real() - made(3800).real();
  }
  return materials;
}

}  // namespace pairfold::test
