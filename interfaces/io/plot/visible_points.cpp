#include <pairfold/io/detail/visible_points.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pairfold::io::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double gap = std::numeric_limits<double>::quiet_NaN();

struct Range {
  double low = infinity;
  double high = -infinity;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }

  // Halves keep the width finite.
  int cell(double value, int cells) const {
    const double width = high / 2 - low / 2;
    return width > 0 ? static_cast<int>((value / 2 - low / 2) / width * (cells - 1)) : 0;
  }
};

/// Where a panel's points land.
class Canvas {
 public:
  explicit Canvas(const Panel& panel) : log_x_(panel.log_x) {
    for (const Series& series : panel.series) {
      for (std::size_t i = 0; i < series.x.size(); ++i) {
        if (!shows(series, i)) continue;
        x_.include(across(series.x[i]));
        y_.include(series.y[i]);
      }
    }
  }

  bool shows(const Series& series, std::size_t i) const {
    return std::isfinite(series.x[i]) && std::isfinite(series.y[i]) && (!log_x_ || series.x[i] > 0);
  }
  int column(double x, int columns) const { return x_.cell(across(x), columns); }
  int row(double y, int rows) const { return y_.cell(y, rows); }

 private:
  double across(double x) const { return log_x_ ? std::log(x) : x; }

  bool log_x_;
  Range x_;
  Range y_;
};

std::vector<PlotPoint> one_dot_per_cell(const Series& series, const Canvas& canvas, int cells) {
  std::vector<PlotPoint> points;
  std::vector<bool> taken(static_cast<std::size_t>(cells) * cells);
  for (std::size_t i = 0; i < series.x.size(); ++i) {
    if (!canvas.shows(series, i)) continue;
    const int cell = canvas.row(series.y[i], cells) * cells + canvas.column(series.x[i], cells);
    if (!taken[cell]) points.push_back({series.x[i], series.y[i]});
    taken[cell] = true;
  }
  return points;
}

// While a line stays in one column, only its entry, its extremes and its exit show.
std::vector<PlotPoint> outline(const Series& series, const Canvas& canvas, int columns) {
  std::vector<PlotPoint> points;
  const std::size_t count = series.x.size();
  for (std::size_t first = 0; first < count; ++first) {
    if (!canvas.shows(series, first)) {
      if (!points.empty() && !std::isnan(points.back()[0])) points.push_back({gap, gap});
      continue;
    }
    const int column = canvas.column(series.x[first], columns);
    std::size_t last = first;
    while (last + 1 < count && canvas.shows(series, last + 1) &&
           canvas.column(series.x[last + 1], columns) == column) {
      ++last;
    }
    const double* y = series.y.data();
    const auto [lowest, highest] = std::minmax_element(y + first, y + last + 1);
    std::array<std::size_t, 4> kept{first, static_cast<std::size_t>(std::min(lowest, highest) - y),
                                    static_cast<std::size_t>(std::max(lowest, highest) - y), last};
    std::for_each(kept.begin(), std::unique(kept.begin(), kept.end()), [&](std::size_t i) {
      points.push_back({series.x[i], y[i]});
    });
    first = last;
  }
  return points;
}

}  // namespace

std::vector<std::vector<PlotPoint>> visible_points(const Panel& panel, int pixels) {
  const Canvas canvas(panel);
  std::vector<std::vector<PlotPoint>> points;
  for (const Series& series : panel.series) {
    // A dot is some four pixels wide.
    points.push_back(series.style == Series::Style::dots
                         ? one_dot_per_cell(series, canvas, pixels / 3)
                         : outline(series, canvas, pixels));
  }
  return points;
}

}  // namespace pairfold::io::detail
