#include <pairfold/kernel_sums.hpp>

#include "operations/operations.hpp"
#include "period.hpp"

namespace pairfold::operations {
namespace {

struct SumOptions : RadialSumOptions {
  std::optional<std::int64_t> plan_handle;
};

const OptionTable<SumOptions>& sum_table() {
  using O = SumOptions;
  static const auto table = with_period(
      OptionTable<O>()
          .add("tolerance", &O::tolerance, share,
               "The error allowed, as a share of the largest sum. In up to three dimensions, the "
               "time then grows as N + M")
          .object(
              "plan", "FarFieldPlan",
              "Keeps what does not depend on the weights, for the next call",
              [](Arguments& given, const auto& name, O& o) { o.plan_handle = given.whole(name); })
          .only("with a `tolerance` or a `period`", uses_far_field<O>));
  return table;
}

void sum_kernel(Request& request, RadialKernel kernel) {
  SumOptions options = sum_table().read(request);
  if (options.plan_handle) options.plan = &request.plan<FarFieldPlan>("plan");
  request.in_precision_of({"targets", "sources", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto targets = request.input<Real, 2>("targets");
    const auto sources = request.input<Real, 2>("sources");
    const auto weights = request.optional_weights<Real>(sources.extent(0));
    radial_sum(request.space(), kernel, targets, sources, weights,
               request.output<Real>("sums", targets.extent(0)), request.ready(options));
    request.require_finite("the sum", "targets");
  });
}

void find_nearest(Request& request) {
  request.in_precision_of({"targets", "sources"}, [&](auto real) {
    using Real = decltype(real);
    const auto targets = request.input<Real, 2>("targets");
    const auto sources = request.input<Real, 2>("sources");
    const std::int64_t k = request.whole("k", 0, sources.extent(0));
    const auto indices = request.output<Index>("indices", targets.extent(0), k);
    nearest_neighbours(request.space(), targets, sources, indices,
                       request.output<Real>("distances", targets.extent(0), k), request.ready());
  });
}

}  // namespace

Operations kernel_sum_operations() {
  const OptionList sum = options_in(sum_table(), precision_table());
  return {{"gaussian_sum",
           {[](Request& r) { sum_kernel(r, RadialKernel::gaussian(r.number("sigma"))); }, sum}},
          {"laplace_sum",
           {[](Request& r) { sum_kernel(r, RadialKernel::laplace(r.number("length"))); }, sum}},
          {"coulomb_sum", {[](Request& r) { sum_kernel(r, RadialKernel::coulomb()); }, sum}},
          {"FarFieldPlan", {[](Request& r) { r.keep(FarFieldPlan{}); }}},
          {"nearest_neighbours", {find_nearest, precision_table().options()}}};
}

}  // namespace pairfold::operations
