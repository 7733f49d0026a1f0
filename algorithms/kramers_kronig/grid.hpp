// An axis as the sums see it. This part runs on the host, once for a plan.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pairfold/kramers_kronig/terms.hpp>

namespace pairfold::kk {

/// A segment is near a pole that is within this many of its half widths of its middle.
inline constexpr int near_half_widths = 5;

/// Beyond this many it is far, whatever the rounding.
inline constexpr double reach_half_widths = near_half_widths + 1;

/// Rising frequencies: in steps if they are uniform, and otherwise scaled to end near 1.
class Grid {
 public:
  /// Both throw Error for an axis that breaks the plan's rules.
  Grid(std::vector<double> x, AxisUnit unit);
  Grid(UniformGrid x, AxisUnit unit);

  std::int64_t count() const { return count_; }
  AxisUnit unit() const { return unit_; }

  /// Whether the caller's frequencies fall.
  bool reversed() const { return reversed_; }

  /// A uniform grid's node j is first() + j, and it stores none.
  bool uniform() const { return nodes_.empty(); }
  double first() const { return first_; }
  double last() const;
  const std::vector<double>& nodes() const { return nodes_; }

  /// For each segment, the highest pole that it or any below it can be near. Empty if uniform.
  std::vector<double> highest_reach() const;
  /// For each segment, the lowest pole that it or any above it can be near. Empty if uniform.
  std::vector<double> lowest_reach() const;

  /// A point of the caller's axis as a frequency on this grid's scale. Throws an Error that starts
  /// with `name` if the sums cannot take it.
  double pole_at(double x, const char* name) const;

  /// Where a pole lies among the nodes, as a number from 0 to count() - 1.
  double place_of(double pole) const;

  /// The caller's unit, as a multiple of unit().
  void set_unit_size(double size) { unit_size_ = size; }

  /// The wavenumber, in 1/m, of frequency 1 on this grid's scale.
  double wavenumber_scale() const;

 private:
  void adopt(std::vector<double> x);
  void adopt_uniform(double lowest, double step);

  AxisUnit unit_;
  double unit_size_ = 1;
  std::int64_t count_ = 0;
  bool reversed_ = false;
  double scale_ = 1;
  double first_ = 0;
  std::vector<double> nodes_;
};

/// A wavenumber in 1/m as a point of an axis, for a message: "1730 cm-1".
std::string point_text(AxisUnit unit, double wavenumber);

/// Throws Error past `most_spectrum_points`, so that a caller can ask before it copies an axis.
void require_point_count(const char* name, std::int64_t count);

}  // namespace pairfold::kk
