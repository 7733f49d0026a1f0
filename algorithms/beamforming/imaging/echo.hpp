// One term of delay-and-sum. For a pixel at x, a wave v and an element e at x_e,
//
//     image(x) += w_v(x) a_e(x) exp(2 pi i f t) trace_ve(t),    t = t_v(x) + |x - x_e| / c,
//
// where w is the wave's weight, a the aperture's, and f the trace's carrier. Lengths and times are
// in samples.
#pragma once

#include <type_traits>

#include <pairfold/detail/phasor.hpp>

#include "beamforming/signal/interpolation.hpp"
#include "geometry.hpp"

namespace pairfold::bf {

using detail::Phasor;

/// From distances to places in the traces, and to the phase of their carrier.
struct Clock {
  double samples_per_metre;
  double start;  ///< Of the record, in samples.
  double last;   ///< The last position that counts as recorded.
  double turns_per_sample;
  double turns_at_start;
};

/// Beyond this, float could not tell a sample from its neighbours.
inline constexpr float longest_range = 1.6e7;

/// Stands for the range to an element outside the aperture.
inline constexpr float unheard = -1;

/// The way back from a pixel to an element, which is the same for all waves.
template <class Real>
struct Return {
  Real range;  ///< |x - x_e|
  Real depth;  ///< The part of that along the element's normal.

  PAIRFOLD_INLINE Return(const Element<Real>& element, const Vec<Real, 3>& x)
      : range(std::sqrt(norm2(x - element.position))),
        depth(dot(x - element.position, element.normal)) {}

  PAIRFOLD_INLINE Real range_within(const Aperture<Real>& aperture) const {
    const bool in_aperture = aperture.holds(depth, range);
    const bool near = range < longest_range;
    return in_aperture && near ? range : unheard;
  }
};

/// exp(2 pi i cycles), where T is Real or a pack of them. In float the phase is only good to 1e-5
/// at a depth of 25 wavelengths, so polynomials that are good to 1e-6 will do.
template <class Real, class T>
PAIRFOLD_INLINE Phasor<T> carrier(T cycles) {
  if constexpr (std::is_same_v<Real, float>) {
    constexpr float rounder = 0x1.8p23;  // whose neighbours are 1 away
    const T turns = cycles - ((cycles + rounder) - rounder);
    const T z = turns * turns;
    const T even = ((-21.0784214F * z + 58.8060507F) * z - 85.2781113F) * z + 64.929642F;
    const T odd = ((-12.2688599F * z + 41.2037436F) * z - 76.5796879F) * z + 81.5961388F;
    return {(even * z - 19.7390355F) * z + 1.0F,
            turns * ((odd * z - 41.3414194F) * z + 6.28318279F)};
  } else {
    const SinCos<Real> phase = sincos_turns(cycles);
    return {phase.cos, phase.sin};
  }
}

/// A wave at a pixel. t_v is found in double, and split so that float loses none of it.
template <class Real>
struct Arrival {
  Real fraction;  ///< t_v, past `sample`
  Real earliest;  ///< The least range from which an echo is in the record,
  Real latest;    ///< and the greatest.
  Real turns;     ///< f t_v
  int sample;
};

/// After a path of this length, in metres.
template <class Real>
PAIRFOLD_INLINE Arrival<Real> arrival_after(double path, Real weight, const Clock& clock,
                                            const Taps<Real>& taps) {
  const double t = smaller(larger(-1e9, path * clock.samples_per_metre - clock.start), 1e9);
  const double whole = std::floor(t);
  const double turns = t * clock.turns_per_sample + clock.turns_at_start;
  const auto latest = static_cast<Real>(clock.last - t);
  return {static_cast<Real>(t - whole) + taps.bias(), larger(static_cast<Real>(-t), Real{0}),
          weight == 0 ? Real{unheard} : latest, static_cast<Real>(turns - std::rint(turns)),
          static_cast<int>(whole) - taps.lead()};
}

/// Where t is in a trace.
template <class Real>
struct Echo {
  bool heard;     ///< Whether it is in the aperture and in the record.
  int sample;     ///< The first that interpolation reads,
  Real fraction;  ///< and how far t is past it.
};

template <class Real>
PAIRFOLD_INLINE Echo<Real> echo_from(Real range, const Arrival<Real>& wave) {
  const bool heard = (range >= wave.earliest) & (range <= wave.latest);
  const Real t = range + wave.fraction;
  return {heard, wave.sample + static_cast<int>(t), t - std::trunc(t)};
}

}  // namespace pairfold::bf
