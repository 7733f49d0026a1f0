#pragma once

#include <cstdint>
#include <optional>

#include "far_field/evaluation/sample.hpp"
#include "lists.hpp"

namespace pairfold::detail::far_field {

/// The positions on the device: as Pairs::locate writes them, until they are turned into the frame.
struct Located {
  Span<double, 2> targets;
  Span<double, 2> sources;
};

struct Plan {
  std::uint64_t fingerprint = 0;  // of the positions and the terms
  Frame frame;
  Tree targets;
  Tree sources;
  double error = 0;            // that the lists allow in one interpolation
  std::optional<Lists> lists;  // none if they would not pay
  Probes probes;
};

/// Nothing if a position is not finite.
std::optional<std::uint64_t> fingerprint_of(const Space& space, const Located& located,
                                            const Form& form, const Terms& terms);

Frame choose_frame(const Space& space, Span<double, 2> targets, int axes, const Options& options);

void turn_into(const Space& space, const Frame& frame, const Located& located);

Tree tree_over(const Space& space, Span<double, 2> rows, int axes, const Options& options);

}  // namespace pairfold::detail::far_field
