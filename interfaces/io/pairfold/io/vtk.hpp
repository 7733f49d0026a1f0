// Binary files in VTK's legacy format, which ParaView opens. Each is written whole or not at all.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

struct VtkArray {
  std::string name;  ///< One word.
  std::size_t components = 1;
  std::vector<double> values;  ///< With the component fastest.
};

/// `count` values from `first` to `last`, evenly spaced.
struct EvenAxis {
  double first = 0;
  double last = 0;
  std::size_t count = 1;

  double step() const { return count > 1 ? (last - first) / static_cast<double>(count - 1) : 0; }
  double at(std::size_t i) const {
    return i + 1 == count ? last : first + step() * static_cast<double>(i);
  }
};

bool is_vtk(const std::filesystem::path& path);

/// `check_table_path` for a command that also writes .vtk files.
void check_table_or_vtk_path(const std::filesystem::path& path);

/// Values at the points of a grid, with x fastest.
void write_vtk_grid(const std::filesystem::path& path, const std::array<EvenAxis, 3>& axes,
                    const std::vector<VtkArray>& on_points);

enum class VtkCell { point = 1, line = 2 };

/// Loose points, or lines between each two of them. `xyz` has three values a point.
void write_vtk_cells(const std::filesystem::path& path, VtkCell kind,
                     const std::vector<double>& xyz, const std::vector<VtkArray>& on_points,
                     const std::vector<VtkArray>& on_cells = {});

}  // namespace pairfold::io
