// The pixels that the flags ask for, or that are chosen for a recording.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/vtk.hpp>

namespace pairfold::cli {

struct GridFlags {
  std::optional<io::EvenAxis> x, z, range, angle;
  io::EvenAxis y;
  std::vector<double> apex;
  bool scan_convert = false;

  void add_to(const Command& command);
  /// Refuses what is wrong whatever the recording.
  void check(bool draws) const;
};

struct GridAxis {
  std::string name;
  io::EvenAxis points;
};

class ImageGrid {
 public:
  /// Chooses what the flags leave out, and notes that. A real image of RF needs `finer` depths.
  ImageGrid(const GridFlags& given, const operations::Field& acquisition, bool finer, Run& run,
            const Flags& flags);

  /// [z, x] or [range, angle], and then y for a volume.
  std::vector<GridAxis> beamformed_axes() const { return axes(!sector_.empty()); }
  std::vector<GridAxis> output_axes() const { return axes(!sector_.empty() && !converts); }
  /// Empty unless the output is polar.
  std::vector<double> output_apex() const;

  /// Rows of x, y and z, with the last of the beamformed axes fastest.
  Array pixels() const;
  /// Gives a contiguous [pixel, frame] the beamformed axes.
  Array shaped(Array image) const;
  /// From the beamformed axes to [z, x] and the rest. `fill` lies outside a sector.
  Array on_raster(const Array& image, double fill) const;

  io::EvenAxis x, y, z;
  /// Whether the output is the scan conversion of a sector.
  bool converts = false;

 private:
  std::vector<GridAxis> axes(bool polar) const;

  Run& run_;
  const Flags& flags_;
  std::vector<Record> sector_;  // None or one.
};

std::size_t pixels_on(const std::vector<GridAxis>& axes);

}  // namespace pairfold::cli
