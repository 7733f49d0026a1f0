#pragma once

#include <vector>

#include <pairfold/detail/call.hpp>

#include "beamforming/acquisition/wavefront.hpp"

namespace pairfold::bf {

inline constexpr int tile_pixels = 32;

struct TilePositions {
  double along[3][tile_pixels];
};

/// Pixels in an order that keeps neighbours together, so that a tile of them needs few elements
/// and few samples, however the caller has listed them.
struct SortedPixels {
  std::vector<TilePositions> tiles;  ///< The last pixel fills the rest of its tile.
  std::vector<Index> order;          ///< The caller's index of each.
};

SortedPixels sort_pixels(const detail::Call& call, Span<const double, 2> pixels);

}  // namespace pairfold::bf
