#pragma once

#include <cmath>

#include <pairfold/detail/checks.hpp>
#include <pairfold/dislocation.hpp>

namespace pairfold::dislocation {

inline constexpr std::int64_t any = detail::Call::any;

inline void require_medium(const detail::Call& call, const ElasticMedium& medium) {
  call.require("mu", medium.mu, medium.mu > 0, "above 0");
  call.require("nu", medium.nu, medium.nu > -1 && medium.nu <= 0.5, "above -1 and at most 0.5");
  call.require("core", medium.core, medium.core >= 0, "at least 0");
}

inline void require_film(const detail::Call& call, const Film& film) {
  call.require("size_x", film.size_x, film.size_x > 0, "above 0");
  call.require("size_y", film.size_y, film.size_y > 0, "above 0");
  call.require("half_thickness", film.half_thickness, film.half_thickness > 0, "above 0");
}

inline void require_film_options(const detail::Call& call, const DislocationOptions& options) {
  const auto [size_x, size_y, images, size_z] = options.periodic;
  if (images > 0 || (images != 0 && (size_x != 0 || size_y != 0 || size_z != 0))) {
    call.fail("periodic must be left out, since a Film has its own images");
  }
  call.require_tolerance(options.tolerance);
}

inline void require_force_terms(const detail::Call& call, const ElasticMedium& medium,
                                const UniformStress& applied) {
  call.require("core", medium.core, medium.core > 0, "above 0, or the self force is infinite");
  for (const double component : applied) call.require("applied", component, true, "");
}

template <class ExecutionSpace, class Real>
void require_segments(const detail::Call& call, const ExecutionSpace& space,
                      Span<const Real, 2> segments, Span<const Real, 2> virtual_segments,
                      const SolverOptions& options) {
  detail::require_input(call, space, "segments", segments, {any, 9}, options);
  if (!detail::left_out(virtual_segments)) {
    detail::require_input(call, space, "virtual_segments", virtual_segments, {any, 9}, options);
  }
}

/// Whether a height is between the faces or on one.
struct InFilm {
  double half_thickness;

  KOKKOS_FUNCTION bool operator()(double z) const {
    return std::abs(z) <= half_thickness * (1 + film_face_margin);
  }
};

}  // namespace pairfold::dislocation
