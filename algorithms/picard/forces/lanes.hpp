// Between packs, in which sums and products are written, and the scalar formulas of single lanes.
#pragma once

#include <pairfold/vec.hpp>

namespace pairfold::orbits {

/// Packs put where the function of an `across_lanes` can read one lane of them.
template <class Threads, class Real, int D>
struct Lanes {
  Real values[D][Threads::width];

  PAIRFOLD_INLINE explicit Lanes(const Vec<typename Threads::Pack, D>& packs) {
    detail::unroll<D>([&](int d) { Threads::store(values[d], packs[d]); });
  }

  PAIRFOLD_INLINE Vec<Real, D> operator[](int lane) const {
    return Vec<Real, D>::from([&](int d) { return values[d][lane]; });
  }
};

/// The first of 0 to count - 1 for which `is_past` holds, as it must for all later ones; or count.
/// The steps do not depend on the answer, so a CPU predicts them and overlaps several searches.
template <class Predicate>
PAIRFOLD_INLINE int first_past(int count, const Predicate& is_past) {
  int first = 0;
  PAIRFOLD_KEEP_ROLLED
  for (int left = count + 1; left > 1; left -= left / 2) {
    first += is_past(first + left / 2 - 1) ? 0 : left / 2;
  }
  return first;
}

}  // namespace pairfold::orbits
