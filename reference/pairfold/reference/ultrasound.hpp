// Echoes of point scatterers, and delay-and-sum as a plain loop in double.
#pragma once

#include <cmath>
#include <complex>
#include <functional>
#include <vector>

#include <pairfold/beamforming.hpp>
#include <pairfold/reference/matrix.hpp>

namespace pairfold::reference {

/// [sample, channel]
using Records = Matrix<std::complex<double>>;

/// When the transmitted wave reaches a point.
using Arrival = std::function<double(const Point3&)>;

struct Steps {
  double from;
  double to;
  int count;

  double operator[](int i) const {
    return count == 1 ? from : from + (to - from) * i / (count - 1);
  }
};

/// Rows (x, 0, z), with x fastest.
inline Matrix<double> pixel_grid(const Steps& x, const Steps& z) {
  return Matrix<double>::from(x.count * z.count, 3, [&](int p, int axis) {
    return axis == 0 ? x[p % x.count] : (axis == 2 ? z[p / x.count] : 0);
  });
}

inline Span<const double, 2> span_of(const Matrix<double>& table) {
  return {table.values.data(), {table.rows, table.columns}, {1, table.rows}};
}

inline double separation(const Point3& a, const Point3& b) {
  return std::sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) +
                   (a[2] - b[2]) * (a[2] - b[2]));
}

inline std::complex<double> turned(double turns) { return std::polar(1.0, 2 * M_PI * turns); }

/// Each scatterer returns a Gaussian pulse of height 1, with a deviation of one and a half periods.
inline Records simulate_iq(const Acquisition& scan, const Arrival& arrival,
                           const std::vector<Point3>& scatterers) {
  const auto [fs, fc, t0, bandwidth] = scan.sampling;
  Records records(static_cast<int>(scan.samples), static_cast<int>(scan.probe.positions.size()));
  for (int e = 0; e < records.columns; ++e) {
    for (const Point3& x : scatterers) {
      const double tau =
          arrival(x) + separation(x, scan.probe.positions[e]) / scan.sound_speed + scan.pulse_delay;
      for (int n = 0; n < records.rows; ++n) {
        const double late = (t0 + n / fs - tau) * fc / 1.5;
        if (std::abs(late) < 8) records(n, e) += std::exp(-late * late / 2) * turned(-fc * tau);
      }
    }
  }
  return records;
}

inline Records modulated(const Records& iq, const Sampling& sampling) {
  return Records::from(iq.rows, iq.columns, [&](int n, int e) {
    const double time = sampling.start_time + n / sampling.sampling_frequency;
    return (iq(n, e) * turned(sampling.centre_frequency * time)).real();
  });
}

/// A channel's value at a position in its record, by any of the rules in time.
struct Interpolated {
  const Records& records;
  Interpolation rule;

  std::complex<double> operator()(int e, double u) const {
    const int k = static_cast<int>(u);
    const double a = u - k;
    const auto s = [&](int i) {
      return k + i < 0 || k + i >= records.rows ? 0 : records(k + i, e);
    };
    if (rule == Interpolation::nearest) return s(a < 0.5 ? 0 : 1);
    if (rule == Interpolation::linear) return (1 - a) * s(0) + a * s(1);
    return s(0) + a / 2 *
                      (s(1) - s(-1) +
                       a * (2.0 * s(-1) - 5.0 * s(0) + 4.0 * s(1) - s(2) +
                            a * (3.0 * (s(0) - s(1)) + s(2) - s(-1))));
  }
};

inline double aperture_weight(const Probe& probe, int e, const Point3& x,
                              const BeamformingSettings& settings) {
  if (settings.f_number == 0) return 1;
  const Point3 normal = probe.normals.empty() ? Point3{0, 0, 1} : probe.normals[e];
  const double length = separation(normal, {});
  double depth = 0;
  for (int d = 0; d < 3; ++d) depth += (x[d] - probe.positions[e][d]) * normal[d] / length;
  Point3 on_axis = probe.positions[e];
  for (int d = 0; d < 3; ++d) on_axis[d] += depth * normal[d] / length;
  const double width = 2 * settings.f_number * separation(x, on_axis);
  if (width > depth) return 0;
  const double flat = settings.window == Window::hann ? 0 : 1 - settings.taper;
  if (settings.window == Window::boxcar || width <= flat * depth) return 1;
  return std::pow(std::cos(M_PI / 2 * (width / depth - flat) / (1 - flat)), 2);
}

/// The image of one wave and frame. `read(e, u)` is the value of channel e at the position u.
template <class Read>
Matrix<std::complex<double>> beamform(const Acquisition& scan, const Arrival& arrival,
                                      const Matrix<double>& pixels,
                                      const BeamformingSettings& settings, bool iq,
                                      const Read& read) {
  const auto [fs, fc, t0, bandwidth] = scan.sampling;
  Matrix<std::complex<double>> image(pixels.rows);
  for (int p = 0; p < pixels.rows; ++p) {
    const Point3 x{pixels(p, 0), pixels(p, 1), pixels(p, 2)};
    const double sent = arrival(x) + scan.pulse_delay;
    for (int e = 0; e < static_cast<int>(scan.probe.positions.size()); ++e) {
      const double weight = aperture_weight(scan.probe, e, x, settings);
      if (weight == 0) continue;
      const double tau = sent + separation(x, scan.probe.positions[e]) / scan.sound_speed;
      const double u = (tau - t0) * fs;
      if (u < 0 || u > static_cast<double>(scan.samples - 2)) continue;
      image(p) += weight * read(e, u) * (iq ? turned(fc * tau) : 1);
    }
  }
  return image;
}

}  // namespace pairfold::reference
