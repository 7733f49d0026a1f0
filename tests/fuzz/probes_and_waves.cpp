// The library's own versions need Kokkos. The reader under test only counts what they return.
#include <pairfold/beamforming/acquisition.hpp>

#include <utility>

namespace pairfold {

Probe Probe::linear(std::int64_t elements, double /*pitch*/) {
  return {std::vector<Point3>(elements)};
}

Probe Probe::convex(std::int64_t elements, double pitch, double /*radius*/) {
  return linear(elements, pitch);
}

Wave Wave::plane(double /*angle*/) { return {Kind::plane}; }

Wave Wave::plane(const Point3& direction) { return {Kind::plane, {}, direction}; }

Wave Wave::diverging(const Point3& source) { return {Kind::diverging, source}; }

Wave Wave::focused(const Point3& focus, const Point3& /*origin*/, double /*aperture*/) {
  return {Kind::focused, focus};
}

Wave Wave::element_delays(std::vector<double> delays) {
  Wave wave{Kind::element_delays};
  wave.times = std::move(delays);
  return wave;
}

}  // namespace pairfold
