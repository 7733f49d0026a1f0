// All that a team knows of its members, in its scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include <pairfold/detail/picard/itinerary.hpp>
#include <pairfold/detail/picard/system.hpp>
#include <pairfold/detail/picard/threads.hpp>

namespace pairfold::detail::picard {

/// Decides when a frozen correction is evaluated again. Distances count in allowed errors.
template <class Real>
struct FrozenCorrection {
  int refreshes = 0;
  Real moved = 0;        // since the last refresh
  Real sensitivity = 0;  // the error from staleness per distance moved

  PAIRFOLD_INLINE bool stale() const { return refreshes < 2 || sensitivity * moved > 1; }

  /// Cheap sweeps go on until their error is small beside what the refresh will change.
  PAIRFOLD_INLINE bool due(Real error_left, Real whole) const {
    return stale() && error_left <= larger(Real{1}, Real{1e-5} * (refreshes > 0 ? moved : whole));
  }

  PAIRFOLD_INLINE void refreshed(Real effect) {
    sensitivity = effect / larger(moved, Real{1});
    moved = 0;
    ++refreshes;
  }
};

/// How the iteration on one segment is going.
template <class Real>
struct Sweeps {
  int total = 0;
  int count = 0;  // on the present value of the correction
  int most = 0;   // on any one
  int small_changes = 0;
  Real previous = 0;  // change, in allowed errors
  Real opening = 0;   // change of x
  FrozenCorrection<Real> frozen;
};

/// The members of a team attempt their segments together, each with its own start and length. One
/// that is not sweeping keeps its values, so it never matters what the others do.
enum class Phase : std::int32_t {
  vacant,
  taken,  // by a member that has not been read yet
  ready,  // for its next segment
  sweeping,
  waiting,  // for its correction, until no other member is sweeping
  settled,  // its segment has converged, or has later been accepted
  rejected,
};

template <class Real>
struct Slot {
  Carry carry;
  Sweeps<Real> sweeps;
  std::int64_t turn = 0;      // among the launch's members
  std::int64_t attempts = 0;  // left in this launch
  Member member{};
  Phase phase = Phase::vacant;

  // The segment being attempted.
  double t0 = 0;
  double h = 0;
  double boundary = 0;
  double growth = 0;       // of the length that it can afford
  double excess = 0;       // its estimated error over the one allowed
  bool cut_short = false;  // by a discontinuity
  bool foreseen = false;   // its length comes from its ellipse
  Status status = Status::finished;
  std::int64_t points = 0;  // at which its force is probed
  // The part of it that was run through.
  std::int64_t first_sample = 0;
  Real last_tau = 1;
};

/// Where each array starts. A row has a value for each node of each member, and a column has one
/// for each member.
template <class System>
struct ScratchMap {
  int d;
  int s;

  // Rows. The state comes first.
  KOKKOS_FUNCTION int force() const { return s; }
  KOKKOS_FUNCTION int folded() const { return force() + d; }
  KOKKOS_FUNCTION int product() const { return folded() + d; }
  KOKKOS_FUNCTION int series() const { return product() + d; }
  KOKKOS_FUNCTION int correction() const { return series() + s; }
  KOKKOS_FUNCTION int gradient() const { return correction() + (System::corrected ? d : 0); }
  /// Another state. `propagate` needs it, and the Jacobian, only for a transition matrix.
  KOKKOS_FUNCTION int trial() const { return gradient() + gradient_rows<System>; }
  /// For the Jacobian, or for a formula's values.
  KOKKOS_FUNCTION int work() const { return trial() + s; }

  // Columns. The state at the segment's start comes first.
  KOKKOS_FUNCTION int change() const { return s; }  // in the last sweep
  KOKKOS_FUNCTION int size() const { return 2 * s; }
  KOKKOS_FUNCTION int noise() const { return 3 * s; }
  KOKKOS_FUNCTION int per_error() const { return 4 * s; }
  /// The largest size so far, and the largest that a component which is still 0 was heading for.
  KOKKOS_FUNCTION int peak() const { return 5 * s; }
  KOKKOS_FUNCTION int reach() const { return 6 * s; }
  KOKKOS_FUNCTION int variation() const { return 7 * s; }  // a column of the transition matrix
  KOKKOS_FUNCTION int force_noise() const { return 8 * s; }
  KOKKOS_FUNCTION int half_step() const { return force_noise() + d; }
  KOKKOS_FUNCTION int depth() const { return half_step() + 1; }
  KOKKOS_FUNCTION int ellipse() const { return depth() + 1; }
  KOKKOS_FUNCTION int columns() const { return ellipse() + 5; }
};

template <class System>
struct Scratch {
  using Real = typename System::Real;
  static constexpr int alignment = 64;
  /// Enough for the widest pack, so that one can be loaded for a lone member too.
  static constexpr int mask_length = 16;

  const System* system;
  TableLayout<Real> layout;
  const Real* tables;
  int members;

  Rows<Real> rows{};
  Rows<Real> columns{};
  Real* active = nullptr;  // 1 for each member whose rows a sweep may change, and else 0
  Real* probes = nullptr;  // for the search for one member's events
  double* times = nullptr;
  double* trial_times = nullptr;
  Index* indices = nullptr;  // each item's member
  Slot<Real>* slots = nullptr;

  PAIRFOLD_INLINE int dimension() const { return system->dimension(); }
  PAIRFOLD_INLINE int components() const { return System::order * dimension(); }
  PAIRFOLD_INLINE ScratchMap<System> at() const { return {dimension(), components()}; }

  /// Lays the arrays out from `memory`, which may be null, and returns the bytes that they take.
  PAIRFOLD_INLINE std::size_t place(char* memory, bool with_transition) {
    std::size_t bytes = 0;
    const auto take = [&](auto*& array, std::size_t count) {
      using Pointer = std::remove_reference_t<decltype(array)>;
      if (memory != nullptr) array = reinterpret_cast<Pointer>(memory + bytes);
      bytes += (count * sizeof(*array) + alignment - 1) / alignment * alignment;
    };
    rows.length = layout.row() * members;
    columns.length = members;
    const std::size_t items = rows.length;
    const int jacobian = with_transition ? dimension() * components() : 0;
    const bool has_trial = with_transition || !System::built_in;
    take(active, mask_length);
    take(slots, members);
    take(columns.data, static_cast<std::size_t>(at().columns()) * members);
    take(probes, System::eventful ? (components() + 2 * event_count<System>)*probe_nodes : 0);
    take(times, items);
    take(trial_times, System::built_in ? 0 : items);
    take(indices, items);
    take(rows.data,
         items * (has_trial ? at().work() + jacobian + system->work_rows() : at().trial()));
    return bytes;
  }
};

}  // namespace pairfold::detail::picard
