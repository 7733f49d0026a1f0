#include "register_solver.hpp"

#include "device_array.hpp"

#include <pairfold/io/point_cloud.hpp>
#include <pairfold/registration.hpp>
#include <pairfold/runtime.hpp>

#include <utility>

namespace pairfold::cli {

Registered solve_registration(const io::Table& fixed, const std::vector<double>& weights,
                              const io::Table& moving, RegistrationOptions options) {
  const Runtime runtime;
  ProgressLine progress("register");
  static_cast<SolverOptions&>(options) = options_with(progress);
  const auto dimensions = static_cast<std::int64_t>(fixed.columns());
  const DeviceArray<double> x(fixed.values());
  const DeviceArray<double> device_weights(weights);
  const DeviceArray<double> y(moving.values());
  Registration result = register_points(Device(), x.rows_of(dimensions), device_weights.flat(),
                                        y.rows_of(dimensions), y.rows_of(dimensions), options);
  return {std::move(result), {io::coordinate_names(fixed.columns()), y.to_host()}};
}

io::Table solve_transform(const Transform& transform, const io::Table& points) {
  const Runtime runtime;
  ProgressLine progress("transform");
  const DeviceArray<double> y(points.values());
  const Span<double, 2> rows = y.rows_of(static_cast<std::int64_t>(points.columns()));
  transform_points(Device(), transform, rows, rows, options_with(progress));
  return {io::coordinate_names(points.columns()), y.to_host()};
}

}  // namespace pairfold::cli
