#include "grid_choice.hpp"

#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>

#include "recording/acquisition_from.hpp"

namespace pairfold::operations {
namespace {

/// With four digits, so that it can be typed again.
double in_four_digits(double value) {
  return io::parse_number(io::format_number(value, 4)).value_or(value);
}

std::vector<double> axis_between(double from, double to, double step) {
  constexpr double most = 4096;
  from = in_four_digits(from);
  to = in_four_digits(to);
  const double steps = std::ceil((to - from) / step);
  if (!(steps >= 1)) return {from};
  std::vector<double> axis(static_cast<std::size_t>(std::min(steps + 1, most)), to);
  for (std::size_t k = 0; k + 1 < axis.size(); ++k)
    axis[k] = from + (to - from) / (axis.size() - 1) * k;
  return axis;
}

/// A line from the probe's face, along which x grows by `slope` for each unit of depth.
struct BeamEdge {
  double x;
  double slope;

  double at(double depth) const { return x + slope * depth; }
};

/// The part of a flat array that fires, and the source or the focus of its wave.
struct Fan {
  double left, right;
  double x, depth;  ///< Below 0 for a source.
};

/// Each end's ray leans by the slope of the delays there, and the two meet at the source or focus.
std::optional<Fan> fan_of_delays(const Wave& wave, const Acquisition& acquisition) {
  const std::vector<Point3>& positions = acquisition.probe.positions;
  std::vector<std::array<double, 2>> firing;
  double nearest = INFINITY;
  for (const Point3& x : positions) nearest = std::min(nearest, std::abs(x[1]));
  for (std::size_t e = 0; e < std::min(positions.size(), wave.times.size()); ++e) {
    const bool is_in_middle_row =
        std::abs(positions[e][1] - nearest) < 1e-6 || std::abs(positions[e][1] + nearest) < 1e-6;
    if (!is_in_middle_row || !std::isfinite(wave.times[e])) continue;
    firing.push_back({positions[e][0], wave.times[e] * acquisition.sound_speed});
  }
  if (firing.size() < 8) return {};
  std::sort(firing.begin(), firing.end());
  const auto ray = [&](std::size_t a, std::size_t b) {
    const double sine = (firing[b][1] - firing[a][1]) / (firing[b][0] - firing[a][0]);
    return BeamEdge{(firing[a][0] + firing[b][0]) / 2, std::tan(std::asin(sine))};
  };
  const std::size_t last = firing.size() - 1;
  const BeamEdge left = ray(0, firing.size() / 4);
  const BeamEdge right = ray(last - firing.size() / 4, last);
  if (!(std::abs(left.slope - right.slope) > 0.02)) return {};
  const double depth = (right.x - left.x) / (left.slope - right.slope);
  return Fan{firing[0][0], firing[last][0], left.at(depth), depth};
}

}  // namespace

GridChoice::GridChoice(const Acquisition& acquisition) {
  const Sampling& sampling = acquisition.sampling;
  const double speed = acquisition.sound_speed;
  wavelength_ = speed / (sampling.centre_frequency > 0 ? sampling.centre_frequency
                                                       : sampling.sampling_frequency / 4);
  const std::vector<Point3>& positions = acquisition.probe.positions;
  const auto [left, right] = std::minmax_element(positions.begin(), positions.end());
  left_ = (*left)[0];
  right_ = (*right)[0];
  const Point3 centre = io::centre_of(acquisition.probe);
  face_ = centre[2];
  apex_ = {centre[0], face_};

  double fired = 0;
  for (const Wave& wave : acquisition.waves) {
    double first = INFINITY;
    for (const double time : wave.times) first = std::fmin(first, time);
    fired +=
        wave.delay + (wave.kind == Wave::Kind::element_delays && std::isfinite(first) ? first : 0);
  }
  const double start =
      sampling.start_time - acquisition.pulse_delay - fired / acquisition.waves.size();
  shallowest_ = std::max(speed * start / 2, wavelength_);
  deepest_ = speed * (start + (acquisition.samples - 2) / sampling.sampling_frequency) / 2;
  if (!follow_curve(acquisition.probe)) follow_waves(acquisition);
  for (double& length : apex_) length = std::round(length * 1e6) / 1e6 + 0.0;  // not -0
}

bool GridChoice::has_depth() const {
  return std::isfinite(deepest_) && deepest_ > shallowest_ + wavelength_;
}

/// The apex of a convex array is the centre of its arc.
bool GridChoice::follow_curve(const Probe& probe) {
  const auto [left, right] = std::minmax_element(probe.positions.begin(), probe.positions.end());
  const double half = (right_ - left_) / 2;
  const double ends = ((*left)[2] + (*right)[2]) / 2;
  if (!(face_ - ends > 0.02 * half && face_ - ends < half)) return false;
  const double radius = (half * half + (face_ - ends) * (face_ - ends)) / (2 * (face_ - ends));
  apex_ = {left_ + half, face_ - radius};
  angles_ = {-std::asin(half / radius), std::asin(half / radius)};
  return fans_out_ = true;
}

/// The apex of a flat array is where the outermost edges of its beams meet behind it.
void GridChoice::follow_waves(const Acquisition& acquisition) {
  constexpr double steepest = 1.732;  // 60 degrees, past which elements hardly hear
  const double width = right_ - left_;
  std::vector<BeamEdge> edges;
  bool looks_aside = false;
  for (const Wave& wave : acquisition.waves) {
    std::optional<Fan> fan;
    if (wave.kind == Wave::Kind::element_delays) fan = fan_of_delays(wave, acquisition);
    if (wave.kind == Wave::Kind::diverging)
      fan = {left_, right_, wave.point[0], wave.point[2] - face_};
    if (wave.kind == Wave::Kind::focused) {
      const double depth = wave.point[2] - face_;
      const double origin = wave.point[0] - depth * wave.direction[0] / wave.direction[2];
      fan = {origin, origin, wave.point[0], depth};
    }
    // A source on the face is one element of a synthetic aperture.
    if (!fan || !(std::abs(fan->depth) > wavelength_) || !std::isfinite(fan->left + fan->x))
      continue;
    const auto add_edge = [&](double x) {
      edges.push_back({x, std::clamp((fan->x - x) / fan->depth, -steepest, steepest)});
    };
    if (fan->depth > 0) add_edge((fan->left + fan->right) / 2);
    if (fan->depth < 0)
      for (const double x : {fan->left, fan->right}) add_edge(x);
    looks_aside =
        looks_aside || fan->depth < 0 || std::abs(2 * fan->x - left_ - right_) > 1.1 * width;
  }
  if (!looks_aside) return;
  const auto [left, right] = std::minmax_element(
      edges.begin(), edges.end(),
      [&](const auto& a, const auto& b) { return a.at(deepest_) < b.at(deepest_); });
  // Beams that are all steered one way still need their side of the probe.
  const bool is_open = right->slope - left->slope > 0.2;
  if (!is_open && std::abs(left->slope) < 0.2) return;
  const double margin = is_open ? 0 : 0.2;
  const double behind =
      std::max((right->x - left->x) / (right->slope - left->slope + 2 * margin), 0.0);
  apex_ = {left->x - (left->slope - margin) * behind, face_ - behind};
  angles_ = {std::atan(left->slope - margin), std::atan(right->slope + margin)};
  fans_out_ = true;
}

// An envelope has twice the bandwidth of the echoes, which are the finer in depth.
GridAxes GridChoice::rectangle() const {
  return {axis_between(left_, right_, wavelength_ / 3),
          axis_between(face_ + shallowest_, face_ + deepest_, wavelength_ / 4)};
}

Sector GridChoice::sector(const std::array<double, 2>& apex) const {
  const double behind = face_ - apex[1];
  const double aperture = std::max(right_ - left_, 8 * wavelength_);
  return {axis_between(std::max(behind + shallowest_, 0.0), behind + deepest_, wavelength_ / 4),
          axis_between(angles_[0], angles_[1], wavelength_ / (4 * aperture)), apex};
}

GridAxes GridChoice::rectangle_around(const Sector& sector) const {
  std::vector<double> x;
  std::vector<double> z;
  for (const double range : {sector.ranges.front(), sector.ranges.back()}) {
    for (const double angle : sector.angles) {
      x.push_back(sector.apex[0] + range * std::sin(angle));
      z.push_back(sector.apex[1] + range * std::cos(angle));
    }
  }
  const auto across = [&](const std::vector<double>& values) {
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    return axis_between(*low, *high, wavelength_ / 3);
  };
  return {across(x), across(z)};
}

}  // namespace pairfold::operations
