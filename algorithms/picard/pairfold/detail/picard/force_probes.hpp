// Two things that the nodes alone do not tell about a user's force: how much of it is rounding
// noise, and whether it does something between them.
#pragma once

#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

/// After `evaluate_force`: leaves the noise of each component of the force in the columns of
/// changes. The time and the state move by about their rounding. A state that has decayed also
/// moves both ways by the rounding of its peak, which shows a force such as 1 - exp(x) to be rough.
template <class Threads, class System>
PAIRFOLD_INLINE void probe_noise(const Segment<Threads, System>& segment) {
  using Real = typename System::Real;
  using Pack = typename Threads::Pack;
  const Threads& threads = segment.threads;
  const auto at = segment.at();
  const int half = segment.rows.length / 2;
  PAIRFOLD_KEEP_ROLLED
  for (int pass = 0; pass < 2; ++pass) {
    threads.each(segment.rows.length, [&](int j) {
      const bool earlier = (j < half) == (segment.slots[j & (threads.members() - 1)].h > 0);
      const double t = segment.times[j];
      segment.trial_times[j] = pass > 0 ? t : earlier ? t - spacing_at(t) : t + spacing_at(t);
    });
    segment.fill(at.trial(), at.s, [&](int c, int j) {
      const Real* jitter = segment.tables + segment.layout.jitter() + c % segment.layout.row();
      const Pack share = epsilon<Real> * threads.of_node(jitter, j);
      const Pack x = segment.load(c, j);
      // Within a part of itself, or the force's curvature would count.
      const Pack most = Threads::abs(x) * (1 / (16 * epsilon<Real>));
      Pack peak = segment.column(at.peak() + c - c % group_size<System>, j);
      peak = peak < most ? peak : most;
      return x + share * (pass > 0 ? x - peak : peak);
    });
    segment.evaluate_force(segment.trial_nodes(), pass > 0 ? at.folded() : at.product());
  }
  // The quieter half counts, so that one node beside a jump or a singularity does not. Nor do the
  // ends and the middle, where jumps at round times fall together.
  threads.each_column(at.d, [&](int d, int first) {
    Vec<Pack, 2> largest{};
    for (int j = first; j < half; j += threads.step()) {
      const Pack tau = segment.taus(j);
      unroll<2>([&](int side) {
        const auto moved = [&](int row) {
          return segment.load(row + d, side * half + j) -
                 segment.load(at.force() + d, side * half + j);
        };
        const Pack noise = Threads::abs(moved(at.folded()) + moved(at.product()));
        // The order drops a NaN.
        largest[side] = Threads::max(tau * (1 - tau) > 0 ? noise : Pack{}, largest[side]);
      });
    }
    threads.store_largest(segment.columns[at.change() + d] + first, largest[0]);
    threads.store_largest(segment.columns[at.variation() + d] + first, largest[1]);
  });
}

/// After `probe_noise`.
template <class System>
PAIRFOLD_INLINE void keep_noise(const Path<System>& path) {
  const auto at = path.at();
  // Within some thousand numbers of a singular time, any force seems to be mostly noise.
  const bool brief = std::abs(path.slot().h) < 4096 * spacing_at(path.slot().t0);
  for (int d = 0; d < at.d; d += path.G) {
    auto noise = smaller(path.largest(at.change() + d), path.largest(at.variation() + d));
    if (brief) noise = smaller(noise, path.size(at.force() + d) / 1024);
    path.column(at.force_noise() + d) = is_finite(noise) ? noise : 0;
  }
}

/// Compares the force with its series at each settled member's evenly spaced `points`, and rejects
/// the segment if they differ by more than the columns of sizes allow.
template <class Threads, class System>
PAIRFOLD_INLINE void probe_between_nodes(const Segment<Threads, System>& segment) {
  using Real = typename System::Real;
  using Pack = typename Threads::Pack;
  const Threads& threads = segment.threads;
  const auto at = segment.at();
  const int row = segment.layout.row();
  std::int64_t first = 0;
  const auto has_more = [&](const Path<System>& path) { return path.slot().points > first; };
  // The force at the nodes is no longer needed, so its rows hold tau.
  const auto series_at = [&](int series, int j) {
    return chebyshev_sum<Pack>(segment.layout.degree, segment.load(at.force(), j), [&](int k) {
      return threads.of_member(
          segment.rows[series] + segment.layout.coefficient(k) * threads.members(), j);
    });
  };
  for (; segment.any_member(Phase::settled, has_more); first += row) {
    if (first == 0) segment.fit_state();
    threads.each(threads.members(), [&](int place) {
      const Path<System> path = segment.path(place);
      const std::int64_t points = larger(path.slot().points, std::int64_t{1});
      const double gap = 2 / static_cast<double>(points);
      if (path.slot().phase == Phase::settled) segment.active[place] = 1;
      PAIRFOLD_KEEP_ROLLED
      for (int j = 0; j < row; ++j) {
        const auto tau = static_cast<Real>(
            (static_cast<double>(smaller(first + j, points - 1)) + 0.5) * gap - 1);
        path.value(at.force(), j) = tau;
        segment.trial_times[j * threads.members() + place] = path.time_at(tau);
      }
    });
    const bool with_velocity = System::needs_velocity || segment.system->correction_takes_velocity;
    segment.fill(at.trial(), with_velocity ? at.s : at.d,
                 [&](int c, int j) { return series_at(at.series() + c, j); });
    segment.evaluate_correction(segment.trial_nodes());
    segment.evaluate_force(segment.trial_nodes(), at.folded());
    segment.find_largest([&](int d, int j) {
      const Pack miss = segment.load(at.folded() + d, j) - series_at(at.product() + d, j);
      return Threads::abs(miss) < backends::infinity<Real> ? miss
                                                           : Pack{} + backends::infinity<Real>;
    });
    segment.each_member(Phase::settled, [&](const Path<System>& path) {
      if (!has_more(path)) return;
      bool agrees = true;
      for (int d = 0; d < at.d; d += path.G)
        agrees = agrees && path.largest(at.change() + d) <= path.column(at.size() + d);
      if (!agrees) path.reject(Status::step_too_small);
    });
  }
}

}  // namespace pairfold::detail::picard
