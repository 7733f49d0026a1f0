// One sum, as every stage of the far field sees it.
#pragma once

#include <functional>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/backends/narrow_shape.hpp>
#include <pairfold/detail/far_field/interface.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::detail::far_field {

/// Called now and then in long work on the host. It throws if the call has been cancelled.
using Pause = std::function<void()>;

struct Problem {
  const Call& call;
  const Space& space;
  const Pairs& pairs;
  const Form& form;
  const Terms& terms;
  Pause pause;

  template <class Kernel>
  void launch(const char* label, std::int64_t count, const Kernel& kernel) const {
    space.visit([&](const auto& instance) { for_each(label, instance, count, kernel); });
  }

  template <class Kernel>
  void scan(const char* label, std::int64_t count, const Kernel& kernel) const {
    space.visit([&](const auto& instance) {
      Kokkos::parallel_scan(label, backends::range(instance, count), kernel);
    });
  }

  void require_countable(const char* what, std::int64_t count) const {
    call.require(what, static_cast<double>(count), count < most_items, "below 2,000 million");
  }

  /// Calls function(instance, shape), with the shape that suits a tile of targets.
  template <class Function>
  void in_shape(const Function& function) const {
    space.visit([&](const auto& instance) {
      function(instance, backends::NarrowShapeFor<std::decay_t<decltype(instance)>>{});
    });
  }

  /// A count of slots, rounded up to whole tiles.
  std::int64_t padded(std::int64_t count) const { return divide_up(count, form.tile) * form.tile; }
};

/// Runs task(0) to task(count - 1) on the host's threads.
template <class Task>
void on_host_threads(std::int64_t count, const Task& task) {
  for_each("pairfold::far_field::host", Space::Host{}, count, task);
}

/// The positions on the device, as Pairs::locate writes them.
struct Located {
  Span<double, 2> targets;
  Span<double, 2> sources;
};

PAIRFOLD_INLINE Point point_in(Span<double, 2> rows, std::int64_t i, int column = start_column) {
  return {rows(i, column), rows(i, column + 1), rows(i, column + 2)};
}

/// What a call has left to spend, and what it has to report.
struct Account {
  double budget = 0;  // in cycles of a CPU core
  double done = 0;    // the share of the progress that has been reported
  Approximation report = no_parts;

  /// Options for an attempt, which reports most of the progress that is left.
  Options next_stage(Arena& arena) {
    const double from = done;
    done += 0.8 * (1 - done);
    return arena.stage(from, done);
  }
};

}  // namespace pairfold::detail::far_field
