#include "grid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>
#include <utility>

#include <pairfold/detail/call.hpp>
#include <pairfold/error.hpp>

namespace pairfold::kk {
namespace {

/// What 15 printed digits or a change of unit can do to a frequency.
constexpr double rounding = 32 * std::numeric_limits<double>::epsilon();

/// Frequencies stay within this factor of the highest, so that float can hold their ratios.
constexpr double widest_ratio = 1e20;

[[noreturn]] void refuse(const std::string& name, double value, const std::string& rule) {
  std::ostringstream message;
  message.precision(15);
  message << name << " is " << value << " but must be " << (std::isfinite(value) ? rule : "finite");
  throw Error(message.str());
}

std::string in_plan(const std::string& name) { return "pairfold::KramersKronigPlan: " + name; }
std::string point(std::size_t i) { return in_plan("x(" + std::to_string(i) + ')'); }

double frequency(double x, AxisUnit unit) { return is_wavelength(unit) ? 1 / x : x; }

bool is_possible(double x, AxisUnit unit) {
  return x >= 0 && std::isfinite(x) && std::isfinite(frequency(x, unit));
}

/// In 1/m.
double wavenumber_of_one(AxisUnit unit) {
  constexpr double light = 299792458;
  constexpr double planck = 6.62607015e-34;
  constexpr double charge = 1.602176634e-19;
  constexpr std::array sizes{100.0, 1e6, 1e9, charge / (planck * light), 1e12 / light};
  return sizes.at(static_cast<std::size_t>(unit));
}

const char* sign_rule(AxisUnit unit) { return is_wavelength(unit) ? "above 0" : "at least 0"; }

void require_axis_count(std::int64_t count) {
  require_point_count("x", count);
  if (count == 1) throw Error(in_plan("x has 1 point but must have none, or at least 2"));
}

void require_monotonic(const std::vector<double>& x, AxisUnit unit) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!is_possible(x[i], unit)) refuse(point(i), x[i], sign_rule(unit));
  }
  const double highest = std::max(frequency(x.front(), unit), frequency(x.back(), unit));
  const bool rising = x.back() > x.front();
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double here = frequency(x[i], unit);
    if (here > 0 && here < highest / widest_ratio) {
      refuse(point(i), x[i], "within a factor of 1e20 of the highest frequency");
    }
    if (i == 0) continue;
    if (here == frequency(x[i - 1], unit)) refuse(point(i), x[i], "other than the point before");
    if ((x[i] > x[i - 1]) != rising) refuse(point(i), x[i], "in rising or falling order");
  }
}

bool has_even_steps(const std::vector<double>& rising, double step) {
  for (std::size_t j = 0; j < rising.size(); ++j) {
    const double even = rising.front() + static_cast<double>(j) * step;
    if (std::abs(rising[j] - even) > std::min(rounding * rising.back(), step / 1000)) return false;
  }
  return true;
}

/// How far from its middle a segment may pass for near. In float, frequencies keep 47 bits.
double reach(double a, double b) { return reach_half_widths * (b - a) / 2 + 1e-13 * b; }

}  // namespace

void require_point_count(const char* name, std::int64_t count) {
  if (count >= 0 && count <= most_spectrum_points) return;
  refuse(in_plan("the number of points in ") + name, static_cast<double>(count),
         "from 0 to " + std::to_string(most_spectrum_points));
}

Grid::Grid(std::vector<double> x, AxisUnit unit)
    : unit_(unit), count_(static_cast<std::int64_t>(x.size())) {
  require_axis_count(count_);
  adopt(std::move(x));
}

Grid::Grid(UniformGrid x, AxisUnit unit) : unit_(unit), count_(x.count) {
  require_axis_count(count_);
  if (!is_possible(x.start, unit)) refuse(in_plan("x.start"), x.start, sign_rule(unit));
  const double span = x.step * static_cast<double>(count_ - 1);
  if (x.start + x.step == x.start || !std::isfinite(x.start + span)) {
    refuse(in_plan("x.step"), x.step, "able to change x.start, and keep x finite");
  }
  if (is_wavelength(unit)) {
    std::vector<double> points(count_);
    for (std::int64_t i = 0; i < count_; ++i) points[i] = x.start + static_cast<double>(i) * x.step;
    adopt(std::move(points));
  } else if (count_ > 0) {
    reversed_ = x.step < 0;
    double lowest = reversed_ ? x.start + span : x.start;
    if (std::abs(lowest) <= rounding * std::abs(span)) lowest = 0;
    if (lowest < 0) refuse(in_plan("the lowest frequency"), lowest, "at least 0");
    adopt_uniform(lowest, std::abs(x.step));
  }
}

void Grid::adopt(std::vector<double> x) {
  if (x.empty()) return;
  require_monotonic(x, unit_);
  for (double& value : x) value = frequency(value, unit_);
  reversed_ = x.front() > x.back();
  if (reversed_) std::reverse(x.begin(), x.end());

  const double step = (x.back() - x.front()) / static_cast<double>(count_ - 1);
  if (has_even_steps(x, step)) return adopt_uniform(x.front(), step);
  scale_ = std::ldexp(1.0, std::ilogb(x.back()));  // a power of two changes no digit
  for (double& value : x) value /= scale_;
  first_ = x.front();
  nodes_ = std::move(x);
}

void Grid::adopt_uniform(double lowest, double step) {
  scale_ = step;
  first_ = lowest / step;
}

double Grid::last() const {
  return uniform() ? first_ + static_cast<double>(count_ - 1) : nodes_.back();
}

std::vector<double> Grid::highest_reach() const {
  std::vector<double> highest(uniform() ? 0 : nodes_.size() - 1);
  double so_far = 0;
  for (std::size_t j = 0; j < highest.size(); ++j) {
    so_far = std::max(so_far, (nodes_[j] + nodes_[j + 1]) / 2 + reach(nodes_[j], nodes_[j + 1]));
    highest[j] = so_far;
  }
  return highest;
}

std::vector<double> Grid::lowest_reach() const {
  std::vector<double> lowest(uniform() ? 0 : nodes_.size() - 1);
  double so_far = last();
  for (std::size_t j = lowest.size(); j-- > 0;) {
    so_far = std::min(so_far, (nodes_[j] + nodes_[j + 1]) / 2 - reach(nodes_[j], nodes_[j + 1]));
    lowest[j] = so_far;
  }
  return lowest;
}

double Grid::pole_at(double x, const char* name) const {
  if (!is_possible(x, unit_)) refuse(name, x, sign_rule(unit_));
  const double pole = frequency(x, unit_) / scale_;
  if (pole > last() * widest_ratio || (pole > 0 && pole < last() / widest_ratio)) {
    refuse(name, x, "within a factor of 1e20 of the highest frequency");
  }
  return pole;
}

double Grid::place_of(double pole) const {
  const double inside = std::clamp(pole, first_, last());
  if (uniform()) return inside - first_;
  const auto above = std::lower_bound(nodes_.begin() + 1, nodes_.end(), inside);
  return static_cast<double>(above - nodes_.begin()) - (*above - inside) / (*above - above[-1]);
}

double Grid::wavenumber_scale() const {
  return scale_ * wavenumber_of_one(unit_) * frequency(unit_size_, unit_);
}

std::string point_text(AxisUnit unit, double wavenumber) {
  constexpr std::array names{" cm-1", " um", " nm", " eV", " THz"};
  return detail::number_text(frequency(wavenumber / wavenumber_of_one(unit), unit), 4) +
         names.at(static_cast<std::size_t>(unit));
}

}  // namespace pairfold::kk
