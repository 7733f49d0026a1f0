// Finds where a segment of an orbit comes down on a sphere about the origin.
#pragma once

#include <pairfold/detail/constants.hpp>
#include <pairfold/detail/picard/path.hpp>
#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// A value of tau past the segment's end.
inline constexpr int no_impact = 2;

/// Leaves a depth above 0 for each orbit that may be inside the sphere, between the nodes too.
/// Around its least value r^2 is convex, so it stays above its tangent at the nearest node.
template <class Threads, class System, class Real>
PAIRFOLD_INLINE void bound_depths(const Segment<Threads, System>& segment, Real radius) {
  using Pack = typename Threads::Pack;
  constexpr int D = System::fixed_dimension;
  const Threads& threads = segment.threads;
  threads.each_column(1, [&](int /*row*/, int first) {
    const Pack widest_gap =
        Threads::abs(segment.half_step(first)) * static_cast<Real>(pi / segment.layout.degree);
    Pack depth = Pack{} - backends::infinity<Real>;
    for (int j = first; j < segment.rows.length; j += threads.step()) {
      const auto x = segment.rows.template packs_at<Threads, D>(j);
      const auto v = segment.rows.from(D).template packs_at<Threads, D>(j);
      const Pack reach = widest_gap * Threads::abs(ordered_dot(x, v));
      depth = Threads::max(depth, reach - ordered_dot(x, x));
    }
    threads.store_largest(segment.columns[segment.at().depth()] + first, depth + radius * radius);
  });
}

/// After `fit_state`: the first tau at which the orbit is inside the sphere and not rising, or
/// `no_impact`. So a launch from just under the sphere goes on.
template <class System, class Real>
PAIRFOLD_INLINE Real first_impact(const Path<System>& path, Real radius) {
  constexpr int D = System::fixed_dimension;
  struct Place {
    bool inside;
    bool rising;
  };
  const auto place_at = [&](Real tau) {
    const auto state = path.template state_at<2 * D>(tau);
    const auto x = Vec<Real, D>::from([&](int d) { return state[d]; });
    const auto v = Vec<Real, D>::from([&](int d) { return state[D + d]; });
    return Place{norm2(x) < radius * radius, dot(x, v) * static_cast<Real>(path.slot().h) > 0};
  };

  const int pieces = 2 * path.layout.degree;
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
