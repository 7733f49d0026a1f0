#include "sampler.hpp"

#include <algorithm>

namespace pairfold::detail::far_field {
namespace {

constexpr std::int64_t samples_at_once = 1 << 18;

struct AddPoints {
  Span<const Point, 1> inner;
  Span<const Point, 1> outer;
  Span<const Point, 1> shifts;
  Span<Point, 1> sums;

  /// A last row repeats the first point, up to the end of a tile.
  KOKKOS_FUNCTION void operator()(std::int64_t row, Index i) const {
    const std::int64_t at = row * inner.size() + i;
    const auto k = static_cast<Index>(row) / static_cast<Index>(outer.size());
    if (k < shifts.size()) {
      sums(at) = inner(i) + (outer(row - k * outer.size()) + shifts(k));
    } else if (at < sums.size()) {
      sums(at) = inner(0) + (outer(0) + shifts(0));
    }
  }
};

struct DealTiles {
  Span<RunRange, 2> tile_runs;  // weight, tile
  std::int64_t sources;

  KOKKOS_FUNCTION void operator()(std::int64_t weight, Index tile) const {
    const std::int64_t run = weight * sources + tile * sources / tile_runs.extent(1);
    tile_runs(weight, tile) = {run, run + 1};
  }
};

}  // namespace

/// Each position with each unit weight, as a run of its own.
struct Sampler::Sources {
  Span<Point, 1> points;
  Span<double, 2> weights;
  Span<Run, 1> runs;
  Index* proxy_index;
  int units;
};

Sampler::Sources Sampler::unit_sources(Arena& arena, const Points& points, int weights) const {
  const auto count = static_cast<Index>(points.size()) * weights;
  Points all;
  std::vector<Run> runs;
  std::vector<double> units(static_cast<std::size_t>(problem_.form.weights) * count);
  for (Index j = 0; j < count; ++j) {
    all.push_back(points[j % points.size()]);
    runs.push_back({j, j + 1});
    units[j / points.size() * count + j] = 1;
  }
  return {arena.upload(all),
          arena.upload(units.data(), arena.take<double>(problem_.form.weights, count)),
          arena.upload(runs), arena.upload(std::vector<Index>{-1}).data(), weights};
}

void Sampler::evaluate(Arena& arena, const Sources& sources, Span<Point, 1> targets,
                       Samples& samples) {
  const Form& form = problem_.form;
  const std::int64_t count = targets.size();
  const auto tile_runs = arena.take<RunRange>(sources.units, count / form.tile);
  const auto values = arena.take<double>(sources.units, form.channels, count);
  problem_.space.visit([&](const auto& instance) {
    for_each_cell("pairfold::far_field::deal", instance, sources.units, tile_runs.extent(1),
                  DealTiles{tile_runs, sources.points.size() / sources.units});
  });
  const Span<Index, 1> all_proxies(sources.proxy_index, {count}, {0}, arena.reach());
  for (int w = 0; w < sources.units; ++w) {
    problem_.pairs.sum_listed({{},
                               targets,
                               all_proxies,
                               tile_runs.layer(0, w),
                               sources.runs,
                               {},
                               sources.points,
                               sources.weights,
                               values.layer(0, w),
                               static_cast<double>(count)},
                              arena.silent_stage());
  }
  samples.values.resize(values.size());
  samples.channels = form.channels;
  samples.stride = count;
  arena.download(values, samples.values.data());
  pairs_ += static_cast<double>(count * sources.units);
}

Samples Sampler::between(const Points& targets, const Points& sources, int weights) {
  Arena arena(problem_.space, options_);
  Samples samples;
  const Sources units = unit_sources(arena, sources, weights);
  evaluate(arena, units, arena.upload(targets), samples);
  return samples;
}

void Sampler::over(const Points& inner, const Points& outer, const Points& shifts, int weights,
                   const Consumer& consume, std::int64_t together) {
  if (inner.empty() || outer.empty()) return;
  Arena arena(problem_.space, options_);
  const Sources units = unit_sources(arena, {Point{}}, weights);
  const AddPoints all{arena.lend(inner), arena.lend(outer), arena.lend(shifts), {}};
  const std::int64_t per_shift = all.inner.size() * all.outer.size();
  const std::int64_t at_once = std::max(samples_at_once / per_shift, together);
  const Options stage = arena.silent_stage();
  Samples samples;
  for (std::int64_t first = 0; first < all.shifts.size(); first += at_once) {
    const std::int64_t count = std::min(at_once, all.shifts.size() - first);
    Arena part(problem_.space, stage);
    const AddPoints add{all.inner, all.outer, all.shifts.slice(0, first, count),
                        part.take<Point>(problem_.padded(count * per_shift))};
    problem_.space.visit([&](const auto& instance) {
      for_each_cell("pairfold::far_field::differences", instance,
                    divide_up(add.sums.size(), all.inner.size()), all.inner.size(), add);
    });
    evaluate(part, units, add.sums, samples);
    consume(first, count, samples);
    problem_.pause();
  }
}

}  // namespace pairfold::detail::far_field
