// What samples show of a formula that is linear in its weights. The check of the result guards
// against samples that mislead.
#pragma once

#include <optional>
#include <vector>

#include "cells.hpp"
#include "sampler.hpp"

namespace pairfold::detail::far_field {

/// The formula is one kernel, a matrix of channels by weights, for each of several columns of
/// weights. There are several columns only if that kernel has one weight.
struct Structure {
  int columns = 1;
  int weights = 1;
  /// The formula's channel for each column, and within it for each of the kernel's.
  std::vector<int> channels = {0};
  /// Whether the kernel is one number, and the same at r and at -r.
  bool even = true;

  int channel_count() const { return static_cast<int>(channels.size()) / columns; }
};

/// Nothing if the formula depends on more than the difference of the positions. It is tried around
/// some of the sources, at distances from `size` down.
std::optional<Structure> find_structure(const Problem& problem, Sampler& sampler,
                                        const Points& sources, const Point& size);

/// A level's operators are made for the kernel over the product of a channel's and a weight's
/// scale.
struct Scales {
  std::vector<double> channels;
  std::vector<double> weights;
  /// A few values of that scaled kernel. Levels that agree in them, as those of any power of the
  /// distance do, share their operators.
  std::vector<double> signature;
};

/// For each level up to `depth`. Nothing if the kernel is not finite at a distance.
std::optional<std::vector<Scales>> find_scales(Sampler& sampler, const Structure& structure,
                                               const Cells& cells, int depth);

/// Point `number` of a sequence that spreads evenly over the faces of the cube from -1 to 1, or of
/// the square or the line that the `sides` span.
Point on_faces(int number, const Point& sides);

}  // namespace pairfold::detail::far_field
