#include "visible_points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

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

  /// The point that is drawn this share of the way from `a` to `b`.
  PlotPoint between(const PlotPoint& a, const PlotPoint& b, double share) const {
    const double x = (1 - share) * across(a[0]) + share * across(b[0]);
    return {log_x_ ? std::exp(x) : x, (1 - share) * a[1] + share * b[1]};
  }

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

/// Keeps of each line only what the lines before it have not covered.
class Ink {
 public:
  Ink(const Canvas& canvas, int pixels)
      : canvas_(canvas), pixels_(pixels), covered_(static_cast<std::size_t>(pixels) * pixels) {}

  std::vector<PlotPoint> uncovered(const std::vector<PlotPoint>& line) {
    for (std::size_t i = 1; i < line.size(); ++i) {
      if (!std::isnan(line[i - 1][0]) && !std::isnan(line[i][0])) draw(line[i - 1], line[i]);
    }
    // A hidden line still has its entry in the legend.
    if (kept_.empty() && !line.empty()) kept_.push_back(line[0]);
    return std::exchange(kept_, {});
  }

 private:
  void draw(const PlotPoint& from, const PlotPoint& to) {
    const int x = canvas_.column(from[0], pixels_);
    const int y = canvas_.row(from[1], pixels_);
    const int dx = canvas_.column(to[0], pixels_) - x;
    const int dy = canvas_.row(to[1], pixels_) - y;
    const int steps = std::max({std::abs(dx), std::abs(dy), 1});
    const double share = 1.0 / steps;
    const auto pixel = [&](int step) -> unsigned char& {
      const auto along = [&](int start, int change) {
        return static_cast<std::size_t>(start + change * step * share + 0.25);
      };
      return covered_[along(y, dy) * pixels_ + along(x, dx)];
    };
    // A few pixels tell whether a long stroke shows, and they are other ones each time.
    const int stride = steps / 8 + 1;
    bool shows = pixel(0) == 0 || pixel(steps) == 0;
    for (int step = ++strokes_ % stride; step < steps && !shows; step += stride) {
      shows = pixel(step) == 0;
    }
    if (!shows) return;

    constexpr int overlap = 4;
    const auto point = [&](int step) {
      return step <= 0 ? from : step >= steps ? to : canvas_.between(from, to, step * share);
    };
    for (int step = 0; step <= steps; ++step) {
      if (pixel(step) != 0) continue;
      const int first = step;
      int last = step;
      for (; step <= std::min(steps, last + 4 * overlap); ++step) {
        if (std::exchange(pixel(step), 1) == 0) last = step;
      }
      keep(point(first - overlap), point(last + overlap));
      --step;
    }
  }

  // Cairo's time for one path grows with the number of its crossings, so the paths are kept short.
  void keep(const PlotPoint& from, const PlotPoint& to) {
    constexpr int longest_path = 16;
    if (kept_.empty() || kept_.back() != from || ++path_length_ == longest_path) {
      if (!kept_.empty()) kept_.push_back({gap, gap});
      kept_.push_back(from);
      path_length_ = 0;
    }
    kept_.push_back(to);
  }

  const Canvas& canvas_;
  int pixels_;
  std::vector<unsigned char> covered_;
  std::vector<PlotPoint> kept_;
  int strokes_ = 0;
  int path_length_ = 0;
};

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

  std::size_t count = 0;
  for (const auto& line : points) count += line.size();
  if (count <= 8 * static_cast<std::size_t>(pixels)) return points;
  // Later series lie on top.
  Ink ink(canvas, pixels);
  for (std::size_t i = points.size(); i-- > 0;) {
    if (panel.series[i].style == Series::Style::line) points[i] = ink.uncovered(points[i]);
  }
  return points;
}

}  // namespace pairfold::io::detail
