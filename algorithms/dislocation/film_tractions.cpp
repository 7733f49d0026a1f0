#include <pairfold/dislocation.hpp>

#include <pairfold/detail/scan.hpp>

#include "network.hpp"

namespace pairfold {
namespace {

/// The tensor's z column. The compiler drops the work for the other three components.
template <class Real>
struct FieldOnFace {
  dislocation::SegmentField<Real> field;

  PAIRFOLD_INLINE Vec<Real, 3> operator()(const Vec<Real, 3>& x,
                                          const dislocation::Segment<Real>& segment) const {
    const Vec<Real, 6> tensor = field(x, segment);
    return {tensor[5], tensor[4], tensor[2]};
  }
};

/// Face 0 is the top. A face's nodes are numbered with i fastest.
template <class Real>
struct Faces {
  Film film;
  Span<Real, 3> top;
  Span<Real, 3> bottom;

  KOKKOS_FUNCTION std::int64_t nodes() const { return top.extent(0) * top.extent(1); }
  KOKKOS_FUNCTION static int outward(Index face) { return face == 0 ? 1 : -1; }

  KOKKOS_FUNCTION Vec<double, 3> position(Index face, std::int64_t node) const {
    const std::int64_t i = node % top.extent(0);
    const std::int64_t j = node / top.extent(0);
    return {static_cast<double>(i) * film.size_x / static_cast<double>(top.extent(0)),
            static_cast<double>(j) * film.size_y / static_cast<double>(top.extent(1)),
            outward(face) * film.half_thickness};
  }

  KOKKOS_FUNCTION Real& traction(Index face, std::int64_t node, int component) const {
    const std::int64_t i = node % top.extent(0);
    const std::int64_t j = node / top.extent(0);
    return face == 0 ? top(i, j, component) : bottom(i, j, component);
  }
};

template <class ExecutionSpace, class Real>
void remove_means(const detail::Call& call, const ExecutionSpace& space,
                  detail::Scratch<ExecutionSpace>& scratch, const Faces<Real>& faces) {
  const std::int64_t nodes = faces.nodes();
  const auto totals = scratch.template take<Vec<Real, 3>>(2, 1);
  const auto traction = KOKKOS_LAMBDA(Index face, Index node) {
    return Vec<Real, 3>{faces.traction(face, node, 0), faces.traction(face, node, 1),
                        faces.traction(face, node, 2)};
  };
  detail::fold_within(call, space, computed(2, nodes, traction), batched(totals), Sum{},
                      scratch.silent_stage());
  detail::for_each(
      "pairfold::film_tractions::remove_means", space, 2 * nodes, KOKKOS_LAMBDA(std::int64_t at) {
        const auto face = static_cast<Index>(at / nodes);
        for (int c = 0; c < 3; ++c) {
          faces.traction(face, at % nodes, c) -= totals(face, 0)[c] / static_cast<Real>(nodes);
        }
      });
}

template <class ExecutionSpace, class Real>
void sum_tractions(const ExecutionSpace& space, const Faces<Real>& faces,
                   const dislocation::SegmentTables<Real>& tables, const ElasticMedium& medium,
                   const SolverOptions& options) {
  const detail::Call call("pairfold::film_tractions");
  constexpr std::int64_t any = detail::Call::any;
  const Film& film = faces.film;
  call.require("size_x", film.size_x, film.size_x > 0, "above 0");
  call.require("size_y", film.size_y, film.size_y > 0, "above 0");
  call.require("half_thickness", film.half_thickness, film.half_thickness > 0, "above 0");
  dislocation::require_medium(call, medium);
  detail::require_input(call, space, "segments", tables.first, {any, 9}, options);
  if (!detail::left_out(tables.second)) {
    detail::require_input(call, space, "virtual_segments", tables.second, {any, 9}, options);
  }
  call.require_array(space, "top", faces.top, {any, any, 3});
  call.require_array(space, "bottom", faces.bottom, {faces.top.extent(0), faces.top.extent(1), 3});

  detail::Scratch<ExecutionSpace> scratch(space, options);
  const dislocation::Network<Real> network =
      dislocation::prepare_network(call, space, scratch, tables, medium);
  const auto point = KOKKOS_LAMBDA(Index face, Index node) {
    return network.scaled(faces.position(face, node));
  };
  const auto finish = KOKKOS_LAMBDA(Index face, Index node, const Vec<Real, 3>& field) {
    const Real unit = Faces<Real>::outward(face) * network.stress_unit;
    for (int c = 0; c < 3; ++c) faces.traction(face, node, c) = (c == 2 ? 2 : 1) * unit * field[c];
  };
  detail::reduce_within(call, space, FieldOnFace<Real>{network.field},
                        computed(2, faces.nodes(), point), network.segments,
                        computed(2, faces.nodes(), finish), Sum{}, scratch.stage(0, 1));
  remove_means(call, space, scratch, faces);
}

}  // namespace

void film_tractions(const Space& space, const Film& film, Span<const double, 2> segments,
                    Span<const double, 2> virtual_segments, const ElasticMedium& medium,
                    Span<double, 3> top, Span<double, 3> bottom, const SolverOptions& options) {
  space.visit([&](const auto& instance) {
    sum_tractions(instance, Faces<double>{film, top, bottom}, {segments, virtual_segments}, medium,
                  options);
  });
}

void film_tractions(const Space& space, const Film& film, Span<const float, 2> segments,
                    Span<const float, 2> virtual_segments, const ElasticMedium& medium,
                    Span<float, 3> top, Span<float, 3> bottom, const SolverOptions& options) {
  space.visit([&](const auto& instance) {
    sum_tractions(instance, Faces<float>{film, top, bottom}, {segments, virtual_segments}, medium,
                  options);
  });
}

}  // namespace pairfold
