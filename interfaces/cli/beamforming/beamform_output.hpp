// An image on a grid, as files.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/plot.hpp>
#include <pairfold/io/vtk.hpp>

namespace pairfold::cli {

struct ImageGrid {
  io::EvenAxis x;
  io::EvenAxis z;
};

/// Of one frame, as [z, x].
io::Map b_mode_map(const std::string& title, const ImageGrid& grid,
                   const std::vector<double>& decibels, double dynamic_range);

/// `image` is [z, x] or [z, x, frame], and `name` says what it holds.
void write_image(const Path& path, const ImageGrid& grid, const std::string& name,
                 const Array& image);

}  // namespace pairfold::cli
