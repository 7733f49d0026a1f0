#pragma once

#include "parameters.hpp"

#include <cmath>

#include <pairfold/beamforming/acquisition.hpp>

namespace pairfold::io {

inline double length_between(const Point3& a, const Point3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// What the parameters say of data with this shape, which starts with its samples and channels.
Acquisition acquisition_from(const Parameters& parameters, const std::vector<std::size_t>& shape);

/// Its parts. `mismatch` says how many channels the data has, and `acquisition` is what has been
/// read before.
Probe probe_from(const Parameters& parameters, std::size_t channels, const std::string& mismatch,
                 double wavelength);
std::vector<Wave> waves_from(const Parameters& parameters, const Acquisition& acquisition,
                             const std::string& mismatch);

/// Refuses a radius or a focal length that makes sense for this probe in millimetres, but would
/// make it flat in metres.
void require_metres(const Parameters& parameters, const std::string& name, double length,
                    double probe_size);

}  // namespace pairfold::io
