// The options of `propagate`.
#pragma once

#include <pairfold/orbits.hpp>

#include "ensemble.hpp"

namespace pairfold::operations {

struct PropagationOptions : OrbitOptions {
  std::optional<std::int64_t> max_crossings = 0;  ///< Nothing stands for all.
};

inline const OptionTable<PropagationOptions>& propagation_table() {
  using O = PropagationOptions;
  const auto watches = [](const O& o) { return o.event_radius > 0; };
  static const auto table =
      picard_table<O>()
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
                [=](const O& o) { return watches(o) || o.max_crossings == 0; });
  return table;
}

}  // namespace pairfold::operations
