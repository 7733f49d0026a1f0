// Every launch takes its policy from here, and every wait is made here, so both can be counted.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace pairfold::backends {

/// Is told what the callbacks of Kokkos Tools leave out.
class QueueObserver {
 public:
  virtual ~QueueObserver() = default;
  virtual void next_launch_has(std::int64_t threads) = 0;
  virtual void host_waits() = 0;
};

inline QueueObserver* queue_observer = nullptr;

/// Passes a functor as a kernel argument. Kokkos otherwise copies one of 512 bytes or more through
/// a buffer that all CUDA streams share, and waits on the host for its last user.
using AsArgument = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

template <class ExecutionSpace>
auto range(const ExecutionSpace& space, std::int64_t count) {
  if (queue_observer != nullptr) queue_observer->next_launch_has(count);
  return Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<std::int64_t>, AsArgument>(space, 0,
                                                                                          count);
}

template <class Shape, class ExecutionSpace>
auto league(const ExecutionSpace& space, std::int64_t teams, int team_size) {
  if (queue_observer != nullptr) queue_observer->next_launch_has(teams * team_size);
  return typename Shape::template Policy<ExecutionSpace>(space, static_cast<int>(teams), team_size);
}

template <class ExecutionSpace>
void wait(const ExecutionSpace& space) {
  if (queue_observer != nullptr) queue_observer->host_waits();
  space.fence();
}

}  // namespace pairfold::backends
