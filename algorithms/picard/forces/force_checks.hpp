#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include <pairfold/detail/checks.hpp>
#include <pairfold/orbits.hpp>

namespace pairfold::orbits {

/// Checks all of the forces that is on the host, for a run and its samples.
void require_forces(const detail::Call& call, const Gravity& gravity, const OrbitForces& forces,
                    Interval interval, const std::vector<double>& sample_times);

/// Checks the members' coefficients, where they are.
template <class ExecutionSpace>
void require_coefficients(const detail::Call& call, const ExecutionSpace& space,
                          std::int64_t members, const OrbitOptions& options) {
  const auto require = [&](const char* name, Span<const double, 1> values) {
    if (detail::left_out(values)) return;
    detail::require_input(call, space, name, values, {values.size() == 1 ? 1 : members}, options);
    detail::require_each(call, space, name, values,
                         detail::InRange{0, std::numeric_limits<double>::max()},
                         "must be finite and at least 0");
  };
  require("forces.drag", options.forces.drag);
  require("forces.radiation", options.forces.radiation);
}

}  // namespace pairfold::orbits
