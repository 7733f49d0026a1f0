#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

struct Series {
  enum class Style { line, dots };

  std::string label;  ///< Empty for no entry in the legend.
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

/// Throws the Error that `write_plot` would for the path or for a missing gnuplot, so that a caller
/// can fail before a long computation.
void check_plot_path(const std::filesystem::path& path);

}  // namespace pairfold::io
