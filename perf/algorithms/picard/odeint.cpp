#include "odeint.hpp"

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include <pairfold/reference/orbits.hpp>

namespace pairfold::perf {
namespace {

using State = std::array<double, 6>;
using Vector = std::array<double, 3>;

Vector sum_series(const Series& series, const Vector& scaled, double rho) {
  Vector real{};
  Vector imaginary{};
  const auto* term = series.terms.data();
  for (int m = series.order; m >= 0; --m) {
    for (int d = 0; d < 3; ++d) {
      const double turned = scaled[0] * real[d] - scaled[1] * imaginary[d];
      imaginary[d] = scaled[0] * imaginary[d] + scaled[1] * real[d];
      real[d] = turned;
    }
    double current = rho;
    double previous = 0;
    for (int n = m; n <= series.degree; ++n, ++term) {
      for (int d = 0; d < 3; ++d) {
        real[d] += (*term)[1 + d] * current;
        imaginary[d] += (*term)[4 + d] * current;
      }
      const double next = std::fma((*term)[0] * scaled[2], current, -rho * rho * previous);
      previous = current;
      current = next;
    }
  }
  return real;
}

template <bool WithSeries>
struct Motion {
  const Series* series;

  void operator()(const State& s, State& rate, double t) const {
    using reference::earth_radius;
    const double inverse_r = 1 / std::sqrt(s[0] * s[0] + s[1] * s[1] + s[2] * s[2]);
    const double inverse_r2 = inverse_r * inverse_r;
    const double central = -reference::earth_mu * inverse_r * inverse_r2;
    const double bulge =
        central * (1.5 * reference::earth_j2 * earth_radius * earth_radius * inverse_r2);
    const double equatorial = central + bulge * (1 - 5 * s[2] * s[2] * inverse_r2);
    rate = {
        s[3], s[4], s[5], equatorial * s[0], equatorial * s[1], (equatorial + 2 * bulge) * s[2]};
    if constexpr (WithSeries) {
      const double cosine = std::cos(reference::earth_rate * t);
      const double sine = std::sin(reference::earth_rate * t);
      const double scale = earth_radius * inverse_r2;
      const Vector in_body{scale * (cosine * s[0] + sine * s[1]),
                           scale * (cosine * s[1] - sine * s[0]), scale * s[2]};
      const Vector force = sum_series(*series, in_body, earth_radius * inverse_r);
      rate[3] += cosine * force[0] - sine * force[1];
      rate[4] += cosine * force[1] + sine * force[0];
      rate[5] += force[2];
    }
  }
};

}  // namespace

reference::Matrix<double> odeint_orbits(const reference::Matrix<double>& start, double span,
                                        const Series& series, double tolerance) {
  namespace odeint = boost::numeric::odeint;
  reference::Matrix<double> end(start.rows, 6);
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < start.rows; ++i) {
    State state{};
    for (int c = 0; c < 6; ++c) state[c] = start(i, c);
    const auto stepper =
        odeint::make_controlled<odeint::runge_kutta_fehlberg78<State>>(tolerance, tolerance);
    if (series.terms.empty()) {
      odeint::integrate_adaptive(stepper, Motion<false>{&series}, state, 0.0, span, 60.0);
    } else {
      odeint::integrate_adaptive(stepper, Motion<true>{&series}, state, 0.0, span, 60.0);
    }
    for (int c = 0; c < 6; ++c) end(i, c) = state[c];
  }
  return end;
}

}  // namespace pairfold::perf
