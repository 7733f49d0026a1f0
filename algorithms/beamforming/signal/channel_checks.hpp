#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>

#include <pairfold/detail/scan.hpp>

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

/// For data whose third axis counts frames, rather than waves.
template <class Sample>
Span<Sample, 4> frames_last(const Span<Sample, 4>& data) {
  return {data.data(),
          {data.extent(0), data.extent(1), data.extent(3), data.extent(2)},
          {data.stride(0), data.stride(1), data.stride(3), data.stride(2)},
          data.reach()};
}

}  // namespace pairfold::bf
