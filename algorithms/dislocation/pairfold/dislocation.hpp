#pragma once

#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold {

/// An isotropic elastic solid. Stresses come out in the unit of `mu`; `core`, positions and Burgers
/// vectors share one unit of length.
struct ElasticMedium {
  double mu = 0;    ///< shear modulus, above 0
  double nu = 0;    ///< Poisson's ratio, above -1 and at most 0.5
  double core = 0;  ///< the radius a over which a line is spread; 0 gives the singular theory
};

/// The stress of straight dislocation segments in an infinite medium, in the non-singular theory of
/// Cai, Arsenlis, Weinberger and Bulatov (2006).
///
/// @param points    N x 3
/// @param segments  M x 9: start, end and Burgers vector. The vector belongs to the direction from
///                  start to end, and is used as given. A segment of no length adds nothing.
/// @param stress    N x 6: xx, yy, zz, xy, yz, xz
void segment_stress(const Space& space, Span<const double, 2> points,
                    Span<const double, 2> segments, const ElasticMedium& medium,
                    Span<double, 2> stress, const SolverOptions& options = {});
void segment_stress(const Space& space, Span<const float, 2> points, Span<const float, 2> segments,
                    const ElasticMedium& medium, Span<float, 2> stress,
                    const SolverOptions& options = {});

/// The slab 0 <= x < size_x, 0 <= y < size_y, |z| <= half_thickness.
struct Film {
  double size_x = 0;
  double size_y = 0;
  double half_thickness = 0;
};

/// The traction (stress times outward normal) that segments exert on a film's two faces, at the
/// points (i size_x / nx, j size_y / ny, +-half_thickness), less each component's mean on its face.
///
/// @param segments          M x 9, as for segment_stress
/// @param virtual_segments  V x 9, or `{}`: continuations outside the film, summed like the others
/// @param top, bottom       nx x ny x 3; their extents set the grid
void film_tractions(const Space& space, const Film& film, Span<const double, 2> segments,
                    Span<const double, 2> virtual_segments, const ElasticMedium& medium,
                    Span<double, 3> top, Span<double, 3> bottom, const SolverOptions& options = {});
void film_tractions(const Space& space, const Film& film, Span<const float, 2> segments,
                    Span<const float, 2> virtual_segments, const ElasticMedium& medium,
                    Span<float, 3> top, Span<float, 3> bottom, const SolverOptions& options = {});

}  // namespace pairfold
