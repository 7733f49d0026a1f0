#include "near_field.hpp"

namespace pairfold::detail::far_field {
namespace {

struct NearBoxes {
  Cells cells;
  Span<Box, 1> boxes;
  Index tile;

  KOKKOS_FUNCTION static bool has_slots(const Box& box) {
    return !box.divided && box.target_count() > 0;
  }
  KOKKOS_FUNCTION std::int64_t padded_targets(const Box& leaf) const {
    return divide_up(leaf.target_count(), tile) * tile;
  }

  /// Calls body(image, sources) for each box that touches a leaf, and for each leaf that touches
  /// one of its ancestors.
  template <class Body>
  KOKKOS_FUNCTION void for_each_near(Index leaf, const Body& body) const {
    for (Index own = leaf; own >= 0; own = boxes(own).parent) {
      const Box& box = boxes(own);
      for (int n = 0; n < neighbourhood; ++n) {
        if (box.neighbours[n] < 0) continue;
        const Box& other = boxes(box.neighbours[n]);
        if (other.source_count() == 0 || (own != leaf && other.divided)) continue;
        body(number_of(cells.image_of(box.cell + step_of(n), box.level)), other.sources);
      }
    }
  }

  /// A bit for each copy of the cell that a leaf needs besides its own.
  KOKKOS_FUNCTION std::uint64_t images_of(Index leaf) const {
    std::uint64_t images = 0;
    if (cells.periodic())
      for_each_near(leaf, [&](int image, Run) { images |= std::uint64_t{1} << image; });
    return images & ~(std::uint64_t{1} << no_step);
  }
};

struct Tally {
  NearBoxes near;
  Span<std::int64_t, 2> counts;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const auto number = static_cast<Index>(thread);
    for (int row = 0; row < Tallies::rows; ++row) counts(row, number) = 0;
    if (number == near.boxes.size()) return;
    const Box& box = near.boxes(number);
    if (box.target_count() == 0) return;
    for (const Index neighbour : box.neighbours) {
      if (neighbour < 0 || box.level < near.cells.first_far_level()) continue;
      counts(Tallies::touching, number) += int{near.boxes(neighbour).source_count() > 0};
    }
    if (box.divided) return;
    const std::int64_t slots = near.padded_targets(box);
    counts(Tallies::slots, number) = slots * (1 + backends::count_bits(near.images_of(number)));
    near.for_each_near(number, [&](int /*image*/, Run sources) {
      ++counts(Tallies::runs, number);
      counts(Tallies::pairs, number) += slots * (sources.end - sources.begin);
    });
  }
};

struct RunningTotal {
  using value_type = std::int64_t;

  std::int64_t* counts;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& total, bool last_pass) const {
    const std::int64_t count = counts[i];
    if (last_pass) counts[i] = total;
    total += count;
  }
};

struct ReadTallies {
  Tallies tallies;
  Span<const Index, 1> starts;
  Span<std::int64_t, 2> read;  // row, level

  KOKKOS_FUNCTION void operator()(std::int64_t level) const {
    for (int row = 0; row < Tallies::rows; ++row) {
      read(row, level) = tallies.before(static_cast<Tallies::Row>(row), starts(level));
    }
  }
};

struct ListRuns {
  NearBoxes near;
  NearField field;
  Span<std::int8_t, 1> tile_images;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const auto leaf = static_cast<Index>(thread);
    if (!NearBoxes::has_slots(near.boxes(leaf))) return;
    const std::int64_t tiles = near.padded_targets(near.boxes(leaf)) / near.tile;
    std::int64_t tile = field.tallies.before(Tallies::slots, leaf) / near.tile;
    std::int64_t run = field.tallies.before(Tallies::runs, leaf);
    std::uint64_t images = near.images_of(leaf);
    for (int wanted = no_step;; images &= images - 1) {
      const std::int64_t first = run;
      near.for_each_near(leaf, [&](int image, Run sources) {
        if (image != wanted) return;
        const bool adjoins = run > first && field.listed.runs(run - 1).end == sources.begin;
        if (adjoins) sources.begin = field.listed.runs(--run).begin;
        field.listed.runs(run++) = sources;
      });
      for (const std::int64_t end = tile + tiles; tile < end; ++tile) {
        field.listed.tile_runs(tile) = {first, run};
        field.tile_boxes(tile) = leaf;
        tile_images(tile) = static_cast<std::int8_t>(wanted);
      }
      if (images == 0) return;
      wanted = backends::lowest_bit(images);
    }
  }
};

/// Slots past a leaf's last target repeat it. A shifted target is another point, with no index.
struct PlaceTargets {
  NearBoxes near;
  Sorted targets;
  NearField field;
  Span<std::int8_t, 1> tile_images;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const Index tile = static_cast<Index>(slot) / near.tile;
    const Box& leaf = near.boxes(field.tile_boxes(tile));
    const auto number =
        static_cast<Index>(slot - field.tallies.before(Tallies::slots, field.tile_boxes(tile)));
    const Index k =
        leaf.targets.begin +
        smaller(number % static_cast<Index>(near.padded_targets(leaf)), leaf.target_count() - 1);
    field.listed.slot_points(slot) =
        targets.points(k) - near.cells.shift_of(step_of(tile_images(tile)));
    field.listed.slot_targets(slot) = tile_images(tile) == no_step ? targets.order(k) : -1;
  }
};

struct AddImages {
  NearBoxes near;
  NearField field;

  KOKKOS_FUNCTION void operator()(std::int64_t slot) const {
    const TileTargets tiles{near.boxes, field.tallies, field.tile_boxes, near.tile};
    const Run target = tiles.of(slot, 1);
    if (target.begin == target.end) return;
    const Index leaf = tiles.box_of(slot);
    const std::int64_t step = near.padded_targets(near.boxes(leaf));
    const std::int64_t end = field.tallies.before(Tallies::slots, leaf + 1);
    for (int c = 0; c < field.sums.extent(0); ++c) {
      double sum = 0;
      for (std::int64_t at = slot; at < end; at += step) sum += field.listed.values(c, at);
      field.sums(c, target.begin) = sum;
    }
  }
};

}  // namespace

NearLists count_near_field(const Problem& problem, Arena& arena, const Octree& tree) {
  const Tallies tallies{arena.take<std::int64_t>(+Tallies::rows, tree.boxes.size() + 1)};
  problem.launch("pairfold::far_field::tally", tallies.running.extent(1),
                 Tally{{tree.cells, tree.boxes, problem.form.tile}, tallies.running});
  problem.scan("pairfold::far_field::totals", tallies.running.size(),
               RunningTotal{tallies.running.data()});
  const auto levels = static_cast<std::int64_t>(tree.starts.size());
  const auto on_device = arena.take<std::int64_t>(+Tallies::rows, levels);
  problem.launch("pairfold::far_field::levels", levels,
                 ReadTallies{tallies, arena.lend(tree.starts), on_device});
  const std::vector<std::int64_t> read = arena.download(on_device);
  const auto total = [&](Tallies::Row row) { return read[(row + 1) * levels - 1]; };
  problem.require_countable("the number of targets with their periodic copies",
                            total(Tallies::slots));
  return {tallies,
          {read.begin(), read.begin() + levels},
          total(Tallies::runs),
          static_cast<double>(total(Tallies::pairs)),
          static_cast<double>(total(Tallies::touching))};
}

NearField sum_near_field(const Problem& problem, Arena& arena, const Octree& tree,
                         const NearLists& lists, const Options& stage) {
  const Form& form = problem.form;
  const std::int64_t slots = lists.level_slots.back();
  const std::int64_t tiles = slots / form.tile;
  const bool moved = tree.cells.periodic();
  const auto weights = arena.take<double>(form.weights, form.sources);
  const NearField field{{{},
                         arena.take<Point>(slots),
                         arena.take<Index>(slots),
                         arena.take<RunRange>(tiles),
                         arena.take<Run>(lists.runs),
                         tree.sources.order,
                         moved ? tree.sources.points : Span<Point, 1>{},
                         weights,
                         arena.take<double>(form.channels, slots),
                         lists.pairs,
                         moved},
                        lists.tallies,
                        arena.take<Index>(tiles),
                        weights,
                        arena.take<double>(form.channels, form.targets)};
  const auto tile_images = arena.take<std::int8_t>(tiles);
  const NearBoxes near{tree.cells, tree.boxes, form.tile};
  problem.pairs.weigh(tree.sources.order, weights);
  problem.launch("pairfold::far_field::lists", tree.boxes.size(),
                 ListRuns{near, field, tile_images});
  problem.launch("pairfold::far_field::slots", slots,
                 PlaceTargets{near, tree.targets, field, tile_images});
  problem.pairs.sum_listed(field.listed, stage);
  problem.launch("pairfold::far_field::images", slots, AddImages{near, field});
  return field;
}

}  // namespace pairfold::detail::far_field
