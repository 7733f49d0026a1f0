// A target's k least values so far, as a heap with the worst on top.
#pragma once

#include <pairfold/reducers.hpp>

namespace pairfold::formula {

template <class Real>
struct LeastList {
  Indexed<Real>* entries;
  int size;

  PAIRFOLD_INLINE static bool precedes(const Indexed<Real>& a, const Indexed<Real>& b) {
    // With no branch, which a CPU would guess wrong half of the time.
    return (int{a.value < b.value} | (int{a.value == b.value} & int{a.index < b.index})) != 0;
  }

  PAIRFOLD_INLINE void clear() const {
    for (int k = 0; k < size; ++k) entries[k] = {backends::infinity<Real>, -1};
  }

  PAIRFOLD_INLINE void offer(const Indexed<Real>& entry) const {
    if (precedes(entry, entries[0])) replace_worst(entry, size);
  }

  /// Leaves them in rising order.
  PAIRFOLD_INLINE void sort() const {
    for (int last = size - 1; last > 0; --last) {
      const Indexed<Real> worst = entries[0];
      replace_worst(entries[last], last);
      entries[last] = worst;
    }
  }

 private:
  PAIRFOLD_INLINE void replace_worst(Indexed<Real> entry, int count) const {
    int hole = 0;
    for (int child = 1; child < count; child = 2 * hole + 1) {
      child += precedes(entries[child], entries[detail::smaller(child + 1, count - 1)]) ? 1 : 0;
      if (!precedes(entry, entries[child])) break;
      entries[hole] = entries[child];
      hole = child;
    }
    entries[hole] = entry;
  }
};

}  // namespace pairfold::formula
