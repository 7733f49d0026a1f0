// Which elements hear a pixel, and with what weight.
#pragma once

#include <cmath>

#include <pairfold/beamforming.hpp>
#include <pairfold/math.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

inline constexpr double largest_f_number = 100;

/// That of the settings, or else the acquisition's, or else the one that the elements' directivity
/// allows. It is 0 if the wavelength or the elements' width cannot be known.
double receive_f_number(const Acquisition& acquisition, const BeamformingSettings& settings);

/// A cone about an element's normal. A pixel is `range` away, of which `depth` is along the normal.
template <class Real>
class Aperture {
 public:
  explicit Aperture(const BeamformingSettings& settings)
      : twice_f_(static_cast<Real>(2 * settings.f_number)),
        cosine_(twice_f_ > 0 ? static_cast<Real>(twice_f_ / std::hypot(1.0, twice_f_)) : -2),
        taper_(static_cast<Real>(settings.window == Window::hann    ? 1
                                 : settings.window == Window::tukey ? settings.taper
                                                                    : 0)) {}

  PAIRFOLD_INLINE Aperture without_bounds() const {
    Aperture open = *this;
    open.cosine_ = -2;
    return open;
  }

  PAIRFOLD_INLINE bool holds(Real depth, Real range) const { return depth >= cosine_ * range; }
  PAIRFOLD_INLINE bool tapers() const { return taper_ > Real{1e-6F}; }

  /// Tukey's window, inside the cone.
  PAIRFOLD_INLINE Real weight(Real depth, Real range) const {
    const Real aside = std::sqrt(larger((range - depth) * (range + depth), Real{0}));
    const Real outwards = depth > 0 ? twice_f_ * aside / depth : 0;  // 1 at the cone's edge
    const Real down_slope = larger((outwards - 1) * (1 / taper_) + 1, Real{0});
    return (1 + backends::sincos_half_turn(smaller(down_slope, Real{1}) / 2).cos) / 2;
  }

 private:
  Real twice_f_;
  Real cosine_;
  Real taper_;
};

}  // namespace pairfold::bf
