#pragma once

#include <cstddef>
#include <type_traits>

#include <pairfold/detail/fields.hpp>
#include <pairfold/span.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::detail {

/// One T per lane, as a structure of arrays: each scalar inside T gets an array of its own, so a
/// loop over the lanes needs only whole-vector loads and stores. This primary template holds the
/// scalars, and whole objects of any type that cannot be taken apart.
template <class T, int Width, class = void>
struct Lanes {
  T items[Width];

  PAIRFOLD_INLINE void load(int lane, T& item) const { item = items[lane]; }
  PAIRFOLD_INLINE void store(int lane, const T& item) { items[lane] = item; }
};

template <class T, std::size_t N, int Width>
struct Lanes<T[N], Width> {
  Lanes<T, Width> elements[N];

  PAIRFOLD_INLINE void load(int lane, T (&item)[N]) const {
    unroll<N>([&](int n) { elements[n].load(lane, item[n]); });
  }
  PAIRFOLD_INLINE void store(int lane, const T (&item)[N]) {
    unroll<N>([&](int n) { elements[n].store(lane, item[n]); });
  }
};

template <class Real, int Width>
struct Lanes<Complex<Real>, Width> {
  Real real[Width];
  Real imaginary[Width];

  PAIRFOLD_INLINE void load(int lane, Complex<Real>& item) const {
    item.real() = real[lane];
    item.imag() = imaginary[lane];
  }
  PAIRFOLD_INLINE void store(int lane, const Complex<Real>& item) {
    real[lane] = item.real();
    imaginary[lane] = item.imag();
  }
};

template <class... Fields>
struct FieldTypes {
  template <int Width>
  using InLanes = Tuple<Lanes<Fields, Width>...>;
};

struct ListFieldTypes {
  template <class... Fields>
  PAIRFOLD_INLINE FieldTypes<Fields...> operator()(Fields&... /*fields*/) const {
    return {};
  }
};

template <class Record, int Width>
struct Lanes<Record, Width, std::enable_if_t<(fields_of<Record> > 0)>> {
  using Fields = decltype(apply_to_fields(std::declval<Record&>(), ListFieldTypes{}));
  typename Fields::template InLanes<Width> members;

  PAIRFOLD_INLINE void load(int lane, Record& item) const {
    members.apply([&](const auto&... lanes) {
      apply_to_fields(item, [&](auto&... fields) { (lanes.load(lane, fields), ...); });
    });
  }
  PAIRFOLD_INLINE void store(int lane, const Record& item) {
    members.apply([&](auto&... lanes) {
      apply_to_fields(item, [&](const auto&... fields) { (lanes.store(lane, fields), ...); });
    });
  }
};

template <class T, int Width>
PAIRFOLD_INLINE T lane_of(const Lanes<T, Width>& lanes, int lane) {
  T item{};
  lanes.load(lane, item);
  return item;
}

/// A copy made scalar by scalar, which ends up in registers. A copy of a whole struct may not.
template <class T>
PAIRFOLD_INLINE T copy_of(const T& item) {
  Lanes<T, 1> scalars;  // NOLINT(*member-init): stored next
  scalars.store(0, item);
  return lane_of(scalars, 0);
}

}  // namespace pairfold::detail
