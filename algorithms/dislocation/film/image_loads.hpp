// The image stress, integrated along lines.
#pragma once

#include "dislocation/segments/forces.hpp"
#include "image_field.hpp"
#include "resolution.hpp"

namespace pairfold::dislocation {

/// The image stress varies over no less than the depth, or than a step of the grid.
struct PanelCount {
  /// Reached only by a segment that runs along a face for this many steps.
  static constexpr double most = 4096;
  double h;
  double step;

  KOKKOS_FUNCTION std::int64_t operator()(const Line& line) const {
    const double wanted = std::ceil(line.length() / detail::larger(step, clearance_of(line, h)));
    return static_cast<std::int64_t>(detail::smaller(+most, wanted));
  }
};

using ImageRule = GaussRule<double, 6>;

/// Calls visit(line, node, u, weight) for each quadrature node of a line's even panels.
template <class Visit>
struct AlongLine {
  ImageRule rule;
  Span<std::int64_t, 1> first_panels;
  Visit visit;

  KOKKOS_FUNCTION void operator()(std::int64_t line) const {
    const std::int64_t first = first_panels(line);
    const auto panels = static_cast<int>(first_panels(line + 1) - first);
    for (int panel = 0; panel < panels; ++panel) {
      for (int n = 0; n < ImageRule::points; ++n) {
        visit(line, (first + panel) * ImageRule::points + n, (panel + rule.nodes[n]) / panels,
              rule.weights[n] / panels);
      }
    }
  }
};

template <class ExecutionSpace>
void find_image_loads(const detail::Call& call, const ExecutionSpace& space,
                      const ImageField& image, Lines receivers, Span<Load, 1> loads,
                      const Options& options) {
  const ImageRule rule = ImageRule::make();
  Arena arena(space, options);
  const FaceGrid& grid = image.grid;
  const auto firsts =
      allot_places(space, arena, receivers,
                   PanelCount{grid.film.half_thickness, std::min(grid.step_x(), grid.step_y())});
  const std::int64_t nodes =
      ImageRule::points * arena.download(firsts.slice(0, receivers.size(), 1)).front();
  const auto points = arena.take<Vector>(nodes);
  const auto stress = arena.take<Tensor>(nodes);

  detail::for_each(
      "pairfold::FreeFilm::clear", space, loads.size(),
      KOKKOS_LAMBDA(std::int64_t i) { loads(i) = {}; });
  const auto place = KOKKOS_LAMBDA(std::int64_t i, std::int64_t node, double u, double) {
    points(node) = receivers(i).at(u);
  };
  const auto add = KOKKOS_LAMBDA(std::int64_t i, std::int64_t node, double u, double weight) {
    loads(i) += weight * load_at(u, stress(node), receivers(i).burgers);
  };
  detail::for_each("pairfold::FreeFilm::nodes", space, receivers.size(),
                   AlongLine<decltype(place)>{rule, firsts, place});
  image_at_points(call, space, image, points, stress, arena.stage(0, 1));
  detail::for_each("pairfold::FreeFilm::loads", space, receivers.size(),
                   AlongLine<decltype(add)>{rule, firsts, add});
}

}  // namespace pairfold::dislocation
