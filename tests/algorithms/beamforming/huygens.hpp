// Echoes as the sum of every firing element's spherical wave, with no model of a wavefront.
#pragma once

#include <algorithm>

#include "imaging.hpp"

namespace pairfold::test {

struct Scatterer {
  Point3 position;
  double strength = 1;
};

/// When each element fires, or NaN.
using Firing = std::vector<double>;

/// The elements from `first` to before `end` focus on a point, and the first to fire does so at 0.
inline Firing focusing(const Acquisition& scan, const Point3& focus, int first, int end) {
  Firing firing(scan.probe.positions.size(), nan);
  double longest = 0;
  for (int e = first; e < end; ++e) {
    longest = std::max(longest, separation(scan.probe.positions[e], focus));
  }
  for (int e = first; e < end; ++e) {
    firing[e] = (longest - separation(scan.probe.positions[e], focus)) / scan.sound_speed;
  }
  return firing;
}

/// IQ data of a Gaussian pulse with a bandwidth of 60%. Its columns count channels and then waves.
/// The waves do not weaken as they spread, and the records are periodic.
inline Records huygens_iq(const Acquisition& scan, const std::vector<Firing>& firings,
                          const std::vector<Scatterer>& scatterers) {
  using Value = std::complex<double>;
  const auto [fs, fc, t0, bandwidth] = scan.sampling;
  const auto channels = static_cast<int>(scan.probe.positions.size());
  Records iq(static_cast<int>(scan.samples), channels * static_cast<int>(firings.size()));
  const auto reach = static_cast<int>(0.9 * fc / fs * iq.rows);
  for (int k = -reach; k <= reach; ++k) {
    const double f = fc + k * fs / iq.rows;
    std::vector<Value> drive;
    for (const Firing& firing : firings) {
      for (const double t : firing) drive.push_back(std::isnan(t) ? 0 : reference::turned(-f * t));
    }
    std::vector<Value> spectrum(iq.columns);
    std::vector<Value> path(channels);
    for (const auto& [x, strength] : scatterers) {
      for (int e = 0; e < channels; ++e) {
        path[e] = reference::turned(-f * separation(x, scan.probe.positions[e]) / scan.sound_speed);
      }
      for (int first = 0; first < iq.columns; first += channels) {
        Value field = 0;
        for (int e = 0; e < channels; ++e) field += strength * drive[first + e] * path[e];
        for (int e = 0; e < channels; ++e) spectrum[first + e] += field * path[e];
      }
    }
    const double pulse = std::pow(2, -std::pow((f - fc) / (0.3 * fc), 2));
    for (int n = 0; n < iq.rows; ++n) {
      const Value tone = pulse * reference::turned((f - fc) * (t0 + n / fs));
      for (int column = 0; column < iq.columns; ++column) iq(n, column) += tone * spectrum[column];
    }
  }
  return iq;
}

}  // namespace pairfold::test
