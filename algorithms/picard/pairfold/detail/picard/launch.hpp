// The shape of a launch: how many members a team has at a time, and in all. It changes no result.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <pairfold/detail/picard/kernel.hpp>

namespace pairfold::detail::picard {

/// Up to a thread for each item, in whole warps.
template <class Shape>
int team_size(int items) {
  int size = Shape::threads;
  while (size > 32 && size / 2 >= items) size /= 2;
  return size;
}

template <class System>
std::size_t scratch_bytes(const Course<System>& course, int slots) {
  Scratch<System> scratch{&course.system, {course.leg.degree}, nullptr, slots};
  return scratch.place(nullptr, course.recorder.has_transitions());
}

template <class ExecutionSpace, class System>
void launch(const Call& call, const ExecutionSpace& space, const Course<System>& course,
            const typename System::Real* tables, Turns turns) {
  using Real = typename System::Real;
  using Shape = backends::ShapeFor<ExecutionSpace>;
  using Policy = typename Shape::template Policy<ExecutionSpace>;
  constexpr bool simd = has_simd_lanes<Shape>;
  const auto fits = [&](int slots, int level) {
    return scratch_bytes(course, slots) + Scratch<System>::alignment <=
           static_cast<std::size_t>(Policy::scratch_size_max(level));
  };
  if (!fits(1, 1)) {
    call.fail("the nodes of one member need " + std::to_string(scratch_bytes(course, 1)) +
              " bytes, more than a team's scratch memory; lower the degree");
  }

  // Members share a team only if there are still teams enough to fill the processor. SIMD lanes are
  // then all members. A block of threads takes as many as its fast memory holds.
  const std::int64_t resident = std::max(backends::concurrency(space) / Shape::threads, 1);
  int slots = simd ? backends::pack_width<Shape, Real> : 8;
  while (slots > 1 && (turns.count < slots * resident || !fits(slots, simd ? 1 : 0)))
    slots = simd ? 1 : slots / 2;
  turns.log_slots = backends::lowest_bit(slots);
  // Slots stand vacant only while a team's last members finish.
  turns.per_team =
      slots == 1 ? 1
                 : slots * std::clamp<std::int64_t>(turns.count / (8 * slots * resident), 1, 64);

  // Where members share a team, each thread takes three items, so that no lane of a warp is idle.
  const int items = TableLayout<Real>{course.leg.degree}.row() * slots;
  auto policy = backends::league<Shape>(space, divide_up(turns.count, turns.per_team),
                                        team_size<Shape>(slots > 1 ? items / 3 : items));
  const int level = fits(slots, 0) ? 0 : 1;
  const std::size_t bytes = scratch_bytes(course, slots);
  policy.set_scratch_size(level, Kokkos::PerTeam(bytes + Scratch<System>::alignment));
  if constexpr (simd) {
    if (slots == 1) {
      return Kokkos::parallel_for(
          call.name(), policy, Kernel<Shape, System, false>{course, tables, turns, bytes, level});
    }
  }
  Kokkos::parallel_for(call.name(), policy,
                       Kernel<Shape, System, true>{course, tables, turns, bytes, level});
}

}  // namespace pairfold::detail::picard
