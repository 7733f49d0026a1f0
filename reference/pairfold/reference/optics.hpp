// Made-up materials, and their spectra by Abeles's characteristic matrices.
#pragma once

#include <cmath>
#include <complex>
#include <vector>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::reference {

using RefractiveIndex = std::complex<double>;

/// Lorentz's oscillators, against the wavenumber in 1/cm.
struct Oscillators {
  struct Band {
    double centre;
    double width;
    double height;  ///< Of epsilon_2.
  };

  double n_infinity;
  std::vector<Band> bands;

  RefractiveIndex operator()(double x) const {
    RefractiveIndex epsilon = n_infinity * n_infinity;
    for (const auto& [centre, width, height] : bands) {
      epsilon += height * width * centre / RefractiveIndex(centre * centre - x * x, -width * x);
    }
    return std::sqrt(epsilon);
  }

  /// Like an organic solid: two to six bands, the strongest with a k of about `peak`.
  static Oscillators random(int seed, double peak = 0.3) {
    const auto draw = random_matrix<double>(7, 3, seed);
    Oscillators made{1.3 + 0.25 * draw(6, 0), {}};
    for (int i = 0; i < 2 + static_cast<int>(5 * draw(6, 1)); ++i) {
      made.bands.push_back({800 + 2500 * draw(i, 0), 20 + 40 * draw(i, 1),
                            3 * peak * (i == 0 ? 1 : 0.1 + 0.9 * draw(i, 2))});
    }
    return made;
  }
};

struct Powers {
  double reflected;
  double transmitted;
};

/// One layer, `waves` vacuum wavelengths thick, between two half spaces. The angle is in degrees.
/// `extra_phase` is added to the layer's own.
inline Powers through_layer(RefractiveIndex from, RefractiveIndex layer, double waves,
                            RefractiveIndex into, double angle = 0, bool s_polarised = true,
                            double extra_phase = 0) {
  const RefractiveIndex along = from * std::sin(angle * M_PI / 180);
  const auto across = [&](RefractiveIndex n) {
    const RefractiveIndex root = std::sqrt(n * n - along * along);
    return root.imag() < 0 ? -root : root;
  };
  const auto admittance = [&](RefractiveIndex n) {
    return s_polarised ? across(n) : n * n / across(n);
  };
  const RefractiveIndex i(0, 1);
  const RefractiveIndex phase = 2 * M_PI * waves * across(layer) + extra_phase;
  const RefractiveIndex electric =
      std::cos(phase) - i * std::sin(phase) * admittance(into) / admittance(layer);
  const RefractiveIndex magnetic =
      std::cos(phase) * admittance(into) - i * std::sin(phase) * admittance(layer);
  const RefractiveIndex incident = admittance(from) * electric + magnetic;
  return {std::norm((admittance(from) * electric - magnetic) / incident),
          std::norm(2.0 * admittance(from) / incident) * admittance(into).real() /
              admittance(from).real()};
}

/// Of a film on a plate, over that of the bare plate. `returned` is the share of the power that
/// survives the way through the plate and back; 0 leaves out its back face.
inline double film_transmittance(RefractiveIndex film, double waves, RefractiveIndex plate,
                                 double returned = 1, double extra_phase = 0) {
  const double back = returned * through_layer(plate, 1, 0, 1).reflected;
  const auto with = [&](double thickness, double extra) {
    return through_layer(1, film, thickness, plate, 0, true, extra).transmitted /
           (1 - back * through_layer(plate, film, thickness, 1, 0, true, extra).reflected);
  };
  return with(waves, extra_phase) / with(0, 0);
}

inline double reflectance(double from, RefractiveIndex into, double angle, double s_share,
                          double bounces = 1) {
  const auto after_all = [&](bool s_polarised) {
    return std::pow(through_layer(from, into, 0, into, angle, s_polarised).reflected, bounces);
  };
  return s_share * after_all(true) + (1 - s_share) * after_all(false);
}

}  // namespace pairfold::reference
