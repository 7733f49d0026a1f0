// B-mode and flow as pictures. Of a volume they show the middle plane.
#pragma once

#include "image_grid.hpp"

#include <pairfold/io/plot.hpp>

namespace pairfold::cli {

/// The arrays are one image on the grid's beamformed axes.
io::Map b_mode_map(const std::string& title, const ImageGrid& grid, const Array& decibels,
                   double dynamic_range);

/// Lays the velocity, or without one the power, over a B-mode map. `flow_range` is the decibels
/// below the strongest flow that still show, in place of a limit that follows the noise.
void overlay_flow(io::Map& map, const ImageGrid& grid, const Array& power, const Array* velocity,
                  std::optional<double> flow_range);

}  // namespace pairfold::cli
