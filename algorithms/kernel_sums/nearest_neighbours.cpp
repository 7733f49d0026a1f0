#include <pairfold/reduce.hpp>

#include "points.hpp"

namespace pairfold {
namespace {

/// A target, and the last neighbour that the passes before this one have found.
template <class Real, int D>
struct Seeker {
  Vec<Real, D> point;
  Real distance2;
  Index index;
};

struct DistanceBeyond {
  template <class Real, int D>
  PAIRFOLD_INLINE Real operator()(const Seeker<Real, D>& x, const Vec<Real, D>& y,
                                  const PairIndex& pair) const {
    const Real distance2 = norm2(x.point - y);
    const Real tied = pair.source > x.index ? distance2 : backends::infinity<Real>;
    const Real not_farther = distance2 == x.distance2 ? tied : backends::infinity<Real>;
    return distance2 > x.distance2 ? distance2 : not_farther;
  }
};

template <class Real>
struct Neighbours {
  Span<Index, 2> indices;
  Span<Real, 2> distances;
};

/// One pass, as both its targets and its output.
template <class Real, int D, int K>
struct NeighbourPass {
  Span<Vec<Real, D>, 1> points;
  Span<Real, 1> last_distance2;
  Neighbours<Real> out;
  std::int64_t first;

  PAIRFOLD_INLINE Seeker<Real, D> operator()(Index i) const {
    if (first == 0) return {points(i), -1, -1};
    return {points(i), last_distance2(i), out.indices(i, first - 1)};
  }

  PAIRFOLD_INLINE void operator()(Index i,
                                  const Indexed<Vec<Real, K>, Vec<Index, K>>& found) const {
    detail::unroll<K>([&](int k) {
      if (first + k >= out.indices.extent(1)) return;
      out.indices(i, first + k) = found.index[k];
      out.distances(i, first + k) = std::sqrt(found.value[k]);
    });
    last_distance2(i) = found.value[K - 1];
  }
};

template <int D, int K, class ExecutionSpace, class Real>
void find_in_passes(const detail::Call& call, const ExecutionSpace& space,
                    Span<const Real, 2> targets, Span<const Real, 2> sources,
                    const Neighbours<Real>& out, const Options& options) {
  Arena arena(space, options);
  const std::int64_t count = targets.extent(0);
  const auto candidates = kernel_sums::padded<D>(space, arena, sources);
  NeighbourPass<Real, D, K> pass{kernel_sums::padded<D>(space, arena, targets),
                                 arena.take<Real>(count), out, 0};
  const std::int64_t passes = detail::divide_up(out.indices.extent(1), K);
  for (std::int64_t number = 0; number < passes; ++number, pass.first += K) {
    detail::reduce_within(call, space, DistanceBeyond{}, computed(count, pass), candidates,
                          computed(count, pass), KSmallest<K>{}, arena.part(number, passes));
  }
}

template <class ExecutionSpace, class Real>
void find_neighbours(const ExecutionSpace& space, Span<const Real, 2> targets,
                     Span<const Real, 2> sources, const Neighbours<Real>& out,
                     const SolverOptions& options) {
  const detail::Call call("pairfold::nearest_neighbours");
  const std::int64_t k = out.indices.extent(1);
  kernel_sums::require_points(call, space, targets, sources, options);
  call.require_array(space, "indices", out.indices, {targets.extent(0), detail::Call::any});
  call.require_array(space, "distances", out.distances, {targets.extent(0), k});
  call.require("the number of neighbours", static_cast<double>(k), k <= sources.extent(0),
               "at most the number of sources");
  if (targets.extent(1) > 3) {
    find_in_passes<most_point_dimensions, 8>(call, space, targets, sources, out, options);
  } else if (k > 1) {
    find_in_passes<3, 8>(call, space, targets, sources, out, options);
  } else {
    find_in_passes<3, 1>(call, space, targets, sources, out, options);
  }
}

}  // namespace

void nearest_neighbours(const Space& space, Span<const double, 2> targets,
                        Span<const double, 2> sources, Span<Index, 2> indices,
                        Span<double, 2> distances, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    find_neighbours(instance, targets, sources, Neighbours<double>{indices, distances}, options);
  });
}

void nearest_neighbours(const Space& space, Span<const float, 2> targets,
                        Span<const float, 2> sources, Span<Index, 2> indices,
                        Span<float, 2> distances, const SolverOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    find_neighbours(instance, targets, sources, Neighbours<float>{indices, distances}, options);
  });
}

}  // namespace pairfold
