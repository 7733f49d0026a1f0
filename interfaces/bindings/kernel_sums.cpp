#include <pairfold/kernel_sums.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

void sum_kernel(Request& request, RadialKernel kernel) {
  RadialSumOptions options;
  request.read("tolerance", options.tolerance);
  if (request.has("plan")) options.plan = &request.plan<FarFieldPlan>("plan");
  request.in_precision_of({"targets", "sources", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto targets = request.input<Real, 2>("targets");
    const auto sources = request.input<Real, 2>("sources");
    const auto weights = request.optional_weights<Real>(sources.extent(0));
    radial_sum(Device{}, kernel, targets, sources, weights,
               request.output<Real>("sums", targets.extent(0)), request.ready(options));
  });
}

void find_nearest(Request& request) {
  request.in_precision_of({"targets", "sources"}, [&](auto real) {
    using Real = decltype(real);
    const auto targets = request.input<Real, 2>("targets");
    const auto sources = request.input<Real, 2>("sources");
    const std::int64_t k = request.whole("k", 0, sources.extent(0));
    const auto indices = request.output<Index>("indices", targets.extent(0), k);
    nearest_neighbours(Device{}, targets, sources, indices,
                       request.output<Real>("distances", targets.extent(0), k), request.ready());
  });
}

}  // namespace

Operations kernel_sum_operations() {
  return {
      {"gaussian_sum",
       [](Request& r) { sum_kernel(r, RadialKernel::gaussian(r.number("sigma"))); }},
      {"laplace_sum", [](Request& r) { sum_kernel(r, RadialKernel::laplace(r.number("length"))); }},
      {"coulomb_sum", [](Request& r) { sum_kernel(r, RadialKernel::coulomb()); }},
      {"FarFieldPlan", [](Request& r) { r.keep(FarFieldPlan{}); }},
      {"nearest_neighbours", find_nearest}};
}

}  // namespace pairfold::bindings
