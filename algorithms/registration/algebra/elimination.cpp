// An LDL^T factorisation of the upper triangle, by panels of rows. What the panels above take from
// a panel is one wide launch, and one team then finishes it row by row.
#include "elimination.hpp"

#include <algorithm>

namespace pairfold::registration {
namespace {

constexpr int padding = 16;

template <class Shape>
struct Elimination {
  static constexpr int lanes = Shape::run(padding);

  Matrix a;
  int count;
  int first = 0;  // the panel's rows
  int end = 0;

  KOKKOS_FUNCTION int groups() const { return static_cast<int>(a.stride(0)) / lanes; }

  /// Takes the rows from `begin` up to `stop` out of some columns of a later one.
  PAIRFOLD_INLINE void subtract(int row, int group, int begin, int stop) const {
    if ((group + 1) * lanes <= row) return;
    Vec<double, lanes> sums{};
    for (int k = begin; k < detail::smaller(stop, count); ++k) {
      const double factor = a(k, row) / a(k, k);
      const double* above = &a(k, group * lanes);
      detail::unroll<lanes>([&](int lane) { sums[lane] += factor * above[lane]; });
    }
    double* own = &a(row, group * lanes);
    detail::unroll<lanes>([&](int lane) { own[lane] -= sums[lane]; });
  }
};

template <class Shape>
struct SubtractPanels : Elimination<Shape> {
  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    const auto row = static_cast<int>(this->first + at / this->groups());
    this->subtract(row, static_cast<int>(at % this->groups()), 0, this->first);
  }
};

template <class Shape>
struct FinishPanel : Elimination<Shape> {
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t /*only*/) const {
    for (int row = this->first + 1; row < this->end; ++row) {
      Shape::for_each_cell(team, 1, this->groups(),
                           [&](int, int group) { this->subtract(row, group, this->first, row); });
      Shape::barrier(team);
    }
  }
};

template <class Shape>
struct SubstituteBack {
  Matrix a;
  int count;
  Matrix out;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t /*only*/) const {
    const auto rest = static_cast<int>(out.extent(1));
    for (int k = count - 1; k > 0; --k) {
      const double pivot = 1 / a(k, k);
      Shape::for_each_cell(team, k, rest, [&](int row, int e) {
        a(row, count + e) -= a(row, k) * pivot * a(k, count + e);
      });
      Shape::barrier(team);
    }
    Shape::for_each_cell(team, count + rest, rest, [&](int row, int e) {
      out(row, e) = row < count
                        ? a(row, count + e) / a(row, row)
                        : a(detail::smaller(row, count + e), detail::larger(row, count + e));
    });
  }
};

template <class ExecutionSpace>
void eliminate_on(const detail::Call& call, const ExecutionSpace& space, Matrix system, int count,
                  Matrix out) {
  using Shape = backends::ShapeFor<ExecutionSpace>;
  constexpr int panel = 32;
  const detail::League one_team{{1}};
  const auto size = static_cast<int>(system.extent(0));
  for (int first = 0; first < size; first += panel) {
    const Elimination<Shape> rows{system, count, first, std::min(first + panel, size)};
    detail::for_each("pairfold::registration::eliminate", space,
                     first > 0 ? std::int64_t{rows.end - first} * rows.groups() : 0,
                     SubtractPanels<Shape>{rows});
    detail::launch_teams<Shape>(call, space, one_team, FinishPanel<Shape>{rows}, {});
  }
  detail::launch_teams<Shape>(call, space, one_team, SubstituteBack<Shape>{system, count, out}, {});
}

}  // namespace

Matrix take_system(Executor& executor, std::int64_t size) {
  const Matrix all = executor.take<double>(size, detail::divide_up(size, padding) * padding);
  executor.for_each(
      "pairfold::registration::pad", size, KOKKOS_LAMBDA(std::int64_t row) {
        for (std::int64_t column = size; column < all.extent(1); ++column) all(row, column) = 0;
      });
  return all.slice(1, 0, size);
}

HostMatrix eliminate(Executor& outer, Matrix system, std::int64_t count) {
  Executor executor = outer.inner();
  const Matrices out = executor.take<double>(1, system.extent(0), system.extent(0) - count);
  executor.space().visit([&](const auto& space) {
    eliminate_on(executor.call(), space, system, static_cast<int>(count), out.layer(0, 0));
  });
  return download_matrices(executor, out).front();
}

}  // namespace pairfold::registration
