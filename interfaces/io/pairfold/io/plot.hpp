#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

struct Series {
  enum class Style { line, dots };

  std::string label;  ///< Empty for no entry in the legend, which has room for the first 24.
  std::vector<double> x;
  std::vector<double> y;  ///< A value that is not finite breaks a line.
  Style style = Style::line;
};

struct Panel {
  std::string title;
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
  bool equal_scales = false;
  bool log_x = false;
};

/// Draws the panels side by side into a PNG file, whole or not at all, with gnuplot. Throws Error.
void write_plot(const std::filesystem::path& path, const std::vector<Panel>& panels);

/// Values on an even grid, drawn as colours.
struct Map {
  /// `diverging` runs from blue through white to red, `flow` from blue through black to red and
  /// yellow, and `heat` from dark red to yellow.
  enum class Colours { grey, diverging, flow, heat };

  struct Axis {
    std::string label;
    double first = 0;  ///< The centre of the first cell: the left one, or the bottom one.
    double last = 0;
    std::size_t count = 0;
  };

  std::string title;
  Axis x;
  Axis y;
  std::vector<double> values;  ///< With x fastest.
  std::string value_label;
  double low = 0;  ///< The values at the two ends of the colour scale.
  double high = 1;
  Colours colours = Colours::grey;
  /// Greys from 0 to 1 in the order of the values, which show where a value is NaN.
  std::vector<double> backdrop = {};
};

/// The same for maps, in rows of up to three.
void write_maps(const std::filesystem::path& path, const std::vector<Map>& maps);

/// Throws the Error that `write_plot` would for the path or for a missing gnuplot, so that a caller
/// can fail before a long computation.
void check_plot_path(const std::filesystem::path& path);

}  // namespace pairfold::io
