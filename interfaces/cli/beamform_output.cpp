#include "beamform.hpp"

#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/plot.hpp>
#include <pairfold/io/write_table.hpp>

namespace pairfold::cli::ultrasound {
namespace {

const char* name_of(Result result) {
  if (result == Result::image) return "image";
  return result == Result::envelope ? "envelope" : "db";
}

/// Depth grows downwards, and a map's rows go upwards.
io::Map b_mode_map(const Arguments& arguments, const std::vector<double>& decibels) {
  const GridAxis& x = arguments.x;
  const GridAxis& z = arguments.z;
  io::Map map;
  map.title = arguments.data.filename().string();
  map.x = {"x (mm)", 1e3 * x.from, 1e3 * x.to, x.count};
  map.y = {"z (mm)", 1e3 * std::max(z.from, z.to), 1e3 * std::min(z.from, z.to), z.count};
  for (std::size_t row = 0; row < z.count; ++row) {
    const double* const first = &decibels[(z.from < z.to ? z.count - 1 - row : row) * x.count];
    map.values.insert(map.values.end(), first, first + x.count);
  }
  map.value_label = "dB";
  map.low = -arguments.dynamic_range;
  map.high = 0;
  return map;
}

void write_pixel_rows(const Arguments& arguments, const io::NpyArray& array) {
  const bool has_frames = array.shape.size() == 3;
  const bool complex = !array.imaginary.empty();
  const std::size_t frames = has_frames ? array.shape[2] : 1;
  std::vector<std::string> names{"x", "z"};
  if (has_frames) names.emplace_back("frame");
  names.emplace_back(complex ? "real" : name_of(arguments.result));
  if (complex) names.emplace_back("imaginary");

  io::write_csv(arguments.output, names, array.values.size(), [&](std::size_t i, double* next) {
    *next++ = arguments.x[i / frames % arguments.x.count];
    *next++ = arguments.z[i / frames / arguments.x.count];
    if (has_frames) *next++ = static_cast<double>(i % frames);
    *next++ = array.values[i];
    if (complex) *next = array.imaginary[i];
  });
}

io::NpyArray coordinates_of(const GridAxis& axis) {
  io::NpyArray array{{axis.count}, {}, {}};
  for (std::size_t i = 0; i < axis.count; ++i) array.values.push_back(axis[i]);
  return array;
}

}  // namespace

void write_outputs(const Arguments& arguments, Outputs outputs) {
  const std::filesystem::path& path = arguments.output;
  if (!arguments.plot.empty()) {
    io::write_maps(arguments.plot, {b_mode_map(arguments, outputs.first_frame)});
    if (path.empty()) return;
  }
  io::NpyArray& array = outputs.result;
  const std::string extension = io::detail::lower_case(path.extension().string());
  if (extension == ".npy") {
    io::write_npy(path, array.shape, array.values, array.imaginary);
  } else if (extension == ".mat") {
    std::vector<io::NamedArray> variables{{"x", coordinates_of(arguments.x)},
                                          {"z", coordinates_of(arguments.z)}};
    variables.push_back({name_of(arguments.result), std::move(array)});
    io::write_mat(path, variables);
  } else {
    write_pixel_rows(arguments, array);
  }
}

}  // namespace pairfold::cli::ultrasound
