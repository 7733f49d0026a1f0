// The kernel summed over the images that do not touch a top box, for each offset of two top boxes.
//
// A sum that is cut off by a smooth enough window has the Fourier coefficients of the endless one,
// by Poisson's formula, except for the mean along the periodic axes. The rest of that mean is an
// integral, which is taken over shells that double in size, and then as a geometric series.
#pragma once

#include <memory>
#include <vector>

#include "far_field/regular/structure.hpp"

namespace pairfold::detail::far_field {

/// A value for each entry of the kernel (channel, then weight) at each point of a grid.
struct Table {
  Vec<int, 3> sizes{};
  int entries = 0;
  std::vector<double> values;  // entry, z, y, x

  Table() = default;
  Table(const Vec<int, 3>& along, int entry_count)
      : sizes(along), entries(entry_count), values(static_cast<std::size_t>(entries) * points()) {}

  std::size_t points() const { return std::size_t{1} * sizes[0] * sizes[1] * sizes[2]; }
  std::size_t place(int entry, int x, int y, int z) const {
    return ((std::size_t{1} * entry * sizes[2] + z) * sizes[1] + y) * sizes[0] + x;
  }
};

/// The shares of the kernel by which a table's interpolation and its window may err.
struct Fineness {
  double error;
  double window;
};

struct LatticeSum {
  Cells cells;
  Fineness fineness;
  /// The kernel at a few images, by which a plan knows it again.
  std::vector<double> signature;

  /// Along each axis it has the Chebyshev points of each offset in turn. They span the differences
  /// of two points in boxes that are so far apart.
  Table table;
  Vec<int, 3> orders;
  /// For each of the kernel's weights, whether the sum is endless unless they add up to zero.
  std::vector<bool> must_cancel;
};

using SharedLattice = std::shared_ptr<const LatticeSum>;

/// How many offsets there are along an axis, and the number of that from one top box to another.
int offset_count(const Cells& cells, int axis);
int offset_number(const Cells& cells, int axis, int source, int target);

/// Takes it from `kept` if it is there. Throws if it diverges whatever the weights add up to.
SharedLattice lattice_sum(const Problem& problem, Sampler& sampler, const Structure& structure,
                          const Cells& cells, Fineness fineness,
                          const std::vector<SharedLattice>& kept);

/// The samples of the kernel that it takes, nearly.
double lattice_samples(const Cells& cells, Fineness fineness);

}  // namespace pairfold::detail::far_field
