#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>

namespace pairfold::detail::far_field {

/// It is 1 up to `flat`, and then falls to 0 as the integral of Kaiser's window. Summing it over
/// points that are `step` apart, or closer, then errs by about `error` of its integral.
class Window {
 public:
  Window(double flat, double step, double error)
      : flat_(flat),
        shape_(1 - std::log(error)),
        width_((shape_ / pi + 0.25) * step),
        whole_(integral(1)) {}

  double reach() const { return flat_ + width_; }

  double operator()(double x) const {
    const double t = 2 * (std::abs(x) - flat_) / width_ - 1;
    return t <= -1 ? 1 : t >= 1 ? 0 : 0.5 - 0.5 * integral(t) / whole_;
  }

  Window doubled() const {
    Window wider = *this;
    wider.flat_ *= 2;
    wider.width_ *= 2;
    return wider;
  }

 private:
  /// Of I0(shape sqrt(1 - t^2)) from 0, term by term of its power series.
  double integral(double t) const {
    double of_power = t;
    double power = t;
    double coefficient = 1;
    double sum = t;
    for (int m = 1; m < 2 * shape_ + 10; ++m) {
      power *= 1 - t * t;
      of_power = (power + 2 * m * of_power) / (2 * m + 1);
      coefficient *= shape_ * shape_ / (4.0 * m * m);
      sum += coefficient * of_power;
    }
    return sum;
  }

  double flat_;
  double shape_;
  double width_;
  double whole_;
};

}  // namespace pairfold::detail::far_field
