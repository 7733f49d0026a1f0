// What a scanner did, in metres, seconds and hertz. A probe looks along +z, and a 2-D image lies in
// the plane y = 0.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace pairfold {

/// x, y and z.
using Point3 = std::array<double, 3>;

/// The elements of a transducer, in the order of the data's channels unless a wave names others.
struct Probe {
  std::vector<Point3> positions;
  /// Where each element faces, at any length. Empty for +z.
  std::vector<Point3> normals = {};
  /// Along the array. 0 stands for the spacing of neighbouring elements.
  double element_width = 0;

  /// Along x, centred on the origin.
  static Probe linear(std::int64_t elements, double pitch);
  /// On an arc that bulges towards +z, with its two end elements at z = 0.
  static Probe convex(std::int64_t elements, double pitch, double radius);
};

/// One transmitted wave: when it reaches each pixel. The first three kinds leave the first
/// element that fires at time 0.
struct Wave {
  enum class Kind { plane, diverging, focused, element_delays, arrival_times };

  Kind kind = Kind::plane;
  Point3 point = {};             ///< The source or the focus.
  Point3 direction = {0, 0, 1};  ///< At any length.
  double f_number = 0;           ///< Of a focused wave: its focal length over its aperture.
  std::vector<double> times = {};
  /// Added to every time, for a clock that starts elsewhere.
  double delay = 0;
  /// Of a focused wave: the width of the elements that fire, or 0 for all of them.
  double aperture = 0;
  /// The element that each channel records after this wave, or -1 for a channel to leave out. Empty
  /// if channel e is element e. All waves have the same number of channels.
  std::vector<std::int64_t> receivers = {};

  /// At an angle in radians from +z towards +x, within pi/2.
  static Wave plane(double angle = 0);
  static Wave plane(const Point3& direction);
  /// From a point behind the probe, or on it.
  static Wave diverging(const Point3& source);
  /// From an aperture of this width, centred on `origin`. It serves only the pixels in its beam.
  static Wave focused(const Point3& focus, const Point3& origin, double aperture);
  /// The time at which each element fires, or NaN if it does not. Delays that converge on a focus
  /// are taken as a focused wave.
  static Wave element_delays(std::vector<double> delays);
  /// The time at which the wave reaches each pixel.
  static Wave arrival_times(std::vector<double> times);
};

/// How a channel was sampled. Sample n is taken at start_time + n / sampling_frequency.
struct Sampling {
  double sampling_frequency = 0;
  /// Of the pulse, and of the mixer behind IQ data. It may be 0 for RF, if it is not known.
  double centre_frequency = 0;
  double start_time = 0;
  /// The pulse's full width in hertz, which demodulation keeps. 0 keeps all that it can.
  double bandwidth = 0;

  /// Whether RF reaches past half the sampling frequency, so that it cannot be interpolated.
  bool is_bandpass() const { return 2 * centre_frequency + bandwidth >= sampling_frequency; }
};

/// How channel data was recorded: the probe, its waves, the sampling and the medium.
struct Acquisition {
  Probe probe;
  /// The waves whose echoes are compounded into one frame.
  std::vector<Wave> waves;
  Sampling sampling;
  /// In each channel's record.
  std::int64_t samples = 0;
  double sound_speed = 1540;
  /// Added to every round trip: the time to the pulse's peak, and two passes through a lens.
  double pulse_delay = 0;
  /// The receive aperture that the scanner asks for. A plan's settings may override it.
  std::optional<double> f_number = {};
  /// Frames a second, which a velocity needs: the PRF over the number of waves. 0 if not known.
  double frame_rate = 0;

  /// Of the data: the waves' receivers, or else the probe's elements.
  std::int64_t channels() const {
    const bool all = waves.empty() || waves[0].receivers.empty();
    return static_cast<std::int64_t>(all ? probe.positions.size() : waves[0].receivers.size());
  }
};

inline constexpr std::int64_t most_probe_elements = 65536;
inline constexpr std::int64_t most_record_samples = std::int64_t{1} << 22;
/// Samples times channels, for one wave.
inline constexpr std::int64_t most_record_values = std::int64_t{1} << 27;

}  // namespace pairfold
