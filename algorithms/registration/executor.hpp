#pragma once

#include <cstdint>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::registration {

inline constexpr int longest_run = 64;

template <int Run, class Body>
struct Runs {
  Body body;
  std::int64_t count;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    const Body local = body;  // no store can change a copy, so it stays in registers
    local(run * Run,
          Run == 1 ? 1 : static_cast<int>(detail::smaller<std::int64_t>(Run, count - run * Run)));
  }
};

/// An arena with its call and its space. It hides the space's type, so that the steps of a
/// registration are plain functions. The options are a base so that they are made before the arena.
class Executor : Options, public Arena {
 public:
  Executor(const detail::Call& call, const Space& space, const Options& options)
      : Options(options), Arena(space, *this), call_(call), space_(space) {}

  const detail::Call& call() const { return call_; }
  const Space& space() const { return space_; }

  /// For the part of the work between two fractions, and its temporary arrays.
  Executor inner(double from, double to) { return {call_, space_, stage(from, to)}; }

  /// For temporary arrays, in work that is too short to report.
  Executor inner() { return {call_, space_, silent_stage()}; }

  void report(double done) const {
    if (progress) call_.report(progress, done);
  }

  /// A new copy of host values. A few travel as a kernel's argument, which needs no wait.
  Span<double, 1> post(const std::vector<double>& values);

  template <class Function>
  void for_each(const char* label, std::int64_t count, const Function& function) const {
    space_.visit([&](const auto& instance) { detail::for_each(label, instance, count, function); });
  }

  template <class Body>
  void for_each_cell(const char* label, std::int64_t rows, std::int64_t columns,
                     const Body& body) const {
    space_.visit(
        [&](const auto& instance) { detail::for_each_cell(label, instance, rows, columns, body); });
  }

  /// Runs body(first, size) over all items, in runs that are `longest_run` long on a CPU.
  template <class Body>
  void for_each_run(const char* label, std::int64_t count, const Body& body) const {
    space_.visit([&](const auto& instance) {
      constexpr int run = backends::run_length<std::decay_t<decltype(instance)>, longest_run>;
      detail::for_each(label, instance, detail::divide_up(count, run),
                       Runs<run, Body>{body, count});
    });
  }

 private:
  const detail::Call& call_;
  Space space_;
};

}  // namespace pairfold::registration
