#include "lattice_sum.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "series.hpp"
#include "window.hpp"

namespace pairfold::detail::far_field {
namespace {

/// The images within this many boxes are summed at all of the table's points. Those beyond are
/// smoother, so they are summed at fewer.
constexpr int inner_rings = 3;
constexpr int most_shells = 48;

/// A coordinate of a difference. A sample counts with the product of its three outer weights, less
/// that of the inner ones.
struct Coordinate {
  double x;
  int place;  // in the table
  double outer;
  double inner;
};

struct Axis {
  std::vector<Coordinate> samples;
  int places = 1;
};
using Axes = std::array<Axis, 3>;

double shortest_period(const Cells& cells) {
  double shortest = backends::infinity<double>;
  for (int d = 0; d < 3; ++d)
    shortest = cells.period[d] > 0 ? std::min(shortest, cells.period[d]) : shortest;
  return shortest;
}

/// It is flat over every image that the tree sums.
Window first_window(const Cells& cells, double error) {
  return {2 * std::max({cells.side[0], cells.side[1], cells.side[2]}), shortest_period(cells),
          error};
}

class LatticeMaker {
 public:
  LatticeMaker(const Problem& problem, Sampler& sampler, const Structure& structure,
               const Cells& cells, Fineness fineness)
      : problem_(problem),
        sampler_(sampler),
        structure_(structure),
        cells_(cells),
        fineness_(fineness),
        entries_(structure.channel_count() * structure.weights),
        orders_(cells.orders_for(cells.taken, fineness.error)),
        outer_orders_(cells.orders_for(cells.taken / inner_rings, fineness.error)) {}

  LatticeSum make(std::vector<double> signature) {
    Table table = sum_over(each_axis([&](int d) {
      return images_along(d, orders_[d], (inner_rings + 1) * cells_.side[d], [](double, int boxes) {
        return std::pair<double, double>{std::abs(boxes) <= inner_rings, std::abs(boxes) <= 1};
      });
    }));
    for (int e = 0; e < entries_; ++e) sizes_.push_back(size_of(table, e));

    Window window = first_window(cells_, fineness_.window);
    Table outer = sum_over(each_axis([&](int d) {
      return images_along(d, outer_orders_[d],
                          std::max(window.reach(), (inner_rings + 1) * cells_.side[d]),
                          [&](double x, int boxes) {
                            return std::pair<double, double>{cells_.period[d] > 0 ? window(x) : 1,
                                                             std::abs(boxes) <= inner_rings};
                          });
    }));
    double step = shortest_period(cells_);
    const double longest = std::max({cells_.period[0], cells_.period[1], cells_.period[2]});
    for (; step < longest; step *= 2, window = window.doubled())
      add_to(outer, sum_over(shell(window, step, false)));
    const std::vector<bool> diverges = add_tail(outer, window, step);

    for (int d = 0; d < 3; ++d) outer = refined(outer, d);
    add_to(table, outer);
    std::vector<bool> must_cancel(structure_.weights);
    for (int e = 0; e < entries_; ++e) {
      if (!diverges[e]) continue;
      must_cancel[e % structure_.weights] = true;
      remove_mean(table, e);
    }
    return {cells_, fineness_, std::move(signature), std::move(table), orders_, must_cancel};
  }

 private:
  template <class Function>
  static Axes each_axis(const Function& function) {
    return {function(0), function(1), function(2)};
  }

  static double size_of(const Table& table, int entry) {
    double size = 0;
    for (std::size_t at = 0; at < table.points(); ++at)
      size = std::max(size, std::abs(table.values[entry * table.points() + at]));
    return size;
  }

  /// The window leaves an arbitrary constant in a sum that diverges.
  static void remove_mean(Table& table, int entry) {
    double* first = &table.values[table.place(entry, 0, 0, 0)];
    double* end = first + table.points();
    const double mean = std::accumulate(first, end, 0.0) / static_cast<double>(table.points());
    std::for_each(first, end, [&](double& value) { value -= mean; });
  }

  /// The table's points and their images within reach. `weigh` is told how many boxes away each is.
  template <class Weigh>
  Axis images_along(int d, int order, double reach, const Weigh& weigh) const {
    const int count = cells_.counts[d];
    const bool periodic = cells_.period[d] > 0;
    const int images = periodic ? static_cast<int>(reach / cells_.period[d]) + 2 : 0;
    Axis axis{{}, offset_count(cells_, d) * order};
    for (int place = 0; place < axis.places; ++place) {
      const double within = cells_.taken[d] * Chebyshev::on_host().of_order(order)[place % order].x;
      for (int image = -images; image <= images; ++image) {
        const int boxes = place / order + (periodic ? image * count : 1 - count);
        const double x = boxes * cells_.side[d] + within;
        const auto [outer, inner] = weigh(x, boxes);
        if (outer != 0 || inner != 0) axis.samples.push_back({x, place, outer, inner});
      }
    }
    return axis;
  }

  /// Between a window and its double. Along an axis whose period is no longer than `step`, the sum
  /// is an integral by the trapezoid rule, and the same at every point.
  Axes shell(const Window& window, double step, bool on_the_axes) const {
    const Window wider = window.doubled();
    return each_axis([&](int d) {
      const double period = cells_.period[d];
      if (period == 0 && on_the_axes) return Axis{{{0, 0, 1, 1}}};
      if (period == 0 || period > step) {
        return images_along(d, outer_orders_[d], wider.reach(), [&](double x, int) {
          return period > 0 ? std::pair{wider(x), window(x)} : std::pair{1.0, 1.0};
        });
      }
      Axis axis;
      // Half steps resolve a kernel that fades away within the shell.
      const double half = step / 2;
      const auto last = static_cast<int>(wider.reach() / half);
      for (int n = -last; n <= last; ++n) {
        axis.samples.push_back(
            {n * half, 0, wider(n * half) * half / period, window(n * half) * half / period});
      }
      return axis;
    });
  }

  /// Also leaves the sum of the terms' sizes for each entry and point, at its largest.
  Table sum_over(const Axes& axes) {
    std::array<Points, 3> points;
    for (int d = 0; d < 3; ++d) {
      for (const Coordinate& sample : axes[d].samples) points[d].emplace_back()[d] = sample.x;
    }
    Table table({axes[0].places, axes[1].places, axes[2].places}, entries_);
    gross_.assign(entries_, 0);
    const auto add_line = [&](int e, const double* values, const Coordinate& y,
                              const Coordinate& z) {
      double* line = &table.values[table.place(e, 0, y.place, z.place)];
      double gross = 0;
      for (const Coordinate& x : axes[0].samples) {
        const double weight = x.outer * (y.outer * z.outer) - x.inner * (y.inner * z.inner);
        const bool counts = x.outer != x.inner || y.outer != y.inner || z.outer != z.inner;
        const double term =
            counts && weight != 0 ? weight * *values : 0;  // the kernel may be infinite here
        line[x.place] += term;
        gross += std::abs(term);
        ++values;
      }
      gross_[e] += gross / static_cast<double>(table.points());
    };
    sampler_.over(points[0], points[1], points[2], structure_.weights,
                  [&](std::int64_t first, std::int64_t count, const Samples& samples) {
                    for (int e = 0; e < entries_; ++e) {
                      const double* values = samples.of(structure_.channels[e / structure_.weights],
                                                        e % structure_.weights);
                      for (std::int64_t k = first; k < first + count; ++k) {
                        for (const Coordinate& y : axes[1].samples) {
                          add_line(e, values, y, axes[2].samples[k]);
                          values += points[0].size();
                        }
                      }
                    }
                  });
    return table;
  }

  /// A part with one point along an axis is the same all along it.
  static void add_to(Table& table, const Table& part) {
    double* value = table.values.data();
    for (int e = 0; e < table.entries; ++e) {
      for (int z = 0; z < table.sizes[2]; ++z) {
        for (int y = 0; y < table.sizes[1]; ++y) {
          const double* line = &part.values[part.place(e, 0, y % part.sizes[1], z % part.sizes[2])];
          for (int x = 0; x < table.sizes[0]; ++x) *value++ += line[x % part.sizes[0]];
        }
      }
    }
  }

  /// Adds the shells that are the same along all periodic axes. Each is a constant, and a change
  /// along the other axes. Returns for each entry whether the constants diverge.
  std::vector<bool> add_tail(Table& table, Window window, double step) {
    std::vector<ShellSeries> constants(entries_);
    std::vector<ShellSeries> changes(entries_);
    const auto any_open = [](const std::vector<ShellSeries>& all) {
      return std::any_of(all.begin(), all.end(),
                         [](const ShellSeries& series) { return series.open(); });
    };
    Table tail;
    for (int number = 0; number < most_shells && (any_open(constants) || any_open(changes));
         ++number) {
      const Table on_axes = sum_over(shell(window, step, true));
      const std::vector<double> gross_on_axes = gross_;
      const bool has_free_axes = cells_.axes() > int{cells_.period[0] > 0} +
                                                     int{cells_.period[1] > 0} +
                                                     int{cells_.period[2] > 0};
      if (any_open(changes)) tail = has_free_axes ? sum_over(shell(window, step, false)) : on_axes;
      for (int e = 0; e < entries_; ++e) {
        const double rounding = 4 * problem_.form.rounding + 1e-14;
        const double* first = &tail.values[tail.place(e, 0, 0, 0)];
        std::vector<double> change(first, first + tail.points());
        for (double& value : change) value -= on_axes.values[e];
        constants[e].add({on_axes.values[e]}, rounding * gross_on_axes[e],
                         fineness_.error * sizes_[e], fineness_.error);
        changes[e].add(change, rounding * gross_[e], fineness_.error * sizes_[e], fineness_.error);
      }
      window = window.doubled();
      step *= 2;
    }

    std::vector<bool> diverges(entries_);
    for (int e = 0; e < entries_; ++e) {
      diverges[e] = constants[e].state() != ShellSeries::State::converged;
      // Weights that cancel take away two powers of the distance, or a factor of 4 from each shell.
      const bool too_fast = diverges[e] && constants[e].ratio() > 4.5;
      if (too_fast || changes[e].state() != ShellSeries::State::converged) {
        problem_.call.fail(
            "the periodic sum diverges, since the formula does not fade quickly enough with "
            "distance");
      }
      const double constant = diverges[e] ? 0 : constants[e].sum()[0];
      for (std::size_t at = 0; at < tail.points(); ++at)
        tail.values[e * tail.points() + at] = constant + changes[e].sum()[at];
    }
    add_to(table, tail);
    return diverges;
  }

  /// From the outer order to the table's own, along one axis.
  Table refined(const Table& coarse, int d) const {
    const int from = outer_orders_[d];
    const int to = orders_[d];
    const std::vector<double> polynomials =
        polynomials_at(from, to, [&](int k) { return Chebyshev::on_host().of_order(to)[k].x; });
    Vec<int, 3> sizes = coarse.sizes;
    sizes[d] = sizes[d] / from * to;
    Table fine(sizes, entries_);
    const std::size_t stride = d == 0 ? 1 : d == 1 ? sizes[0] : sizes[0] * sizes[1];
    for (std::size_t at = 0; at < fine.values.size(); ++at) {
      const std::size_t k = at / stride % to;
      const double* known = &coarse.values[at / stride / to * from * stride + at % stride];
      for (int i = 0; i < from; ++i)
        fine.values[at] += polynomials[k * from + i] * known[i * stride];
    }
    return fine;
  }

  const Problem& problem_;
  Sampler& sampler_;
  const Structure& structure_;
  const Cells& cells_;
  Fineness fineness_;
  int entries_;
  Vec<int, 3> orders_;
  Vec<int, 3> outer_orders_;
  std::vector<double> sizes_;
  std::vector<double> gross_;
};

std::vector<double> signature_of(Sampler& sampler, const Structure& structure, const Cells& cells) {
  Points probes;
  for (int i = 0; i < 32; ++i) {
    probes.push_back(Point::from(
        [&](int d) { return std::exp2(i / 4.0) * on_faces(i, cells.side)[d] * cells.side[d]; }));
  }
  std::vector<double> signature;
  sampler.over(
      probes, {Point{}}, {Point{}}, structure.weights,
      [&](std::int64_t, std::int64_t, const Samples& samples) { signature = samples.values; });
  return signature;
}

}  // namespace

int offset_count(const Cells& cells, int axis) {
  return cells.period[axis] > 0 ? cells.counts[axis] : 2 * cells.counts[axis] - 1;
}

int offset_number(const Cells& cells, int axis, int source, int target) {
  const int count = cells.counts[axis];
  return cells.period[axis] > 0 ? (target - source + count) % count : target - source + count - 1;
}

SharedLattice lattice_sum(const Problem& problem, Sampler& sampler, const Structure& structure,
                          const Cells& cells, Fineness fineness,
                          const std::vector<SharedLattice>& kept) {
  std::vector<double> signature = signature_of(sampler, structure, cells);
  for (const SharedLattice& known : kept) {
    const Cells& own = known->cells;
    const bool same_boxes =
        norm2(own.counts - cells.counts) == 0 && norm2(own.period - cells.period) == 0 &&
        norm2(own.side - cells.side) == 0 && norm2(own.taken - cells.taken) == 0;
    if (same_boxes && known->fineness.error == fineness.error &&
        known->fineness.window == fineness.window && known->signature == signature)
      return known;
  }
  return std::make_shared<const LatticeSum>(
      LatticeMaker(problem, sampler, structure, cells, fineness).make(std::move(signature)));
}

double lattice_samples(const Cells& cells, Fineness fineness) {
  const Vec<int, 3> orders = cells.orders_for(cells.taken / inner_rings, fineness.error);
  const double reach = first_window(cells, fineness.window).reach();
  double samples = 2;
  for (int d = 0; d < 3; ++d) {
    samples *=
        orders[d] * (cells.period[d] > 0 ? 2 * reach / cells.side[d] : offset_count(cells, d));
  }
  return samples;
}

}  // namespace pairfold::detail::far_field
