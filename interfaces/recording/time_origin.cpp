// The library times a wave from the first element that fires, and many files from elsewhere.
#include "acquisition_from.hpp"

#include <algorithm>
#include <limits>

namespace pairfold::io {
namespace {

/// How far the wave has come when it passes a point that lies before any focus, but for a constant.
double path_to(const Wave& wave, const Point3& x) {
  if (wave.kind == Wave::Kind::diverging) return length_between(x, wave.point);
  if (wave.kind == Wave::Kind::focused) return -length_between(x, wave.point);
  const Point3& along = wave.direction;
  return (x[0] * along[0] + x[1] * along[1] + x[2] * along[2]) / length_between(along, {});
}

}  // namespace

double first_firing(const Wave& wave, const Acquisition& acquisition, const Point3& reference) {
  double first = std::numeric_limits<double>::infinity();
  for (const Point3& element : acquisition.probe.positions) {
    // With the library's slack for an element on the aperture's edge.
    if (wave.aperture > 0 && length_between(element, reference) > 0.500001 * wave.aperture)
      continue;
    first = std::min(first, path_to(wave, element));
  }
  return std::isinf(first) ? 0 : (first - path_to(wave, reference)) / acquisition.sound_speed;
}

Wave as_element_delays(const Wave& wave, const Acquisition& acquisition) {
  const double at_origin = wave.delay - first_firing(wave, acquisition, {});
  std::vector<double> times;
  times.reserve(acquisition.probe.positions.size());
  for (const Point3& element : acquisition.probe.positions) {
    times.push_back(at_origin +
                    (path_to(wave, element) - path_to(wave, {})) / acquisition.sound_speed);
  }
  return Wave::element_delays(std::move(times));
}

Point3 centre_of(const Probe& probe) {
  const std::vector<Point3>& x = probe.positions;
  Point3 centre{};
  for (const Point3& element : x) {
    for (int axis = 0; axis < 3; ++axis) centre[axis] += element[axis] / x.size();
  }
  const auto is_nearer = [&](const Point3& a, const Point3& b) {
    return std::hypot(a[0] - centre[0], a[1] - centre[1]) <
           std::hypot(b[0] - centre[0], b[1] - centre[1]);
  };
  centre[2] = (*std::min_element(x.begin(), x.end(), is_nearer))[2];
  return centre;
}

}  // namespace pairfold::io
