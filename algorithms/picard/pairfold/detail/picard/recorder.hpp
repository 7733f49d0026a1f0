// Writes one member's samples, coefficients and crossings into the caller's arrays.
#pragma once

#include <cstdint>

#include <pairfold/detail/picard/path.hpp>

namespace pairfold::detail::picard {

template <class Real>
struct Recorder {
  Span<const Sample, 1> schedule{};
  Span<Real, 3> samples{};
  Span<Real, 3> transitions{};  // at the time that each member has reached
  Span<Real, 4> sample_transitions{};
  Span<Real, 4> coefficients{};
  Span<double, 2> boundaries{};
  Span<Crossing, 2> crossings{};
  Span<Real, 3> crossing_states{};

  PAIRFOLD_INLINE bool saves_segments() const { return boundaries.size() > 0; }
  PAIRFOLD_INLINE bool has_transitions() const { return transitions.size() > 0; }

  PAIRFOLD_INLINE bool comes_before(std::int64_t number, double t, bool forward) const {
    return number < schedule.size() &&
           (forward ? schedule(number).time < t : schedule(number).time > t);
  }

  /// A sample at the time reached is the state there. One that was not `reached` is NaN.
  template <class Path>
  PAIRFOLD_INLINE void write_sample(const Path& path, std::int64_t number, bool reached) const {
    const Index member = path.slot().member.index;
    const std::int64_t column = schedule(number).column;
    PAIRFOLD_KEEP_ROLLED
    for (int i = 0; i < path.components(); ++i) {
      samples(member, column, i) = reached ? path.column(i) : not_a_number<Real>;
      PAIRFOLD_KEEP_ROLLED
      for (int j = 0; j < sample_transitions.extent(3); ++j) {
        sample_transitions(member, column, i, j) =
            reached ? transitions(member, i, j) : not_a_number<Real>;
      }
    }
  }

  /// After `fit_state`: calls store(column, c, value) for the samples from `first` up to `end`.
  template <class Threads, class Path, class Store>
  PAIRFOLD_INLINE void read_samples(const Threads& threads, const Path& path, std::int64_t first,
                                    std::int64_t end, const Store& store) const {
    if (first == end) return;
    threads.each(end - first, [&](std::int64_t n) {
      const Sample sample = schedule(first + n);
      path.read_state(path.tau_at(sample.time),
                      [&](int c, Real value) { store(sample.column, c, value); });
    });
  }

  PAIRFOLD_INLINE void write_boundary(Member member, std::int64_t number, double t) const {
    if (saves_segments()) boundaries(member.index, number) = t;
  }

  template <class Threads, class Path>
  PAIRFOLD_INLINE void write_coefficients(const Threads& threads, const Path& path,
                                          std::int64_t number) const {
    if (!saves_segments()) return;
    const int count = path.layout.degree + 1;
    threads.each(path.components() * count, [&](int item) {
      coefficients(path.slot().member.index, number, item / count, item % count) =
          path.coefficient(path.at().series() + item / count, item % count);
    });
  }

  template <class Path>
  PAIRFOLD_INLINE void write_crossing(const Path& path, std::int64_t number,
                                      const Crossing& crossing, Real tau) const {
    if (number >= crossings.extent(1)) return;
    const Index member = path.slot().member.index;
    crossings(member, number) = crossing;
    if (crossing_states.size() == 0) return;
    path.read_state(tau, [&](int c, Real value) { crossing_states(member, number, c) = value; });
  }
};

}  // namespace pairfold::detail::picard
