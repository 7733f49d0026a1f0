#include "operators.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::detail::far_field {
namespace {

Point shape_of(const Cells& cells) {
  return cells.side / std::max({cells.side[0], cells.side[1], cells.side[2]});
}

class Maker {
 public:
  Maker(Sampler& sampler, const Structure& structure, const Cells& cells, int level,
        const Scales& scales, double error)
      : sampler_(sampler),
        structure_(structure),
        cells_(cells),
        scales_(scales),
        sides_(cells.sides_on(level)),
        reach_(std::max(1 << level, 8)) {
    made_ = {error,
             scales.signature,
             shape_of(cells),
             cells.orders_for(0.5 * cells.side, cells.typical(error)),
             {},
             {},
             {}};
    const Grid grid{{}, 0.5 * sides_, made_.orders, 0};
    for (int n = 0; n < grid.points(); ++n) nodes_.push_back(Chebyshev::on_host().point(grid, n));
  }

  SharedOperators make() {
    made_.sources = skeleton(false);
    made_.targets = structure_.even ? made_.sources : skeleton(true);
    if (!finite_) return nullptr;
    make_translations();
    return std::make_shared<const Operators>(std::move(made_));
  }

 private:
  int node_count() const { return static_cast<int>(nodes_.size()); }

  double scaled(const Samples& samples, int c, int w, std::int64_t at) const {
    return samples.of(structure_.channels[c], w)[at] / (scales_.channels[c] * scales_.weights[w]);
  }

  /// Half are on the boundary of the boxes that touch this one, where a harmonic kernel has its
  /// worst, and the rest thin out with distance.
  double distance_of(int sample) const {
    const double u = std::fmod(0.6180339887498949 * sample, 1.0);
    return u < 0.5 ? 1 : std::pow(reach_, std::pow(2 * u - 1, 2.5));
  }

  /// Its size is trusted once there are three times as many samples, or as many as there are
  /// places.
  Skeleton skeleton(bool of_targets) {
    const int own = of_targets ? structure_.channel_count() : structure_.weights;
    const int enough =
        cells_.axes() == 3 ? std::max(own * node_count(), 256) : 4 * own * node_count() + 32;
    for (int count = std::min(enough, std::max(10 * node_count() / made_.orders[0], 256));;
         count *= 2) {
      Dense seen = far_samples(of_targets, count);
      if (!finite_) return {};
      const LowRank factors = low_rank_in_blocks(std::move(seen), made_.error);
      if (count >= std::min(enough, 3 * factors.shares.rows))
        return {factors.pivots, interpolation_from(factors)};
    }
  }

  /// A row for each place of the box, as a source or as a target, and a column for each component
  /// at each of some points far from it.
  Dense far_samples(bool of_targets, int count) {
    const int own = of_targets ? structure_.channel_count() : structure_.weights;
    const int other = of_targets ? structure_.weights : structure_.channel_count();
    const double sign = of_targets ? -1 : 1;
    Points far(count);
    for (int i = 0; i < count; ++i) {
      const Point direction = on_faces(i, sides_);
      far[i] = Point::from(
          [&](int d) { return sign * 1.5 * distance_of(i) * direction[d] * sides_[d]; });
    }
    Points from_nodes = nodes_;
    for (Point& node : from_nodes) node = -sign * node;

    Dense seen(own * node_count(), other * count);
    sampler_.over(far, {Point{}}, from_nodes, structure_.weights,
                  [&](std::int64_t first, std::int64_t nodes, const Samples& samples) {
                    for (int at = 0; at < nodes * own * other; ++at) {
                      const int n = at / (own * other);
                      const int a = at / other % own;
                      const int b = at % other;
                      double* row = seen[a * node_count() + static_cast<int>(first) + n];
                      for (int i = 0; i < count; ++i) {
                        row[b * count + i] =
                            scaled(samples, of_targets ? a : b, of_targets ? b : a, n * count + i);
                      }
                    }
                  });
    measure_by_size(seen, count);
    return seen;
  }

  /// A far column serves the box's ancestors, which need the same digits of a smaller kernel.
  void measure_by_size(Dense& seen, int count) {
    std::vector<double> sizes(seen.columns);
    for (int j = 0; j < seen.columns; ++j) sizes[j] = std::pow(distance_of(j % count), -3);
    for (int i = 0; i < seen.rows; ++i) {
      for (int j = 0; j < seen.columns; ++j) sizes[j] = std::max(sizes[j], std::abs(seen[i][j]));
    }
    for (int i = 0; i < seen.rows; ++i) {
      for (int j = 0; j < seen.columns; ++j) seen[i][j] /= sizes[j];
      finite_ = finite_ && std::all_of(seen[i], seen[i] + seen.columns,
                                       [](double x) { return std::isfinite(x); });
    }
  }

  Points points_of(const Skeleton& skeleton, double sign) const {
    Points points;
    for (const int place : skeleton.places) points.push_back(sign * nodes_[place % node_count()]);
    return points;
  }

  /// The offsets of the boxes whose parents touch. Opposite ones are equally far from the two ends.
  std::vector<Cell> far_offsets() const {
    std::vector<Cell> offsets;
    for (int number = 0; number < 7 * 7 * 7; ++number) {
      const Cell offset{number % 7 - 3, number / 7 % 7 - 3, number / 49 - 3};
      bool apart = false;
      bool exists = true;
      for (int d = 0; d < 3; ++d) {
        apart = apart || std::abs(offset[d]) > 1;
        exists = exists && (offset[d] == 0 || sides_[d] > 0);
      }
      if (apart && exists) offsets.push_back(offset);
    }
    return offsets;
  }

  void make_translations() {
    const Skeleton& sources = made_.sources;
    const Skeleton& targets = made_.targets;
    if (sources.size() == 0 || targets.size() == 0) return;
    const std::vector<Cell> offsets = far_offsets();
    std::vector<Translation>& all = made_.translations;
    all.resize(offsets.size());
    Points shifts;
    for (std::size_t t = 0; t < (structure_.even ? all.size() / 2 : all.size()); ++t) {
      shifts.push_back(Point::from([&](int d) { return -offsets[t][d] * sides_[d]; }));
    }
    const auto factorise = [&](std::int64_t t, const Samples& samples, std::int64_t at) {
      Dense kernel(sources.size(), targets.size());
      for (int j = 0; j < sources.size(); ++j) {
        for (int i = 0; i < targets.size(); ++i) {
          kernel[j][i] = scaled(samples, targets.places[i] / node_count(),
                                sources.places[j] / node_count(), at++);
        }
      }
      const LowRank factors = low_rank(std::move(kernel), made_.error);
      all[t] = {offsets[t], transposed(factors.shares), factors.basis};
      if (structure_.even)
        all[all.size() - 1 - t] = {-offsets[t], transposed(factors.basis), factors.shares};
    };
    sampler_.over(
        points_of(targets, 1), points_of(sources, -1), shifts, structure_.weights,
        [&](std::int64_t first, std::int64_t count, const Samples& samples) {
          on_host_threads(count, [&](std::int64_t k) {
            factorise(first + k, samples, k * sources.size() * targets.size());
          });
        },
        8);
  }

  Sampler& sampler_;
  const Structure& structure_;
  const Cells& cells_;
  const Scales& scales_;
  Point sides_;
  double reach_;  // of the farthest sample, over the nearest
  Points nodes_;
  Operators made_;
  bool finite_ = true;
};

}  // namespace

Vec<int, 3> Cells::orders_for(const Point& half, double error) const {
  double gap = backends::infinity<double>;
  for (int d = 0; d < 3; ++d) gap = side[d] > 0 ? std::min(gap, side[d]) : gap;
  return Vec<int, 3>::from([&](int d) {
    if (half[d] == 0) return 1;
    const double gain = axes() == 1 ? std::acosh(1 + gap / half[d]) : std::asinh(gap / half[d]);
    return std::clamp(static_cast<int>(std::ceil(-std::log(error) / gain)), 2, most_order);
  });
}

bool alike(const std::vector<double>& signature, const std::vector<double>& other, double error) {
  return std::equal(signature.begin(), signature.end(), other.begin(), other.end(),
                    [&](double a, double b) { return std::abs(a - b) <= error / 30; });
}

bool Operators::serve(const Cells& cells, const Scales& scales, double allowed) const {
  return error == allowed && norm2(half - shape_of(cells)) < 1e-30 &&
         alike(signature, scales.signature, error);
}

SharedOperators make_operators(Sampler& sampler, const Structure& structure, const Cells& cells,
                               int level, const Scales& scales, double error) {
  return Maker(sampler, structure, cells, level, scales, error).make();
}

std::vector<Dense> shares_of_parent(const Operators& child, const Operators& parent,
                                    Skeleton Operators::*side) {
  const Skeleton& own = child.*side;
  const Chebyshev chebyshev = Chebyshev::on_host();
  const Grid whole{{}, parent.half, parent.orders, 0};
  const Dense by_place = transposed((parent.*side).shares);
  std::vector<Dense> all(8);
  on_host_threads(8, [&](std::int64_t octant) {
    const Point centre =
        Point::from([&](int d) { return ((octant >> d & 1) != 0 ? 0.5 : -0.5) * whole.half[d]; });
    const Grid part{centre, 0.5 * whole.half, child.orders, 0};
    Dense polynomials(own.size(), by_place.rows);
    for (int k = 0; k < own.size(); ++k) {
      Basis<1> basis{};
      basis.evaluate(chebyshev, whole,
                     [&](int) { return chebyshev.point(part, own.places[k] % part.points()); });
      double* row = polynomials[k] + std::ptrdiff_t{own.places[k] / part.points()} * whole.points();
      for (int n = 0; n < whole.points(); ++n) {
        const int across = n / whole.orders[0];
        row[n] = basis.values[0][n % whole.orders[0]][0] *
                 basis.values[1][across % whole.orders[1]][0] *
                 basis.values[2][across / whole.orders[1]][0];
      }
    }
    all[octant] = polynomials * by_place;
  });
  return all;
}

}  // namespace pairfold::detail::far_field
