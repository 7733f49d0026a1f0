// Writes one member's samples, coefficients and crossings into the caller's arrays.
#pragma once

#include <cstdint>

#include <pairfold/detail/picard/itinerary.hpp>
#include <pairfold/detail/picard/segment.hpp>

namespace pairfold::detail::picard {

template <class Real>
struct Recorder {
  Span<const Sample, 1> schedule{};
  Span<Real, 3> samples{};
  Span<Real, 4> coefficients{};
  Span<double, 2> boundaries{};
  Span<Crossing, 2> crossings{};
  Span<Real, 3> crossing_states{};

  PAIRFOLD_INLINE bool saves_segments() const { return boundaries.size() > 0; }

  /// The end of the samples from `first` that come no later than time t.
  PAIRFOLD_INLINE std::int64_t samples_until(std::int64_t first, double t, bool forward) const {
    while (first < schedule.size() &&
           (forward ? schedule(first).time <= t : schedule(first).time >= t)) {
      ++first;
    }
    return first;
  }

  /// Gives each sample from `first` up to `end` the Vec `state_at(time)`.
  template <class Segment, class StateAt>
  PAIRFOLD_INLINE void write_samples(const Segment& segment, std::int64_t first, std::int64_t end,
                                     const StateAt& state_at) const {
    if (first == end) return;
    segment.threads.each(end - first, [&](std::int64_t n) {
      const Sample sample = schedule(first + n);
      const auto state = state_at(sample.time);
      unroll<Segment::S>(
          [&](int c) { samples(segment.member.index, sample.column, c) = state[c]; });
    });
  }

  template <class Segment>
  PAIRFOLD_INLINE void write_boundary(const Segment& segment, std::int64_t number, double t) const {
    if (saves_segments() && segment.threads.leads()) boundaries(segment.member.index, number) = t;
  }

  template <class Segment>
  PAIRFOLD_INLINE void write_coefficients(const Segment& segment, std::int64_t number) const {
    if (!saves_segments()) return;
    const int count = segment.layout.degree + 1;
    segment.threads.each(Segment::S * count, [&](int item) {
      coefficients(segment.member.index, number, item / count, item % count) =
          segment.coefficient(Segment::At::series + item / count, item % count);
    });
  }

  template <class Segment>
  PAIRFOLD_INLINE void write_crossing(const Segment& segment, std::int64_t number,
                                      const Crossing& crossing, Real tau) const {
    if (number >= crossings.extent(1) || !segment.threads.leads()) return;
    crossings(segment.member.index, number) = crossing;
    if (crossing_states.size() == 0) return;
    const auto state = segment.state_at(tau);
    unroll<Segment::S>([&](int c) { crossing_states(segment.member.index, number, c) = state[c]; });
  }
};

}  // namespace pairfold::detail::picard
