#include <pairfold/io/plot.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "gnuplot.hpp"
#include "io/output/output_file.hpp"
#include "visible_points.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace pairfold::io {
namespace {

using detail::gnuplot_string;

constexpr int panel_width = 720;
constexpr int panel_height = 560;
constexpr std::size_t max_panels = 16;
constexpr std::size_t longest_legend = 24;

void check_extension(const std::filesystem::path& path) {
  if (lower_case(path.extension().string()) != ".png") {
    fail(path, "the name of a plot must end in .png");
  }
}

void check_count(const std::filesystem::path& path, std::size_t panels) {
  if (panels == 0 || panels > max_panels) {
    fail(path, "a plot has 1 to " + std::to_string(max_panels) + " panels, not " +
                   std::to_string(panels));
  }
}

void check_panels(const std::filesystem::path& path, const std::vector<Panel>& panels) {
  check_count(path, panels.size());
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      if (series.x.size() == series.y.size()) continue;
      fail(path, "a series has " + counted(series.x.size(), "x value") + " and " +
                     counted(series.y.size(), "y value"));
    }
  }
}

// Without `noenhanced`, gnuplot would read ^, _, @, & and braces in a label as markup.
std::string terminal_command(std::size_t columns, std::size_t rows = 1) {
  return "set encoding utf8\nset terminal pngcairo noenhanced font 'sans,11' size " +
         std::to_string(panel_width * columns) + ',' + std::to_string(panel_height * rows) + '\n';
}

std::string axes_commands(const Panel& panel) {
  std::string commands = "set title " + gnuplot_string(panel.title) + '\n';
  commands += "set xlabel " + gnuplot_string(panel.x_label) + '\n';
  commands += "set ylabel " + gnuplot_string(panel.y_label) + '\n';
  commands += panel.log_x ? "set logscale x\n" : "unset logscale x\n";
  commands += panel.equal_scales ? "set size ratio -1\n" : "set size noratio\n";
  return commands;
}

// The numbers follow the command as they lie in memory.
std::string plot_command(const Panel& panel) {
  const auto points = detail::visible_points(panel, panel_width);
  std::string command;
  std::string numbers;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (points[i].empty()) continue;
    const Series& series = panel.series[i];
    command += command.empty() ? "plot" : ",";
    command += " '-' binary record=(" + std::to_string(points[i].size()) +
               ") format='%float64%float64' using 1:2 with ";
    command += series.style == Series::Style::dots ? "points pointtype 7 pointsize 0.5"
                                                   : "lines linewidth 1.5";
    command += " linecolor " + std::to_string(i + 1) + " title " +
               gnuplot_string(i < longest_legend ? series.label : "");
    numbers.append(reinterpret_cast<const char*>(points[i].data()),
                   points[i].size() * sizeof(detail::PlotPoint));
  }
  if (command.empty()) return "plot [1:10] [1:10] NaN notitle\n";
  return command + '\n' + numbers + '\n';
}

void check_map(const std::filesystem::path& path, const Map& map) {
  for (const Map::Axis* axis : {&map.x, &map.y}) {
    if (axis->count < 2 || axis->first == axis->last) {
      fail(path, "a map needs at least two different points along each axis");
    }
  }
  if (map.values.size() != map.x.count * map.y.count || !(map.low < map.high) ||
      (!map.backdrop.empty() && map.backdrop.size() != map.values.size())) {
    fail(path, "a map needs a value for each cell, and a rising colour scale");
  }
}

const char* palette_of(Map::Colours colours) {
  constexpr const char* palettes[] = {"0 'black', 1 'white'", "0 '#2166ac', 1 'white', 2 '#b2182b'",
                                      "0 'cyan', 1 'blue', 2 'black', 3 'red', 4 'yellow'",
                                      "0 '#500000', 1 'red', 2 'yellow'"};
  return palettes[static_cast<int>(colours)];
}

std::string map_commands(const Map& map) {
  std::ostringstream commands;
  commands << std::setprecision(17)
           << axes_commands({map.title, map.x.label, map.y.label, {}, true});
  const auto set_range = [&](char name, const Map::Axis& axis) {
    const double step = (axis.last - axis.first) / static_cast<double>(axis.count - 1);
    commands << "set " << name << "range [" << axis.first - step / 2 << ':' << axis.last + step / 2
             << "]\n";
    return step;
  };
  const double dx = set_range('x', map.x);
  const double dy = set_range('y', map.y);
  commands << "set cblabel " << gnuplot_string(map.value_label) << "\nset cbrange [" << map.low
           << ':' << map.high << "]\nset palette defined (" << palette_of(map.colours)
           << ")\nplot ";
  const auto describe = [&](const char* style) {
    commands << "'-' binary array=(" << map.x.count << ',' << map.y.count
             << ") format='%float64' dx=" << std::abs(dx) << " dy=" << std::abs(dy)
             << (dx < 0 ? " flipx" : "") << (dy < 0 ? " flipy" : "") << " origin=("
             << std::min(map.x.first, map.x.last) << ',' << std::min(map.y.first, map.y.last)
             << ") " << style;
  };
  if (!map.backdrop.empty()) describe("using (255*$1):(255*$1):(255*$1) with rgbimage notitle, ");
  describe("with image notitle\n");
  for (const std::vector<double>* values : {&map.backdrop, &map.values}) {
    commands.write(reinterpret_cast<const char*>(values->data()),
                   static_cast<std::streamsize>(values->size() * sizeof(double)));
  }
  commands << '\n';
  return commands.str();
}

void draw(const std::filesystem::path& path, const std::string& script) {
  detail::OutputFile file(path);
  const std::string picture = detail::run_gnuplot(path, script + "unset multiplot\n");
  if (!starts_with(picture, "\x89PNG")) fail(path, "gnuplot drew no picture");
  file.write(picture);
  file.commit();
}

}  // namespace

void write_plot(const std::filesystem::path& path, const std::vector<Panel>& panels) {
  check_extension(path);
  check_panels(path, panels);

  std::string script = terminal_command(panels.size());
  script += "set grid linecolor '#b0b0b0'\nset key below\nset format '%g'\n";
  script += "set multiplot layout 1," + std::to_string(panels.size()) + '\n';
  for (const Panel& panel : panels) script += axes_commands(panel) + plot_command(panel);
  draw(path, script);
}

void write_maps(const std::filesystem::path& path, const std::vector<Map>& maps) {
  check_extension(path);
  check_count(path, maps.size());
  for (const Map& map : maps) check_map(path, map);
  const std::size_t columns = std::min<std::size_t>(maps.size(), 3);
  const std::size_t rows = (maps.size() + columns - 1) / columns;

  std::string script = terminal_command(columns, rows) + "set format '%g'\nset tics out nomirror\n";
  script += "set multiplot layout " + std::to_string(rows) + ',' + std::to_string(columns) + '\n';
  for (const Map& map : maps) script += map_commands(map);
  draw(path, script);
}

void check_plot_path(const std::filesystem::path& path) {
  check_extension(path);
  const detail::OutputFile trial(path);
  detail::run_gnuplot(path, terminal_command(1));
}

}  // namespace pairfold::io
