// The options of `propagate`.
#pragma once

#include <pairfold/orbits.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

struct PropagationOptions : OrbitOptions {
  std::vector<double> sample_times;
  std::optional<double> sample_interval;
  std::optional<std::int64_t> max_crossings = 0;  ///< Nothing stands for all.
};

inline const OptionTable<PropagationOptions>& propagation_table() {
  using O = PropagationOptions;
  const auto adapts = [](const O& o) { return !o.fixed; };
  const auto watches = [](const O& o) { return o.event_radius > 0; };
  const char* const when_adapting = "without `fixed.count`";
  static const auto fixed =
      OptionTable<FixedSegments>()
          .add("count", &FixedSegments::count, {1, 1e8}, "The number of equal segments")
          .required()
          .flag("--segments")
          .add("limit", &FixedSegments::limit, positive,
               "Each is iterated until v twice changes by less");
  static const auto table =
      OptionTable<O>()
          .add("tolerance", &O::tolerance, {0, 0.01, false},
               "The relative error allowed in each segment")
          .only(when_adapting, adapts)
          .add("absolute_tolerance", &O::absolute_tolerance, non_negative,
               "Added to the error allowed")
          .only(when_adapting, adapts)
          .add("max_step", &O::max_step, non_negative, "The longest segment, or 0 for no limit")
          .only(when_adapting, adapts)
          .add("max_segments", &O::max_segments, {1, 1e12}, "A member fails after this many")
          .only(when_adapting, adapts)
          .nested("fixed", &O::fixed, fixed, "FixedSegments",
                  "Equal segments, instead of ones that adapt")
          .add("degree", &O::degree, {4, 1024}, "Of a segment's polynomials")
          .flag("--series-degree")
          .add("max_iterations", &O::max_iterations, {8, 10'000}, "For one segment")
          .add("surface_radius", &O::surface_radius, non_negative,
               "An orbit that comes down on this sphere ends there; 0 lets it pass")
          .otherwise("the gravity's radius")
          .add("event_radius", &O::event_radius, non_negative,
               "Above 0, crossings of this distance from the centre are counted")
          .add("stop_at_event", &O::stop_at_event, "End a member's run at its first crossing")
          .flag("--stop")
          .only("with `event_radius`", [=](const O& o) { return watches(o) || !o.stop_at_event; })
          .custom({"max_crossings",
                   Option::Type::whole,
                   "How many of each member's crossings to give",
                   {0, 1e6},
                   {"all"}},
                  [](Arguments& given, const auto& name, O& o) {
                    o.max_crossings =
                        given.has_text(name) ? std::nullopt : std::optional(given.whole(name));
                  })
          .own_flag("--crossings")
          .form("FILE")
          .otherwise("0; all for the command's file")
          .only("with `event_radius`",
                [=](const O& o) { return watches(o) || o.max_crossings == 0; })
          .list("sample_times", &O::sample_times,
                "Also give the states at these times, in any order and also before the start")
          .flag("--times")
          .form("T1,T2,...")
          .add("sample_interval", &O::sample_interval, positive,
               "Or at this interval from the start")
          .flag("--every")
          .only("without `sample_times`", [](const O& o) { return o.sample_times.empty(); });
  return table;
}

}  // namespace pairfold::operations
