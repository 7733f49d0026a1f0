#include "register_report.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pairfold::cli {
namespace {

using io::counted;
using io::format_number;

std::string listed(const std::vector<double>& values, int digits) {
  std::string text;
  for (const double value : values)
    text += (text.empty() ? "(" : ", ") + format_number(value, digits);
  return text + ')';
}

std::string degrees(double sine, double cosine) {
  return format_number(std::atan2(sine, cosine) * 180 / M_PI, 6) + " degrees";
}

std::string rigid_motion(const Transform& transform) {
  const std::vector<double>& a = transform.matrix;
  const std::size_t dimensions = transform.translation.size();
  const double scale = std::sqrt(std::inner_product(a.begin(), a.end(), a.begin(), 0.0) /
                                 static_cast<double>(dimensions));
  std::string text = "scale " + format_number(scale, 7);
  if (dimensions == 2) text += ", rotation " + degrees(a[2], a[0]);
  if (dimensions == 3) {
    std::vector<double> axis{a[7] - a[5], a[2] - a[6], a[3] - a[1]};
    const double sine = std::hypot(axis[0], axis[1], axis[2]);
    text += ", rotation " + degrees(sine, a[0] + a[4] + a[8] - scale);
    for (double& component : axis) component = std::round(1e4 * component / sine) / 1e4 + 0.0;
    if (sine > 1e-9 * scale) text += " about " + listed(axis, 4);
  }
  return text + ", then translation " + listed(transform.translation, 7);
}

io::Table without_holes(const io::Table& points) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < points.rows(); ++row) {
    const double* first = &points.values()[row * points.columns()];
    if (std::none_of(first, first + points.columns(), [](double x) { return std::isnan(x); })) {
      rows.push_back(row);
    }
  }
  return points.select_rows(rows);
}

std::vector<double> column_of(const io::Table& points, std::size_t column, std::size_t step) {
  std::vector<double> values;
  for (std::size_t row = 0; row < points.rows(); row += step) values.push_back(points(row, column));
  return values;
}

std::vector<std::size_t> widest_axes(const io::Table& points) {
  std::vector<double> extents;
  for (std::size_t axis = 0; axis < points.columns(); ++axis) {
    const std::vector<double> values = column_of(points, axis, 1);
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    extents.push_back(values.empty() ? 0 : *high - *low);
  }
  std::vector<std::size_t> axes(points.columns());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(),
                   [&](auto a, auto b) { return extents[a] > extents[b]; });
  axes.resize(std::min<std::size_t>(axes.size(), 2));
  std::sort(axes.begin(), axes.end());
  return axes;
}

}  // namespace

Names summary(const io::Table& fixed, const io::Table& moving, const std::string& motion,
              const Transform& transform, const Record& results) {
  Names lines{counted(without_holes(moving).rows(), "point") + " onto " +
                  std::to_string(without_holes(fixed).rows()) + " in " +
                  counted(fixed.columns(), "dimension") + ": " +
                  (number_in(results, "converged") != 0 ? "converged" : "stopped") + " after " +
                  counted(static_cast<std::size_t>(number_in(results, "iterations")), "iteration") +
                  ", sigma " + format_number(std::sqrt(number_in(results, "sigma2")), 4),
              "overlap " + format_number(100 * number_in(results, "overlap"), 3) + "%, residual " +
                  format_number(number_in(results, "residual"), 4)};
  if (motion == "nonrigid") {
    lines.push_back("a warp of " + counted(transform.centres.size() / fixed.columns(), "Gaussian") +
                    " of width " + format_number(transform.width, 4) +
                    (transform.anchors.empty() ? "" : ", with offsets that follow the surface"));
  } else if (motion != "affine") {
    lines.push_back(rigid_motion(transform));
  }
  return lines;
}

std::vector<io::Panel> before_and_after(const io::Table& fixed, const io::Table& moving,
                                        const io::Table& moved) {
  constexpr std::size_t most_dots = 4000;  // more would hide the other set
  const std::vector<std::size_t> axes = widest_axes(without_holes(fixed));
  const bool flat = axes.size() == 1;
  const auto dots = [&](const char* label, const io::Table& all, double row_if_flat) {
    const io::Table points = without_holes(all);
    const std::size_t step = (points.rows() + most_dots - 1) / most_dots;
    const std::vector<double> x = column_of(points, axes[0], step);
    return io::Series{label, x,
                      flat ? std::vector(x.size(), row_if_flat) : column_of(points, axes[1], step),
                      io::Series::Style::dots};
  };
  const auto panel = [&](const char* title, const io::Series& other) {
    return io::Panel{title,
                     moved.names()[axes[0]],
                     flat ? "" : moved.names()[axes[1]],
                     {dots("fixed", fixed, 0), other},
                     !flat};
  };
  return {panel("Before", dots("moving", moving, 1)), panel("After", dots("moved", moved, 1))};
}

io::Table match_table(const std::string& other, const Record& matches) {
  const std::vector<double> indices = values_in(matches, "index");
  const std::vector<double> probabilities = values_in(matches, "probability");
  std::vector<double> values;
  values.reserve(2 * indices.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    values.insert(values.end(), {indices[i], probabilities[i]});
  }
  return {{other, "probability"}, std::move(values)};
}

}  // namespace pairfold::cli
