#pragma once

#include "progress.hpp"
#include "world.hpp"

#include <pairfold/options.hpp>
#include <pairfold/span.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace pairfold::cli {

using Device = Kokkos::DefaultExecutionSpace;

/// A contiguous View's values, as another type if need be.
template <class Value, class View>
std::vector<Value> values_of(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  return std::vector<Value>(host.data(), host.data() + host.size());
}

/// Values in the device's memory, seen through Spans of any shape.
template <class Real>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size) : view_("pairfold::cli::array", size) {}

  explicit DeviceArray(const std::vector<double>& values) : DeviceArray(values.size()) {
    const auto host = Kokkos::create_mirror_view(view_);
    std::transform(values.begin(), values.end(), host.data(),
                   [](double value) { return static_cast<Real>(value); });
    Kokkos::deep_copy(view_, host);
  }

  std::vector<double> to_host() const { return values_of<double>(view_); }

  Span<Real, 1> flat() const { return view_; }

  Span<Real, 2> rows_of(std::int64_t columns) const {
    return {view_.data(), {static_cast<std::int64_t>(view_.size()) / columns, columns}, reach()};
  }

  /// The nx x ny x 3 part that starts at column `first` of a table of 6 columns with i fastest.
  Span<Real, 3> face(std::int64_t nx, std::int64_t ny, std::int64_t first) const {
    return {view_.data() + first, {nx, ny, 3}, {6, 6 * nx, 1}, reach()};
  }

 private:
  static Reach reach() { return Reach::of<Device::memory_space>(); }

  Kokkos::View<Real*, Device::memory_space> view_;
};

inline SolverOptions options_with(ProgressLine& progress) {
  SolverOptions options;
  options.check_finite = true;
  options.progress = progress.callback();
  options.communicator = World::communicator();
  return options;
}

}  // namespace pairfold::cli
