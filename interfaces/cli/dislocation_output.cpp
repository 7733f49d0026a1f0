#include "dislocation_output.hpp"

#include <pairfold/io/number.hpp>

#include <algorithm>
#include <iostream>

namespace pairfold::cli::dislocations {
namespace {

/// The field peaks beside each line, and a scale that reached the peaks would show nothing else.
double colour_limit(std::vector<double> values) {
  for (double& value : values) value = std::abs(value);
  const auto typical = values.begin() + static_cast<std::ptrdiff_t>(values.size() * 99 / 100);
  std::nth_element(values.begin(), typical, values.end());
  return *typical > 0 ? *typical : *std::max_element(typical, values.end());
}

}  // namespace

void require_finite(const std::vector<double>& values, const Job& job, Precision precision,
                    const std::function<std::string(std::size_t)>& place) {
  const auto bad =
      std::find_if(values.begin(), values.end(), [](double x) { return !std::isfinite(x); });
  if (bad == values.end()) return;
  throw Error(place(static_cast<std::size_t>(bad - values.begin()) / 6) + " is not finite; " +
              (job.medium.core == 0 ? "with --core 0 the stress is singular on a segment's line"
                                    : overflow_advice(precision)));
}

io::Table side_by_side(Names left_names, const std::vector<double>& left, const Names& names,
                       const std::vector<double>& values) {
  const std::size_t width = left_names.size();
  std::vector<double> rows;
  rows.reserve(left.size() + values.size());
  for (std::size_t row = 0; row < values.size() / 6; ++row) {
    rows.insert(rows.end(), &left[width * row], &left[width * row] + width);
    rows.insert(rows.end(), &values[6 * row], &values[6 * row] + 6);
  }
  left_names.insert(left_names.end(), names.begin(), names.end());
  return {std::move(left_names), std::move(rows)};
}

std::vector<double> columns_of(const std::vector<double>& values, std::size_t first,
                               std::size_t count) {
  std::vector<double> part;
  part.reserve(values.size() / 6 * count);
  for (std::size_t at = first; at < values.size(); at += 6) {
    part.insert(part.end(), &values[at], &values[at] + count);
  }
  return part;
}

std::array<io::EvenAxis, 2> grid_axes(const Arguments& arguments) {
  const auto along = [](double size, std::size_t count) {
    return io::EvenAxis{0, size * static_cast<double>(count - 1) / static_cast<double>(count),
                        count};
  };
  return {along(arguments.size[0], arguments.grid[0]), along(arguments.size[1], arguments.grid[1])};
}

io::Map::Axis map_axis(const std::string& label, const io::EvenAxis& axis) {
  return {label, axis.first, axis.last, axis.count};
}

std::vector<io::Map> six_maps(const Names& titles, const io::Map::Axis& x, const io::Map::Axis& y,
                              const std::vector<double>& values) {
  // A component that is only rounding stays white.
  const double faintest = std::max(1e-4 * colour_limit(values), 1e-300);
  std::vector<io::Map> maps;
  for (std::size_t c = 0; c < 6; ++c) {
    std::vector<double> column = columns_of(values, c, 1);
    const double limit = std::max(colour_limit(column), faintest);
    // Short numbers fit beside the colour bar.
    const double unit = std::pow(1000, std::floor(std::log10(limit) / 3));
    for (double& value : column) value /= unit;
    maps.push_back({titles[c] + (unit == 1 ? "" : ", in units of " + io::format_number(unit, 1)), x,
                    y, std::move(column), "", -limit / unit, limit / unit,
                    io::Map::Colours::diverging});
  }
  return maps;
}

void describe_film(const FilmReport& report, Job& job) {
  const auto rounded = [](double value) { return io::format_number(value, 3); };
  const double noticeable = 1e-3 * report.uncorrected_traction;
  job.notes.emplace_back() = "the largest traction on the faces, mean aside, is " +
                             rounded(report.residual_traction) + " with the image stress and " +
                             rounded(report.uncorrected_traction) + " without";
  if (report.grid_too_coarse) {
    job.notes.back() += "; beside an unresolved line, the image stress cannot lower it";
    job.warnings.push_back(
        job.where(static_cast<std::size_t>(report.least_resolved)) +
        ": the grid is too coarse for this segment, which is " + rounded(report.steps_to_face) +
        " steps from a face and should be 2; check the result with a finer --grid");
  } else if (report.residual_traction > noticeable) {
    job.warnings.emplace_back("the faces are far from free; raise --images or --grid");
  }
  // Beside a line that reaches a face, the peak is far above the stress that the mean disturbs.
  if (report.mean_traction > (report.grid_too_coarse ? noticeable / 10 : noticeable)) {
    job.warnings.push_back("a mean traction of " + rounded(report.mean_traction) +
                           " stays on a face; a net Burgers vector threads the cell, lines have "
                           "loose ends, or --images is too low");
  }
}

void print_messages(const Job& job) {
  for (const std::string& note : job.notes) std::cerr << "pairfold: " << note << '\n';
  for (const std::string& warning : job.warnings) {
    std::cerr << "pairfold: warning: " << warning << '\n';
  }
}

}  // namespace pairfold::cli::dislocations
