#pragma once

#include "parameters.hpp"

#include <cmath>

#include <pairfold/beamforming/acquisition.hpp>

namespace pairfold::io {

inline double length_between(const Point3& a, const Point3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

inline constexpr double usual_sound_speed = 1540;

/// What a scanner's file says. Frequencies and speeds that it leaves out are 0, and lists are
/// empty.
struct StatedAcquisition {
  Acquisition acquisition = {{}, {}, {}, 0, 0};
  /// The time origin of waves that the parameters give.
  bool timed_from_centre = false;
  /// The file does not say which elements fire a focused wave, or when the pulse peaks.
  bool assumes_aperture = false;
  bool assumes_peak = false;
};

/// Refuses data that is not [sample, channel] and then waves or frames, or is past the limits.
void check_shape(const std::filesystem::path& path, const std::vector<std::size_t>& shape);
/// Refuses data whose third axis does not count these waves.
void check_waves(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
                 std::size_t waves);

/// What the parameters say of data with this shape, which starts with its samples and channels.
/// They override what its file has stated.
Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape,
                             const StatedAcquisition& stated = {});

/// Its parts. `mismatch` says how many elements there are, and `acquisition` is what has been read
/// before.
Probe probe_from(const Parameters& parameters, std::size_t elements, const std::string& mismatch,
                 double wavelength, const Probe& stated = {});
std::vector<Wave> waves_from(const Parameters& parameters, const Acquisition& acquisition,
                             const std::string& mismatch, const StatedAcquisition& stated);

/// When the first element fires a plane, diverging or focused wave that passes `reference` at time
/// 0. A focused wave's reference is the centre of its aperture.
double first_firing(const Wave& wave, const Acquisition& acquisition, const Point3& reference);

/// The same plane or diverging wave, by the time at which each element fires it.
Wave as_element_delays(const Wave& wave, const Acquisition& acquisition);

/// On its face, even if that is curved.
Point3 centre_of(const Probe& probe);

/// Refuses a radius or a focal length that makes sense for this probe in millimetres, but would
/// make it flat in metres.
void require_metres(const Parameters& parameters, const std::string& name, double length,
                    double probe_size);

}  // namespace pairfold::io
