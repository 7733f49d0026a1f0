// The image stress as a Fourier series: from tractions to modes, and from modes to points or
// planes.
#pragma once

#include <pairfold/backends/fft.hpp>

#include "faces.hpp"
#include "film_mode.hpp"
#include "plate_stress.hpp"

namespace pairfold::dislocation {

/// Six real fields on the grid, paired as three complex ones so that they take three transforms.
struct PairedFields {
  Span<Complex<double>, 2> values;  // pair, node

  KOKKOS_FUNCTION Phasor pair(int number, std::int64_t node) const {
    return {values(number, node).real(), values(number, node).imag()};
  }
  KOKKOS_FUNCTION void set(int number, std::int64_t node, const Phasor& value) const {
    values(number, node) = Complex<double>(value.re, value.im);
  }
  /// Part 0 of a pair is its real one.
  KOKKOS_FUNCTION double field(int number, int part, std::int64_t node) const {
    return part == 0 ? values(number, node).real() : values(number, node).imag();
  }
  KOKKOS_FUNCTION Tensor tensor(std::int64_t node) const {
    return Tensor::from([&](int c) { return field(c % 3, c / 3, node); });
  }
};

inline PairedFields take_fields(Arena& arena, const FaceGrid& grid) {
  return {arena.take<Complex<double>>(3, grid.nodes())};
}

/// Holds the modes (i, j) with j >= 0, each j > 0 doubled for its conjugate. Nyquist's modes are
/// left out, since the grid does not show their phase.
struct ImageField {
  FaceGrid grid;
  double nu;
  Span<Mode, 1> modes;
  PlateStress plate;

  KOKKOS_FUNCTION std::int64_t highest_i() const { return (grid.nx - 1) / 2; }
  KOKKOS_FUNCTION std::int64_t highest_j() const { return (grid.ny - 1) / 2; }
  KOKKOS_FUNCTION std::int64_t modes_in_row() const { return 2 * highest_i() + 1; }
  std::int64_t mode_count() const { return modes_in_row() * (highest_j() + 1); }

  KOKKOS_FUNCTION std::int64_t i_of(std::int64_t mode) const {
    return mode % modes_in_row() - highest_i();
  }
  KOKKOS_FUNCTION std::int64_t j_of(std::int64_t mode) const { return mode / modes_in_row(); }

  /// Where a transform keeps the mode, or with a `sign` of -1 its conjugate.
  KOKKOS_FUNCTION std::int64_t place(std::int64_t mode, int sign) const {
    return (grid.nx + sign * i_of(mode)) % grid.nx +
           (grid.ny + sign * j_of(mode)) % grid.ny * grid.nx;
  }

  /// A height that rounding has put just outside is on the face.
  KOKKOS_FUNCTION double inside(double z) const {
    return detail::larger(detail::smaller(z, grid.film.half_thickness), -grid.film.half_thickness);
  }
};

template <class ExecutionSpace>
using FilmFft = backends::Fft<ExecutionSpace, double>;

/// Finds the modes that cancel `spectra`, the transforms of top + i bottom.
template <class ExecutionSpace>
void cancel_tractions(const ExecutionSpace& space, const PairedFields& spectra,
                      const ImageField& image) {
  detail::for_each(
      "pairfold::FreeFilm::modes", space, image.modes.size(), KOKKOS_LAMBDA(std::int64_t mode) {
        const Film& film = image.grid.film;
        const double weight =
            (image.j_of(mode) > 0 ? 1 : 0.5) / static_cast<double>(image.grid.nodes());
        Vec<Phasor, 3> top{};
        Vec<Phasor, 3> bottom{};
        for (int c = 0; c < 3; ++c) {
          const Phasor ahead = spectra.pair(c, image.place(mode, 1));
          const Phasor behind = conjugate(spectra.pair(c, image.place(mode, -1)));
          top[c] = -weight * (ahead + behind);
          bottom[c] = -weight * times_i(ahead - behind);  // its normal is -z
        }
        image.modes(mode) = mode_with({static_cast<double>(image.i_of(mode)) / film.size_x,
                                       static_cast<double>(image.j_of(mode)) / film.size_y},
                                      film.half_thickness, top, bottom);
      });
}

/// The image stress at `grid.position(node, offset, z)` for every node.
template <class ExecutionSpace>
void image_on_plane(const ExecutionSpace& space, const FilmFft<ExecutionSpace>& fft,
                    const ImageField& image, double offset, double height,
                    const PairedFields& stress, const Options& options) {
  Arena arena(space, options);
  const PairedFields spectra = take_fields(arena, image.grid);
  const double z = image.inside(height);
  const Vector origin = image.grid.position(0, offset, z);
  detail::for_each(
      "pairfold::FreeFilm::clear", space, image.grid.nodes(), KOKKOS_LAMBDA(std::int64_t node) {
        for (int c = 0; c < 3; ++c) spectra.set(c, node, {});
      });
  detail::for_each(
      "pairfold::FreeFilm::plane", space, image.modes.size(), KOKKOS_LAMBDA(std::int64_t number) {
        const Mode mode = image.modes(number);
        const double h = image.grid.film.half_thickness;
        const bool doubled = image.j_of(number) > 0;
        const Phasor phase = (doubled ? 0.5 : 1) * mode.phase_at(origin[0], origin[1]);
        const Tensor real = mode.k > 0 ? mode.stress(phase, z, h, image.nu) : image.plate.at(z);
        const Tensor imaginary = mode.stress(-1 * times_i(phase), z, h, image.nu);
        for (int c = 0; c < 3; ++c) {
          const Phasor first{real[c], imaginary[c]};
          const Phasor second{real[c + 3], imaginary[c + 3]};
          spectra.set(c, image.place(number, 1), first + times_i(second));
          if (doubled) spectra.set(c, image.place(number, -1), conjugate(first - times_i(second)));
        }
      });
  fft.backward(spectra.values.data(), stress.values.data());
}

/// The engine's cut-off, on a line of wavenumbers, skips the modes that have died away at a depth.
struct ModeAtPoint {
  static constexpr double negligible_decay = 40;
  double h;
  double nu;
  double highest_k;

  PAIRFOLD_INLINE Tensor operator()(const Vector& x, const Mode& mode) const {
    return mode.stress(mode.phase_at(x[0], x[1]), x[2], h, nu);
  }
  PAIRFOLD_INLINE Ball<double, 1> target_ball(const Vector& x) const {
    const double reach = detail::smaller(highest_k, negligible_decay / (h - std::abs(x[2])));
    return {{reach / 2}, reach / 2};
  }
  PAIRFOLD_INLINE Ball<double, 1> source_ball(const Mode& mode) const { return {{mode.k}, 0}; }
};

template <class ExecutionSpace>
void image_at_points(const detail::Call& call, const ExecutionSpace& space, const ImageField& image,
                     Span<const Vector, 1> points, Span<Tensor, 1> stress, const Options& options) {
  const FaceGrid& grid = image.grid;
  const ModeAtPoint formula{grid.film.half_thickness, image.nu,
                            detail::pi * std::hypot(1 / grid.step_x(), 1 / grid.step_y())};
  const auto point = KOKKOS_LAMBDA(Index i) {
    return Vector{points(i)[0], points(i)[1], image.inside(points(i)[2])};
  };
  const auto finish = KOKKOS_LAMBDA(Index i, const Tensor& sum) {
    stress(i) = sum + image.plate.at(points(i)[2]);
  };
  detail::reduce_along_curve(call, space, formula, computed(points.size(), point),
                             detail::as_items(image.modes), computed(points.size(), finish), Sum{},
                             options);
}

}  // namespace pairfold::dislocation
