#include "bandwidth.hpp"

#include <pairfold/backends/streaming.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/vec.hpp>

#include "contest.hpp"

namespace pairfold::perf {
namespace {

struct Negate {
  Floats values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values(i) = -values(i); }
};

constexpr int floats_in_line = 16;

/// One thread's share of the array.
struct StreamLines {
  Floats values;
  std::int64_t parts;

  KOKKOS_FUNCTION void operator()(std::int64_t part) const {
    const auto size = static_cast<std::int64_t>(values.size());
    float* at = values.data() + size * part / parts;
    float* const end = values.data() + size * (part + 1) / parts;
    while (at < end && backends::objects_until_aligned(at) > 0) *at++ = filling;
    Vec<float, floats_in_line> line[1];
    for (int i = 0; i < floats_in_line; ++i) line[0][i] = filling;
    for (; end - at >= floats_in_line; at += floats_in_line) {
      backends::stream(reinterpret_cast<decltype(&line[0])>(at), line, 1);  // NOLINT(*-cast)
    }
    while (at < end) *at++ = filling;
    backends::finish_streaming();
  }
};

struct Fill {
  Floats values;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { values(i) = filling; }
};

}  // namespace

void fill_all(const Floats& values) {
  if constexpr (backends::runs_on_host<Device>) {
    const int parts = backends::concurrency(Device{});
    detail::for_each("fill", Device{}, parts, StreamLines{values, parts});
  } else {
    detail::for_each("fill", Device{}, static_cast<std::int64_t>(values.size()), Fill{values});
  }
}

void negate_all(const Floats& values) {
  detail::for_each("negate", Device{}, static_cast<std::int64_t>(values.size()), Negate{values});
}

}  // namespace pairfold::perf
