#include <pairfold/io/plot.hpp>

#include <pairfold/io/detail/gnuplot.hpp>
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/output_file.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/detail/visible_points.hpp>

namespace pairfold::io {
namespace {

using detail::gnuplot_string;

constexpr int panel_width = 720;
constexpr int panel_height = 560;
constexpr std::size_t max_panels = 16;

void check_extension(const std::filesystem::path& path) {
  if (detail::lower_case(path.extension().string()) != ".png") {
    detail::fail(path, "the name of a plot must end in .png");
  }
}

void check_panels(const std::filesystem::path& path, const std::vector<Panel>& panels) {
  if (panels.empty() || panels.size() > max_panels) {
    detail::fail(path, "a plot has 1 to " + std::to_string(max_panels) + " panels, not " +
                           std::to_string(panels.size()));
  }
  for (const Panel& panel : panels) {
    for (const Series& series : panel.series) {
      if (series.x.size() == series.y.size()) continue;
      detail::fail(path, "a series has " + detail::counted(series.x.size(), "x value") + " and " +
                             detail::counted(series.y.size(), "y value"));
    }
  }
}

// Without `noenhanced`, gnuplot would read ^, _, @, & and braces in a label as markup.
std::string terminal_command(std::size_t panels) {
  return "set encoding utf8\nset terminal pngcairo noenhanced font 'sans,11' size " +
         std::to_string(panel_width * panels) + ',' + std::to_string(panel_height) + '\n';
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
    command += " linecolor " + std::to_string(i + 1) + " title " + gnuplot_string(series.label);
    numbers.append(reinterpret_cast<const char*>(points[i].data()),
                   points[i].size() * sizeof(detail::PlotPoint));
  }
  if (command.empty()) return "plot [1:10] [1:10] NaN notitle\n";
  return command + '\n' + numbers + '\n';
}

}  // namespace

void write_plot(const std::filesystem::path& path, const std::vector<Panel>& panels) {
  check_extension(path);
  check_panels(path, panels);
  detail::OutputFile file(path);

  std::string script = terminal_command(panels.size());
  script += "set grid linecolor '#b0b0b0'\nset key below\nset format '%g'\n";
  script += "set multiplot layout 1," + std::to_string(panels.size()) + '\n';
  for (const Panel& panel : panels) script += axes_commands(panel) + plot_command(panel);
  script += "unset multiplot\n";

  const std::string picture = detail::run_gnuplot(path, script);
  if (!detail::starts_with(picture, "\x89PNG")) detail::fail(path, "gnuplot drew no picture");
  file.write(picture);
  file.commit();
}

void check_plot_path(const std::filesystem::path& path) {
  check_extension(path);
  const detail::OutputFile trial(path);
  detail::run_gnuplot(path, terminal_command(1));
}

}  // namespace pairfold::io
