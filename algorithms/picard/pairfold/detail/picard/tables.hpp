// The Chebyshev nodes of one degree N, and the matrices that act on values at them.
//
// A row of values holds the nodes tau_j = cos(j pi / N) >= 0 in its first half, and -tau_j in its
// second; each half is padded by repeating its last node. So position 0 is a segment's end and
// position `half` its start. Folding a row into f(tau) + f(-tau) and f(tau) - f(-tau) separates
// even from odd, and turns each matrix into two of half its size.
#pragma once

#include <memory>

#include <pairfold/backends/pack.hpp>

namespace pairfold::detail::picard {

/// Nodes on each piece of a segment that is searched for events.
inline constexpr int probe_nodes = 16;

/// Half a row is padded to a multiple of this. Wider packs would leave a quarter of their lanes
/// idle at the default degree, so they serve only loops over whole rows.
inline constexpr int half_row_bytes = 32;

/// Offsets into one array. With P from the folded row's first half and Q from its second:
template <class Real>
struct TableLayout {
  static constexpr int padding = half_row_bytes / static_cast<int>(sizeof(Real));

  int degree = 0;

  KOKKOS_FUNCTION int pairs() const { return degree / 2 + 1; }
  KOKKOS_FUNCTION int half() const { return (pairs() + padding - 1) / padding * padding; }
  KOKKOS_FUNCTION int row() const { return 2 * half(); }

  KOKKOS_FUNCTION int nodes() const { return 0; }
  // For a march from node to node in the order of time:
  KOKKOS_FUNCTION int drifts() const { return row(); }  // the gap after a node
  KOKKOS_FUNCTION int kicks() const {
    return 2 * row();
  }  // about the mean of the gaps on either side
  KOKKOS_FUNCTION int numerov() const { return 3 * row(); }  // a twelfth of their product
  /// The gap before a node, over 2.
  KOKKOS_FUNCTION int half_gaps() const { return 4 * row(); }
  /// Two rows of numbers without a pattern, from 1 to 3 in size.
  KOKKOS_FUNCTION int jitter() const { return 5 * row(); }
  KOKKOS_FUNCTION int probes() const { return 7 * row(); }                  // rising from -1 to 1
  KOKKOS_FUNCTION int probe_fit() const { return probes() + probe_nodes; }  // node, coefficient

  // Each matrix has one row of weights for each pair of nodes.
  /// The integral from -1 to +-tau_j is Q_j + P_0 +- P_j.
  KOKKOS_FUNCTION int once() const { return probe_fit() + probe_nodes * probe_nodes; }
  /// The integral of that is P_j + Q_0 +- (Q_j + tau_j P_0).
  KOKKOS_FUNCTION int twice() const { return once() + pairs() * row(); }
  /// The coefficient of T_2j is P_j, and that of T_2j+1 is Q_j.
  KOKKOS_FUNCTION int fit() const { return twice() + pairs() * row(); }
  KOKKOS_FUNCTION int size() const { return fit() + pairs() * row(); }

  /// The position of the n-th node in the order of time.
  KOKKOS_FUNCTION int in_time(int n) const { return n < half() ? half() + n : row() - 1 - n; }
  KOKKOS_FUNCTION int coefficient(int k) const { return k % 2 * half() + k / 2; }
};

/// In host memory, aligned for packs. Each thread keeps those of its last degree.
template <class Real>
std::shared_ptr<const Real[]> host_tables(int degree);

}  // namespace pairfold::detail::picard
