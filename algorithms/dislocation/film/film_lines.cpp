#include "film_lines.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>

#include "resolution.hpp"

namespace pairfold::dislocation {
namespace {

using detail::number_text;

/// The ends of lines that meet in one place, also through the cell's sides.
struct Junction {
  Vector place;
  Vector arriving{};  // the net Burgers vector
  double largest = 0;
  bool has_real_line = false;
};

bool reaches_a_face(const Line& line, const Film& film) {
  const double h = film.half_thickness;
  return line.length() > 0 && clearance_of(line, h) <= film_face_margin * h;
}

}  // namespace

std::vector<Line> continuations(const std::vector<Line>& lines, std::int64_t real,
                                const Film& film) {
  const double h = film.half_thickness;
  const double length = std::max(film.size_x, film.size_y);
  // Two ends that rounding puts in different bins get continuations that cancel each other.
  const auto bin = [](double x, double period) {
    constexpr double bins = 1 << 20;
    return std::fmod(std::round(bins * (x / period - std::floor(x / period))), bins);
  };
  std::map<std::array<double, 3>, Junction> junctions;
  for (std::size_t j = 0; j < lines.size(); ++j) {
    if (!(lines[j].length() > 0) || !std::isfinite(lines[j].length())) continue;
    for (const Line& line : {lines[j], lines[j].reversed()}) {
      const Vector& x = line.end;
      const double outside = std::abs(x[2]) - h;
      if (outside < -film_face_margin * h || outside > length / 2) continue;
      const std::array<double, 3> key{bin(x[0], film.size_x), bin(x[1], film.size_y),
                                      std::round(x[2] / (4 * film_face_margin * h))};
      Junction& junction = junctions.try_emplace(key, Junction{x}).first->second;
      junction.arriving += line.burgers;
      junction.largest = std::max(junction.largest, norm2(line.burgers));
      junction.has_real_line = junction.has_real_line || static_cast<std::int64_t>(j) < real;
    }
  }
  std::vector<Line> added;
  for (const auto& entry : junctions) {
    const Junction& junction = entry.second;
    if (norm2(junction.arriving) <= 1e-8 * junction.largest || !junction.has_real_line) continue;
    const Vector normal{0, 0, junction.place[2] > 0 ? 1.0 : -1.0};
    added.push_back({junction.place, junction.place + length * normal, junction.arriving});
  }
  return added;
}

Verdict judge_film(const FilmReport& report, const std::vector<Line>& lines, const FaceGrid& grid) {
  const double peak = report.uncorrected_traction;
  const bool has_rings = grid.film.images >= 0 && grid.film.images != all_images;
  const std::string coarse = "the grid is too coarse for this segment, which is " +
                             number_text(report.steps_to_face) +
                             " steps from a face and should be 2; ";
  const std::string left = number_text(100 * report.residual_traction / peak, 2) +
                           "% of the traction stays on the faces; raise `nx` and `ny`" +
                           (has_rings ? ", or leave out `images`" : "");

  // Where a line meets a face the residual stays high on any grid, while the interior converges.
  double step_at_face = 0;
  for (const Line& line : lines) {
    if (!reaches_a_face(line, grid.film)) continue;
    step_at_face = std::max(step_at_face, step_across(line, grid));
  }
  const bool unresolved = step_at_face > 0 ? grid.film.half_thickness < step_at_face * (2 - 1e-9)
                                           : report.steps_to_face < 0.75;
  if (unresolved && report.grid_too_coarse) {
    return Verdict::wrong(coarse + "the faces are not freed, so raise `nx` and `ny`",
                          report.least_resolved);
  }
  if (step_at_face == 0 && report.residual_traction > 0.1 * peak) return Verdict::wrong(left);

  // Beside a line that reaches a face, the peak is far above the stress that the mean disturbs.
  std::string reason;
  if (report.grid_too_coarse) {
    reason = coarse + "the stress near it is not resolved, so check it with larger `nx` and `ny`";
  } else if (report.residual_traction > 1e-3 * peak) {
    reason = left;
  }
  if (report.mean_traction > (report.grid_too_coarse ? 1e-4 : 1e-3) * peak) {
    reason += (reason.empty() ? "a mean traction of " : "; and a mean traction of ") +
              number_text(report.mean_traction) +
              " stays on a face: a net Burgers vector threads the cell, or lines have loose ends" +
              (has_rings ? ", or `images` is too low" : "");
  }
  if (reason.empty()) return {};
  return Verdict::uncertain(reason, report.grid_too_coarse ? report.least_resolved : -1);
}

}  // namespace pairfold::dislocation
