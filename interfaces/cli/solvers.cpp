#include "solvers.hpp"

#include "device_array.hpp"

#include <pairfold/kramers_kronig.hpp>
#include <pairfold/runtime.hpp>

#include <cstdint>

namespace pairfold::cli {
namespace {

Span<const double, 1> on_host(const std::vector<double>& values) {
  return {values.data(), {static_cast<std::int64_t>(values.size())}};
}

template <class Real>
KkResult kk_in(const KkJob& job, const KkArguments& arguments) {
  using io::Quantity;
  const Runtime runtime;
  ProgressLine progress("kk");
  KramersKronigPlan plan(
      Device(), on_host(job.x),
      {job.unit.base, arguments.rule, on_host(job.output_points), true, arguments.tolerance});
  const KramersKronigOptions options{options_with(progress), arguments.n_inf, arguments.anchor,
                                     arguments.low_tail, arguments.high_tail};
  const bool own_points = job.output_points.empty();
  const auto points =
      static_cast<std::int64_t>(own_points ? job.x.size() : job.output_points.size());
  const DeviceArray<Real> given(job.values);
  const DeviceArray<Real> found(job.values.size() / job.x.size() * points);
  const DeviceArray<Real> uncertainty(found.flat().size());
  const auto input = given.rows_of(static_cast<std::int64_t>(job.x.size()));
  const auto output = found.rows_of(points);

  KkResult result;
  if (job.quantity == Quantity::reflectance) {
    result.approximation = plan.phase(input, output, uncertainty.rows_of(points), options);
    result.phase = found.to_host();
    if (own_points) {
      plan.refractive_index(input, output, input, output);
      result.real = given.to_host();
      result.imaginary = found.to_host();
    }
  } else if (job.quantity == Quantity::n || job.quantity == Quantity::eps1) {
    result.approximation = plan.imaginary_part(input, output, uncertainty.rows_of(points), options);
    result.imaginary = found.to_host();
    if (own_points) result.real = job.values;
  } else {
    if (job.thickness > 0) {
      const bool absorbance = job.quantity == Quantity::absorbance;
      plan.extinction(absorbance ? Attenuation::absorbance : Attenuation::transmittance, input,
                      job.thickness, input, options);
    }
    result.approximation = plan.real_part(input, output, uncertainty.rows_of(points), options);
    result.real = found.to_host();
    if (own_points) result.imaginary = job.thickness > 0 ? given.to_host() : job.values;
  }
  result.uncertainty = uncertainty.to_host();
  return result;
}

}  // namespace

KkResult solve_kk(const KkJob& job, const KkArguments& arguments) {
  return arguments.precision == Precision::Float ? kk_in<float>(job, arguments)
                                                 : kk_in<double>(job, arguments);
}

}  // namespace pairfold::cli
