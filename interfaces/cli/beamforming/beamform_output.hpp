// Images on a grid, as a file.
#pragma once

#include "image_grid.hpp"

#include <pairfold/io/array_writer.hpp>

namespace pairfold::cli {

struct ImageLayout {
  std::string name;  ///< What the images hold.
  std::vector<GridAxis> axes;
  std::vector<double> apex;  ///< Of a polar grid.
  std::string last_axis;     ///< "frame" or "ensemble", or empty for one image without that axis.
  std::size_t images = 1;
};

/// Images that come in several parts go straight to a .npy or .mat file. A table is held, since its
/// rows run over the frames first.
class ImageFile {
 public:
  /// Refuses what is too large to hold.
  ImageFile(Path path, ImageLayout layout, bool comes_in_parts);

  /// The next images, contiguous and with the layout's axes before their own.
  void add(const Array& images);
  void commit();

 private:
  std::vector<io::NamedArray> coordinates() const;
  void write_rows() const;

  Path path_;
  ImageLayout layout_;
  bool is_held_;
  io::NpyArray held_;
  std::size_t added_ = 0;
  std::optional<io::ArrayWriter> writer_;
};

}  // namespace pairfold::cli
