#include <pairfold/dislocation.hpp>

#include "checks.hpp"
#include "dislocation/film/faces.hpp"

namespace pairfold {
namespace dislocation {
namespace {

template <class ExecutionSpace, class Real>
void remove_means(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                  const Tractions<Real>& tractions) {
  const std::int64_t nodes = tractions.points();
  const auto totals = arena.take<Vec<Real, 3>>(2, 1);
  const auto traction = KOKKOS_LAMBDA(Index face, Index node) {
    return Vec<Real, 3>{tractions(face, node, 0), tractions(face, node, 1),
                        tractions(face, node, 2)};
  };
  detail::fold_within(call, space, computed(2, nodes, traction), batched(totals), Sum{},
                      arena.silent_stage());
  detail::for_each(
      "pairfold::film_tractions::remove_means", space, 2 * nodes, KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t face = at / nodes;
        for (int c = 0; c < 3; ++c) {
          tractions(face, at % nodes, c) -= totals(face, 0)[c] / static_cast<Real>(nodes);
        }
      });
}

template <class ExecutionSpace, class Real>
Approximation run_tractions(const ExecutionSpace& space, const Film& film,
                            Span<const Real, 2> segments, Span<const Real, 2> virtual_segments,
                            const ElasticMedium& medium, const Tractions<Real>& tractions,
                            const DislocationOptions& options) {
  const detail::Call call("pairfold::film_tractions");
  const FaceGrid grid{film, tractions.top.extent(0), tractions.top.extent(1)};
  require_film(call, film);
  require_film_options(call, options);
  require_medium(call, medium);
  require_segments(call, space, segments, virtual_segments, options);
  call.require_array(space, "top", tractions.top, {any, any, 3});
  call.require_array(space, "bottom", tractions.bottom, {grid.nx, grid.ny, 3});
  const Periodicity periodic =
      film.images == automatic_images ? Periodicity{} : periodicity_of(film);
  const Lattice lattice =
      checked_lattice(call, periodic, segments.extent(0) + virtual_segments.extent(0));

  Arena arena(space, options);
  const auto network = prepare_network<Real>(
      call, space, arena, {take_lines(space, arena, segments, virtual_segments), lattice, medium});
  const Approximation report = sum_tractions(call, space, network, grid, {}, tractions,
                                             in_stage(options, arena.stage(0, 1)));
  remove_means(call, space, arena, tractions);
  return report;
}

}  // namespace
}  // namespace dislocation

Approximation film_tractions(const Space& space, const Film& film, Span<const double, 2> segments,
                             Span<const double, 2> virtual_segments, const ElasticMedium& medium,
                             Span<double, 3> top, Span<double, 3> bottom,
                             const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_tractions(instance, film, segments, virtual_segments, medium,
                                      {top, bottom}, options);
  });
}

Approximation film_tractions(const Space& space, const Film& film, Span<const float, 2> segments,
                             Span<const float, 2> virtual_segments, const ElasticMedium& medium,
                             Span<float, 3> top, Span<float, 3> bottom,
                             const DislocationOptions& options) {
  return detail::together(space, options, [&](const auto& instance) {
    return dislocation::run_tractions(instance, film, segments, virtual_segments, medium,
                                      {top, bottom}, options);
  });
}

}  // namespace pairfold
