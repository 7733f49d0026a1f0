#include "survey.hpp"

#include <algorithm>
#include <string>

#include <pairfold/detail/scramble.hpp>

#include "far_field/periodic/far_images.hpp"

namespace pairfold::detail::far_field {
namespace {

struct RowOfEither {
  Located located;

  PAIRFOLD_INLINE Point operator()(Index i) const {
    const std::int64_t targets = located.targets.extent(0);
    return i < targets ? point_in(located.targets, i) : point_in(located.sources, i - targets);
  }
};

struct DrawPoints {
  Span<double, 2> rows;
  std::uint64_t seed;
  Span<Point, 1> sample;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    sample(k) = point_in(rows, static_cast<std::int64_t>(scramble(seed + k) % rows.extent(0)));
  }
};

struct Differs {
  const double* first;
  const double* second;

  KOKKOS_FUNCTION double operator()(std::int64_t i) const { return first[i] == second[i] ? 0 : 1; }
};

int depth_under(const Cell& counts) {
  return curve_bits - backends::bit_width(std::max({counts[0], counts[1], counts[2]}) - 1);
}

/// The level, with a fraction, at which a box holds `wanted` points: the root of its targets times
/// its sources, as a typical point finds them.
double level_holding(const Problem& problem, const Survey& survey, const Cells& cells,
                     double wanted) {
  std::vector<std::pair<std::uint64_t, int>> keys;
  for (const Point& x : survey.targets) keys.emplace_back(cells.key_of(x), 0);
  for (const Point& x : survey.sources) keys.emplace_back(cells.key_of(x), 1);
  std::sort(keys.begin(), keys.end());
  const double scale = std::sqrt(1.0 * problem.form.targets * problem.form.sources) /
                       static_cast<double>(survey.targets.size() * survey.sources.size());
  double above = 0;
  for (int level = 0; level <= cells.depth; ++level) {
    const int shift = 3 * (cells.depth - level);
    double pairs = 1;
    double in_box[2] = {};
    for (std::size_t k = 0; k < keys.size(); ++k) {
      if (k > 0 && (keys[k].first ^ keys[k - 1].first) >> shift != 0) in_box[0] = in_box[1] = 0;
      pairs += in_box[1 - keys[k].second];
      ++in_box[keys[k].second];
    }
    const double held = pairs * scale;
    if (held <= wanted && level == 0) return std::log2(held / wanted) / cells.axes();
    if (held <= wanted) return level - std::log(wanted / held) / std::log(above / held);
    above = held;
  }
  return cells.depth;
}

Cells around_all(const Problem& problem, const Survey& survey, const Costs& costs) {
  const Point extent = size_of(problem, survey);
  const auto cube = [&](double length) {
    const Point side = Point::from([&](int d) { return extent[d] > 0 ? length : 0; });
    return Cells{survey.bounds.low, side, side, {1, 1, 1}, {}, curve_bits};
  };
  // Rounded up, so that points that move a little keep their operators.
  const double length =
      std::exp2((std::floor(64 * std::log2(longest_side(survey.bounds))) + 1) / 64);
  const double level = level_holding(problem, survey, cube(length), costs.best_leaf);
  const double leaves_across = std::max(std::round(std::exp2(level)), 1.0);
  return cube(length * std::exp2(std::ceil(std::log2(leaves_across))) / leaves_across);
}

/// Boxes as near to cubes of this side as the periods allow. There are none if too many are needed.
std::optional<Cells> tiling_with(const Point& period, const Survey& survey, double length) {
  const Point extent = survey.bounds.high - survey.bounds.low;
  Cells cells{survey.bounds.low, {}, {}, {}, period, 0};
  double all = 1;
  for (int d = 0; d < 3; ++d) {
    const double count = std::max(
        period[d] > 0 ? std::round(period[d] / length) : std::ceil(extent[d] / length), 1.0);
    all *= count;
    if (all > most_top_boxes) return std::nullopt;
    cells.counts[d] = static_cast<int>(count);
    cells.side[d] = period[d] > 0 ? period[d] / count : extent[d] > 0 ? length : 0;
    cells.taken[d] = period[d] > 0 ? cells.side[d] : std::min(cells.side[d], extent[d]);
  }
  cells.depth = depth_under(cells.counts);
  return cells;
}

Cells tiling_the_cell(const Problem& problem, const Survey& survey, const Costs& costs) {
  const Point& period = problem.terms.period;
  double shortest = backends::infinity<double>;
  for (int d = 0; d < 3; ++d) shortest = period[d] > 0 ? std::min(shortest, period[d]) : shortest;
  std::optional<Cells> best;
  double least = backends::infinity<double>;
  for (int across = 1; across <= 5; ++across) {
    const std::optional<Cells> cells = tiling_with(period, survey, shortest / across);
    if (!cells) break;
    const double level = level_holding(problem, survey, *cells, costs.best_leaf);
    const double misfit = std::exp2(cells->axes() * (level - std::max(std::round(level), 0.0)));
    const double checked =
        1.0 * least_sample * neighbourhood * problem.form.sources / cells->count();
    const double cycles =
        problem.form.targets * costs.best_per_target * (misfit + (level < 0 ? 0 : 1 / misfit)) / 2 +
        checked * costs.per_pair + far_images_cycles(problem, *cells);
    if (cycles >= least) continue;
    least = cycles;
    best = cells;
  }
  if (!best) {
    problem.call.fail("the cell and the points around it are too far from a cube: over " +
                      std::to_string(most_top_boxes) +
                      " cubes of the shortest period would fill them");
  }
  const Box3& bounds = survey.bounds;
  for (int d = 0; d < 3; ++d) {
    const double slack =
        4 * problem.form.resolution * std::max({-bounds.low[d], bounds.high[d], period[d]});
    if (period[d] > 0 && bounds.high[d] - bounds.low[d] >= period[d] - slack)
      best->slack[d] = slack;
  }
  return *best;
}

}  // namespace

Survey survey_of(const Problem& problem, const Located& located, const Options& options) {
  return problem.space.visit([&](const auto& instance) {
    Arena arena(instance, options);
    const std::int64_t count = located.targets.extent(0) + located.sources.extent(0);
    const auto group = static_cast<std::int64_t>(std::sqrt(count) / 8) + 1;
    const auto boxes = arena.take<Box3>(1, divide_up(count, group));
    bound_groups(instance, BoundsOfPosition<RowOfEither>{{located}}, count, group, boxes);
    Survey survey{Box3::empty(), {}, {}, located.targets.size() == located.sources.size()};
    for (const Box3& box : arena.download(boxes)) survey.bounds.include(box);

    const auto draw = [&](Span<double, 2> rows, std::uint64_t seed) {
      const auto sample =
          arena.take<Point>(static_cast<std::int64_t>(8 * std::sqrt(rows.extent(0))));
      for_each("pairfold::far_field::sample", instance, sample.size(),
               DrawPoints{rows, seed, sample});
      return arena.download(sample);
    };
    survey.targets = draw(located.targets, 1);
    survey.sources = draw(located.sources, std::uint64_t{1} << 32);
    survey.one_set =
        survey.one_set && largest_of(instance, located.targets.size(),
                                     Differs{located.targets.data(), located.sources.data()}) == 0;
    return survey;
  });
}

Point size_of(const Problem& problem, const Survey& survey) {
  const Point& period = problem.terms.period;
  return Point::from([&](int d) {
    return period[d] > 0 ? period[d] : survey.bounds.high[d] - survey.bounds.low[d];
  });
}

Cells choose_cells(const Problem& problem, const Survey& survey, const Costs& costs) {
  return problem.terms.periodic() ? tiling_the_cell(problem, survey, costs)
                                  : around_all(problem, survey, costs);
}

}  // namespace pairfold::detail::far_field
