#include "endless_stress.hpp"

#include <algorithm>

#include "long_range.hpp"
#include "short_range.hpp"

namespace pairfold::dislocation {
namespace {

constexpr std::int64_t checked_points = 64;
/// The worst point errs by up to this many times the worst of those.
constexpr double unchecked_margin = 4;
constexpr double finest_error = 1e-12;

/// The copies of a slab take a stress that is linear in height from each other.
struct SlabTerm {
  int axis;
  double base;
  Tensor at_base;
  Tensor slope;

  KOKKOS_FUNCTION Tensor operator()(const Vector& x) const {
    return at_base + (x[axis] - base) * slope;
  }
};

struct Height {
  Span<const Vector, 1> points;
  int axis;
  double sign;

  KOKKOS_FUNCTION double operator()(std::int64_t i) const { return sign * points(i)[axis]; }
};

struct AtHome {
  Span<const Vector, 1> points;
  Vector size;

  KOKKOS_FUNCTION Vector operator()(Index i) const { return points(i) + homeward(points(i), size); }
};

struct Arrange {
  AtHome home;
  Span<detail::CurvePoint, 1> order;
  Span<Vector, 1> places;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const { places(k) = home(order(k).index); }
};

struct AddParts {
  Span<const Vector, 1> points;
  Span<detail::CurvePoint, 1> order;
  Span<Vector, 1> places;
  Span<Tensor, 1> exact;
  Span<Tensor, 1> smooth;
  Gather gather;
  SlabTerm slab;
  Span<Tensor, 1> fields;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const Index i = order(k).index;
    const bool finite = norm2(places(k)) < backends::infinity<double>;
    fields(i) = (exact(k) - smooth(k)) + gather(finite ? places(k) : Vector{}) + slab(points(i));
  }
};

struct PickPoints {
  Span<const Vector, 1> points;
  Span<Vector, 1> picked;

  /// Steps of the golden ratio fall into step with no grid.
  KOKKOS_FUNCTION std::int64_t place(std::int64_t k) const {
    const double turns = 0.6180339887498949 * static_cast<double>(k);
    return picked.size() == points.size()
               ? k
               : static_cast<std::int64_t>((turns - std::floor(turns)) *
                                           static_cast<double>(points.size()));
  }
  KOKKOS_FUNCTION void operator()(std::int64_t k) const { picked(k) = points(place(k)); }
};

KOKKOS_INLINE_FUNCTION double largest_component(const Tensor& field, Measure measure) {
  double largest = 0;
  for (int c = 0; c < 6; ++c) {
    if (measure == Measure::stress || c == 2 || c > 3)
      largest = detail::larger(largest, (c < 3 ? 2 : 1) * std::abs(field[c]));
  }
  return largest;
}

struct SizeOfField {
  Span<Tensor, 1> fields;
  Measure measure;

  KOKKOS_FUNCTION double operator()(std::int64_t i) const {
    if (measure == Measure::stress) return largest_component(fields(i), measure);
    return largest_component(fields(i) - fields(2 * i < fields.size() ? 0 : fields.size() - 1),
                             measure) /
           2;
  }
};

struct ErrorAtPick {
  PickPoints picks;
  Span<Tensor, 1> fields;
  Span<Tensor, 1> finer;
  Measure measure;

  KOKKOS_FUNCTION double operator()(std::int64_t k) const {
    return largest_component(fields(picks.place(k)) - finer(k), measure);
  }
};

struct Core {
  Span<const double, 1> cores;

  KOKKOS_FUNCTION double operator()(std::int64_t j) const { return cores(j); }
};

template <class ExecutionSpace>
class EwaldSum {
 public:
  EwaldSum(const detail::Call& call, const ExecutionSpace& space, const EndlessNetwork& network,
           Span<const Vector, 1> points)
      : call_(call), space_(space), network_(network), crowd_{network.period} {
    const std::vector<Line> lines = Arena(space).download(network.lines);
    crowd_.segments = static_cast<double>(lines.size());
    for (const Line& line : lines) {
      crowd_.length += line.length();
      crowd_.longest = std::max(crowd_.longest, line.length());
    }
    if (!std::isfinite(crowd_.length)) call.fail("in a periodic sum, every segment must be finite");
    if (network.cores.size() > 0)
      crowd_.least_cutoff =
          8 * detail::largest_of(space, network.cores.size(), Core{network.cores});
    for (int d = 0; d < 3; ++d) {
      if (network.period[d] == 0) survey_slab(lines, points, d);
    }
    const double shortest = std::min({period_or(0), period_or(1), period_or(2)});
    require_few_copies(call, crowd_.length / shortest);
  }

  Split split_for(std::int64_t points, double error, double cutoff = 0) const {
    Crowd crowd = crowd_;
    crowd.points = static_cast<double>(points);
    return choose_split(call_, crowd, error, cutoff);
  }

  /// The pairs that a split takes, as a share of those in one cell.
  double work_of(const Split& split) const {
    double share = 4 * detail::pi / 3;
    for (int d = 0; d < 3; ++d)
      share *=
          split.cutoff /
          (d == split.free_axis ? std::max(crowd_.thickness, 4 * split.cutoff / 3) : split.size[d]);
    return share;
  }

  void sum(const Split& split, Span<const Vector, 1> points, Span<Tensor, 1> fields,
           const Options& options) const {
    const ElasticMedium& medium = network_.medium;
    const double b_factor = 1 / (1 - medium.nu);
    const std::int64_t count = points.size();
    Arena arena(space_, options);
    const Sources sources =
        cut_into_pieces(call_, space_, arena, split, network_.lines, medium.core, network_.cores);
    const AtHome home{points, split.size};
    const auto order = detail::order_along_curve(space_, arena, home, count, 3).points;
    const auto places = arena.take<Vector>(count);
    const auto exact = arena.take<Tensor>(count);
    const auto smooth = arena.take<Tensor>(count);
    detail::for_each("pairfold::dislocation::arrange", space_, count, Arrange{home, order, places});
    detail::reduce_within(call_, space_, NearPieces{{split.cutoff}, {b_factor, medium.nu}}, places,
                          sources.pieces, exact, Sum{}, arena.stage(0, 0.2));
    detail::reduce_within(
        call_, space_,
        NearElements{{split.cutoff}, SmoothDerivatives::fit(split, medium.core), b_factor}, places,
        sources.elements, smooth, Sum{}, arena.stage(0.2, 0.6));
    const GridFields stress =
        stress_on_grid(call_, space_, arena, split, sources.elements, medium, arena.stage(0.6, 1));
    detail::for_each(
        "pairfold::dislocation::gather", space_, count,
        AddParts{points, order, places, exact, smooth, {split, stress}, slab_term(split), fields});
  }

 private:
  double period_or(int axis) const {
    return crowd_.period[axis] > 0 ? crowd_.period[axis] : backends::infinity<double>;
  }

  void survey_slab(const std::vector<Line>& lines, Span<const Vector, 1> points, int axis) {
    double low = -detail::largest_of(space_, points.size(), Height{points, axis, -1});
    double high = detail::largest_of(space_, points.size(), Height{points, axis, 1});
    std::vector<double> heights;
    for (const Line& line : lines) {
      low = std::min({low, line.start[axis], line.end[axis]});
      high = std::max({high, line.start[axis], line.end[axis]});
      heights.push_back(line.at(0.5)[axis]);
    }
    crowd_.height = high - low;
    base_ = low;
    std::sort(heights.begin(), heights.end());
    if (!heights.empty())
      crowd_.thickness = 2 * (heights[heights.size() * 3 / 4] - heights[heights.size() / 4]);
    for (const Line& line : lines) {
      net_ += density_of(line.burgers, line.chord());
      moment_ += (line.at(0.5)[axis] - base_) * density_of(line.burgers, line.chord());
    }
  }

  /// A plane of density has a stress that jumps, and its periodic copies make that a sawtooth.
  SlabTerm slab_term(const Split& split) const {
    if (split.free_axis < 0) return {};
    Vector normal{};
    normal[split.free_axis] = 1;
    const double factor = 8 * detail::pi / (split.size[0] * split.size[1] * split.size[2]);
    const double b_factor = 1 / (1 - network_.medium.nu);
    return {split.free_axis, base_, factor * stress_of_wave(normal, moment_, b_factor),
            -factor * stress_of_wave(normal, net_, b_factor)};
  }

  const detail::Call& call_;
  ExecutionSpace space_;
  const EndlessNetwork& network_;
  Crowd crowd_;
  double base_ = 0;
  Density net_{};
  Density moment_{};
};

template <class ExecutionSpace>
Approximation sum_by_ewald(const detail::Call& call, const ExecutionSpace& space,
                           const EndlessNetwork& network, Span<const Vector, 1> points,
                           Span<Tensor, 1> fields, double tolerance, double resolution,
                           Measure measure, const Options& options) {
  const EwaldSum<ExecutionSpace> ewald(call, space, network, points);
  Arena arena(space, options);
  const PickPoints picks{points, arena.take<Vector>(std::min(points.size(), checked_points))};
  const auto finer = arena.take<Tensor>(picks.picked.size());
  Approximation report{Approximation::Method::direct, 0, 0};
  double done = 0;
  for (double error = std::min(tolerance, 0.01); error > resolution;) {
    const Split split = ewald.split_for(points.size(), error);
    const double from = std::exchange(done, done + 0.9 * (1 - done));
    ewald.sum(split, points, fields, arena.stage(from, done));
    // Another cut-off would change how far the lines' own cores act.
    const Split check = ewald.split_for(finer.size(), std::max(error / 10, finest_error),
                                        network.cores.size() > 0 ? split.cutoff : 0);
    detail::for_each("pairfold::dislocation::pick", space, finer.size(), picks);
    ewald.sum(check, picks.picked, finer, arena.silent_stage());
    const double worst =
        unchecked_margin *
        detail::largest_of(space, finer.size(), ErrorAtPick{picks, fields, finer, measure});
    const double found =
        worst > 0 ? worst / detail::largest_of(space, fields.size(), SizeOfField{fields, measure})
                  : 0;
    report = {Approximation::Method::fell_back, 0, report.work + ewald.work_of(split)};
    if (found <= tolerance) {
      if (options.progress) call.report(options.progress, 1);
      return {Approximation::Method::far_field, found, report.work};
    }
    error *= std::min(tolerance / found / 3, 0.2);
  }
  const Split split = ewald.split_for(points.size(), resolution);
  ewald.sum(split, points, fields, arena.stage(done, 1));
  report.work += ewald.work_of(split);
  return report;
}

}  // namespace

Approximation endless_stress(const detail::Call& call, const Space& space,
                             const EndlessNetwork& network, Span<const Vector, 1> points,
                             Span<Tensor, 1> fields, double tolerance, double resolution,
                             Measure measure, const Options& options) {
  if (points.size() == 0) return {};
  return space.visit([&](const auto& instance) {
    return sum_by_ewald(call, instance, network, points, fields, tolerance, resolution, measure,
                        options);
  });
}

}  // namespace pairfold::dislocation
