// The arrays that the steps of a transform share, and the loop over them.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <vector>

#include <pairfold/detail/launch.hpp>
#include <pairfold/span.hpp>

namespace pairfold::kk {

/// Frequencies on the device: stored, or first + j.
struct Frequencies {
  const double* stored = nullptr;
  double first = 0;
  Index count = 0;

  PAIRFOLD_INLINE double operator()(Index j) const {
    return stored != nullptr ? stored[j] : first + j;
  }

  /// How many are below `value`, if they rise.
  KOKKOS_FUNCTION Index count_below(double value) const {
    Index low = 0;
    for (Index high = count; low < high;) {
      const Index middle = low + (high - low) / 2;
      if ((*this)(middle) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
};

/// An array that a plan keeps.
template <class T, class ExecutionSpace>
using Table = Kokkos::View<T*, typename ExecutionSpace::memory_space>;

template <class T, class ExecutionSpace>
Table<T, ExecutionSpace> make_table(const ExecutionSpace& /*space*/, std::int64_t count) {
  return Table<T, ExecutionSpace>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, "pairfold::kramers_kronig::table"), count);
}

template <class ExecutionSpace>
Table<double, ExecutionSpace> upload(const ExecutionSpace& space,
                                     const std::vector<double>& values) {
  auto table = make_table<double>(space, static_cast<std::int64_t>(values.size()));
  detail::transfer<false>(space, table.data(), values.data(), values.size());
  return table;
}

template <class T>
Span<T, 2> with_columns_reversed(const Span<T, 2>& array) {
  if (array.size() == 0) return array;
  return {&array(0, array.extent(1) - 1),
          array.extents(),
          {array.stride(0), -array.stride(1)},
          array.reach()};
}

/// A CPU thread takes a run of columns, which spares a division for each and lets them vectorise.
template <class Function, int Run>
struct RunOfColumns {
  Function function;
  Index columns;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const std::int64_t runs = detail::divide_up(columns, Run);
    const auto row = static_cast<Index>(number / runs);
    const auto first = static_cast<Index>(number % runs * Run);
    const Function local = function;  // no store can change a copy, so it stays in registers
    backends::for_each_independent(0, detail::smaller(Run, columns - first), [&](std::int64_t i) {
      local(row, first + static_cast<Index>(i));
    });
  }
};

/// Runs function(row, column) for each cell, none of which reads what another writes.
template <class ExecutionSpace, class Function>
void for_each_cell(const char* label, const ExecutionSpace& space, std::int64_t rows,
                   std::int64_t columns, const Function& function) {
  constexpr int run = backends::runs_on_host<ExecutionSpace> ? 512 : 1;
  detail::for_each(label, space, rows * detail::divide_up(columns, run),
                   RunOfColumns<Function, run>{function, static_cast<Index>(columns)});
}

}  // namespace pairfold::kk
