#include "bandwidth.hpp"

#include <cstring>

#include <pairfold/detail/launch.hpp>

#include "contest.hpp"

namespace pairfold::perf {
namespace {

struct Negate {
  Floats values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values(i) = -values(i); }
};

}  // namespace

void fill_all(const Floats& values) {
  if constexpr (backends::runs_on_host<Device>) {
    const std::size_t parts = backends::concurrency(Device{});
    Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, parts),
                         [&](std::size_t part) {
                           const std::size_t begin = values.size() * part / parts;
                           const std::size_t end = values.size() * (part + 1) / parts;
                           std::memset(values.data() + begin, 0x3f, (end - begin) * sizeof(float));
                         });
  } else {
    Kokkos::deep_copy(Device{}, values, filling);
  }
}

void negate_all(const Floats& values) {
  detail::for_each("negate", Device{}, static_cast<std::int64_t>(values.size()), Negate{values});
}

}  // namespace pairfold::perf
