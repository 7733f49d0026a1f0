// For kernels whose teams write rows of the caller's arrays themselves.
#pragma once

#include <cstdint>
#include <cstring>

#include <pairfold/detail/launch.hpp>

namespace pairfold::detail {

/// An array of any type and of up to four axes, whose rows are made of runs of bytes.
struct RawRows {
  char* data;
  Vec<std::int64_t, 4> extents{1, 1, 1, 1};
  Vec<std::int64_t, 4> strides{};
  std::int64_t run_bytes;

  template <class T, int Rank>
  explicit RawRows(const Span<T, Rank>& array)
      : data(reinterpret_cast<char*>(array.data())), run_bytes(sizeof(T)) {
    static_assert(Rank <= 4);
    for (int axis = Rank - 1; axis >= 0; --axis) {
      strides[axis] = array.stride(axis) * std::int64_t{sizeof(T)};
      if (axis > 0 && strides[axis] == run_bytes && extents[1] * extents[2] * extents[3] == 1) {
        run_bytes *= array.extent(axis);
      } else {
        extents[axis] = array.extent(axis);
      }
    }
  }

  KOKKOS_FUNCTION std::int64_t row_bytes() const {
    return extents[1] * extents[2] * extents[3] * run_bytes;
  }
};

/// Which rows a team has: `rows_per_team` neighbours in `order`, or in the array if that is empty.
struct RowOwners {
  RoundRobin round_robin;
  std::int64_t rows_per_team = 1;
  Span<const Index, 1> order = {};
};

/// Copies this rank's rows into their places, or else all others' rows out of theirs.
struct CopyRows {
  RawRows array;
  RowOwners owners;
  char* places;
  bool own;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t team = number / owners.rows_per_team;
    if (own != (team % owners.round_robin.ranks == owners.round_robin.rank)) return;
    const std::int64_t row = owners.order.size() > 0 ? owners.order(number) : number;
    char* place =
        places + array.row_bytes() * (owners.round_robin.place_of(team) * owners.rows_per_team +
                                      number % owners.rows_per_team);
    for (std::int64_t i = 0; i < array.extents[1]; ++i) {
      for (std::int64_t j = 0; j < array.extents[2]; ++j) {
        for (std::int64_t k = 0; k < array.extents[3]; ++k, place += array.run_bytes) {
          char* const run = array.data + dot(array.strides, {row, i, j, k});
          memcpy(own ? place : run, own ? run : place, array.run_bytes);
        }
      }
    }
  }
};

/// Gives every rank the rows that the others' teams have written.
template <class ExecutionSpace>
void gather_rows(const ExecutionSpace& space, const RawRows& array, const RowOwners& owners,
                 const Options& options) {
  const std::int64_t rows = array.extents[0];
  if (owners.round_robin.ranks == 1 || rows * array.row_bytes() == 0) return;
  Arena arena(space, options);
  const auto places =
      arena.take<char>(owners.round_robin.places() * owners.rows_per_team * array.row_bytes());
  for_each("pairfold::ranks::pack", space, rows, CopyRows{array, owners, places.data(), true});
  gather_blocks(arena, *options.communicator, places, rows);
  for_each("pairfold::ranks::unpack", space, rows, CopyRows{array, owners, places.data(), false});
}

}  // namespace pairfold::detail
