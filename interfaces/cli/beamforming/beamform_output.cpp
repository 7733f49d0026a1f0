#include "beamform_output.hpp"

#include "cli/arguments/option_values.hpp"

#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>

namespace pairfold::cli {
namespace {

io::NpyArray in_parts(const Array& image) {
  io::NpyArray array{{image.extents.begin(), image.extents.end()}, {}, {}};
  if (!is_complex(image.type)) return {array.shape, doubles_of(image), {}};
  const bool single = image.type == operations::Type::complex64;
  Array part{single ? operations::Type::float32 : operations::Type::float64,
             image.data,
             {image.size()},
             {2}};
  array.values = doubles_of(part);
  part.data = static_cast<char*>(part.data) + bytes_of(part.type);
  array.imaginary = doubles_of(part);
  return array;
}

void write_pixel_rows(const Path& path, const ImageGrid& grid, const std::string& name,
                      const io::NpyArray& array) {
  const bool has_frames = array.shape.size() == 3;
  const bool complex = !array.imaginary.empty();
  const std::size_t frames = has_frames ? array.shape[2] : 1;
  Names names{"x", "z"};
  if (has_frames) names.emplace_back("frame");
  names.push_back(complex ? "real" : name);
  if (complex) names.emplace_back("imaginary");

  const std::vector<double> x = coordinates_of(grid.x);
  const std::vector<double> z = coordinates_of(grid.z);
  io::write_csv(path, names, array.values.size(), [&](std::size_t i, double* next) {
    *next++ = x[i / frames % x.size()];
    *next++ = z[i / frames / x.size()];
    if (has_frames) *next++ = static_cast<double>(i % frames);
    *next++ = array.values[i];
    if (complex) *next = array.imaginary[i];
  });
}

}  // namespace

/// Depth grows downwards, and a map's rows go upwards.
io::Map b_mode_map(const std::string& title, const ImageGrid& grid,
                   const std::vector<double>& decibels, double dynamic_range) {
  const auto& [x, z] = grid;
  io::Map map;
  map.title = title;
  map.x = {"x (mm)", 1e3 * x.first, 1e3 * x.last, x.count};
  map.y = {"z (mm)", 1e3 * std::max(z.first, z.last), 1e3 * std::min(z.first, z.last), z.count};
  for (std::size_t row = 0; row < z.count; ++row) {
    const double* const first = &decibels[(z.first < z.last ? z.count - 1 - row : row) * x.count];
    map.values.insert(map.values.end(), first, first + x.count);
  }
  map.value_label = "dB";
  map.low = -dynamic_range;
  map.high = 0;
  return map;
}

void write_image(const Path& path, const ImageGrid& grid, const std::string& name,
                 const Array& image) {
  io::NpyArray array = in_parts(image);
  const std::string extension = io::lower_case(path.extension().string());
  if (extension == ".npy") {
    io::write_npy(path, array.shape, array.values, array.imaginary);
  } else if (extension == ".mat") {
    std::vector<io::NamedArray> variables{
        {"x", io::NpyArray{{grid.x.count}, coordinates_of(grid.x), {}}},
        {"z", io::NpyArray{{grid.z.count}, coordinates_of(grid.z), {}}}};
    variables.push_back({name, std::move(array)});
    io::write_mat(path, variables);
  } else {
    write_pixel_rows(path, grid, name, array);
  }
}

}  // namespace pairfold::cli
