// What `propagate` and `integrate` share: the integrator's options, the samples and the outcomes.
#pragma once

#include <pairfold/trajectories.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

struct SampleOptions {
  std::vector<double> sample_times;
  std::optional<double> sample_interval;
};

template <class O>
OptionTable<O> picard_table() {
  const auto adapts = [](const O& o) { return !o.fixed; };
  const char* const when_adapting = "without `fixed.count`";
  const auto fixed =
      OptionTable<FixedSegments>()
          .add("count", &FixedSegments::count, {1, 1e8}, "The number of equal segments")
          .required()
          .flag("--segments")
          .add("limit", &FixedSegments::limit, positive,
               "Each is iterated until v twice changes by less");
  return OptionTable<O>()
      .add("tolerance", &O::tolerance, {0, 0.01, false},
           "The relative error allowed in each segment")
      .only(when_adapting, adapts)
      .add("absolute_tolerance", &O::absolute_tolerance, non_negative, "Added to the error allowed")
      .only(when_adapting, adapts)
      .add("max_step", &O::max_step, non_negative, "The longest segment, or 0 for no limit")
      .only(when_adapting, adapts)
      .add("max_segments", &O::max_segments, {1, 1e12}, "A member fails after this many")
      .only(when_adapting, adapts)
      .nested("fixed", &O::fixed, fixed, "FixedSegments",
              "Equal segments, instead of ones that adapt")
      .add("degree", &O::degree, {4, 1024}, "Of a segment's polynomials")
      .flag("--series-degree")
      .add("max_iterations", &O::max_iterations, {8, 10'000}, "For one segment");
}

const OptionTable<SampleOptions>& samples_table();

/// For what the caller has not sized itself: samples at an interval, and all crossings.
void require_result_rows(const Request& request, const char* name, double rows);

/// `rows` is what each time adds to the results, in rows of a state.
std::vector<double> sample_times_in(Request& request, Interval interval, std::int64_t rows);

/// Sets each member's status, time and counts.
void set_outcomes(Request& request, const std::vector<Outcome>& outcomes);

}  // namespace pairfold::operations
