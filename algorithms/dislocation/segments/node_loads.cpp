#include "node_loads.hpp"

#include "point_stress.hpp"

namespace pairfold::dislocation {
namespace {

/// A rule of up to four nodes. Those that it lacks have no weight.
struct NodeRule {
  static constexpr int most = 4;
  int count;
  Vec<double, most> nodes;
  Vec<double, most> weights;

  /// At the edge of the vicinity a pair errs by 16^(1 - 2 count) of its force, which is a small
  /// part of the largest.
  double error() const { return std::pow(16.0, 1 - 2 * count) / 8; }

  template <int Count>
  static NodeRule with() {
    const auto gauss = GaussRule<double, Count>::make();
    NodeRule rule{Count, {0.5, 0.5, 0.5, 0.5}, {}};
    std::copy_n(&gauss.nodes[0], Count, &rule.nodes[0]);
    std::copy_n(&gauss.weights[0], Count, &rule.weights[0]);
    return rule;
  }

  static NodeRule within(double tolerance) {
    for (const NodeRule& rule : {with<2>(), with<3>()}) {
      if (3 * rule.error() <= tolerance) return rule;
    }
    return with<4>();
  }
};

/// A near pair's load, less what the nodes give for it.
template <int Width>
struct NearCorrection {
  NearLoad<double, Width> graded;
  /// Beyond this share of the vicinity's radius, four nodes are as good as the rule is outside it.
  double inner_share;
  /// Those four, and then the rule's with their weights negated.
  int count;
  Vec<double, 2 * NodeRule::most> nodes;
  Vec<double, 2 * NodeRule::most> weights;

  static NearCorrection of(const SegmentField<double>& field, const NodeRule& rule) {
    constexpr int most = NodeRule::most;
    const NodeRule four = NodeRule::with<most>();
    using Both = Vec<double, 2 * most>;
    return {
        {field, NearLoad<double>::Rule::make()},
        rule.count == 2   ? 0.3
        : rule.count == 3 ? 0.55
                          : 1,
        most + rule.count,
        Both::from([&](int n) { return n < most ? four.nodes[n] : rule.nodes[n - most]; }),
        Both::from([&](int n) { return n < most ? four.weights[n] : -rule.weights[n - most]; })};
  }

  /// GCC vectorises it only apart from the pair kernel's loops, and on copies.
  PAIRFOLD_OUT_OF_LINE PAIRFOLD_FLATTEN KOKKOS_FUNCTION Load
  from_node(int first, Vector chord, Vector burgers, Segment<double> source) const {
    detail::Lanes<Load, Width> shares{};
    PAIRFOLD_KEEP_ROLLED
    for (; first < count; first += Width) {
      backends::for_each_lane<Width>([&](int lane) {
        const double u = nodes[first + lane];
        const Vector pull = times_burgers(graded.field(u * chord, source), burgers);
        shares.store(
            lane, detail::lane_of(shares, lane) + shared_by_ends(u, weights[first + lane] * pull));
      });
    }
    Load load{};
    detail::unroll<Width>([&](int lane) { load += detail::lane_of(shares, lane); });
    return load;
  }

  PAIRFOLD_INLINE static Ball<double, 3> target_ball(const Receiver<double>& receiver) {
    return {receiver.vicinity.centre, receiver.vicinity.radius};
  }
  PAIRFOLD_INLINE static Ball<double, 3> source_ball(const Segment<double>& source) {
    return {source.start + source.length / 2 * source.tangent, source.length / 2};
  }

  PAIRFOLD_INLINE Load operator()(const Receiver<double>& receiver, const Segment<double>& source,
                                  const PairIndex& pair) const {
    const Vector to_centre = receiver.vicinity.centre - source.start;
    const double along =
        detail::smaller(detail::larger(dot(to_centre, source.tangent), 0.0), source.length);
    const double gap2 = norm2(to_centre - along * source.tangent);
    const double radius2 = receiver.vicinity.radius * receiver.vicinity.radius;
    if (!(gap2 < radius2)) return {};
    const bool inner = gap2 < inner_share * inner_share * radius2;
    Segment<double> nearby = source;
    nearby.start -= receiver.start;
    const bool by_panels = inner && pair.source != receiver.itself;
    const Load load =
        by_panels ? graded.integrate(receiver.chord, receiver.burgers, nearby) : Load{};
    return load + from_node(inner ? NodeRule::most : 0, receiver.chord, receiver.burgers, nearby);
  }
};

/// With endless images, a receiver is shifted to wherever a source at home may be near it.
struct ReceiverImages {
  Vector period;
  double overhang;  // of a source, beyond the cell

  KOKKOS_FUNCTION NearImages of(const Line& line) const {
    return NearImages::of(line.at(0.5),
                          Vicinity<double>::radius_in_lengths * line.length() + overhang, period);
  }
  KOKKOS_FUNCTION std::int64_t operator()(const Line& line) const { return of(line).count(); }
};

struct Overhang {
  Lines lines;
  Vector period;

  KOKKOS_FUNCTION double operator()(std::int64_t j) const {
    const Vector chord = lines(j).chord();
    return std::sqrt(norm2(Vector::from([&](int d) { return period[d] > 0 ? chord[d] / 2 : 0; })));
  }
};

/// The force on an end, for each unit of stress.
struct Leverage {
  Lines lines;

  KOKKOS_FUNCTION double operator()(std::int64_t j) const {
    return lines(j).length() * std::sqrt(norm2(lines(j).burgers)) / 2;
  }
};

struct SizeOfValue {
  const double* values;

  KOKKOS_FUNCTION double operator()(std::int64_t at) const { return std::abs(values[at]); }
};

template <class ExecutionSpace>
void correct_near_pairs(const detail::Call& call, const ExecutionSpace& space,
                        const Network<double>& network, const Receivers& receivers,
                        const NodeRule& rule, Span<Load, 1> loads, const Options& options) {
  const Lattice lattice = network.solid.lattice;
  const Lines all = network.solid.lines;
  Arena arena(space, options);
  const ReceiverImages images{lattice.endless ? lattice.size : Vector{},
                              detail::largest_of(space, all.size(), Overhang{all, lattice.size})};
  const auto homes = arena.take<Line>(loads.size());
  detail::for_each(
      "pairfold::dislocation::homes", space, homes.size(),
      KOKKOS_LAMBDA(std::int64_t i) { homes(i) = lattice.at_home(receivers.lines(i)); });
  const auto firsts = allot_places(space, arena, homes, images);
  const std::int64_t count = arena.download(firsts.slice(0, loads.size(), 1)).front();
  require_few_copies(call, static_cast<double>(count));
  const auto copies = arena.take<Receiver<double>>(count);
  const auto corrections = arena.take<Load>(count);
  detail::for_each(
      "pairfold::dislocation::receivers", space, loads.size(), KOKKOS_LAMBDA(std::int64_t i) {
        const NearImages near = images.of(homes(i));
        for (std::int64_t n = 0; n < firsts(i + 1) - firsts(i); ++n) {
          const Vector shift = near.shift(n);
          copies(firsts(i) + n) = receiver_of(network, homes(i).moved(shift),
                                              norm2(shift) == 0 ? receivers.row(i) : -1);
        }
      });
  const auto correction =
      NearCorrection<backends::run_length<ExecutionSpace, NodeRule::most>>::of(network.field, rule);
  detail::reduce_along_curve(call, space, correction, detail::as_items(copies),
                             detail::as_items(network.segments), detail::as_items(corrections),
                             Sum{}, arena.stage(0, 1));
  detail::for_each(
      "pairfold::dislocation::corrections", space, loads.size(), KOKKOS_LAMBDA(std::int64_t i) {
        Load sum{};
        for (std::int64_t copy = firsts(i); copy < firsts(i + 1); ++copy) sum += corrections(copy);
        loads(i) = network.stress_unit / network.scale(0) * sum;
      });
}

template <class ExecutionSpace>
Approximation sum_from_nodes(const detail::Call& call, const ExecutionSpace& space,
                             const Solid& solid, const Receivers& receivers, Span<Load, 1> loads,
                             double tolerance, double resolution,
                             const std::function<double()>& peak_force, const Options& options) {
  const std::int64_t count = loads.size();
  const NodeRule rule = NodeRule::within(std::max(tolerance, resolution));
  Arena arena(space, options);
  const auto network = prepare_network<double>(call, space, arena, solid);
  const auto near = arena.take<Load>(count);
  const auto nodes = arena.take<double>(count * rule.count, 3);
  const auto stress = arena.take<double>(count * rule.count, 6);
  detail::for_each(
      "pairfold::dislocation::nodes", space, nodes.extent(0), KOKKOS_LAMBDA(std::int64_t at) {
        const Vector x = solid.lattice.at_home(receivers.lines(at / rule.count))
                             .at(rule.nodes[static_cast<int>(at % rule.count)]);
        for (int d = 0; d < 3; ++d) nodes(at, d) = x[d];
      });

  double done = 0;
  double work = 0;
  for (double allowed = tolerance / 2;;) {
    const double from = std::exchange(done, allowed > 0 ? done + 0.9 * (1 - done) : 1);
    const double summed = from == 0 ? 0.9 * done : done;
    const Approximation report = stress_at_points<ExecutionSpace, double>(
        call, space, network, nodes, stress, allowed, arena.stage(from, summed), resolution);
    // After the stress, which at once refuses lines that would have millions of near images.
    if (from == 0)
      correct_near_pairs(call, space, network, receivers, rule, near, arena.stage(summed, done));
    detail::for_each(
        "pairfold::dislocation::loads", space, count, KOKKOS_LAMBDA(std::int64_t i) {
          Load load = near(i);
          for (int n = 0; n < rule.count; ++n) {
            const Tensor sigma = Tensor::from([&](int c) { return stress(i * rule.count + n, c); });
            load += rule.weights[n] * load_at(rule.nodes[n], sigma, receivers.lines(i).burgers);
          }
          loads(i) = load;
        });
    const double peak = peak_force();
    work += report.work;
    if (tolerance == 0) return report;
    const double worst = report.error *
                         detail::largest_of(space, stress.size(), SizeOfValue{stress.data()}) *
                         detail::largest_of(space, count, Leverage{receivers.lines});
    const double error = worst > 0 ? worst / peak : 0;
    const double of_the_rule = rule.count < NodeRule::most ? rule.error() : 0;
    if (!(error + of_the_rule > tolerance)) {
      if (options.progress) call.report(options.progress, 1);
      return {error + of_the_rule > 0 ? Approximation::Method::far_field : report.method,
              error + of_the_rule, work};
    }
    allowed = std::min(allowed, report.error) * std::min(tolerance / error / 4, 0.2);
    if (allowed < resolution) allowed = 0;
  }
}

}  // namespace

Approximation loads_from_nodes(const detail::Call& call, const Space& space, const Solid& solid,
                               const Receivers& receivers, Span<Load, 1> loads, double tolerance,
                               double resolution, const std::function<double()>& peak_force,
                               const Options& options) {
  return space.visit([&](const auto& instance) {
    return sum_from_nodes(call, instance, solid, receivers, loads, tolerance, resolution,
                          peak_force, options);
  });
}

}  // namespace pairfold::dislocation
