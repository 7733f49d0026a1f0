#include "solvers.hpp"

#include "progress.hpp"

#include <pairfold/dislocation.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/runtime.hpp>

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cstdint>

namespace pairfold::cli {
namespace {

using Device = Kokkos::DefaultExecutionSpace;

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

  std::vector<double> to_host() const {
    const auto host = Kokkos::create_mirror_view(view_);
    Kokkos::deep_copy(host, view_);
    return std::vector<double>(host.data(), host.data() + host.size());
  }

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

SolverOptions options_with(ProgressLine& progress) {
  SolverOptions options;
  options.check_finite = true;
  options.progress = progress.callback();
  return options;
}

ElasticMedium medium_of(const DislocationArguments& arguments) {
  return {arguments.mu, arguments.nu, arguments.core};
}

template <class Real>
std::vector<double> kk_in(FrequencyGrid grid, const std::vector<double>& k) {
  const Runtime runtime;
  ProgressLine progress("kk");
  const DeviceArray<Real> device_k(k);
  const DeviceArray<Real> n(k.size());
  const KramersKronigOptions options{options_with(progress), 0};
  kramers_kronig(Device(), {grid.start, grid.step}, device_k.flat(), n.flat(), options);
  return n.to_host();
}

template <class Real>
std::vector<double> stress_in(const std::vector<double>& segments,
                              const std::vector<double>& points, const StressArguments& arguments) {
  const Runtime runtime;
  ProgressLine progress("stress");
  const DeviceArray<Real> device_segments(segments);
  const DeviceArray<Real> device_points(points);
  const DeviceArray<Real> stress(points.size() / 3 * 6);
  segment_stress(Device(), device_points.rows_of(3), device_segments.rows_of(9),
                 medium_of(arguments), stress.rows_of(6), options_with(progress));
  return stress.to_host();
}

template <class Real>
std::vector<double> traction_in(const std::vector<double>& segments,
                                const std::vector<double>& virtual_segments,
                                const TractionArguments& arguments) {
  const Runtime runtime;
  ProgressLine progress("traction");
  const DeviceArray<Real> device_segments(segments);
  const DeviceArray<Real> device_virtual(virtual_segments);
  const DeviceArray<Real> tractions(arguments.grid[0] * arguments.grid[1] * 6);
  const auto nx = static_cast<std::int64_t>(arguments.grid[0]);
  const auto ny = static_cast<std::int64_t>(arguments.grid[1]);
  const Film film{arguments.size[0], arguments.size[1], arguments.half_thickness};
  film_tractions(Device(), film, device_segments.rows_of(9), device_virtual.rows_of(9),
                 medium_of(arguments), tractions.face(nx, ny, 0), tractions.face(nx, ny, 3),
                 options_with(progress));
  return tractions.to_host();
}

}  // namespace

std::vector<double> solve_kk(FrequencyGrid grid, const std::vector<double>& k,
                             Precision precision) {
  return precision == Precision::Float ? kk_in<float>(grid, k) : kk_in<double>(grid, k);
}

std::vector<double> solve_stress(const std::vector<double>& segments,
                                 const std::vector<double>& points,
                                 const StressArguments& arguments) {
  return arguments.precision == Precision::Float ? stress_in<float>(segments, points, arguments)
                                                 : stress_in<double>(segments, points, arguments);
}

std::vector<double> solve_traction(const std::vector<double>& segments,
                                   const std::vector<double>& virtual_segments,
                                   const TractionArguments& arguments) {
  return arguments.precision == Precision::Float
             ? traction_in<float>(segments, virtual_segments, arguments)
             : traction_in<double>(segments, virtual_segments, arguments);
}

}  // namespace pairfold::cli
