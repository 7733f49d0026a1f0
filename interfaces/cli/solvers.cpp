#include "solvers.hpp"

#include "device_array.hpp"

#include <pairfold/dislocation.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/runtime.hpp>

#include <cstdint>

namespace pairfold::cli {
namespace {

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
