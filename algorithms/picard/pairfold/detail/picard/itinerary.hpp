// What a launch is told, and what a member carries from one launch to the next.
#pragma once

#include <cstdint>
#include <vector>

#include <pairfold/detail/call.hpp>
#include <pairfold/trajectories.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail::picard {

using Status = Outcome::Status;

template <class Real>
struct StartOf {
  using type = Span<const Real, 2>;
};
/// Takes no part in deducing Real, so that a View converts to it.
template <class Real>
using Start = typename StartOf<Real>::type;

/// One run in one direction.
struct Leg {
  double from = 0;
  double to = 0;
  double tolerance = 0;  // the limit, with fixed segments
  double absolute_tolerance = 0;
  double max_step = 0;
  std::int64_t fixed_segments = 0;  // 0 if they adapt
  std::int64_t max_segments = 0;
  int degree = 0;
  int max_iterations = 0;
  double probe_gap = 0;            // the longest time in which the force is not looked at, or 0
  Span<const double, 1> breaks{};  // the discontinuities, in the order met

  KOKKOS_FUNCTION bool forward() const { return to >= from; }
};

struct Sample {
  double time;
  std::int64_t column;
};

struct StepHistory {
  double next = 0;     // a length, like the others
  double ideal = 0;    // for the last segment, in hindsight
  double longest = 0;  // accepted so far
  int rejections = 0;  // in a row
};

/// For each event function, a bit in one of the two if its last value was not 0.
struct Signs {
  std::uint32_t positive = 0;
  std::uint32_t negative = 0;
};

struct Carry {
  Outcome outcome;
  StepHistory steps;
  Signs signs;
  std::int64_t next_sample = 0;
  std::int64_t next_break = 0;
  std::int64_t fixed_segments = 0;  // completed
  bool at_break = false;
  bool running = true;
};

/// The run to `interval.to`, and the one the other way that earlier sample times need.
struct Itinerary {
  Leg ahead;
  Leg behind;
  std::vector<Sample> samples_ahead;  // in the order met
  std::vector<Sample> samples_behind;
  std::vector<double> breaks_ahead;
  std::vector<double> breaks_behind;
};

/// Checks the times and options. `capacity` is for saved segments, and negative without them.
Itinerary plan_itinerary(const Call& call, Interval interval, const std::vector<double>& times,
                         std::int64_t capacity, const PicardOptions& options);

}  // namespace pairfold::detail::picard
