#include "beamform_output.hpp"

#include "cli/arguments/option_values.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>

#include <algorithm>

namespace pairfold::cli {
namespace {

/// One of the images, in double, and in Fortran's order if that is asked for.
Array image_at(Array images, std::int64_t index, bool column_major) {
  images.data = static_cast<char*>(images.data) + index * bytes_of(images.type);
  images.extents.pop_back();
  images.strides.pop_back();
  if (column_major) {
    std::reverse(images.extents.begin(), images.extents.end());
    std::reverse(images.strides.begin(), images.strides.end());
  }
  return converted(
      images, is_complex(images.type) ? operations::Type::complex128 : operations::Type::float64);
}

}  // namespace

ImageFile::ImageFile(Path path, ImageLayout layout, bool comes_in_parts)
    : path_(std::move(path)),
      layout_(std::move(layout)),
      is_held_(!comes_in_parts || io::is_csv_path(path_)) {
  for (const GridAxis& axis : layout_.axes) held_.shape.push_back(axis.points.count);
  if (!layout_.last_axis.empty()) held_.shape.push_back(layout_.images);
  if (is_held_ && layout_.images > io::max_values / pixels_on(layout_.axes)) {
    throw Error("the pixels of all frames are over the limit of " + std::to_string(io::max_values) +
                " that are held at once; write a .npy file, or choose some with --frames");
  }
}

void ImageFile::add(const Array& images) {
  const std::size_t pixels = pixels_on(layout_.axes);
  const std::size_t parts = is_complex(images.type) ? 2 : 1;
  if (is_held_) {
    held_.values.resize(pixels * layout_.images);
    held_.imaginary.resize((parts - 1) * held_.values.size());
  } else if (!writer_) {
    writer_.emplace(path_, held_.shape, parts == 2, layout_.name, coordinates());
  }
  for (std::int64_t k = 0; k < images.extents.back(); ++k, ++added_) {
    const Array image = image_at(images, k, !is_held_);
    const auto* const numbers = static_cast<const double*>(image.data);
    if (writer_) writer_->append(numbers, pixels);
    for (std::size_t p = 0; is_held_ && p < pixels; ++p) {
      held_.values[p * layout_.images + added_] = numbers[parts * p];
      if (parts == 2) held_.imaginary[p * layout_.images + added_] = numbers[2 * p + 1];
    }
  }
}

std::vector<io::NamedArray> ImageFile::coordinates() const {
  std::vector<io::NamedArray> variables;
  for (const auto& [name, points] : layout_.axes) {
    variables.push_back({name, io::NpyArray{{points.count}, coordinates_of(points), {}}});
  }
  std::swap(variables[0], variables[1]);
  if (!layout_.apex.empty()) variables.push_back({"apex", io::NpyArray{{2}, layout_.apex, {}}});
  return variables;
}

/// The columns are x, y and z, of which a plane leaves out y, or else angle, y and range.
void ImageFile::write_rows() const {
  const std::vector<GridAxis>& axes = layout_.axes;
  const bool complex = !held_.imaginary.empty();
  const bool is_volume = axes.size() == 3;
  Names names{axes[1].name, axes[0].name};
  if (is_volume) names.insert(names.begin() + 1, "y");
  if (!layout_.last_axis.empty()) names.push_back(layout_.last_axis);
  names.push_back(complex ? "real" : layout_.name);
  if (complex) names.emplace_back("imaginary");

  const std::size_t planes = is_volume ? axes[2].points.count : 1;
  io::write_csv(path_, names, held_.values.size(), [&](std::size_t i, double* next) {
    const std::size_t pixel = i / layout_.images;
    *next++ = axes[1].points.at(pixel / planes % axes[1].points.count);
    if (is_volume) *next++ = axes[2].points.at(pixel % planes);
    *next++ = axes[0].points.at(pixel / planes / axes[1].points.count);
    if (!layout_.last_axis.empty()) *next++ = static_cast<double>(i % layout_.images);
    *next++ = held_.values[i];
    if (complex) *next = held_.imaginary[i];
  });
}

void ImageFile::commit() {
  if (writer_) {
    writer_->commit();
  } else if (io::is_csv_path(path_)) {
    write_rows();
  } else if (io::lower_case(path_.extension().string()) == ".npy") {
    io::write_npy(path_, held_.shape, held_.values, held_.imaginary);
  } else {
    std::vector<io::NamedArray> variables = coordinates();
    variables.push_back({layout_.name, std::move(held_)});
    io::write_mat(path_, variables);
  }
}

}  // namespace pairfold::cli
