#pragma once

#include <deque>
#include <optional>

#include "registration/algebra/host_matrix.hpp"

namespace pairfold::registration {

/// Anderson's acceleration of a rigid or affine fit. EM slides surfaces along each other by ever
/// smaller steps, and takes more of them the denser the points are. The last few steps show where
/// they are heading.
class Extrapolation {
 public:
  /// `radius` is that of the points, and weighs the linear part of a map against its shift.
  Extrapolation(double radius, bool rigid, bool scale)
      : radius_(radius), rigid_(rigid), scale_(scale) {}

  /// Notes an EM step between two maps [A | t], and proposes one at most `reach` beyond it.
  std::optional<HostMatrix> map_beyond(const HostMatrix& from, const HostMatrix& to, double reach);

  /// In a solid, only the boundary makes sigma fall. This hastens a slow fall, more at each step,
  /// up to about the pace that it has on a surface.
  std::optional<double> sigma2_beyond(double from, double to);

  void forget() {
    steps_.clear();
    haste_ = 1;
  }

 private:
  struct Step {
    HostMatrix change;
    HostMatrix end;
  };

  double overlap(const HostMatrix& a, const HostMatrix& b) const;

  double radius_;
  bool rigid_;
  bool scale_;
  std::deque<Step> steps_;
  double haste_ = 1;
};

}  // namespace pairfold::registration
