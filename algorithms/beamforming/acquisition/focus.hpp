// Focused waves, as they are stated or as the elements' delays show them.
#pragma once

#include <optional>
#include <vector>

#include "scene.hpp"

namespace pairfold::bf {

/// The elements that a wave of the kind `focused` fires.
std::vector<Element<double>> elements_within_aperture(const Wave& wave, const Probe& probe);

/// Of a wave of the kind `focused`, before any delay.
Wavefront focused_front(const Wave& wave, const Acquisition& acquisition);

struct DelayPattern {
  /// If the delays converge on a point or, from a matrix array, on a line. Before any other delay.
  std::optional<Wavefront> focused;
  /// Whether they fit no focused, plane or diverging wave.
  bool irregular = false;
};

/// Of a wave of the kind `element_delays`.
DelayPattern recognise(const Wave& wave, const Acquisition& acquisition);

}  // namespace pairfold::bf
