// Where to put the pixels, from the probe, the waves and the record. All is in the plane y = 0.
#pragma once

#include <pairfold/beamforming/acquisition.hpp>

namespace pairfold::operations {

/// A point has x = apex x + range sin(angle) and z = apex z + range cos(angle).
struct Sector {
  std::vector<double> ranges;
  std::vector<double> angles;
  std::array<double, 2> apex{};
};

struct GridAxes {
  std::vector<double> x;
  std::vector<double> z;
};

/// The acquisition must have an element, a wave, and a speed of sound above 0.
class GridChoice {
 public:
  explicit GridChoice(const Acquisition& acquisition);

  /// Whether the records reach a wavelength or more into the medium.
  bool has_depth() const;
  /// For a convex array, and for waves that fan out.
  bool needs_sector() const { return fans_out_; }
  std::array<double, 2> apex() const { return apex_; }

  /// Under the probe.
  GridAxes rectangle() const;
  Sector sector(const std::array<double, 2>& apex) const;
  /// For the scan conversion of a sector.
  GridAxes rectangle_around(const Sector& sector) const;

 private:
  bool follow_curve(const Probe& probe);
  void follow_waves(const Acquisition& acquisition);

  double wavelength_;
  double left_, right_, face_;  // The probe's ends along x, and the z of its middle.
  double shallowest_, deepest_;
  bool fans_out_ = false;
  std::array<double, 2> apex_{};
  std::array<double, 2> angles_{-0.5, 0.5};
};

}  // namespace pairfold::operations
