// Whether the records hold echoes from the pixels at all.
#pragma once

#include "scene.hpp"

namespace pairfold::bf {

/// Judges a sample of the pixels on the host. The settings' f-number is the one in use.
Verdict judge_coverage(const Acquisition& acquisition, const std::vector<Wavefront>& fronts,
                       Span<const double, 2> pixels, const BeamformingSettings& settings);

}  // namespace pairfold::bf
