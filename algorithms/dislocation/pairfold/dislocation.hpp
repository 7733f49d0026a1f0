// Straight dislocation segments in an isotropic solid, in the non-singular theory of Cai, Arsenlis,
// Weinberger and Bulatov (2006). A stress has the components xx, yy, zz, xy, yz, xz.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>

#include <pairfold/approximation.hpp>
#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>
#include <pairfold/verdict.hpp>

namespace pairfold {

/// An isotropic elastic solid. Stresses come out in the unit of `mu`; `core`, positions and Burgers
/// vectors share one unit of length.
struct ElasticMedium {
  double mu = 0;    ///< shear modulus, above 0
  double nu = 0;    ///< Poisson's ratio, above -1 and at most 0.5
  double core = 0;  ///< the radius a over which a line is spread; 0 gives the singular theory
};

inline constexpr int most_periodic_images = 32;

/// The endless lattice, wherever a call sums images by default. Such a call fences.
inline constexpr int automatic_images = -1;
/// The endless lattice in any call.
inline constexpr int all_images = std::numeric_limits<int>::max();

/// Segments that repeat along each axis whose size is above 0. With three sizes, the cell's mean
/// stress is zero.
struct Periodicity {
  double size_x = 0;
  double size_y = 0;
  /// Or a number of rings of cells around the cell, along one or two axes; 0 sums the cell alone.
  int images = automatic_images;
  double size_z = 0;

  static constexpr Periodicity of_cell(double x, double y, double z) {
    return {x, y, automatic_images, z};
  }
};

/// The slab 0 <= x < size_x, 0 <= y < size_y, |z| <= half_thickness.
struct Film {
  double size_x = 0;
  double size_y = 0;
  double half_thickness = 0;
  /// As in Periodicity for a FreeFilm. `film_tractions` sums no images unless this is given.
  int images = automatic_images;
};

/// The options of every sum over segments.
struct DislocationOptions : SolverOptions {
  /// For calls that have no Film. The others refuse a period here.
  Periodicity periodic = {};
  /// Above 0, the segments' stress, traction or forces may err by this share of their largest
  /// component, which is quicker. The call then fences.
  double tolerance = 0;
  /// For forces: the energy of a core, per unit length and squared Burgers vector of a screw line.
  /// ParaDiS calls it Ecore. It has the unit of mu.
  double core_energy = 0;
  /// For forces: the rows of the segments that get them, in the order of the result's rows.
  std::optional<Span<const Index, 1>> subset = {};
};

using UniformStress = std::array<double, 6>;

/// The stress of segments in an infinite medium.
///
/// @param points    N x 3
/// @param segments  M x 9: start, end and Burgers vector. The vector belongs to the direction from
///                  start to end, and is used as given. A segment of no length adds nothing.
/// @param stress    N x 6
Approximation segment_stress(const Space& space, Span<const double, 2> points,
                             Span<const double, 2> segments, const ElasticMedium& medium,
                             Span<double, 2> stress, const DislocationOptions& options = {});
Approximation segment_stress(const Space& space, Span<const float, 2> points,
                             Span<const float, 2> segments, const ElasticMedium& medium,
                             Span<float, 2> stress, const DislocationOptions& options = {});

/// The Peach-Koehler force (sigma b) x t on segments in an infinite medium, integrated along each
/// with weights 1 - u for its start and u for its end, as u runs from 0 to 1. sigma is the applied
/// stress plus that of all segments, itself included. The core radius must be above 0.
///
/// @param forces  M x 6: x, y, z on the start, then on the end; in the unit of mu times an area
Approximation segment_forces(const Space& space, Span<const double, 2> segments,
                             const ElasticMedium& medium, const UniformStress& applied,
                             Span<double, 2> forces, const DislocationOptions& options = {});
Approximation segment_forces(const Space& space, Span<const float, 2> segments,
                             const ElasticMedium& medium, const UniformStress& applied,
                             Span<float, 2> forces, const DislocationOptions& options = {});

/// Adds up the forces on the ends that meet at each node.
///
/// @param links   M x 2: the nodes at each segment's start and end, from 0
/// @param forces  M x 6, as from segment_forces
/// @param sums    K x 3, for K nodes
void node_forces(const Space& space, Span<const Index, 2> links, Span<const double, 2> forces,
                 Span<double, 2> sums, const SolverOptions& options = {});
void node_forces(const Space& space, Span<const Index, 2> links, Span<const float, 2> forces,
                 Span<float, 2> sums, const SolverOptions& options = {});

/// The traction (stress times outward normal) that segments exert on a film's two faces, at the
/// points (i size_x / nx, j size_y / ny, +-half_thickness), less each component's mean on its face.
///
/// @param virtual_segments  V x 9, or `{}`: continuations outside the film, summed like the others
/// @param top, bottom       nx x ny x 3; their extents set the grid
Approximation film_tractions(const Space& space, const Film& film, Span<const double, 2> segments,
                             Span<const double, 2> virtual_segments, const ElasticMedium& medium,
                             Span<double, 3> top, Span<double, 3> bottom,
                             const DislocationOptions& options = {});
Approximation film_tractions(const Space& space, const Film& film, Span<const float, 2> segments,
                             Span<const float, 2> virtual_segments, const ElasticMedium& medium,
                             Span<float, 3> top, Span<float, 3> bottom,
                             const DislocationOptions& options = {});

/// A point within this share of the half thickness from a face is on that face.
inline constexpr double film_face_margin = 1e-5;

/// Cuts segments at a film's faces, and continues each end on a face with a virtual segment along
/// the normal. Returns the number of virtual segments.
///
/// @param length            of each virtual segment, above 0
/// @param inside            M x 9, and may be `segments`. One that is all outside gets no length.
/// @param virtual_segments  2M x 9, of which the first rows are written
std::int64_t cut_to_film(const Space& space, const Film& film, Span<const double, 2> segments,
                         double length, Span<double, 2> inside, Span<double, 2> virtual_segments,
                         const DislocationOptions& options = {});
std::int64_t cut_to_film(const Space& space, const Film& film, Span<const float, 2> segments,
                         double length, Span<float, 2> inside, Span<float, 2> virtual_segments,
                         const DislocationOptions& options = {});

inline constexpr std::int64_t most_film_nodes = std::int64_t{1} << 24;

/// What is fixed for the life of a FreeFilm.
struct FreeFilmSettings {
  /// The grid on each face, as in film_tractions: at least 1 x 1, and at most `most_film_nodes`.
  std::int64_t nx = 0;
  std::int64_t ny = 0;

  /// The film always stretches, shears and bends about x and y until it carries no such load. By
  /// default it does not twist, as if it rested on its corners; a line along x or y then feels the
  /// force that it would alone in an endless film.
  bool may_twist = false;
};

/// How free the faces are. Each traction is a largest component, in the unit of mu.
struct FilmReport {
  Approximation approximation;  ///< of the tractions at the nodes

  double uncorrected_traction = 0;  ///< without the image stress, mean aside
  double residual_traction = 0;     ///< with it, between the nodes, mean aside
  double mean_traction = 0;         ///< the mean, which stays; lines with loose ends cause it

  /// The segment with the fewest steps of the grid between it and a face, its core included; or -1
  /// if none has a length. Virtual segments are counted after the others.
  std::int64_t least_resolved = -1;
  double steps_to_face = 0;
  bool grid_too_coarse = false;  ///< whether those are fewer than 2

  /// Wrong if the faces are not freed; uncertain if they are only roughly so, or not where a line
  /// meets one. Its row is a segment's.
  Verdict verdict = {};
};

/// Which stress a FreeFilm gives: all of it, or only what its faces add.
enum class FilmStress { total, image };

/// Segments in a free-standing film that repeats in x and y. The image stress is the elastic field
/// that cancels the segments' traction on both faces, found as a Fourier series.
///
/// It keeps its temporary memory, so a repeated call allocates no Kokkos memory. Use it from
/// one thread at a time, and destroy it before Kokkos stops.
class FreeFilm {
 public:
  /// Neither size may be over 10,000 half thicknesses.
  FreeFilm(const Space& space, const Film& film, const ElasticMedium& medium,
           const FreeFilmSettings& settings);

  ~FreeFilm();
  FreeFilm(FreeFilm&&) noexcept;
  FreeFilm& operator=(FreeFilm&&) noexcept;

  /// Copies the segments and finds their image stress, for the calls below. A line that stops on a
  /// face, or just outside it, is continued along the normal.
  FilmReport solve(Span<const double, 2> segments, Span<const double, 2> virtual_segments = {},
                   const DislocationOptions& options = {});
  FilmReport solve(Span<const float, 2> segments, Span<const float, 2> virtual_segments = {},
                   const DislocationOptions& options = {});

  /// N x 6 at N x 3 points between the faces or on them.
  Approximation stress(FilmStress part, Span<const double, 2> points, Span<double, 2> stress,
                       const DislocationOptions& options = {});
  Approximation stress(FilmStress part, Span<const float, 2> points, Span<float, 2> stress,
                       const DislocationOptions& options = {});

  /// nx x ny x 6 at the grid's nodes moved to the height z. The image stress comes by FFT.
  Approximation stress_on_plane(FilmStress part, double z, Span<double, 3> stress,
                                const DislocationOptions& options = {});
  Approximation stress_on_plane(FilmStress part, double z, Span<float, 3> stress,
                                const DislocationOptions& options = {});

  /// As segment_forces, with the stress of the virtual segments and the image stress too. The
  /// segments must lie in the film; the virtual ones get no rows.
  Approximation forces(const UniformStress& applied, Span<double, 2> forces,
                       const DislocationOptions& options = {});
  Approximation forces(const UniformStress& applied, Span<float, 2> forces,
                       const DislocationOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairfold
