// Runs a plan on host tables.
#pragma once

#include <pairfold/reference/ultrasound.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using reference::Arrival;
using reference::Interpolated;
using reference::pixel_grid;
using reference::Records;
using reference::separation;
using reference::span_of;

enum class Form { iq, rf_to_real, rf_to_complex };

/// A table's values in its own order, on the device.
template <class T>
Kokkos::View<T*> flat_copy(const Records& table) {
  Kokkos::View<T*> view("values", table.values.size());
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < table.values.size(); ++i) {
    host(i) = static_cast<T>(table.values[i].real());
    if constexpr (!std::is_arithmetic_v<T>) host(i).imag() = table.values[i].imag();
  }
  Kokkos::deep_copy(view, host);
  return view;
}

struct Scan {
  Acquisition acquisition;
  Matrix<double> pixels;
  BeamformingSettings settings = {0, Interpolation::linear};
  bool single = false;
  /// Whether the data and the image go to the plan in C order, rather than in Fortran's.
  bool c_order = false;

  int channels() const { return static_cast<int>(acquisition.channels()); }
  int waves() const { return static_cast<int>(acquisition.waves.size()); }
  double limit() const { return single ? 2e-4 : 1e-9; }

  /// The columns of `data` count channels, then waves, then frames. Those of the result count
  /// frames.
  Records image(const Records& data, Form form = Form::iq) const {
    return single ? in_precision<float>(data, form) : in_precision<double>(data, form);
  }

  /// Of a frame of silence.
  Verdict verdict() const {
    const Kokkos::View<Complex<float>***> data("data", acquisition.samples, channels(), waves());
    const Kokkos::View<Complex<float>*> result("result", pixels.rows);
    return BeamformingPlan(Device{}, acquisition, span_of(pixels), settings).beamform(data, result);
  }

  /// One wave and frame, by the plain loop.
  Records plain(const Records& data, const Arrival& arrival, bool iq = true) const {
    return reference::beamform(acquisition, arrival, pixels, settings, iq,
                               Interpolated{data, settings.interpolation});
  }

  Point3 pixel(int p) const { return {pixels(p, 0), pixels(p, 1), pixels(p, 2)}; }

  template <class Real>
  Records in_precision(const Records& data, Form form) const {
    if (form == Form::iq) return run<Complex<Real>, Complex<Real>>(data);
    return form == Form::rf_to_real ? run<Real, Real>(data) : run<Real, Complex<Real>>(data);
  }

  template <class Sample, class Value>
  Records run(const Records& data) const {
    const int n = data.rows;
    const int e = channels();
    const int v = waves();
    const int f = data.columns / (e * v);
    const Records reversed = Records::from(f * v * e, n, [&](int at, int sample) {
      return data(sample, at / (f * v) + e * (at / f % v + v * (at % f)));
    });
    const auto values = flat_copy<Sample>(c_order ? reversed : data);
    const auto result = poisoned<Kokkos::View<Value*>>(pixels.rows * f);
    constexpr Reach reach = Reach::of<Device::memory_space>();
    using Data = Span<Sample, 4>;
    using Image = Span<Value, 2>;
    BeamformingPlan(Device{}, acquisition, span_of(pixels), settings)
        .beamform(c_order ? Data(values.data(), {n, e, v, f}, reach)
                          : Data(values.data(), {n, e, v, f}, {1, n, n * e, n * e * v}, reach),
                  c_order ? Image(result.data(), {pixels.rows, f}, reach)
                          : Image(result.data(), {pixels.rows, f}, {1, pixels.rows}, reach));
    const auto flat = download(result);
    return Records::from(pixels.rows, f, [&](int p, int frame) {
      return flat(c_order ? p * f + frame : frame * pixels.rows + p);
    });
  }
};

inline int brightest(const Records& image) {
  int peak = 0;
  for (int p = 0; p < image.rows; ++p) peak = std::abs(image(p)) > std::abs(image(peak)) ? p : peak;
  return peak;
}

inline Records real_parts(const Records& table) {
  return Records::from(table.rows, table.columns, [&](int i, int j) { return table(i, j).real(); });
}

}  // namespace pairfold::test
