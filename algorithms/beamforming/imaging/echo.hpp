// One term of delay-and-sum. For a pixel at x, a wave v and an element e at x_e,
//
//     image(x) += w_v(x) a_e(x) exp(2 pi i f t) trace_ve(t),    t = t_v(x) + |x - x_e| / c,
//
// where w is the wave's weight, a the aperture's, and f the trace's carrier. Lengths and times are
// in samples.
#pragma once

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

/// The wave at a pixel. t_v is found in double, and split so that float loses none of it.
template <class Real>
struct Arrival {
  Vec<Real, 3> position;
  Real fraction;  ///< t_v, past `sample`
  Real earliest;  ///< The least range from which an echo is in the record,
  Real latest;    ///< and the greatest.
  Real turns;     ///< f t_v
  Real weight;    ///< w_v
  int sample;
};

/// `place` is the pixel's in the wave's table.
template <class Real>
PAIRFOLD_INLINE Arrival<Real> arrival_at(const Position& x, Index place, const Wavefront& wave,
                                         const Clock& clock, const Taps<Real>& taps) {
  const double t = wave.path_to(x, place) * clock.samples_per_metre - clock.start;
  const double whole = std::floor(smaller(larger(-1e9, t), 1e9));
  const double turns = t * clock.turns_per_sample + clock.turns_at_start;
  const auto weight =
      static_cast<Real>(wave.kind == Wave::Kind::focused ? wave.weight(x) * wave.table[place] : 1);
  const double latest = weight == 0 ? -1 : smaller(clock.last - t, double{longest_range});
  return {Vec<Real, 3>::from([&](int d) { return x[d] * clock.samples_per_metre; }),
          static_cast<Real>(t - whole) + taps.bias(),
          static_cast<Real>(-t),
          static_cast<Real>(latest),
          static_cast<Real>(turns - std::rint(turns)),
          weight,
          static_cast<int>(whole) - taps.lead()};
}

/// The way back from a pixel to an element.
template <class Real>
struct Echo {
  bool heard;     ///< Whether it is in the aperture and in the record.
  Real range;     ///< |x - x_e|
  Real depth;     ///< The part of that along the element's normal.
  int sample;     ///< The first that interpolation reads,
  Real fraction;  ///< and how far t is past it.
};

template <class Real>
PAIRFOLD_INLINE Echo<Real> echo_at(const Element<Real>& element, const Aperture<Real>& aperture,
                                   const Arrival<Real>& wave) {
  const Vec<Real, 3> ray = wave.position - element.position;
  const Real r = std::sqrt(norm2(ray));
  const Real depth = dot(ray, element.normal);
  const bool heard = aperture.holds(depth, r) & (r >= wave.earliest) & (r <= wave.latest);
  const Real range = smaller(Real{longest_range}, r);
  const Real t = range + wave.fraction;
  const int whole = static_cast<int>(t);
  return {heard, range, depth, wave.sample + whole, t - static_cast<Real>(whole)};
}

/// exp(2 pi i f t)
template <class Real>
PAIRFOLD_INLINE Phasor<Real> carrier_at(Real range, const Arrival<Real>& wave,
                                        Real turns_per_sample) {
  const SinCos<Real> phase = sincos_turns(range * turns_per_sample + wave.turns);
  return {phase.cos, phase.sin};
}

}  // namespace pairfold::bf
