#include "check.hpp"

#include <algorithm>
#include <map>

#include "far_field/peaks.hpp"

namespace pairfold::detail::far_field {
namespace {

struct Scored {
  double score;
  Index place;
};

/// The best of a few tiles.
struct ScoreTargets {
  static constexpr std::int64_t tiles_per_thread = 8;

  Cells cells;
  TileTargets tiles;
  Span<Point, 1> points;
  Span<double, 1> received;
  Span<Scored, 1> best;

  /// Interpolation errs most near a box's faces, and more so where they meet.
  KOKKOS_FUNCTION static double exposure(const Point& x, const Point& centre, const Point& scale) {
    double product = 1;
    for (int d = 0; d < 3; ++d) {
      double power = (x[d] - centre[d]) * scale[d];
      for (int squaring = 0; squaring < 5; ++squaring) power *= power;
      product *= 1 + 2 * power;
    }
    return product;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    constexpr int width = 16;
    Scored found{-1, 0};
    const std::int64_t end =
        smaller((thread + 1) * tiles_per_thread, tiles.tile_boxes.size()) * tiles.tile;
    for (std::int64_t slot = thread * tiles_per_thread * tiles.tile; slot < end; slot += width) {
      const Run targets = tiles.of(slot, width);
      double scores[width] = {};
      for (Index own = tiles.box_of(slot); tiles.boxes(own).level >= cells.first_far_level();
           own = tiles.boxes(own).parent) {
        const Grid grid = cells.grid_of(tiles.boxes(own).cell, tiles.boxes(own).level, {});
        const Point scale =
            Point::from([&](int d) { return grid.half[d] > 0 ? 1 / grid.half[d] : 0; });
        for (Index k = targets.begin; k < targets.end; ++k) {
          scores[k - targets.begin] += received(own) * exposure(points(k), grid.centre, scale);
        }
      }
      for (Index k = targets.begin; k < targets.end; ++k) {
        if (scores[k - targets.begin] > found.score) found = {scores[k - targets.begin], k};
      }
    }
    best(thread) = found;
  }
};

/// A picked target, seen from one copy of the cell.
struct Viewpoint {
  Index place;
  int image;
};

struct PlacePicks {
  Cells cells;
  Sorted targets;
  Span<const Viewpoint, 1> viewpoints;
  Listed listed;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const Viewpoint at = viewpoints(slot);
    listed.slot_points(slot) = targets.points(at.place) - cells.shift_of(step_of(at.image));
    listed.slot_targets(slot) = at.image == no_step ? targets.order(at.place) : -1;
  }
};

struct ReadSums {
  Span<double, 2> sums;
  Span<const Index, 1> picks;
  Span<double, 2> read;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    for (int c = 0; c < sums.extent(0); ++c) read(c, k) = sums(c, picks(k));
  }
};

struct AddSquares {
  static constexpr std::int64_t part = 256;

  Span<double, 2> rows;
  Span<double, 2> sums;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t row = thread / sums.extent(1);
    const std::int64_t first = thread % sums.extent(1) * part;
    double sum = 0;
    for (std::int64_t j = first; j < smaller(first + part, rows.extent(1)); ++j)
      sum += rows(row, j) * rows(row, j);
    sums.data()[thread] = sum;
  }
};

/// Tiles of picks, each with a piece of one top box's sources.
struct DirectLists {
  std::vector<Viewpoint> viewpoints;
  std::vector<int> owners;  // the pick that a slot adds to, or -1
  std::vector<RunRange> tile_runs;
  std::vector<Run> runs;
  double pairs = 0;

  void add(const std::vector<int>& members, const std::vector<Index>& picks, int image, Run sources,
           Index tile) {
    const auto run = static_cast<std::int64_t>(runs.size());
    const auto slots = static_cast<std::size_t>(divide_up(members.size(), tile) * tile);
    runs.push_back(sources);
    tile_runs.resize(tile_runs.size() + slots / tile, {run, run + 1});
    for (std::size_t k = 0; k < slots; ++k) {
      owners.push_back(k < members.size() ? members[k] : -1);
      viewpoints.push_back({picks[members[k % members.size()]], image});
    }
    pairs += static_cast<double>(slots) * (sources.end - sources.begin);
  }
};

DirectLists list_directly(const Form& form, const Cells& cells, const std::vector<Box>& tops,
                          const std::vector<Index>& picks) {
  const Index piece = std::max(form.sources / 256, 1024);
  DirectLists lists;
  std::map<std::pair<Index, int>, std::vector<int>> viewers;
  for (const Box& top : tops) {
    for (std::size_t k = 0; k < picks.size(); ++k) {
      if (picks[k] < top.targets.begin || picks[k] >= top.targets.end) continue;
      for (int n = 0; n < neighbourhood; ++n) {
        if (top.neighbours[n] < 0) continue;
        viewers[{top.neighbours[n], number_of(cells.image_of(top.cell + step_of(n), 0))}].push_back(
            static_cast<int>(k));
      }
    }
  }
  for (const auto& [seen, members] : viewers) {
    const Run all = tops[seen.first].sources;
    for (Index first = all.begin; first < all.end; first += piece) {
      lists.add(members, picks, seen.second, {first, std::min(first + piece, all.end)}, form.tile);
    }
  }
  return lists;
}

}  // namespace

std::vector<Index> choose_suspects(const Problem& problem, const Octree& tree,
                                   const NearField& near, Span<double, 1> received, Index count,
                                   const Options& options) {
  Arena arena(problem.space, options);
  const auto best =
      arena.take<Scored>(divide_up(near.tile_boxes.size(), ScoreTargets::tiles_per_thread));
  problem.launch("pairfold::far_field::suspects", best.size(),
                 ScoreTargets{tree.cells,
                              {tree.boxes, near.tallies, near.tile_boxes, problem.form.tile},
                              tree.targets.points,
                              received,
                              best});
  std::vector<Scored> candidates = arena.download(best);
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Scored& a, const Scored& b) { return a.score > b.score; });
  candidates.resize(std::min<std::size_t>(candidates.size(), count * 2 / 3));
  std::vector<Index> picks =
      spread_over({0, problem.form.targets}, count - static_cast<Index>(candidates.size()));
  for (const Scored& candidate : candidates) picks.push_back(candidate.place);
  return picks;
}

std::vector<Index> spread_over(Run run, Index count) {
  std::vector<Index> picks(count);
  for (Index k = 0; k < count; ++k) {
    picks[k] = run.begin +
               static_cast<Index>(std::fmod(0.6180339887498949 * k, 1.0) * (run.end - run.begin));
  }
  return picks;
}

DirectSums sum_at_picks(const Problem& problem, const Octree& tree, const NearField& near,
                        const std::vector<Index>& picks, const Options& options) {
  const Form& form = problem.form;
  Arena arena(problem.space, options);
  const DirectLists lists = list_directly(
      form, tree.cells, arena.download(tree.boxes.slice(0, 0, tree.starts[1])), picks);
  const auto slots = static_cast<std::int64_t>(lists.owners.size());
  Listed listed = near.listed;
  listed.slot_points = arena.take<Point>(slots);
  listed.slot_targets = arena.take<Index>(slots);
  listed.tile_runs = arena.upload(lists.tile_runs);
  listed.runs = arena.upload(lists.runs);
  listed.values = arena.take<double>(form.channels, slots);
  listed.pairs = lists.pairs;
  problem.launch("pairfold::far_field::picks", slots,
                 PlacePicks{tree.cells, tree.targets, arena.lend(lists.viewpoints), listed});
  if (slots > 0) problem.pairs.sum_listed(listed, arena.silent_stage());

  DirectSums sums{std::vector<double>(form.channels * picks.size()), lists.pairs};
  const std::vector<double> parts = arena.download(listed.values);
  for (std::size_t at = 0; at < parts.size(); ++at) {
    const int owner = lists.owners[at % slots];
    if (owner >= 0) sums.values[at / slots * picks.size() + owner] += parts[at];
  }
  return sums;
}

double worst_difference(const Problem& problem, Span<double, 2> sums,
                        const std::vector<Index>& picks, const DirectSums& direct,
                        const Options& options) {
  Arena arena(problem.space, options);
  const auto read = arena.take<double>(sums.extent(0), picks.size());
  problem.launch("pairfold::far_field::compare", read.extent(1),
                 ReadSums{sums, arena.lend(picks), read});
  const std::vector<double> found = arena.download(read);
  double worst = 0;
  for (std::size_t at = 0; at < found.size(); ++at)
    worst = std::max(worst, magnitude(found[at] - direct.values[at]));
  return worst;
}

std::vector<double> norms_of(const Problem& problem, Span<double, 2> rows, const Options& options) {
  Arena arena(problem.space, options);
  const auto parts =
      arena.take<double>(rows.extent(0), divide_up(rows.extent(1), AddSquares::part));
  problem.launch("pairfold::far_field::norms", parts.size(), AddSquares{rows, parts});
  const std::vector<double> squares = arena.download(parts);
  std::vector<double> norms(rows.extent(0));
  for (std::size_t at = 0; at < squares.size(); ++at) norms[at / parts.extent(1)] += squares[at];
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

}  // namespace pairfold::detail::far_field
