// One pass of a program over its pairs.
#pragma once

#include <vector>

#include <pairfold/detail/far_field/interface.hpp>

#include "program/program.hpp"

namespace pairfold::formula {

/// One for each variable. An axis that a variable lacks has a stride of 0.
template <class Real>
using Arrays = std::vector<Span<const Real, 4>>;  // problem, item, component, part

/// The targets or the sources of a pass. Those past the last repeat it.
struct Items {
  Index count = 0;
  Span<const Index, 1> rows = {};     ///< in the arrays; empty for their own order
  Span<const Index, 1> numbers = {};  ///< the indices that they go by; empty for their rows

  PAIRFOLD_INLINE Index row(Index item) const {
    const Index known = detail::smaller(item, count - 1);
    return rows.size() > 0 ? rows(known) : known;
  }
  PAIRFOLD_INLINE Index number(Index item) const {
    return numbers.size() > 0 ? numbers(detail::smaller(item, count - 1)) : row(item);
  }
};

template <class Real>
struct Destination {
  Span<Real, 4> values;
  Span<Index, 4> indices = {};
  Span<const Index, 1> rows = {};  ///< for each target; empty for their own order
};

/// The sources of each tile of targets, from the far field.
struct ListedRuns {
  Span<detail::far_field::RunRange, 1> of_tiles = {};
  Span<detail::far_field::Run, 1> runs = {};
  double pairs = 0;
};

template <class Real>
struct Pass {
  Arrays<Real> arrays;
  Index problems;
  Items targets;
  Items sources;
  Destination<Real> out;
  Reduction reduction = Reduction::sum;
  int k = 1;
  ListedRuns listed = {};
};

/// A program with a horizon takes one problem, with its items in their own order.
template <class Real>
void run_pass(const detail::Call& call, const Space& space, const Program& program,
              const Pass<Real>& pass, const Options& options);

/// Fills a table of problem, item and column.
template <class Real>
void tabulate(const detail::Call& call, const Space& space, const Code& code,
              const Arrays<Real>& arrays, const Items& items, Span<Real, 3> table,
              const Options& options);

/// The targets of a team.
template <class Real>
int tile_on(const Space& space);

}  // namespace pairfold::formula
