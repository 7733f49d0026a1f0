#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <vector>

#include <pairfold/detail/call.hpp>
#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/scratch.hpp>
#include <pairfold/space.hpp>

namespace pairfold::registration {

/// A call's execution space with a share of its workspace. It hides the space's type, so that the
/// steps of a registration are plain functions. Arrays that it hands out last as long as it does,
/// and only the innermost Executor may hand any out.
class Executor {
 public:
  Executor(const detail::Call& call, const Space& space, const Options& options)
      : call_(call), space_(space), options_(options) {
    space_.visit(
        [this](const auto& instance) { scratch_of(instance).emplace(instance, options_); });
  }

  const detail::Call& call() const { return call_; }
  const Space& space() const { return space_; }

  /// Calls `function(instance, scratch)` with their own types.
  template <class Function>
  auto visit(const Function& function) {
    return space_.visit(
        [&](const auto& instance) { return function(instance, *scratch_of(instance)); });
  }

  /// Options for the part of the work between two fractions.
  Options stage(double from, double to) {
    return visit([&](const auto&, auto& scratch) { return scratch.stage(from, to); });
  }

  /// For the part of the work between two fractions, and its temporary arrays.
  Executor inner(double from, double to) { return {call_, space_, stage(from, to)}; }

  /// For temporary arrays, in work that is too short to report.
  Executor inner() { return {call_, space_, {stage(0, 1).workspace, {}}}; }

  void report(double done) const {
    if (options_.progress) call_.report(options_.progress, done);
  }

  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> take(Extents... extents) {
    return visit([&](const auto&, auto& scratch) { return scratch.template take<T>(extents...); });
  }

  template <class Function>
  void for_each(const char* label, std::int64_t count, const Function& function) const {
    space_.visit([&](const auto& instance) { detail::for_each(label, instance, count, function); });
  }

  /// Waits for a contiguous array, and copies it to the host.
  template <class T, int Rank>
  std::vector<T> fetch(const Span<T, Rank>& array) const {
    return space_.visit([&](const auto& instance) { return detail::fetch_all(instance, array); });
  }

  /// A row-major copy of host values.
  template <class T, class... Extents>
  Span<T, sizeof...(Extents)> send(const std::vector<T>& values, Extents... extents) {
    const auto array = take<T>(extents...);
    space_.visit([&](const auto& instance) {
      detail::transfer<false>(instance, array.data(), values.data(), values.size());
    });
    return array;
  }

 private:
  template <class ExecutionSpace>
  std::optional<detail::Scratch<ExecutionSpace>>& scratch_of(const ExecutionSpace& /*instance*/) {
    if constexpr (std::is_same_v<ExecutionSpace, Space::Host>) {
      return on_host_;
    } else {
      return on_device_;
    }
  }

  const detail::Call& call_;
  Space space_;
  Options options_;
  std::optional<detail::Scratch<Space::Host>> on_host_;
  std::optional<detail::Scratch<Space::Device>> on_device_;
};

}  // namespace pairfold::registration
