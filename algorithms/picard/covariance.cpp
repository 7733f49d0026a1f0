#include <pairfold/orbits.hpp>

#include <pairfold/detail/checks.hpp>

namespace pairfold {
namespace {

struct CarryCovariance {
  using Row = Vec<double, 6>;

  Span<const double, 3> transitions;
  Span<const double, 3> start;
  Span<double, 3> out;

  KOKKOS_FUNCTION void operator()(std::int64_t member) const {
    const auto row_of = [](const Span<const double, 3>& matrices, std::int64_t matrix, int i) {
      return Row::from([&](int j) { return matrices(matrix, i, j); });
    };
    const std::int64_t own = start.extent(0) == 1 ? 0 : member;
    const auto covariance = Vec<Row, 6>::from([&](int i) { return row_of(start, own, i); });
    PAIRFOLD_KEEP_ROLLED
    for (int i = 0; i < 6; ++i) {
      const Row left = row_of(transitions, member, i);
      const Row product = Row::from([&](int k) { return dot(covariance[k], left); });
      PAIRFOLD_KEEP_ROLLED
      for (int j = 0; j <= i; ++j) {
        out(member, i, j) = out(member, j, i) = dot(product, row_of(transitions, member, j));
      }
    }
  }
};

}  // namespace

void propagate_covariance(const Space& space, Span<const double, 3> transitions,
                          Span<const double, 3> start, Span<double, 3> out,
                          const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    const detail::Call call("pairfold::propagate_covariance");
    const std::int64_t members = transitions.extent(0);
    // A member that failed may have NaN for its transition, which only its own result should show.
    call.require_array(instance, "transitions", transitions, {detail::Call::any, 6, 6});
    detail::require_input(call, instance, "start", start,
                          {start.extent(0) == 1 ? 1 : members, 6, 6}, options);
    call.require_array(instance, "out", out, {members, 6, 6});
    detail::for_each(call.name(), instance, members, CarryCovariance{transitions, start, out});
    call.report_after(instance, options.progress, 1, 1);
  });
}

}  // namespace pairfold
