// A plan's description of the probe, the waves and the pixels, checked and on the host.
#pragma once

#include <vector>

#include <pairfold/beamforming.hpp>
#include <pairfold/detail/call.hpp>

#include "wavefront.hpp"

namespace pairfold::bf {

template <class Real>
struct Element {
  Vec<Real, 3> position;
  Vec<Real, 3> normal;
};

inline Position as_position(const Point3& point) { return {point[0], point[1], point[2]}; }

/// From a row (x, z) or (x, y, z).
inline Position pixel_position(const Span<const double, 2>& pixels, std::int64_t p) {
  const std::int64_t last = pixels.extent(1) - 1;
  return {pixels(p, 0), last == 2 ? pixels(p, 1) : 0, pixels(p, last)};
}

void check_scene(const detail::Call& call, const Acquisition& acquisition,
                 Span<const double, 2> pixels, const BeamformingSettings& settings);

std::vector<Element<double>> elements_of(const Probe& probe);

/// The channel that records each element after each wave, or -1. Empty if no wave names receivers.
std::vector<int> channels_of(const Acquisition& acquisition);

/// The usual distance from an element to its nearest neighbour, or 0 if none has one.
double element_spacing(const Probe& probe);

struct Transmits {
  /// Without their tables. The pulse's delay is included, and delays that converge have become a
  /// front of the kind `focused`.
  std::vector<Wavefront> fronts;
  Verdict verdict;
};

Transmits transmits_of(const Acquisition& acquisition);

/// For `element_delays`: four points for each element along every row of firing neighbours, which
/// stand for a continuous aperture, and any lone elements.
std::vector<Emitter> emitters_of(const Wave& wave, const Acquisition& acquisition);

}  // namespace pairfold::bf
