// The image stress at k = 0: xx, yy and xy, linear in z, which relieve the film of its net load.
//
// Averaged over a cell of area S, the in-plane stress of a line element dl and its images at the
// height z' is, with v = z x b and w = z - z',
//
//     -(mu / S) g(w) [(v dl + dl v) / 2 - (v.dl) I / (1 - nu)]
//
// where g = (r^3)''' / 6 and r^2 = w^2 + a^2: the sign of w, smoothed over the core.
#pragma once

#include <pairfold/dislocation.hpp>
#include <pairfold/reduce.hpp>

#include "dislocation/segments/lines.hpp"

namespace pairfold::dislocation {

struct PlateStress {
  Vector middle;  // xx, yy, xy
  Vector slope;

  KOKKOS_FUNCTION Tensor at(double z) const {
    const Vector stress = middle + z * slope;
    return {stress[0], stress[1], 0, stress[2], 0, 0};
  }
};

/// The means of g's first and second antiderivatives from w1 to w2, which may be equal.
KOKKOS_INLINE_FUNCTION Vec<double, 2> mean_antiderivatives(double w1, double w2, double core) {
  const double r1 = std::sqrt(w1 * w1 + core * core);
  const double r2 = std::sqrt(w2 * w2 + core * core);
  if (r1 + r2 == 0) return {};
  const double lean = (w1 + w2) / (r1 + r2);
  return {(r1 + r2 + (w1 + w2) * lean) / 4, lean * (r1 * r1 + r1 * r2 + r2 * r2) / 6};
}

/// The integrals across the film of a line's mean stress, and of z times it, over -mu / S.
struct PlateLoad {
  Lines lines;
  double h;
  ElasticMedium medium;

  KOKKOS_FUNCTION Vec<Vector, 2> operator()(Index j) const {
    const Line line = lines(j);
    const Vector l = line.chord();
    const Vector v{-line.burgers[1], line.burgers[0], 0};
    const double pressure = dot(v, l) / (1 - medium.nu);
    const Vector shape{v[0] * l[0] - pressure, v[1] * l[1] - pressure,
                       (v[0] * l[1] + v[1] * l[0]) / 2};
    const auto top = mean_antiderivatives(h - line.start[2], h - line.end[2], medium.core);
    const auto bottom = mean_antiderivatives(-h - line.start[2], -h - line.end[2], medium.core);
    return {(top[0] - bottom[0]) * shape, (h * (top[0] + bottom[0]) - top[1] + bottom[1]) * shape};
  }
};

template <class ExecutionSpace>
PlateStress relieving_stress(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
                             Lines lines, const Film& film, const ElasticMedium& medium,
                             bool may_twist) {
  const double h = film.half_thickness;
  const auto total = arena.take<Vec<Vector, 2>>(1);
  detail::fold_within(call, space, computed(lines.size(), PlateLoad{lines, h, medium}), total,
                      Sum{}, arena.silent_stage());
  const Vec<Vector, 2> load = arena.download(total).front();
  const double unit = medium.mu / (film.size_x * film.size_y);
  PlateStress stress{unit / (2 * h) * load[0], 3 * unit / (2 * h * h * h) * load[1]};
  if (!may_twist) stress.slope[2] = 0;
  return stress;
}

}  // namespace pairfold::dislocation
