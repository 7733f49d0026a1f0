#include "far_images.hpp"

#include <algorithm>
#include <numeric>

#include "far_field/regular/leaves.hpp"
#include "far_field/regular/matrix.hpp"

namespace pairfold::detail::far_field {
namespace {

/// Of the second result. Its window is much wider, since a kernel that fades within the window errs
/// nearly alike under two that are close.
Fineness finer_than(double allowed) {
  return {std::max(allowed / 8, 1e-15), std::pow(allowed / 8, 1.3)};
}

Vec<int, 3> grid_orders(const Cells& cells, double error) {
  return cells.orders_for(0.5 * cells.taken, cells.typical(error));
}

/// Some of a top box's sources.
struct Piece {
  int top;
  Run members[1];
};

template <class Shape>
struct GatherPieces {
  Anterpolation<Shape> anterpolate;
  Cells cells;
  Vec<int, 3> orders;
  Span<const Piece, 1> pieces;
  int threads_per_piece;
  Span<double, 3> grids;  // piece, weight, node

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t number = thread / threads_per_piece;
    const Piece piece = pieces(number);
    anterpolate(cells.top_grid(cells.cell_of(piece.top), orders), piece.members,
                static_cast<int>(thread % threads_per_piece),
                [&](int w, int node, double weight) { grids(number, w, node) = weight; });
  }
};

struct TopField {
  Cells cells;
  Vec<int, 3> orders;
  Span<double, 3> known;  // top box, channel, node

  KOKKOS_FUNCTION static Cell top_cell(const Box& leaf) {
    return Cell::from([&](int d) { return leaf.cell[d] >> leaf.level; });
  }
  KOKKOS_FUNCTION Grid grid(const Box& leaf) const {
    return cells.top_grid(top_cell(leaf), orders);
  }

  template <class Body>
  PAIRFOLD_INLINE void for_each_channel(Index /*number*/, const Box& leaf, const Body& body) const {
    for (int c = 0; c < known.extent(1); ++c)
      body(c, &known(cells.top_of(top_cell(leaf)), c, 0), 1.0);
  }
};

struct SizeOfDifference {
  const double* first;
  const double* second;  // or none

  KOKKOS_FUNCTION double operator()(std::int64_t i) const {
    return std::abs(first[i] - (second != nullptr ? second[i] : 0));
  }
};

struct ClearSums {
  double* sums;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const { sums[i] = 0; }
};

/// Convolves weights on a grid with a table of the difference, one axis at a time.
class Convolution {
 public:
  Convolution(const Vec<int, 3>& grid, const Vec<int, 3>& table) : q_(grid), p_(table) {
    for (int d = 0; d < 3; ++d) {
      const ChebyshevPoint* nodes = Chebyshev::on_host().of_order(q_[d]);
      polynomials_[d] = polynomials_at(p_[d], q_[d] * q_[d], [&](int pair) {
        return (nodes[pair / q_[d]].x - nodes[pair % q_[d]].x) / 2;
      });
    }
  }

  /// The weights summed along x, for each point of the table and each target along it.
  /// Row (source z, source y, table x), column target x.
  Dense along_x(const double* weights) const {
    Dense sums(q_[2] * q_[1] * p_[0], q_[0]);
    for (int row = 0; row < sums.rows; ++row) {
      for (int pair = 0; pair < q_[0] * q_[0]; ++pair) {
        sums[row][pair / q_[0]] += polynomials_[0][pair * p_[0] + row % p_[0]] *
                                   weights[row / p_[0] * q_[0] + pair % q_[0]];
      }
    }
    return sums;
  }

  /// `first` is the table's point at which the offset of the two boxes starts.
  void add(const Table& table, int entry, const Vec<int, 3>& first, const Dense& weights,
           double* field) const {
    Dense known(p_[2], p_[1] * p_[0]);
    for (int line = 0; line < p_[2] * p_[1]; ++line) {
      std::copy_n(&table.values[table.place(entry, first[0], first[1] + line % p_[1],
                                            first[2] + line / p_[1])],
                  p_[0], known[line / p_[1]] + std::ptrdiff_t{line % p_[1]} * p_[0]);
    }
    Dense plane(1, known.columns + 8);
    std::vector<double> lines((std::size_t{1} * q_[1] * q_[1]) * padded_row(p_[0]));
    Dense sums(q_[2] * q_[1], q_[0]);
    for (int z = 0; z < q_[2] * q_[2]; ++z) {
      multiply<false>(
          1, [&](int) { return &polynomials_[2][std::size_t{1} * z * p_[2]]; },
          {known[0], p_[2], known.columns, known.stride()}, [&](int) { return plane[0]; });
      const auto line = [&](int y) { return &lines[std::size_t{1} * y * padded_row(p_[0])]; };
      multiply<false>(
          q_[1] * q_[1], [&](int y) { return &polynomials_[1][std::size_t{1} * y * p_[1]]; },
          {plane[0], p_[1], p_[0], p_[0]}, line);
      for (int source = 0; source < q_[1]; ++source) {
        multiply<true>(
            q_[1], [&](int y) { return line(y * q_[1] + source); },
            {weights[(z % q_[2] * q_[1] + source) * p_[0]], p_[0], q_[0], weights.stride()},
            [&](int y) { return sums[z / q_[2] * q_[1] + y]; });
      }
    }
    for (int node = 0; node < sums.rows * q_[0]; ++node)
      field[node] += sums[node / q_[0]][node % q_[0]];
  }

 private:
  template <bool Add, class From, class To>
  static void multiply(int count, const From& from, const Factor& factor, const To& to) {
    RowProducts<backends::CpuShape>::multiply<Add>(0, count, from, factor, to);
  }

  Vec<int, 3> q_;
  Vec<int, 3> p_;
  /// The table's polynomials at the difference of each target's and each source's point.
  std::vector<double> polynomials_[3];
};

class ImageField {
 public:
  ImageField(const Problem& problem, const ImageSources& sources, const LatticeSum& lattice,
             const Options& options)
      : problem_(problem),
        sources_(sources),
        cells_(sources.tree.cells),
        lattice_(lattice),
        orders_(grid_orders(cells_, lattice.fineness.error)),
        nodes_(std::int64_t{orders_[0]} * orders_[1] * orders_[2]),
        arena_(problem.space, options),
        chebyshev_(Chebyshev::in(arena_)),
        tops_(arena_.download(sources.tree.boxes.slice(0, 0, cells_.count()))) {}

  void write(Span<double, 2> sums) {
    const std::vector<double> weights = gathered_weights();
    require_convergence(weights);
    const std::vector<double> known = exchanged(weights);
    const TopField field{
        cells_, orders_,
        arena_.upload(known.data(), arena_.take<double>(tops_.size(), sums.extent(0), nodes_))};
    problem_.launch("pairfold::far_field::clear", sums.size(), ClearSums{sums.data()});
    scatter_to_targets(problem_, chebyshev_, sources_.tree, sources_.near,
                       {0, sources_.lists.level_slots.back()}, field, sums);
  }

 private:
  /// Top box, weight, node.
  std::vector<double> gathered_weights() {
    const Form& form = problem_.form;
    const Index length = std::max(form.sources / 256, 1024);
    std::vector<Piece> pieces;
    for (int top = 0; top < cells_.count(); ++top) {
      const Run all = tops_[top].sources;
      for (Index first = all.begin; first < all.end; first += length)
        pieces.push_back({top, {{first, std::min(first + length, all.end)}}});
    }
    const auto grids = arena_.take<double>(pieces.size(), form.weights, nodes_);
    const auto on_device = arena_.lend(pieces);
    problem_.in_shape([&](const auto& instance, auto shape) {
      using Shape = decltype(shape);
      const int threads = Anterpolation<Shape>::threads(orders_, form.weights);
      for_each(
          "pairfold::far_field::gather", instance, on_device.size() * threads,
          GatherPieces<Shape>{{chebyshev_, sources_.tree.sources.points, sources_.near.weights},
                              cells_,
                              orders_,
                              on_device,
                              threads,
                              grids});
    });
    const std::vector<double> parts = arena_.download(grids);
    const std::size_t size = grids.stride(0);
    std::vector<double> weights(tops_.size() * size);
    for (std::size_t at = 0; at < parts.size(); ++at)
      weights[pieces[at / size].top * size + at % size] += parts[at];
    return weights;
  }

  void require_convergence(const std::vector<double>& weights) const {
    const Form& form = problem_.form;
    for (int w = 0; w < form.weights; ++w) {
      if (!lattice_.must_cancel[w % sources_.structure.weights]) continue;
      double net = 0;
      for (std::size_t top = 0; top < tops_.size(); ++top) {
        const double* first = &weights[(top * form.weights + w) * nodes_];
        net = std::accumulate(first, first + nodes_, net);
      }
      const double largest = problem_.space.visit([&](const auto& instance) {
        return largest_of(instance, form.sources,
                          SizeOfDifference{sources_.near.weights.layer(0, w).data(), nullptr});
      });
      // Weights that were rounded leave this much, which changes no output by more than the
      // tolerance.
      if (std::abs(net) >
          std::min(problem_.terms.tolerance, 1e-5) * largest * std::sqrt(form.sources)) {
        problem_.call.fail(
            "the periodic sum diverges unless the weights add up to 0, but they add up to " +
            number_text(net));
      }
    }
  }

  /// Top box, channel, node.
  std::vector<double> exchanged(const std::vector<double>& weights) const {
    const Form& form = problem_.form;
    const Structure& structure = sources_.structure;
    const Convolution convolution(orders_, lattice_.orders);
    std::vector<double> field(tops_.size() * form.channels * nodes_);
    for (int source = 0; source < cells_.count(); ++source) {
      for (int w = 0; w < form.weights && tops_[source].source_count() > 0; ++w) {
        const Dense summed =
            convolution.along_x(&weights[(std::int64_t{source} * form.weights + w) * nodes_]);
        const int channels = structure.channel_count();
        on_host_threads(std::int64_t{cells_.count()} * channels, [&](std::int64_t task) {
          const Box& target = tops_[task / channels];
          if (target.target_count() == 0) return;
          const auto c = static_cast<int>(task % channels);
          const auto first = Vec<int, 3>::from([&](int d) {
            return offset_number(cells_, d, tops_[source].cell[d], target.cell[d]) *
                   lattice_.orders[d];
          });
          const int channel = structure.channels[w / structure.weights * channels + c];
          convolution.add(lattice_.table, c * structure.weights + w % structure.weights, first,
                          summed, &field[(task / channels * form.channels + channel) * nodes_]);
        });
        problem_.pause();
      }
    }
    return field;
  }

  const Problem& problem_;
  const ImageSources& sources_;
  const Cells& cells_;
  const LatticeSum& lattice_;
  Vec<int, 3> orders_;
  std::int64_t nodes_;
  Arena arena_;
  Chebyshev chebyshev_;
  std::vector<Box> tops_;
};

}  // namespace

void sum_far_images(const Problem& problem, const ImageSources& sources, Sampler& sampler,
                    double allowed, std::vector<SharedLattice>& kept, FarImages& images,
                    const Options& options) {
  const auto lattice = [&](Fineness fineness) {
    return lattice_sum(problem, sampler, sources.structure, sources.tree.cells, fineness, kept);
  };
  kept = {lattice({std::max(allowed, 1e-14), std::pow(allowed, 1.1)}),
          lattice(finer_than(allowed))};
  Arena arena(problem.space, options);
  const Options stage = arena.silent_stage();
  const auto coarse = arena.take<double>(images.sums.extent(0), images.sums.extent(1));
  ImageField(problem, sources, *kept[0], stage).write(coarse);
  ImageField(problem, sources, *kept[1], stage).write(images.sums);
  images.allowed = allowed;
  images.error = problem.space.visit([&](const auto& instance) {
    return std::max(
        largest_of(instance, coarse.size(), SizeOfDifference{coarse.data(), images.sums.data()}),
        0.0);
  });
}

double far_images_cycles(const Problem& problem, const Cells& cells) {
  const Fineness fineness = finer_than(problem.terms.tolerance);
  const double error = fineness.error;
  const Vec<int, 3> q = grid_orders(cells, error);
  const Vec<int, 3> p = cells.orders_for(cells.taken, error);
  const double exchange =
      0.3 * q[2] * q[2] * q[1] * q[1] * p[0] * (p[1] + q[0]) * problem.form.channels;
  return 1.5 * (lattice_samples(cells, fineness) * (25 + problem.terms.pair_cycles) +
                exchange * cells.count() * cells.count());
}

}  // namespace pairfold::detail::far_field
