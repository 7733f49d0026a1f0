// Finds where a segment of an orbit comes down on a sphere about the origin.
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// A value of tau past the segment's end.
inline constexpr int no_impact = 2;

/// Whether the orbit may be inside the sphere, between the nodes too. Around its least value r^2 is
/// convex, so it stays above its tangent at the nearest node.
template <class Threads, class System, class Real>
PAIRFOLD_INLINE bool may_touch(const Segment<Threads, System>& segment, Real radius) {
  constexpr int D = System::dimension;
  const auto widest_gap = static_cast<Real>(std::abs(segment.h) * pi / (2 * segment.layout.degree));
  typename Threads::Pack depth{};
  segment.threads.each_pack(segment.rows.length, [&](int j) {
    const auto x = segment.rows.template packs_at<Threads, D>(j);
    const auto v = segment.rows.from(D).template packs_at<Threads, D>(j);
    typename Threads::Pack r2{};
    typename Threads::Pack outward{};
    unroll<D>([&](int d) {
      r2 += x[d] * x[d];
      outward += x[d] * v[d];
    });
    depth = Threads::max(depth, radius * radius - r2 + widest_gap * Threads::abs(outward));
  });
  return segment.threads.largest(depth) > 0;
}

/// After `fit_state`: the first tau at which the orbit is inside the sphere and not rising, or
/// `no_impact`. So a launch from just under the sphere goes on.
template <class Threads, class System, class Real>
PAIRFOLD_INLINE Real first_impact(const Segment<Threads, System>& segment, Real radius) {
  constexpr int D = System::dimension;
  struct Place {
    bool inside;
    bool rising;
  };
  const auto place_at = [&](Real tau) {
    const auto state = segment.state_at(tau);
    const auto x = Vec<Real, D>::from([&](int d) { return state[d]; });
    const auto v = Vec<Real, D>::from([&](int d) { return state[D + d]; });
    return Place{norm2(x) < radius * radius, dot(x, v) * static_cast<Real>(segment.h) > 0};
  };

  const int pieces = 2 * segment.layout.degree;
  Real near = -1;
  bool was_rising = true;
  PAIRFOLD_KEEP_ROLLED
  for (int piece = 0; piece <= pieces; ++piece) {
    const Real end = static_cast<Real>(2 * piece) / static_cast<Real>(pieces) - 1;
    const Place at_end = place_at(end);
    // Bisection finds the impact, or else the lowest point, which may graze the sphere.
    const auto is_past = [&](Place place) { return place.rising ? !was_rising : place.inside; };
    if (is_past(at_end)) {
      Real far = end;
      bool inside = at_end.inside;
      PAIRFOLD_KEEP_ROLLED
      while (far - near > 2 * epsilon<Real>) {
        const Real middle = (near + far) / 2;
        const Place place = place_at(middle);
        inside = is_past(place) ? place.inside : inside;
        (is_past(place) ? far : near) = middle;
      }
      if (inside) return far;
    }
    near = end;
    was_rising = at_end.rising;
  }
  return no_impact;
}

}  // namespace pairfold::detail::picard
