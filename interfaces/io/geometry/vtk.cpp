#include <pairfold/io/vtk.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>
#include "io/output/output_file.hpp"

#include <cstdint>
#include <cstring>

namespace pairfold::io {
namespace {

class VtkFile {
 public:
  VtkFile(const std::filesystem::path& path, const std::string& dataset)
      : path_(path), file_(path) {
    line("# vtk DataFile Version 3.0\npairfold\nBINARY\nDATASET " + dataset);
  }

  void line(const std::string& text) { file_.write(text + '\n'); }
  void commit() { file_.commit(); }

  /// word(0) to word(count - 1), with the most significant byte first.
  template <class Word>
  void words(std::size_t count, const Word& word) {
    std::string block;
    for (std::size_t i = 0; i < count; ++i) {
      const auto bits = word(i);
      for (std::size_t byte = sizeof bits; byte-- > 0;)
        block += static_cast<char>(bits >> 8 * byte);
      if (block.size() < 1 << 16) continue;
      file_.write(block);
      block.clear();
    }
    line(block);
  }

  void doubles(const std::vector<double>& values) {
    words(values.size(), [&](std::size_t i) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &values[i], sizeof bits);
      return bits;
    });
  }

  /// As fields, since VTK's reader by default keeps only the first array of each other kind.
  void arrays(const std::string& section, std::size_t count, const std::vector<VtkArray>& all) {
    if (all.empty()) return;
    line(section + ' ' + std::to_string(count) + "\nFIELD values " + std::to_string(all.size()));
    for (const VtkArray& array : all) {
      if (array.values.size() != count * array.components) {
        fail(path_, "the array " + array.name + " has the wrong size");
      }
      line(array.name + ' ' + std::to_string(array.components) + ' ' + std::to_string(count) +
           " double");
      doubles(array.values);
    }
  }

 private:
  std::filesystem::path path_;
  detail::OutputFile file_;
};

}  // namespace

bool is_vtk(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".vtk";
}

void check_table_or_vtk_path(const std::filesystem::path& path) {
  if (path.empty()) return;
  if (!is_vtk(path) && !is_table_path(path)) {
    fail(path, "the name of the output file must end in .csv, .npy, .mat or .vtk");
  }
  const detail::OutputFile trial(path);
}

void write_vtk_grid(const std::filesystem::path& path, const std::array<EvenAxis, 3>& axes,
                    const std::vector<VtkArray>& on_points) {
  std::string counts = "DIMENSIONS";
  std::string origin = "ORIGIN";
  std::string spacing = "SPACING";
  std::size_t points = 1;
  for (const EvenAxis& axis : axes) {
    counts += ' ' + std::to_string(axis.count);
    origin += ' ' + format_number(axis.first, 17);
    spacing += ' ' + format_number(axis.count > 1 ? axis.step() : 1, 17);
    points *= axis.count;
  }
  VtkFile file(path, "STRUCTURED_POINTS");
  for (const std::string& line : {counts, origin, spacing}) file.line(line);
  file.arrays("POINT_DATA", points, on_points);
  file.commit();
}

void write_vtk_cells(const std::filesystem::path& path, VtkCell kind,
                     const std::vector<double>& xyz, const std::vector<VtkArray>& on_points,
                     const std::vector<VtkArray>& on_cells) {
  const auto corners = static_cast<std::size_t>(kind);
  const std::size_t points = xyz.size() / 3;
  const std::size_t cells = points / corners;
  VtkFile file(path, "UNSTRUCTURED_GRID");
  file.line("POINTS " + std::to_string(points) + " double");
  file.doubles(xyz);

  // A cell is its number of corners, and then those.
  file.line("CELLS " + std::to_string(cells) + ' ' + std::to_string(cells + points));
  file.words(cells + points, [&](std::size_t i) {
    const std::size_t cell = i / (corners + 1);
    return static_cast<std::uint32_t>(i % (corners + 1) == 0 ? corners : i - cell - 1);
  });
  constexpr std::uint32_t vertex_type = 1;
  constexpr std::uint32_t line_type = 3;
  file.line("CELL_TYPES " + std::to_string(cells));
  file.words(cells, [&](std::size_t) { return kind == VtkCell::point ? vertex_type : line_type; });

  file.arrays("POINT_DATA", points, on_points);
  file.arrays("CELL_DATA", cells, on_cells);
  file.commit();
}

}  // namespace pairfold::io
