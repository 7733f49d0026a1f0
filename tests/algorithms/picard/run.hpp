// Device arrays for one integration, and their values on the host.
#pragma once

#include <pairfold/backends/shape.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/reference/orbits.hpp>

#include "support/common.hpp"

namespace pairfold::test {

using reference::earth_mu;
using reference::earth_radius;
using reference::state_error;
using Status = Outcome::Status;

/// The device may be a CPU, whose stand-ins for a team's threads meet slowly at their barriers.
inline constexpr bool slow_teams = !backends::runs_on_host<Device>;

inline Matrix<double> states_of(const std::vector<std::vector<double>>& rows) {
  return Matrix<double>::from(static_cast<int>(rows.size()), static_cast<int>(rows[0].size()),
                              [&](int i, int c) { return rows[i][c]; });
}

inline Matrix<double> row_of(const Matrix<double>& table, int row) {
  return table.block(row, 1, 0, table.columns);
}

inline Gravity two_body_earth() { return Gravity::two_body(earth_mu); }
inline Gravity j2_earth() { return Gravity::zonal(earth_mu, earth_radius, {reference::earth_j2}); }
inline Gravity bumpy_earth(int degree) {
  const reference::Harmonics field = reference::earthlike_harmonics(degree, 3);
  return Gravity::harmonics(earth_mu, earth_radius, field.c, field.s, reference::earth_rate);
}

inline OrbitOptions with_tolerance(double tolerance) {
  OrbitOptions options;
  options.tolerance = tolerance;
  return options;
}

inline OrbitOptions with_fixed(std::int64_t segments, int degree, double limit) {
  OrbitOptions options;
  options.fixed = FixedSegments{segments, limit};
  options.degree = degree;
  return options;
}

template <class Real = double, class Layout = Kokkos::LayoutRight>
struct Flight {
  Kokkos::View<Real**, Layout> start;
  Kokkos::View<Real**, Layout> end_view;
  Kokkos::View<Outcome*> outcomes;
  Kokkos::View<Real***, Layout> samples;
  Kokkos::View<Real****, Layout> coefficients;
  Kokkos::View<double**, Layout> boundaries;
  Kokkos::View<Crossing**, Layout> crossings;
  Kokkos::View<Real***, Layout> crossing_states;
  std::vector<double> times;

  explicit Flight(const Matrix<double>& states)
      : start(upload<Layout>(Matrix<Real>(states))),
        end_view(poisoned<decltype(end_view)>(states.rows, states.columns)),
        outcomes("outcomes", states.rows) {}

  Flight& sample_at(const std::vector<double>& sample_times) {
    times = sample_times;
    samples = decltype(samples)("samples", start.extent(0), times.size(), start.extent(1));
    return *this;
  }
  Flight& save(int capacity, int degree) {
    coefficients = decltype(coefficients)("coefficients", start.extent(0), capacity,
                                          start.extent(1), degree + 1);
    boundaries = decltype(boundaries)("boundaries", start.extent(0), capacity + 1);
    return *this;
  }
  Flight& watch(int room) {
    crossings = decltype(crossings)("crossings", start.extent(0), room);
    crossing_states =
        decltype(crossing_states)("crossing_states", start.extent(0), room, start.extent(1));
    return *this;
  }

  Trajectories<Real> out() const {
    return {end_view,     outcomes,   times,     samples,
            coefficients, boundaries, crossings, crossing_states};
  }

  Flight& orbit(const Gravity& gravity, Interval interval, const OrbitOptions& options = {}) {
    propagate(Device{}, gravity, interval, start, out(), options);
    return *this;
  }

  Matrix<double> end() const { return Matrix<double>(download(end_view)); }
  Outcome outcome(int member = 0) const { return download(outcomes)(member); }
  Crossing crossing(int number, int member = 0) const {
    return download(crossings)(member, number);
  }

  /// A row for each time or crossing of one member.
  Matrix<double> rows_in(const Kokkos::View<Real***, Layout>& states, int member = 0) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, states);
    return Matrix<double>::from(host.extent_int(1), host.extent_int(2),
                                [&](int k, int c) { return host(member, k, c); });
  }
};

/// The two-body state after a time, from Kepler's equation in long double. For ellipses only.
inline Matrix<double> kepler_state(const Matrix<double>& start, double time) {
  using Wide = long double;
  Matrix<double> end(start.rows, 6);
  for (int i = 0; i < start.rows; ++i) {
    const auto product = [&](int a, int b) {
      return Wide{start(i, a)} * start(i, b) + Wide{start(i, a + 1)} * start(i, b + 1) +
             Wide{start(i, a + 2)} * start(i, b + 2);
    };
    const Wide r0 = std::sqrt(product(0, 0));
    const Wide a = 1 / (2 / r0 - product(3, 3) / earth_mu);
    const Wide n = std::sqrt(earth_mu / a) / a;
    const Wide e_cos = 1 - r0 / a;
    const Wide e_sin = product(0, 3) / (n * a * a);
    Wide angle = n * time;
    for (Wide step = 1; step > 1e-20L; step /= 2) {  // the anomalies differ by under 2
      angle +=
          angle - e_cos * std::sin(angle) + e_sin * (1 - std::cos(angle)) > n * time ? -step : step;
    }
    const Wide r = a * (1 - e_cos * std::cos(angle) + e_sin * std::sin(angle));
    const Wide fall = 1 - std::cos(angle);
    for (int d = 0; d < 3; ++d) {
      const Wide x = start(i, d);
      const Wide v = start(i, 3 + d);
      end(i, d) =
          static_cast<double>((1 - a / r0 * fall) * x + (time - (angle - std::sin(angle)) / n) * v);
      end(i, 3 + d) =
          static_cast<double>(-n * a * a / (r * r0) * std::sin(angle) * x + (1 - a / r * fall) * v);
    }
  }
  return end;
}

inline Matrix<double> transfer_orbit() {
  return states_of(
      {{-6302.371895, -2077.25975, 110.51998, 2.726087546, -8.529374452, -4.858023956}});
}

}  // namespace pairfold::test
