// What the compiled part of the far field, which knows only positions and numbers, and the part
// that is instantiated for a formula ask of each other.
#pragma once

#include <algorithm>
#include <cstdint>

#include <pairfold/approximation.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/far_field_plan.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail::far_field {

/// The most targets, or sources, with a tolerance: their proxies need indices too.
inline constexpr std::int64_t most_points = 500'000'000;

/// Coordinates past a formula's own are 0.
using Point = Vec<double, 3>;

/// The axes along which boxes lie.
struct Frame {
  Vec<Point, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  PAIRFOLD_INLINE Point into(const Point& x) const {
    return {dot(axes[0], x), dot(axes[1], x), dot(axes[2], x)};
  }
  PAIRFOLD_INLINE Point out_of(const Point& x) const {
    return x[0] * axes[0] + x[1] * axes[1] + x[2] * axes[2];
  }
};

/// What a caller knows about its sum, beyond the formula's traits.
struct Terms {
  double tolerance = 0;
  /// The formula is as smooth as if no source were nearer than this.
  double softening = 0;
  /// Sources farther away add nothing.
  double reach = backends::infinity<double>;
  /// The time of a pair, in cycles of a CPU core. The default is that of 1 / r in double.
  double pair_cycles = 3;
  /// How many times the error of 1 / r to expect from the same interpolation.
  double steepness = 1;
  /// Measure against half of the outputs' range, for a caller that goes on to remove a constant.
  bool against_range = false;
  /// If above 0, the caller has its own exact method, which takes this many pairs. Where that is
  /// the better choice, the outputs are left alone.
  double rival_pairs = 0;
  /// The sources repeat along each axis where this is above 0.
  Point period = {};
  /// Any but `cheapest` interpolates even where it does not pay. For tests.
  enum class Route { cheapest, general, regular };
  Route route = Route::cheapest;

  bool periodic() const { return period[0] != 0 || period[1] != 0 || period[2] != 0; }
};

/// What follows from the types and sizes of a sum's arguments.
struct Form {
  Index targets;
  Index sources;
  int axes;
  int channels;       // real numbers in a value
  int weights;        // real numbers in a source's weight; 0 unless the formula is linear in it
  int tile;           // targets in a team of the pair kernel
  bool extended;      // whether a source is a capsule rather than a point
  double resolution;  // the epsilon of a position
  double rounding;    // the epsilon of a value
  /// Whether a target holds more than its position.
  bool laden_targets = false;
};

/// Sources from `begin` up to `end`. The real ones come first, along the curve; then the proxies.
struct Run {
  Index begin;
  Index end;
};

/// A tile's runs.
struct RunRange {
  std::int64_t begin;
  std::int64_t end;
};

/// A slot is a target or a proxy for some. Each tile of slots has a list of runs to sum.
struct Listed {
  Frame frame;
  Span<Point, 1> slot_points;
  Span<Index, 1> slot_targets;  // the caller's index, or -1 for a proxy
  Span<RunRange, 1> tile_runs;
  Span<Run, 1> runs;
  Span<Index, 1> source_order;
  Span<Point, 1> source_points;    // of the real sources and the proxies; empty with no proxies
  Span<double, 2> source_weights;  // weight, source
  Span<double, 2> values;          // channel, slot
  double pairs;
  /// Real items are at their points in these tables too, as when they have been wrapped into a
  /// cell.
  bool moved = false;
};

/// The columns of a table of extended sources. A table of points has only the first three.
inline constexpr int start_column = 0;
inline constexpr int end_column = 3;
inline constexpr int radius_column = 6;

/// A formula with its items.
class Pairs {
 public:
  virtual ~Pairs() = default;

  /// Writes a row for each target and each source.
  virtual void locate(Span<double, 2> targets, Span<double, 2> sources) const = 0;
  /// weights(c, j) = component c of the weight of source order(j).
  virtual void weigh(Span<Index, 1> order, Span<double, 2> weights) const = 0;
  virtual void sum_listed(const Listed& listed, const Options& options) const = 0;
  /// values(c, k) = the sum of all sources at target picks(k). With no picks, writes the outputs.
  virtual void sum_directly(Span<Index, 1> picks, Span<double, 2> values,
                            const Options& options) const = 0;
  /// Writes output i from column slots(i).
  virtual void store(Span<Index, 1> slots, Span<double, 2> values) const = 0;
};

/// Adds the report of one of several equal parts of a sum, starting from `no_parts`.
inline void add_part(Approximation& whole, const Approximation& part, std::int64_t parts) {
  whole = {std::max(whole.method, part.method), std::max(whole.error, part.error),
           whole.work + part.work / static_cast<double>(parts)};
}
inline constexpr Approximation no_parts{Approximation::Method::direct, 0, 0};

inline constexpr const char* needs_of_a_period =
    "with a period, the formula must be linear in the sources' weights, and otherwise depend only "
    "on the difference of the positions";

inline Point period_of(const Period& period) { return {period[0], period[1], period[2]}; }

Approximation sum(const Call& call, const Space& space, const Pairs& pairs, const Form& form,
                  const Terms& terms, FarFieldPlan* plan, const Options& options);

}  // namespace pairfold::detail::far_field
