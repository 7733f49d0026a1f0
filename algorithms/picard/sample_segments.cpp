#include <pairfold/trajectories.hpp>

#include <pairfold/detail/launch.hpp>
#include <pairfold/detail/picard/products.hpp>
namespace pairfold {
namespace {

template <class Real>
struct SampleSegments {
  Span<const Outcome, 1> outcomes;
  Span<const Real, 4> coefficients;
  Span<const double, 2> boundaries;
  Span<const double, 1> times;
  Span<Real, 3> samples;

  /// The segment that holds time t, or -1.
  KOKKOS_FUNCTION std::int64_t find(std::int64_t member, double t) const {
    std::int64_t end = detail::smaller(outcomes(member).segments, coefficients.extent(1));
    if (end <= 0) return -1;
    const double way = boundaries(member, 1) > boundaries(member, 0) ? 1 : -1;
    // An event ends a run inside its last segment.
    const bool cut_short = way * outcomes(member).time > way * boundaries(member, end - 1);
    const double last = cut_short ? outcomes(member).time : boundaries(member, end);
    if (!(way * t >= way * boundaries(member, 0) && way * t <= way * last)) return -1;
    std::int64_t first = 0;
    while (end - first > 1) {
      const std::int64_t middle = (first + end) / 2;
      // A boundary belongs to the segment before it in time, as the state at an impulse does.
      ((t <= boundaries(member, middle)) == (way > 0) ? end : first) = middle;
    }
    return first;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t member = item / times.size();
    const std::int64_t column = item % times.size();
    const std::int64_t segment = find(member, times(column));
    for (int c = 0; c < samples.extent(2); ++c) {
      Real& sample = samples(member, column, c);
      sample = detail::picard::not_a_number<Real>;
      if (segment < 0) continue;
      const double from = boundaries(member, segment);
      const double tau = 2 * (times(column) - from) / (boundaries(member, segment + 1) - from) - 1;
      sample = detail::picard::chebyshev_sum<Real>(
          static_cast<int>(coefficients.extent(3)) - 1, static_cast<Real>(tau),
          [&](int k) { return coefficients(member, segment, c, k); });
    }
  }
};

template <class ExecutionSpace, class Real>
void sample(const ExecutionSpace& space, const Trajectories<Real>& saved, const Options& options) {
  const detail::Call call("pairfold::sample_segments");
  constexpr std::int64_t any = detail::Call::any;
  const auto [members, capacity, components, terms] = saved.coefficients.extents();
  const auto count = static_cast<std::int64_t>(saved.sample_times.size());
  call.require_array(space, "coefficients", saved.coefficients, {any, any, any, any});
  call.require("the number of coefficients in a series", static_cast<double>(terms), terms > 0,
               "at least 1");
  call.require_array(space, "outcomes", saved.outcomes, {members});
  call.require_array(space, "boundaries", saved.boundaries, {members, capacity + 1});
  call.require_array(space, "samples", saved.samples, {members, count, components});
  for (const double time : saved.sample_times) call.require("a sample time", time, true, "");

  Arena arena(space, options);
  const auto times = arena.lend(saved.sample_times);
  detail::for_each(call.name(), space, members * count,
                   SampleSegments<Real>{saved.outcomes, saved.coefficients, saved.boundaries, times,
                                        saved.samples});
  if (options.progress) {
    backends::wait(space);
    call.report(options.progress, 1);
  }
}

}  // namespace

void sample_segments(const Space& space, const Trajectories<double>& saved,
                     const Options& options) {
  detail::together(space, options, [&](const auto& instance) { sample(instance, saved, options); });
}

void sample_segments(const Space& space, const Trajectories<float>& saved, const Options& options) {
  detail::together(space, options, [&](const auto& instance) { sample(instance, saved, options); });
}

}  // namespace pairfold
