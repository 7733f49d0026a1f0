#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include <pairfold/detail/checks.hpp>

namespace pairfold::bf {

/// Checks the shape of [sample, channel, wave, frame], and its values unless they are integers.
template <class ExecutionSpace, class Sample>
void require_channel_data(const detail::Call& call, const ExecutionSpace& space, const char* name,
                          const Span<const Sample, 4>& data,
                          std::initializer_list<std::int64_t> shape,
                          [[maybe_unused]] const SolverOptions& options) {
  if constexpr (std::is_integral_v<Sample>) {
    call.require_array(space, name, data, shape);
    if (options.communicator != nullptr) {
      detail::require_same_on_ranks(call, space, name, data, *options.communicator);
    }
  } else {
    detail::require_input(call, space, name, data, shape, options);
  }
}

}  // namespace pairfold::bf
