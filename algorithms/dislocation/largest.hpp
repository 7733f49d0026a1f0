#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <pairfold/backends/shape.hpp>

namespace pairfold::dislocation {

template <class Function>
struct Largest {
  Function value;

  KOKKOS_FUNCTION void operator()(std::int64_t i, double& largest) const {
    const double x = value(i);
    if (x > largest) largest = x;
  }
};

/// Waits for the largest of value(0) to value(count - 1). NaN is passed over.
template <class ExecutionSpace, class Function>
double largest_of(const ExecutionSpace& space, std::int64_t count, const Function& value) {
  double largest = 0;
  Kokkos::parallel_reduce("pairfold::dislocation::largest", backends::range(space, count),
                          Largest<Function>{value}, Kokkos::Max<double>(largest));
  backends::wait(space);
  return largest;
}

}  // namespace pairfold::dislocation
