#include "harmonic_series.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <string>
#include <type_traits>

namespace pairfold::orbits {
namespace {

using Coefficient = std::complex<double>;
using Gradient = std::vector<std::array<Coefficient, 3>>;

std::size_t position(int n, int m) { return static_cast<std::size_t>(n) * (n + 1) / 2 + m; }

int checked_degree(const detail::Call& call, const Gravity& gravity, int limit,
                   const char* precision) {
  call.require("gravity.mu", gravity.mu, gravity.mu > 0, "above 0");
  call.require("gravity.rotation_rate", gravity.rotation_rate, true, "");
  call.require("gravity.rotation_angle", gravity.rotation_angle, true, "");
  const auto count = static_cast<double>(gravity.c.size());
  const double degree = (std::sqrt(8 * count + 1) - 3) / 2;
  call.require("the size of gravity.c", count, degree == std::floor(degree),
               "(n + 1)(n + 2)/2 for a degree n");
  call.require("the size of gravity.s", static_cast<double>(gravity.s.size()),
               gravity.s.size() == gravity.c.size(), "that of gravity.c");
  const std::string rule = "at most " + std::to_string(limit) + " in " + precision;
  call.require("the degree of gravity", degree, degree <= limit, rule.c_str());
  call.require("gravity.radius", gravity.radius, gravity.radius > 0 || degree <= 0, "above 0");
  for (const double c : gravity.c) call.require("a value in gravity.c", c, true, "");
  for (const double s : gravity.s) call.require("a value in gravity.s", s, true, "");
  if (count > 0) call.require("gravity.c[0]", gravity.c[0], gravity.c[0] == 1, "1");
  return static_cast<int>(degree);
}

/// Adds the gradient of Re(k Y_nm), for a fully normalised solid harmonic and a radius of 1.
void add_gradient(Gradient& gradient, int n, int m, Coefficient k) {
  const Coefficient i(0, 1);
  const double ratio = (2.0 * n + 1) / (2.0 * n + 3);
  const double up = std::sqrt(ratio * (n + m + 1) * (n + m + 2) * (m == 0 ? 2 : 1)) / 2;
  gradient[position(n + 1, m + 1)][0] -= up * k;
  gradient[position(n + 1, m + 1)][1] += up * i * k;
  gradient[position(n + 1, m)][2] -= std::sqrt(ratio * (n + m + 1) * (n - m + 1)) * k;
  if (m == 0) return;
  const double down = std::sqrt(ratio * (n - m + 1) * (n - m + 2) * (m == 1 ? 2 : 1)) / 2;
  gradient[position(n + 1, m - 1)][0] += down * k;
  gradient[position(n + 1, m - 1)][1] += down * i * k;
}

template <class Real>
void append_order(std::vector<HarmonicTerm<Real>>& terms, const Gradient& gradient, int degree,
                  int m) {
  double scale = m > 0 ? std::sqrt(2.0) : 1;  // A_nm over its rescaled form; A_mm at first
  for (int k = 1; k <= m; ++k) scale *= std::sqrt((2.0 * k + 1) / (2.0 * k));
  double previous_scale = 0;
  for (int n = m; n <= degree; ++n) {
    // A_(n+1)m = a u A_nm - b A_(n-1)m
    const double spread = (n + 1.0 - m) * (n + 1.0 + m);
    const double a = std::sqrt((2.0 * n + 1) * (2.0 * n + 3) / spread);
    const double b = std::sqrt((2.0 * n + 3) * (n - m) * (n + m) / ((2.0 * n - 1) * spread));
    const double next_scale = n == m ? scale : b * previous_scale;
    const auto& k = gradient[position(n, m)];
    using Vector = Vec<Real, 3>;
    HarmonicTerm<Real> term{static_cast<Real>(a * scale / next_scale), Vector{}, Vector{}};
    for (int d = 0; d < 3; ++d) {
      term.real[d] = static_cast<Real>(scale * k[d].real());
      term.imaginary[d] = static_cast<Real>(scale * k[d].imag());
    }
    terms.push_back(term);
    previous_scale = scale;
    scale = next_scale;
  }
}

}  // namespace

template <class Real>
SplitField<Real> split_field(const detail::Call& call, const Gravity& gravity) {
  const int degree = std::is_same_v<Real, float>
                         ? checked_degree(call, gravity, most_gravity_degree_in_float, "float")
                         : checked_degree(call, gravity, most_gravity_degree, "double");
  const double j2 = degree >= 2 ? -std::sqrt(5.0) * gravity.c[position(2, 0)] : 0;
  SplitField<Real> field{
      {static_cast<Real>(gravity.mu), static_cast<Real>(gravity.radius), static_cast<Real>(j2)},
      0,
      0,
      {}};

  Gradient gradient(position(degree + 2, 0));
  for (int n = 1; n <= degree; ++n) {
    for (int m = n == 2 ? 1 : 0; m <= n; ++m) {
      const Coefficient k(gravity.c[position(n, m)], m > 0 ? -gravity.s[position(n, m)] : 0);
      if (k == 0.0) continue;
      add_gradient(gradient, n, m, gravity.mu / (gravity.radius * gravity.radius) * k);
      field.degree = n + 1;
      field.order = std::max(field.order, m + 1);
    }
  }
  if (field.degree == 0) return field;
  for (int m = field.order; m >= 0; --m) append_order(field.terms, gradient, field.degree, m);
  return field;
}

template SplitField<float> split_field(const detail::Call&, const Gravity&);
template SplitField<double> split_field(const detail::Call&, const Gravity&);

}  // namespace pairfold::orbits
