// The kernels that carry weights up the sources' tree, and values down the targets'.
#pragma once

#include <cstdint>

#include <pairfold/backends/pack.hpp>

#include "chebyshev.hpp"
#include "far_field/planning/lists.hpp"

namespace pairfold::detail::far_field {

/// A proxy's weight is the sum of its members' weights, each times the proxy's polynomial there.
/// A thread takes `Lines` lines of a grid along its first axis, and `Width` members at a time.
template <int Width, int Lines>
struct Gather {
  Chebyshev chebyshev;
  const Bundle* bundles;
  int threads_per_bundle;
  Span<Point, 1> points;
  Span<double, 2> weights;

  /// One component of the weights, at one point on each of the other two axes.
  struct Line {
    int c;
    int j;
    int k;
  };

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Bundle bundle = bundles[thread / threads_per_bundle];
    const Grid& grid = bundle.grid;
    const int order = grid.orders[0];
    const int per_component = grid.orders[1] * grid.orders[2];
    const int first = static_cast<int>(thread % threads_per_bundle) * Lines;
    const int count = smaller(Lines, static_cast<int>(weights.extent(0)) * per_component - first);
    if (count <= 0) return;

    Line lines[Lines];
    for (int l = 0; l < count; ++l) {
      const int across = (first + l) % per_component;
      lines[l] = {(first + l) / per_component, across % grid.orders[1], across / grid.orders[1]};
    }
    double sums[Lines * most_order][Width];
    for (int i = 0; i < count * order; ++i) {
      backends::for_each_lane<Width>([&](int lane) { sums[i][lane] = 0; });
    }
    for (const Run& run : bundle.members) {
      for (Index m = run.begin; m < run.end; m += Width) {
        add_members(grid, lines, count, {m, smaller(m + Width, run.end)}, sums);
      }
    }

    for (int l = 0; l < count; ++l) {
      for (int i = 0; i < order; ++i) {
        const int number = (lines[l].k * grid.orders[1] + lines[l].j) * order + i;
        double sum = 0;
        for (int lane = 0; lane < Width; ++lane) sum += sums[l * order + i][lane];
        weights(lines[l].c, grid.first + number) = sum;
        if (lines[l].c == 0) points(grid.first + number) = chebyshev.point(grid, number);
      }
    }
  }

  PAIRFOLD_INLINE void add_members(const Grid& grid, const Line* lines, int count, Run members,
                                   double (*sums)[Width]) const {
    const auto member = [&](int lane) { return smaller(members.begin + lane, members.end - 1); };
    Basis<Width> basis;  // NOLINT(*member-init): filled next
    basis.evaluate(chebyshev, grid, [&](int lane) { return points(member(lane)); });
    double weight[Width] = {};
    for (int l = 0; l < count; ++l) {
      const Line line = lines[l];
      if (l == 0 || line.c != lines[l - 1].c) {
        for (int lane = 0; lane < members.end - members.begin; ++lane) {
          weight[lane] = weights(line.c, members.begin + lane);
        }
      }
      double share[Width];
      backends::for_each_lane<Width>([&](int lane) {
        share[lane] = weight[lane] * basis.values[1][line.j][lane] * basis.values[2][line.k][lane];
      });
      for (int i = 0; i < grid.orders[0]; ++i) {
        double* sum = sums[l * grid.orders[0] + i];
        backends::for_each_lane<Width>(
            [&](int lane) { sum[lane] += share[lane] * basis.values[0][i][lane]; });
      }
    }
  }
};

/// The groups, and the one that each tile of slots belongs to.
struct Slots {
  Span<Group, 1> groups;
  Span<Index, 1> tile_groups;
  Index tile;

  KOKKOS_FUNCTION const Group& group(std::int64_t slot) const {
    return groups(tile_groups(static_cast<Index>(slot) / tile));
  }
};

/// Gives each slot its point and each tile its runs. Slots past a group's last point repeat it.
struct FillSlots {
  Chebyshev chebyshev;
  Slots slots;
  Span<double, 2> targets;
  Span<Index, 1> order;
  Listed listed;
  Span<Index, 1> target_slots;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const Group& group = slots.group(slot);
    const auto number = static_cast<Index>(slot - group.grid.first);
    if (number % slots.tile == 0) listed.tile_runs(slot / slots.tile) = group.runs;
    if (group.of_proxies()) {
      listed.slot_points(slot) =
          chebyshev.point(group.grid, smaller(number, group.grid.points() - 1));
      listed.slot_targets(slot) = -1;
      return;
    }
    const Index place = group.targets.begin + number;
    const Index i = order(smaller(place, group.targets.end - 1));
    listed.slot_points(slot) = {targets(i, 0), targets(i, 1), targets(i, 2)};
    listed.slot_targets(slot) = i;
    if (place < group.targets.end) target_slots(i) = static_cast<Index>(slot);
  }
};

/// Adds the polynomial through the parent's values to `Width` slots of one tile.
template <int Width>
struct Inherit {
  Chebyshev chebyshev;
  Slots slots;
  Span<Point, 1> points;
  Span<double, 2> values;
  std::int64_t first;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    constexpr int pack_width = Width == 1 ? 1 : backends::pack_width<backends::CpuShape, double>;
    constexpr int packs = Width / pack_width;
    using Packs = backends::Packs<double, pack_width>;
    using Pack = typename Packs::Pack;

    const std::int64_t slot = first + thread * Width;
    const Index parent = slots.group(slot).parent;
    if (parent < 0) return;
    const Grid grid = slots.groups(parent).grid;
    Basis<Width> basis;  // NOLINT(*member-init): filled next
    basis.evaluate(chebyshev, grid, [&](int lane) { return points(slot + lane); });
    const auto polynomial = [&](int d, int k, int p) {
      return Packs::load(&basis.values[d][k][p * pack_width]);
    };
    for (int c = 0; c < values.extent(0); ++c) {
      const double* known = &values(c, grid.first);
      Pack total[packs] = {};
      for (int k = 0; k < grid.orders[2]; ++k) {
        for (int j = 0; j < grid.orders[1]; ++j) {
          Pack line[packs] = {};
          for (int i = 0; i < grid.orders[0]; ++i) {
            const double value = *known++;
            unroll<packs>([&](int p) { line[p] += value * polynomial(0, i, p); });
          }
          unroll<packs>(
              [&](int p) { total[p] += line[p] * polynomial(1, j, p) * polynomial(2, k, p); });
        }
      }
      unroll<packs>([&](int p) {
        double* out = &values(c, slot + p * pack_width);
        Packs::store(out, Packs::load(out) + total[p]);
      });
    }
  }
};

}  // namespace pairfold::detail::far_field
