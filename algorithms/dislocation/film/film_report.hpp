// Measures what the image stress leaves on the faces.
//
// At the nodes it cancels the traction by construction, and summing the segments again between all
// of them would double the work. So each block of cells gets one probe, where the traction is
// roughest: beside a line near the face, or at the seam that too few periodic images leave.
#pragma once

#include <algorithm>

#include <pairfold/detail/launch.hpp>
#include "image_field.hpp"

namespace pairfold::dislocation {

/// From fields that pair the top with the bottom.
KOKKOS_INLINE_FUNCTION Vector traction_at(const PairedFields& tractions, int face,
                                          std::int64_t point) {
  return Vector::from([&](int c) { return tractions.field(c, face, point); });
}

struct ProbeBlocks {
  FaceGrid grid;
  std::int64_t side;

  /// Up to 8 x 8 cells each, while that leaves a face some 256 of them.
  static ProbeBlocks on(const FaceGrid& grid) {
    const double side = std::sqrt(static_cast<double>(grid.nodes()) / 256);
    return {grid, static_cast<std::int64_t>(std::clamp(side, 1.0, 8.0))};
  }

  KOKKOS_FUNCTION std::int64_t in_row() const { return detail::divide_up(grid.nx, side); }
  KOKKOS_FUNCTION std::int64_t count() const { return in_row() * detail::divide_up(grid.ny, side); }

  /// The size of the fifth differences along the four sides of the cell that follows node (i, j).
  KOKKOS_FUNCTION double roughness(const PairedFields& tractions, int face, std::int64_t i,
                                   std::int64_t j) const {
    const Vec<double, 6> stencil{1, -5, 10, -10, 5, -1};
    Vec<std::int64_t, 6> columns{wrapped(wrapped(i - 1, grid.nx) - 1, grid.nx)};
    Vec<std::int64_t, 6> rows{wrapped(wrapped(j - 1, grid.ny) - 1, grid.ny)};
    detail::unroll<5>([&](int n) {
      columns[n + 1] = wrapped(columns[n] + 1, grid.nx);
      rows[n + 1] = wrapped(rows[n] + 1, grid.ny);
    });
    double sum = 0;
    detail::unroll<2>([&](int edge) {
      Vector along_x{};
      Vector along_y{};
      detail::unroll<6>([&](int n) {
        along_x += stencil[n] * traction_at(tractions, face, columns[n] + rows[2 + edge] * grid.nx);
        along_y += stencil[n] * traction_at(tractions, face, columns[2 + edge] + rows[n] * grid.nx);
      });
      sum += norm2(along_x) + norm2(along_y);
    });
    return sum;
  }

  /// For an index from -1 to `count`.
  KOKKOS_FUNCTION static std::int64_t wrapped(std::int64_t index, std::int64_t count) {
    return index < 0 ? count - 1 : index == count ? 0 : index;
  }

  KOKKOS_FUNCTION Index roughest(const PairedFields& tractions, int face,
                                 std::int64_t block) const {
    const std::int64_t first_i = block % in_row() * side;
    const std::int64_t first_j = block / in_row() * side;
    Indexed<double> best{0, static_cast<Index>(first_i + first_j * grid.nx)};
    for (std::int64_t j = first_j; j < detail::smaller(first_j + side, grid.ny); ++j) {
      for (std::int64_t i = first_i; i < detail::smaller(first_i + side, grid.nx); ++i) {
        const double value = roughness(tractions, face, i, j);
        if (value > best.value) best = {value, static_cast<Index>(i + j * grid.nx)};
      }
    }
    return best.index;
  }
};

template <class ExecutionSpace>
Span<Index, 2> choose_probes(const ExecutionSpace& space, Arena& arena, const FaceGrid& grid,
                             const PairedFields& tractions) {
  const ProbeBlocks blocks = ProbeBlocks::on(grid);
  const auto probes = arena.take<Index>(2, blocks.count());
  detail::for_each(
      "pairfold::FreeFilm::probes", space, probes.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const auto face = static_cast<int>(at / blocks.count());
        probes(face, at % blocks.count()) = blocks.roughest(tractions, face, at % blocks.count());
      });
  return probes;
}

template <class Function>
struct LargestComponent {
  Function vector;

  KOKKOS_FUNCTION double operator()(std::int64_t i) const {
    const Vector v = vector(i);
    double largest = 0;
    for (int c = 0; c < 3; ++c) {
      largest =
          detail::larger(largest, detail::smaller(+backends::infinity<double>, std::abs(v[c])));
    }
    return largest;
  }
};

/// The largest component of vector(0) to vector(count - 1); infinite if one is NaN.
template <class ExecutionSpace, class Function>
double largest_component(const ExecutionSpace& space, std::int64_t count, const Function& vector) {
  return detail::largest_of(space, count, LargestComponent<Function>{vector});
}

/// Adds the sizes of the tractions to a report. `probed` is those of the segments at the probes.
template <class ExecutionSpace>
void measure_tractions(const ExecutionSpace& space, const FilmFft<ExecutionSpace>& fft,
                       const ImageField& image, const PairedFields& tractions,
                       const PairedFields& spectra, Span<const Index, 2> probes,
                       const PairedFields& probed, FilmReport& report, const Options& options) {
  Arena arena(space, options);
  const PairedFields stress = take_fields(arena, image.grid);
  const std::int64_t nodes = image.grid.nodes();
  for (int face = 0; face < 2; ++face) {
    image_on_plane(space, fft, image, 0.5, outward(face) * image.grid.film.half_thickness, stress,
                   arena.silent_stage());
    const auto mean = KOKKOS_LAMBDA(std::int64_t) {
      return traction_at(spectra, face, 0) / static_cast<double>(nodes);
    };
    const auto uncorrected = KOKKOS_LAMBDA(std::int64_t at) {
      return (at < nodes ? traction_at(tractions, face, at)
                         : traction_at(probed, face, at - nodes)) -
             mean(0);
    };
    const auto residual = KOKKOS_LAMBDA(std::int64_t probe) {
      const Tensor s = stress.tensor(probes(face, probe));
      return traction_at(probed, face, probe) - mean(0) + outward(face) * Vector{s[5], s[4], s[2]};
    };
    report.mean_traction = std::max(report.mean_traction, largest_component(space, 1, mean));
    report.uncorrected_traction =
        std::max(report.uncorrected_traction,
                 largest_component(space, nodes + probes.extent(1), uncorrected));
    report.residual_traction =
        std::max(report.residual_traction, largest_component(space, probes.extent(1), residual));
  }
}

}  // namespace pairfold::dislocation
