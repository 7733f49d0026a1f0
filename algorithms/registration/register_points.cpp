// A whole registration: checks the call, sets aside the rows that are no points, fits the rest, and
// moves them all.
#include <pairfold/registration.hpp>

#include <algorithm>
#include <cmath>

#include "point_sets.hpp"
#include "registration/points/usable.hpp"
#include "requirements.hpp"
#include "strategy.hpp"
#include "transform.hpp"

namespace pairfold {
namespace registration {
namespace {

struct NotInfinite {
  KOKKOS_FUNCTION bool operator()(double x) const {
    return std::abs(x) != backends::infinity<double>;
  }
};

/// With nothing to fit, the points stay at their start.
Registration leave_at_start(int dimensions, const RegistrationOptions& options) {
  Registration result;
  result.verdict = Verdict::wrong("there are no points to fit, or they have no weight");
  result.transform =
      options.start.translation.empty() ? identity_transform(dimensions) : options.start;
  return result;
}

/// From the usable points' numbers to the caller's.
std::vector<Match> for_all_rows(const Executor& executor, const std::vector<Match>& matches,
                                const Usable& own, const Usable& other, std::int64_t rows) {
  const std::vector<Index> own_rows = executor.download(own.rows);
  const std::vector<Index> other_rows = executor.download(other.rows);
  std::vector<Match> all(rows);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Match& match = matches[i];
    if (match.index >= 0) all[own_rows[i]] = {other_rows[match.index], match.probability};
  }
  return all;
}

Registration fit_and_move(Executor& executor, const Cloud& fixed, const Cloud& moving,
                          RegistrationOptions options, Matrix moved) {
  const Usable x =
      usable_points(executor, fixed, !options.classic, options.landmarks, &Landmark::fixed);
  const Usable y =
      usable_points(executor, moving, !options.classic, options.landmarks, &Landmark::moving);
  const double weight = total(executor, x.cloud.masses);
  executor.call().require("the sum of the weights", weight, true, "");

  // A classic warp's Gaussians cancel, so the fit itself knows the moved points to more digits.
  const bool anything = weight > 0 && y.cloud.size() > 0;
  const bool moved_by_fit = anything && options.classic && y.cloud.size() == moving.size();
  Registration result = [&] {
    Executor part = executor.inner(0, 0.99);
    if (!anything) return leave_at_start(static_cast<int>(fixed.features.extent(0)), options);
    return options.classic
               ? fit_classic(part, x.cloud, y.cloud, options, moved_by_fit ? moved : Matrix{})
               : fit_by_default(part, x.cloud, y.cloud, options);
  }();
  const Mover mover(executor, result.transform);
  constexpr std::int64_t panel = 1 << 18;
  for (std::int64_t first = 0; !moved_by_fit && first < moved.extent(1); first += panel) {
    const std::int64_t size = std::min(panel, moved.extent(1) - first);
    mover.move(executor, moving.features.slice(1, first, size), moved.slice(1, first, size));
    executor.report(0.99);
  }
  if (options.matches) {
    result.fixed_matches = for_all_rows(executor, result.fixed_matches, x, y, fixed.size());
    result.moving_matches = for_all_rows(executor, result.moving_matches, y, x, moving.size());
  }
  return result;
}

template <class Real>
Registration run(const Space& space, Span<const Real, 2> fixed, Span<const Real, 1> weights,
                 Span<const Real, 2> moving, Span<Real, 2> moved,
                 const RegistrationOptions& options) {
  const detail::Call call("pairfold::register_points");
  require_points_as_rows(call, "fixed", fixed.extent(0), fixed.extent(1));
  space.visit([&](const auto& instance) {
    const SolverOptions checks{{nullptr, {}, options.communicator}};  // a NaN is a hole
    require_point_sets(call, instance, fixed, weights, moving, checks);
    detail::require_each(call, instance, "fixed", fixed, NotInfinite{}, "is not finite");
    detail::require_each(call, instance, "moving", moving, NotInfinite{}, "is not finite");
    detail::require_each(call, instance, "weights", weights, detail::IsFinite{}, "is not finite");
    detail::require_each(call, instance, "weights", weights, detail::InRange{0}, "is negative");
    if (detail::left_out(moved)) return;
    call.require_array(instance, "moved", moved, {moving.extent(0), moving.extent(1)});
  });
  require_options(call, options, fixed.extent(0), moving.extent(0), fixed.extent(1));

  Executor executor(call, space, options);
  const Span<const Real, 2> column(weights.data(), {weights.size(), 1}, {weights.stride(0), 0});
  const Cloud x{import_points(executor, fixed), detail::left_out(weights)
                                                    ? ones(executor, fixed.extent(0))
                                                    : import_points(executor, column)};
  const Cloud y{import_points(executor, moving), ones(executor, moving.extent(0))};
  RegistrationOptions own = options;
  own.float_pairs |= sizeof(Real) == 4;
  const Matrix z =
      executor.take<double>(y.features.extent(0), detail::left_out(moved) ? 0 : y.size());
  Registration result = fit_and_move(executor, x, y, own, z);
  export_points(executor, z, moved);
  executor.wait();
  executor.report(1);
  return result;
}

}  // namespace
}  // namespace registration

Registration register_points(const Space& space, Span<const double, 2> fixed,
                             Span<const double, 1> weights, Span<const double, 2> moving,
                             Span<double, 2> moved, const RegistrationOptions& options) {
  return detail::together(
      options, [&] { return registration::run(space, fixed, weights, moving, moved, options); });
}

Registration register_points(const Space& space, Span<const float, 2> fixed,
                             Span<const float, 1> weights, Span<const float, 2> moving,
                             Span<float, 2> moved, const RegistrationOptions& options) {
  return detail::together(
      options, [&] { return registration::run(space, fixed, weights, moving, moved, options); });
}

}  // namespace pairfold
