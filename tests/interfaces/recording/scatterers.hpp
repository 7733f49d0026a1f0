// Two point scatterers: their echoes from a closed form, and where a recording's image puts them.
#pragma once

#include <pairfold/beamforming.hpp>
#include <recording/recording.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <functional>

#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {

inline constexpr double speed = 1540;
inline constexpr double carrier = 5e6;
inline constexpr Point3 scatterers[] = {{-1e-3, 0, 6e-3}, {1.2e-3, 0, 9e-3}};

/// The time at which the pulse's peak reaches a point.
using Arrival = std::function<double(const Point3&)>;

inline double between(const Point3& a, const Point3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

inline Point3 element_at(std::size_t e, std::size_t count = 16) {
  return {(e - (count - 1) / 2.0) * 3e-4, 0, 0};
}

/// It passes the origin at `time`.
inline Arrival plane_arrival(double angle, double time = 0) {
  return [=](const Point3& x) {
    return time + (x[0] * std::sin(angle) + x[2] * std::cos(angle)) / speed;
  };
}

/// The analytic signal, with peaks of 1000. Its real part is the RF.
inline std::complex<double> echo_at(const Arrival& arrival, const Point3& element, double time,
                                    double periods = 1.2) {
  std::complex<double> sum = 0;
  for (const Point3& x : scatterers) {
    const double cycles = carrier * (time - arrival(x) - between(x, element) / speed);
    sum += std::polar(1000 * std::exp(-std::pow(cycles / periods, 2) / 2), 2 * M_PI * cycles);
  }
  return sum;
}

/// Values in C order, from their indices.
template <class Value>
std::vector<double> tabulated(const io::Shape& shape, const Value& value) {
  std::vector<double> values;
  for (io::Shape at(shape.size()); at[0] < shape[0];) {
    values.push_back(value(at));
    for (std::size_t axis = shape.size() - 1; ++at[axis] == shape[axis] && axis > 0; --axis)
      at[axis] = 0;
  }
  return values;
}

class Recordings : public ScratchFolder {
 protected:
  io::RecordingFile open(const std::string& name, const std::string& json = "",
                         const std::string& variable = "") const {
    return io::RecordingFile(
        {path(name), json.empty() ? "" : save("p.json", '{' + json + '}'), variable});
  }

  /// The one line that opening and reading gives, with nothing printed.
  std::string problem(const std::string& name, const std::string& json = "",
                      const std::string& variable = "") const {
    testing::internal::CaptureStderr();
    std::string message = error_from([&] {
      io::RecordingFile file = open(name, json, variable);
      file.read(0, file.frames(), file.type());
    });
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    EXPECT_EQ(message.find('\n'), std::string::npos);
    return message;
  }

  /// Each is brighter than its neighbours, and `records` echoes add up there with their phase. An
  /// error of a hundredth of a period in any time would show.
  static void expect_scatterers(io::RecordingFile& file, double records, std::size_t frame = 0) {
    std::vector<double> pixels;
    for (const Point3& x : scatterers) {
      for (const auto& [dx, dz] : {std::pair(0, 0), {3, 0}, {-3, 0}, {0, 1}, {0, -1}}) {
        pixels.insert(pixels.end(), {x[0] + 1e-4 * dx, x[2] + 1e-4 * dz});
      }
    }
    const io::FrameBlock block = file.read(frame, 1, io::SampleType::float64);
    std::array<std::int64_t, 4> extents{};
    std::array<std::int64_t, 4> strides{};
    std::copy_n(block.extents.begin(), 4, extents.begin());
    std::copy_n(block.strides.begin(), 4, strides.begin());
    std::vector<Complex<double>> image(10);
    const auto beamform = [&](const auto* data) {
      BeamformingPlan(Space::Host{}, file.acquisition, {pixels.data(), {10, 2}}, {0})
          .beamform(Span<std::remove_pointer_t<decltype(data)>, 4>(data, extents, strides),
                    Span<Complex<double>, 1>(image.data(), {10}));
    };
    block.is_iq ? beamform(static_cast<const Complex<double>*>(block.values.get()))
                : beamform(static_cast<const double*>(block.values.get()));
    const auto at = [&](int p) { return std::complex(image[p].real(), image[p].imag()); };
    for (const int p : {0, 5}) {
      EXPECT_LT(std::abs(at(p) / (1000 * records) - 1.0), 0.05) << at(p);
      for (int k = 1; k < 5; ++k) EXPECT_LT(std::abs(at(p + k)), std::abs(at(p)));
    }
  }
};

}  // namespace pairfold::test
