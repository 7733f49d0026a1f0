// Measures an attempt's error at a sample of the targets.
#pragma once

#include <utility>
#include <vector>

#include "attempt.hpp"
#include "far_field/chebyshev.hpp"
#include "far_field/peaks.hpp"
#include "sample.hpp"

namespace pairfold::detail::far_field {

struct FindRoughLines {
  Chebyshev chebyshev;
  Span<Group, 1> groups;
  Span<double, 2> values;
  Span<RoughLine, 1> lines;

  KOKKOS_FUNCTION void operator()(std::int64_t g) const {
    const Grid grid = groups(g).grid;
    RoughLine worst{0, {grid.centre, grid.centre}};
    int stride = 1;
    unroll<3>([&](int d) {
      const int order = grid.orders[d];
      for (int line = 0; order > 1 && line < grid.points() / order; ++line) {
        const int start = line / stride * stride * order + line % stride;
        const double roughness = highest_coefficient(order, grid.first + start, stride);
        if (!(roughness > worst.roughness)) continue;
        const Point on_line = chebyshev.point(grid, start);
        worst = {roughness, {on_line, on_line}};
        worst.ends[0][d] = grid.centre[d] - grid.half[d];
        worst.ends[1][d] = grid.centre[d] + grid.half[d];
      }
      stride *= order;
    });
    lines(g) = worst;
  }

  KOKKOS_FUNCTION double highest_coefficient(int order, Index first, int stride) const {
    const ChebyshevPoint* points = chebyshev.of_order(order);
    double largest = 0;
    for (int c = 0; c < values.extent(0); ++c) {
      double leading = 0;
      for (int k = 0; k < order; ++k) leading += points[k].weight * values(c, first + k * stride);
      largest = larger(largest, std::abs(leading));
    }
    return ldexp(largest, 2 - order);  // from a monic polynomial to Chebyshev's
  }
};

struct SubtractFound {
  Span<double, 2> values;
  Span<Index, 1> target_slots;
  Span<Index, 1> picks;
  Span<double, 2> exact;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    for (int c = 0; c < exact.extent(0); ++c) exact(c, k) -= values(c, target_slots(picks(k)));
  }
};

/// How far each bundle's sum is from its members', at the targets nearest to it.
inline std::vector<Suspect> probe_bundles(Arena& arena, const Trial& trial, Listed listed) {
  const Probes& probes = trial.plan.probes;
  if (probes.targets.empty()) return {};
  listed.slot_targets = arena.upload(probes.targets);
  listed.tile_runs = arena.upload(probes.tile_runs);
  listed.runs = arena.upload(probes.runs);
  listed.values = arena.take<double>(trial.form.channels, probes.targets.size());
  trial.pairs.sum_listed(listed, arena.silent_stage());

  const std::vector<double> values = arena.download(listed.values);
  const std::size_t half = probes.targets.size() / 2;
  std::vector<Suspect> suspects(half);
  for (std::size_t k = 0; k < half; ++k) {
    suspects[k] = {0, probes.targets[k]};
    for (std::size_t at = k; at < values.size(); at += 2 * half) {
      suspects[k].error = std::max(suspects[k].error, magnitude(values[at] - values[at + half]));
    }
  }
  return suspects;
}

/// The largest difference from the direct sum among the targets of a sample.
template <class ExecutionSpace>
double worst_error(const ExecutionSpace& space, Arena& arena, const Pairs& pairs,
                   const std::vector<Index>& sample, Span<double, 2> values,
                   Span<Index, 1> target_slots) {
  const auto picks = arena.upload(sample);
  const auto errors = arena.take<double>(values.extent(0), picks.size());
  pairs.sum_directly(picks, errors, arena.silent_stage());
  for_each("pairfold::far_field::compare", space, picks.size(),
           SubtractFound{values, target_slots, picks, errors});
  double worst = 0;
  for (const double error : arena.download(errors)) worst = std::max(worst, magnitude(error));
  return worst;
}

}  // namespace pairfold::detail::far_field
