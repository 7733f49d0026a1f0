#include "octree.hpp"

#include <utility>

namespace pairfold::detail::far_field {
namespace {

/// One thread interpolates all of a leaf's sources, so even one that has no pairs is not larger.
constexpr Index most_in_a_leaf = 4096;

struct KeyPoints {
  Cells cells;
  Span<double, 2> rows;
  Span<CurvePoint, 1> keys;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    keys(i) = {cells.key_of(point_in(rows, i)), static_cast<Index>(i)};
  }
};

struct FollowKeys {
  Cells cells;
  Span<double, 2> rows;
  Sorted sorted;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    sorted.order(k) = sorted.keys(k).index;
    sorted.points(k) = cells.wrapped(point_in(rows, sorted.keys(k).index));
  }
};

Sorted sort_points(const Problem& problem, Arena& arena, Span<double, 2> rows, const Cells& cells) {
  const std::int64_t count = rows.extent(0);
  MergeRuns pass{arena.take<CurvePoint>(count), arena.take_briefly<CurvePoint>(count), 1};
  // The passes alternate between the arrays, and the last must write the one that stays.
  for (std::int64_t run = 1; run < count; run *= 2) std::swap(pass.from, pass.to);
  problem.launch("pairfold::far_field::keys", count, KeyPoints{cells, rows, pass.from});
  for (; pass.run < count; pass.run *= 2) {
    problem.launch("pairfold::far_field::sort", divide_up(count, pass.share()), pass);
    std::swap(pass.from, pass.to);
  }
  const Sorted sorted{pass.from, arena.take<Index>(count), arena.take<Point>(count)};
  problem.launch("pairfold::far_field::order", count, FollowKeys{cells, rows, sorted});
  return sorted;
}

/// The boxes of one level, by their numbers in the whole tree.
struct Level {
  Span<Box, 1> boxes;
  Index first;

  KOKKOS_FUNCTION Box& operator()(Index number) const { return boxes(number - first); }
};

struct Keys {
  Cells cells;
  Span<CurvePoint, 1> targets;
  Span<CurvePoint, 1> sources;

  KOKKOS_FUNCTION static Index first_from(Span<CurvePoint, 1> keys, Run run, std::uint64_t key) {
    while (run.begin < run.end) {
      const Index middle = run.begin + (run.end - run.begin) / 2;
      run = keys(middle).key < key ? Run{middle + 1, run.end} : Run{run.begin, middle};
    }
    return run.begin;
  }

  /// The part of a run of keys that lies in a box.
  KOKKOS_FUNCTION Run part(Span<CurvePoint, 1> keys, Run run, const Cell& cell, int level) const {
    const std::uint64_t first = cells.first_key(cell, level);
    const Index begin = first_from(keys, run, first);
    return {begin, first_from(keys, {begin, run.end},
                              first + (std::uint64_t{1} << 3 * (cells.depth - level)))};
  }

  /// Without its neighbours.
  KOKKOS_FUNCTION Box box_at(const Cell& cell, int level, Run of_targets, Run of_sources,
                             Index parent) const {
    return {cell,
            level,
            part(targets, of_targets, cell, level),
            part(sources, of_sources, cell, level),
            parent,
            false,
            {},
            {}};
  }

  KOKKOS_FUNCTION Box child_of(const Box& parent, Index number, int octant) const {
    const Cell cell = Cell::from([&](int d) { return 2 * parent.cell[d] + (octant >> d & 1); });
    return box_at(cell, parent.level + 1, parent.targets, parent.sources, number);
  }

  /// Whether deeper levels would part any of its points.
  KOKKOS_FUNCTION bool can_divide(const Box& box) const {
    if (box.level == cells.depth || box.target_count() + box.source_count() == 0) return false;
    const std::uint64_t one =
        (box.target_count() > 0 ? targets(box.targets.begin) : sources(box.sources.begin)).key;
    const auto varies = [&](Span<CurvePoint, 1> keys, Run run) {
      return run.begin < run.end && (keys(run.begin).key != one || keys(run.end - 1).key != one);
    };
    return varies(targets, box.targets) || varies(sources, box.sources);
  }
};

/// Puts a point exactly on the source of which it is a periodic image, since a formula knows its
/// own term by a distance of 0. Of several such sources, the one in the first copy of the cell
/// counts.
struct MeetImages {
  Cells cells;
  int level;  // whose boxes are wider than the slack
  Span<double, 2> source_rows;
  Span<CurvePoint, 1> sources;
  Span<double, 2> rows;
  Sorted sorted;

  KOKKOS_FUNCTION static bool precedes(const Point& a, const Point& b) {
    return a[0] != b[0] ? a[0] < b[0] : a[1] != b[1] ? a[1] < b[1] : a[2] < b[2];
  }

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const Point x = sorted.points(k);
    const Point own = cells.copy_of(point_in(rows, sorted.order(k)));
    const Cell low = cells.place_of(x - cells.slack);
    const Cell high = cells.place_of(x + cells.slack);
    const int shift = cells.depth - level;
    const Keys keys{cells, {}, sources};
    Point first{backends::infinity<double>, 0, 0};
    for (int corner = 0; corner < 8; ++corner) {
      const Cell cell = Cell::from([&](int d) { return (low[d] >> shift) + (corner >> d & 1); });
      if (cell[0] > high[0] >> shift || cell[1] > high[1] >> shift || cell[2] > high[2] >> shift)
        continue;
      const Run run = keys.part(sources, {0, static_cast<Index>(sources.size())}, cell, level);
      for (Index j = run.begin; j < run.end; ++j) {
        const Point given = point_in(source_rows, sources(j).index);
        const Point y = cells.wrapped(given);
        bool meets = precedes(cells.copy_of(given), first);
        for (int d = 0; d < 3; ++d) meets = meets && std::abs(x[d] - y[d]) <= cells.slack[d];
        if (!meets) continue;
        first = cells.copy_of(given);
        sorted.points(k) = norm2(first - own) > 0 ? y : x;
      }
    }
  }
};

void meet_images(const Problem& problem, const Octree& tree, const Located& located, bool one_set) {
  const Cells& cells = tree.cells;
  if (norm2(cells.slack) == 0) return;
  int level = cells.depth;
  for (int d = 0; d < 3; ++d) {
    while (level > 0 && cells.sides_on(level)[d] < 2 * cells.slack[d]) --level;
  }
  const auto meet = [&](Span<double, 2> rows, const Sorted& sorted) {
    problem.launch("pairfold::far_field::meet", rows.extent(0),
                   MeetImages{cells, level, located.sources, tree.sources.keys, rows, sorted});
  };
  meet(located.targets, tree.targets);
  if (!one_set) meet(located.sources, tree.sources);
}

struct MakeTop {
  Keys keys;
  Level level;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const Cells& cells = keys.cells;
    Box box = keys.box_at(cells.cell_of(static_cast<int>(number)), 0,
                          {0, static_cast<Index>(keys.targets.size())},
                          {0, static_cast<Index>(keys.sources.size())}, -1);
    for (int n = 0; n < neighbourhood; ++n) {
      Cell cell = box.cell + step_of(n);
      const Cell image = cells.image_of(cell, 0);
      bool exists = true;
      for (int d = 0; d < 3; ++d) {
        exists = exists && (image[d] == 0 || cells.period[d] > 0);
        cell[d] -= image[d] * cells.counts[d];
      }
      box.neighbours[n] = exists ? cells.top_of(cell) : -1;
    }
    level.boxes(number) = box;
  }
};

struct MakeChildren {
  Keys keys;
  Level parents;
  Level level;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const Box& parent = parents.boxes(thread / 8);
    const auto octant = static_cast<int>(thread % 8);
    if (parent.children[octant] < 0) return;
    Box box = keys.child_of(parent, parents.first + static_cast<Index>(thread / 8), octant);
    for (int n = 0; n < neighbourhood; ++n)
      box.neighbours[n] = cousin_of(parents, parent, octant, step_of(n));
    level(parent.children[octant]) = box;
  }
};

/// Marks the octants that will get a box with 0.
struct Divide {
  Keys keys;
  Level level;
  double fullest;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    Box& box = level.boxes(k);
    double pairs = 0;
    int touching = 0;
    for (const Index neighbour : box.neighbours) {
      if (neighbour < 0) continue;
      const Box& other = level(neighbour);
      pairs += 1.0 * box.target_count() * other.source_count() +
               1.0 * box.source_count() * other.target_count();
      touching += int{other.target_count() + other.source_count() > 0};
    }
    box.divided =
        (pairs > 2 * touching * fullest * fullest || box.source_count() > most_in_a_leaf) &&
        keys.can_divide(box);
    for (int octant = 0; octant < 8; ++octant) {
      const Box child = box.divided ? keys.child_of(box, 0, octant) : Box{};
      box.children[octant] = child.target_count() + child.source_count() > 0 ? 0 : -1;
    }
  }
};

struct NumberChildren {
  using value_type = std::int64_t;

  Level level;
  Span<std::int64_t, 1> total;

  KOKKOS_FUNCTION void operator()(std::int64_t k, std::int64_t& taken, bool last_pass) const {
    for (Index& child : level.boxes(k).children) {
      if (child < 0) continue;
      if (last_pass)
        child = static_cast<Index>((level.first + level.boxes.size() + taken) % most_items);
      ++taken;
    }
    if (last_pass && k + 1 == level.boxes.size()) total(0) = taken;
  }
};

struct CopyLevel {
  Level level;
  Span<Box, 1> all;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { all(level.first + k) = level.boxes(k); }
};

}  // namespace

Octree build_octree(const Problem& problem, Arena& arena, const Located& located, bool one_set,
                    const Cells& cells, double fullest) {
  Octree tree{cells, sort_points(problem, arena, located.targets, cells), {}, {}, {0}};
  tree.sources = one_set ? tree.targets : sort_points(problem, arena, located.sources, cells);
  meet_images(problem, tree, located, one_set);
  const Keys keys{cells, tree.targets.keys, tree.sources.keys};
  const auto total = arena.take<std::int64_t>(1);
  std::vector<Level> levels{{arena.take<Box>(cells.count()), 0}};
  problem.launch("pairfold::far_field::boxes", cells.count(), MakeTop{keys, levels[0]});
  for (;;) {
    const Level level = levels.back();
    const std::int64_t count = level.boxes.size();
    tree.starts.push_back(level.first + static_cast<Index>(count));
    problem.launch("pairfold::far_field::divide", count, Divide{keys, level, fullest});
    problem.scan("pairfold::far_field::number", count, NumberChildren{level, total});
    const std::int64_t children = arena.download(total)[0];
    if (children == 0) break;
    problem.require_countable("the number of boxes", tree.starts.back() + children);
    levels.push_back({arena.take<Box>(children), tree.starts.back()});
    problem.launch("pairfold::far_field::boxes", 8 * count,
                   MakeChildren{keys, level, levels.back()});
    problem.pause();
  }
  tree.boxes = arena.take<Box>(tree.starts.back());
  for (const Level& level : levels) {
    problem.launch("pairfold::far_field::join", level.boxes.size(), CopyLevel{level, tree.boxes});
  }
  return tree;
}

}  // namespace pairfold::detail::far_field
