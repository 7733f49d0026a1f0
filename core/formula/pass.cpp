#include "pass.hpp"

#include <algorithm>

#include <pairfold/backends/block_rows.hpp>

#include "kernels/interpreter.hpp"
#include "kernels/results.hpp"
#include "kernels/tabulate.hpp"
#include "ordering.hpp"
#include "parcel.hpp"

namespace pairfold::formula {
namespace {

using detail::divide_up;

struct SampleRows {
  Items items;
  Span<Index, 1> rows;

  KOKKOS_FUNCTION void operator()(std::int64_t n) const {
    rows(n) = items.row(static_cast<Index>(n * items.count / rows.size()));
  }
};

/// Halfway between the means of some targets and some sources, and so the same if they exchange
/// their roles. What is not finite counts as 0. It is rounded to an eighth or less of their range,
/// so that whole numbers keep exact distances.
template <class Real>
struct FindCentres {
  Span<Real, 3> targets;
  Span<Real, 3> sources;
  Span<Real, 2> centres;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t problem = number / centres.extent(1);
    const std::int64_t column = number % centres.extent(1);
    double low = backends::infinity<double>;
    double high = -low;
    const auto mean = [&](const Span<Real, 3>& sample) {
      double sum = 0;
      for (int n = 0; n < sample.extent(1); ++n) {
        const double x = detail::FiniteOrZero{}(sample(problem, n, column));
        sum += x;
        low = detail::smaller(low, x);
        high = detail::larger(high, x);
      }
      return sum / static_cast<double>(detail::larger<std::int64_t>(sample.extent(1), 1));
    };
    const double middle = (mean(targets) + mean(sources)) / 2;
    using backends::polynomial::bit_cast;
    const auto step = bit_cast<double>(bit_cast<std::uint64_t>((high - low) / 8) >> 52 << 52);
    centres(problem, column) =
        static_cast<Real>(step > 0 ? step * std::rint(middle / step) : middle);
  }
};

template <class ExecutionSpace, class Real>
class Tabulator {
  using Shape = backends::NarrowShapeFor<ExecutionSpace>;
  static constexpr int tile = tile_of<Shape, Real>;

 public:
  Tabulator(const detail::Call& call, const ExecutionSpace& space, Arena& arena,
            const Parcel& parcel, const Arrays<Real>& arrays)
      : call_(call), space_(space), arena_(arena), parcel_(parcel), arrays_(parcel(arrays)) {}

  void fill(const Code& code, const Items& items, Span<Real, 4> table, Index table_items) const {
    if (table.size() == 0) return;
    detail::League league{{table.extent(0) * table.extent(1)}};
    Tabulate<Shape, Real> kernel{parcel_(code.instructions), arrays_, items, table, table_items};
    kernel.cells = TeamCells<Real>::template take<Shape>(space_, arena_, code.slots * tile, league);
    detail::launch_teams<Shape>(call_, space_, league, kernel, {});
  }

  void fill(const Code& code, const Items& items, Span<Real, 3> table) const {
    const Span<Real, 4> tiled(
        table.data(), {table.extent(0), divide_up(items.count, tile), tile, table.extent(2)},
        {table.stride(0), tile * table.stride(1), table.stride(1), table.stride(2)}, table.reach());
    fill(code, items, tiled, items.count);
  }

  /// With a row for each item.
  Span<Real, 3> rows(const Code& code, Index problems, const Items& items) const {
    const auto table = arena_.take<Real>(problems, items.count, std::max(code.columns, 1));
    fill(code, items, table);
    return table;
  }

  /// With a cell for each tile and column.
  Span<Real, 4> tiles(const Code& code, Index problems, const Items& items) const {
    const std::int64_t count = divide_up(items.count, tile);
    const auto table = arena_.take<Real>(problems, count, code.columns, tile).transposed(2, 3);
    fill(code, items, table, static_cast<Index>(count * tile));
    return table;
  }

 private:
  const detail::Call& call_;
  const ExecutionSpace& space_;
  Arena& arena_;
  const Parcel& parcel_;
  Span<const Span<const Real, 4>, 1> arrays_;
};

template <class ExecutionSpace, class Real>
class PassOn {
  using Shape = backends::NarrowShapeFor<ExecutionSpace>;
  using Kernel = Interpreter<Shape, Real>;
  static constexpr int tile = Kernel::tile;

 public:
  PassOn(const detail::Call& call, const ExecutionSpace& space, const Program& program,
         const Pass<Real>& pass, const Options& options)
      : call_(call),
        space_(space),
        program_(program),
        pass_(pass),
        options_(options),
        arena_(space, options) {}

  void run() {
    // Their place is fixed before any kernel is given the list of arrays.
    const auto centres = arena_.take<Real>(pass_.problems, program_.uncentred.targets.columns);
    pass_.arrays.push_back({centres.data(),
                            {centres.extent(0), 1, centres.extent(1), 1},
                            {centres.stride(0), 0, 1, 0},
                            centres.reach()});
    const Program& p = program_;
    const Parcel parcel(arena_, pass_.arrays, p.channels, p.pairs.instructions,
                        p.tables.targets.instructions, p.tables.sources.instructions,
                        p.uncentred.targets.instructions, p.uncentred.sources.instructions,
                        p.positions.targets.instructions, p.positions.sources.instructions);
    const Tabulator<ExecutionSpace, Real> tabulator(call_, space_, arena_, parcel, pass_.arrays);
    if (centres.size() > 0) find_centres(tabulator, centres);

    Routes<Real> routes{pass_.listed, program_.horizon};
    if (program_.horizon != Horizon::none) {
      order_by_position(tabulator, routes);
    } else if (program_.keeps_lists) {
      pass_.sources.rows = scattered_order(space_, arena_, pass_.sources.count);
    }
    const auto targets = tabulator.tiles(program_.tables.targets, pass_.problems, pass_.targets);
    const auto sources = tabulator.rows(program_.tables.sources, pass_.problems, pass_.sources);
    if (program_.horizon != Horizon::none) {
      const BoundsIn<Real> bounds{sources.layer(0, 0).slice(1, program_.source_position, 3)};
      routes.tree = detail::box_tree(space_, arena_, bounds, 1, pass_.sources.count);
      routes.cutoff = static_cast<Real>(program_.cutoff);
    }

    const int rows = backends::rows_of_block<Shape>(program_.pairs.slots * tile * sizeof(Real));
    Kernel kernel{
        parcel(program_.pairs.instructions),
        parcel(program_.channels),
        targets,
        sources,
        pass_.sources,
        {pass_.problems, pass_.targets.count, pass_.sources.count, tile, pass_.sources.count},
        routes,
        program_.target_position,
        program_.keeps_lists ? pass_.k : 0,
        program_.accumulators,
        program_.pairs.slots,
        rows,
        false};
    if (selects(pass_.reduction)) {
      fold<Least<Real>>(kernel, kernel.folds.least);
    } else if (takes_exponentials(pass_.reduction)) {
      fold<Exponentials<Real>>(kernel, kernel.folds.exponentials);
    } else {
      fold<Sums<Real>>(kernel, kernel.folds.sums);
    }
  }

 private:
  void find_centres(const Tabulator<ExecutionSpace, Real>& tabulator, Span<Real, 2> centres) {
    const auto sample = [&](const Code& code, const Items& items) {
      const Index count = std::min(items.count, 32);
      const auto rows = arena_.take<Index>(count);
      detail::for_each("pairfold::formula::sample", space_, count, SampleRows{items, rows});
      return tabulator.rows(code, pass_.problems, {count, rows});
    };
    detail::for_each("pairfold::formula::centres", space_, centres.size(),
                     FindCentres<Real>{sample(program_.uncentred.targets, pass_.targets),
                                       sample(program_.uncentred.sources, pass_.sources), centres});
  }

  void order_by_position(const Tabulator<ExecutionSpace, Real>& tabulator, Routes<Real>& routes) {
    const auto targets = tabulator.rows(program_.positions.targets, 1, pass_.targets).layer(0, 0);
    const auto sources = tabulator.rows(program_.positions.sources, 1, pass_.sources).layer(0, 0);
    const auto along_curve = [&](const PositionIn<Real>& position) {
      return detail::order_along_curve(space_, arena_, position, position.table.extent(0),
                                       program_.axes);
    };
    pass_.out.rows = pass_.targets.rows =
        order_of(along_curve(positions_in(space_, arena_, targets)));
    const PositionIn<Real> of_source = positions_in(space_, arena_, sources);
    const detail::Curve curve = along_curve(of_source);
    pass_.sources.rows = order_of(curve);
    if (program_.horizon == Horizon::cutoff) return;
    routes.starts =
        places_on(space_, arena_, curve,
                  PositionIn<Real>{targets, of_source.core, pass_.targets.rows, Kernel::lanes},
                  divide_up(pass_.targets.count, tile) * Shape::threads, program_.axes);
  }

  template <class Reducer, class State>
  void fold(Kernel& kernel, detail::Partials<State>& partials) {
    detail::Tiling& tiling = kernel.tiling;
    const auto folds = static_cast<Index>(program_.channels.size()) * pass_.k;
    const bool takes_all = program_.horizon == Horizon::none && pass_.listed.of_tiles.size() == 0;
    if (takes_all && !program_.keeps_lists) tiling.split_sources<Shape>(folds * sizeof(State));

    const auto round_robin = detail::RoundRobin::among(options_.communicator, tiling.all_groups());
    const double visited =
        pass_.listed.pairs > 0
            ? pass_.listed.pairs / tiling.teams()
            : 1.0 * tile * std::min(tiling.sources_per_split, takes_all ? tiling.sources : 1 << 16);
    detail::League league{round_robin, static_cast<std::int64_t>(visited * program_.cost), 0,
                          tiling.splits_per_group};
    std::int64_t cells = program_.accumulators + std::int64_t{program_.pairs.slots} * kernel.rows;
    kernel.holds_targets = TeamCells<Real>::fits_scratch((cells + kernel.targets.extent(3)) * tile);
    if (kernel.holds_targets) cells += kernel.targets.extent(3);
    kernel.cells = TeamCells<Real>::template take<Shape>(space_, arena_, cells * tile, league);
    partials = {round_robin, arena_.take_briefly<State>(tiling.splits_per_group,
                                                        round_robin.places(), folds * tile)};
    detail::launch_teams<Shape>(call_, space_, league, kernel, options_.progress);

    detail::Tiling of_folds = tiling;
    of_folds.targets_per_tile = folds * tile;
    of_folds.targets = static_cast<Index>(tiling.target_tiles() * of_folds.targets_per_tile);
    using Write = WriteResults<Real, tile>;
    const Write write{pass_.out,      kernel.channels, kernel.targets,
                      tiling.targets, pass_.reduction, pass_.k};
    detail::merge<Shape>(
        space_, detail::Merge<Write, Unfinished<Reducer>, State>{write, {}, of_folds, partials},
        options_.communicator);
  }

  const detail::Call& call_;
  const ExecutionSpace& space_;
  const Program& program_;
  Pass<Real> pass_;
  const Options& options_;
  Arena arena_;
};

}  // namespace

template <class Real>
void run_pass(const detail::Call& call, const Space& space, const Program& program,
              const Pass<Real>& pass, const Options& options) {
  space.visit([&](const auto& instance) { PassOn(call, instance, program, pass, options).run(); });
}

template <class Real>
void tabulate(const detail::Call& call, const Space& space, const Code& code,
              const Arrays<Real>& arrays, const Items& items, Span<Real, 3> table,
              const Options& options) {
  Arena arena(space, options);
  const Parcel parcel(arena, arrays, code.instructions);
  space.visit([&](const auto& instance) {
    Tabulator(call, instance, arena, parcel, arrays).fill(code, items, table);
  });
}

template <class Real>
int tile_on(const Space& space) {
  return space.visit([](const auto& instance) {
    return tile_of<backends::NarrowShapeFor<std::decay_t<decltype(instance)>>, Real>;
  });
}

template void run_pass(const detail::Call&, const Space&, const Program&, const Pass<float>&,
                       const Options&);
template void run_pass(const detail::Call&, const Space&, const Program&, const Pass<double>&,
                       const Options&);
template void tabulate(const detail::Call&, const Space&, const Code&, const Arrays<float>&,
                       const Items&, Span<float, 3>, const Options&);
template void tabulate(const detail::Call&, const Space&, const Code&, const Arrays<double>&,
                       const Items&, Span<double, 3>, const Options&);
template int tile_on<float>(const Space&);
template int tile_on<double>(const Space&);

}  // namespace pairfold::formula
