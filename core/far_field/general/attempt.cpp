#include "attempt.hpp"

#include <pairfold/backends/narrow_shape.hpp>

#include "check.hpp"
#include "passes.hpp"

namespace pairfold::detail::far_field {
namespace {

/// The worst target errs by up to this many times the worst of a sample.
/// The large boxes of a softened formula may have their worst far from their sides.
double unsampled_margin(const Terms& terms) { return terms.softening > 0 ? 5 : 3; }

struct OrderPoints {
  Span<double, 2> rows;
  Span<Index, 1> order;
  Span<Point, 1> points;

  KOKKOS_FUNCTION void operator()(std::int64_t j) const {
    points(j) = Point::from([&](int d) { return rows(order(j), d); });
  }
};

template <class ExecutionSpace>
class Attempt {
  using Shape = backends::NarrowShapeFor<ExecutionSpace>;

 public:
  Attempt(const ExecutionSpace& space, const Trial& trial, const Options& options)
      : space_(space), trial_(trial), lists_(*trial.plan.lists), arena_(space, options) {}

  double run() {
    chebyshev_ = Chebyshev::in(arena_);
    lay_out_slots();
    if (!lists_.bundles.empty()) gather_weights();
    trial_.pairs.sum_listed(listed_, arena_.stage(0, 1));
    const std::vector<RoughLine> lines = rough_lines();
    hand_down();

    const Terms& terms = trial_.terms;
    const Peaks peaks = find_peaks(space_, arena_, listed_.values, listed_.slot_targets,
                                   lists_.stages[lists_.stages.size() - 2], terms.against_range);
    if (!std::isfinite(peaks.size)) return peaks.size;
    std::vector<Index> sample =
        choose_sample(trial_.plan.targets, lists_, lines, probe_bundles(arena_, trial_, listed_),
                      trial_.sample - static_cast<Index>(peaks.targets.size()));
    sample.insert(sample.end(), peaks.targets.begin(), peaks.targets.end());
    const double worst =
        worst_error(space_, arena_, trial_.pairs, sample, listed_.values, target_slots_);
    const double error = worst > 0 ? unsampled_margin(terms) * worst / peaks.size : 0;
    if (error <= terms.tolerance) trial_.pairs.store(target_slots_, listed_.values);
    return error;
  }

 private:
  void lay_out_slots() {
    const Index tile = trial_.form.tile;
    const Index slots = lists_.slots();
    std::vector<Index> tile_groups(slots / tile);
    auto end = tile_groups.end();
    for (auto g = static_cast<Index>(lists_.groups.size()) - 1; g >= 0; --g) {
      const auto begin = tile_groups.begin() + lists_.groups[g].grid.first / tile;
      std::fill(begin, std::exchange(end, begin), g);
    }
    slots_ = {arena_.upload(lists_.groups), arena_.upload(tile_groups), tile};
    target_slots_ = arena_.take<Index>(trial_.form.targets);
    const Index bundled = lists_.bundles.empty() ? 0 : lists_.sources;
    listed_ = {trial_.plan.frame,
               arena_.take<Point>(slots),
               arena_.take<Index>(slots),
               arena_.take<RunRange>(slots / tile),
               arena_.upload(lists_.runs),
               arena_.upload(trial_.plan.sources.order),
               arena_.take<Point>(bundled),
               arena_.take<double>(trial_.form.weights, bundled),
               arena_.take<double>(trial_.form.channels, slots),
               lists_.pairs};
    for_each("pairfold::far_field::slots", space_, slots,
             FillSlots{chebyshev_, slots_, trial_.located.targets,
                       arena_.upload(trial_.plan.targets.order), listed_, target_slots_});
  }

  void gather_weights() {
    trial_.pairs.weigh(listed_.source_order, listed_.source_weights);
    for_each("pairfold::far_field::order", space_, trial_.form.sources,
             OrderPoints{trial_.located.sources, listed_.source_order, listed_.source_points});
    const std::vector<Bundle>& bundles = lists_.bundles;
    const Bundle* on_device = arena_.upload(bundles).data();
    for (auto end = static_cast<std::int64_t>(bundles.size()); end > 0;) {
      std::int64_t begin = end;
      int threads = 0;
      while (begin > 0 && bundles[begin - 1].depth == bundles[end - 1].depth) {
        const Vec<int, 3>& orders = bundles[--begin].grid.orders;
        threads = std::max(threads, Anterpolation<Shape>::threads(orders, trial_.form.weights));
      }
      for_each("pairfold::far_field::gather", space_, (end - begin) * threads,
               Gather<Shape>{{chebyshev_, listed_.source_points, listed_.source_weights},
                             on_device + begin,
                             threads});
      end = begin;
    }
  }

  std::vector<RoughLine> rough_lines() {
    const auto lines = arena_.take<RoughLine>(std::count_if(
        lists_.groups.begin(), lists_.groups.end(), [](const Group& g) { return g.of_proxies(); }));
    for_each("pairfold::far_field::roughness", space_, lines.size(),
             FindRoughLines{chebyshev_, slots_.groups, listed_.values, lines});
    return arena_.download(lines);
  }

  void hand_down() {
    constexpr int width = Inherit<Shape>::width;
    const std::vector<Index>& stages = lists_.stages;
    for (std::size_t s = 0; s + 1 < stages.size(); ++s) {
      for_each("pairfold::far_field::inherit", space_, (stages[s + 1] - stages[s]) / width,
               Inherit<Shape>{chebyshev_, slots_, listed_.slot_points, listed_.values, stages[s]});
    }
  }

  ExecutionSpace space_;
  const Trial& trial_;
  const Lists& lists_;
  Arena arena_;
  Chebyshev chebyshev_{};
  Slots slots_{};
  Listed listed_{};
  Span<Index, 1> target_slots_;
};

}  // namespace

double attempt(const Space& space, const Trial& trial, const Options& options) {
  return space.visit([&](const auto& instance) { return Attempt(instance, trial, options).run(); });
}

}  // namespace pairfold::detail::far_field
