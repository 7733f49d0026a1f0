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

void check_scene(const detail::Call& call, const Acquisition& acquisition,
                 Span<const double, 2> pixels, const BeamformingSettings& settings);

std::vector<Element<double>> elements_of(const Probe& probe);

/// The usual distance from an element to its nearest neighbour, or 0 if none has one.
double element_spacing(const Probe& probe);

/// Without its table. The pulse's delay is included.
Wavefront wavefront_of(const Wave& wave, const Acquisition& acquisition);

/// For `element_delays`: four points for each element along every row of firing neighbours, which
/// stand for a continuous aperture, and any lone elements.
std::vector<Emitter> emitters_of(const Wave& wave, const Acquisition& acquisition);

}  // namespace pairfold::bf
