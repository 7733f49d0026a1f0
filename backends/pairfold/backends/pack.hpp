// A few numbers in one register, for loops that a compiler will not vectorise from scalar code. A
// pack of width 1 is a plain number, which is all that a GPU's thread has.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include <pairfold/backends/shape.hpp>

namespace pairfold::backends {

#if defined(PAIRFOLD_DEVICE_CODE)
inline constexpr int cpu_pack_bytes = 0;
#else
inline constexpr int cpu_pack_bytes = cpu_vector_bytes;
#endif

template <class Shape, class Real>
inline constexpr int pack_width = (std::is_same_v<Shape, CpuShape> && cpu_pack_bytes > 0)
                                      ? cpu_pack_bytes / static_cast<int>(sizeof(Real))
                                      : 1;

/// `Pack` has the arithmetic operators, also with a Real on either side.
template <class Real, int Width>
struct Packs;

#if !defined(PAIRFOLD_DEVICE_CODE)
template <class Real, int Width>
struct Packs {
  // NOLINTBEGIN(modernize-use-using): GCC drops these attributes from a dependent alias
  typedef Real Pack __attribute__((vector_size(Width * sizeof(Real))));
  // Unlike memcpy, an access through this type cannot alias the caller's pointers and counters.
  typedef Real Unaligned __attribute__((vector_size(Width * sizeof(Real)), aligned(sizeof(Real))));
  typedef std::conditional_t<sizeof(Real) == 8, std::int64_t, std::int32_t> Bits
      __attribute__((vector_size(Width * sizeof(Real))));
  // NOLINTEND(modernize-use-using)

  PAIRFOLD_INLINE static Pack load(const Real* from) {
    return *reinterpret_cast<const Unaligned*>(from);
  }
  PAIRFOLD_INLINE static void store(Real* to, Pack pack) {
    *reinterpret_cast<Unaligned*>(to) = pack;
  }
  PAIRFOLD_INLINE static Pack abs(Pack x) {
    return Pack(Bits(x) & ~Bits(-Pack{}));  // nvcc refuses reinterpret_cast here
  }
  PAIRFOLD_INLINE static Pack max(Pack a, Pack b) { return a > b ? a : b; }
  PAIRFOLD_INLINE static Real largest_lane(Pack pack) {
    Real largest = pack[0];
    for (int lane = 1; lane < Width; ++lane) largest = pack[lane] > largest ? pack[lane] : largest;
    return largest;
  }
  PAIRFOLD_INLINE static Real sum_of_lanes(Pack pack) {
    Real sum = pack[0];
    for (int lane = 1; lane < Width; ++lane) sum += pack[lane];
    return sum;
  }
};
#endif

template <class Real>
struct Packs<Real, 1> {
  using Pack = Real;

  PAIRFOLD_INLINE static Pack load(const Real* from) { return *from; }
  PAIRFOLD_INLINE static void store(Real* to, Pack pack) { *to = pack; }
  PAIRFOLD_INLINE static Pack abs(Pack x) { return std::abs(x); }
  PAIRFOLD_INLINE static Pack max(Pack a, Pack b) { return a > b ? a : b; }
  PAIRFOLD_INLINE static Real largest_lane(Pack pack) { return pack; }
  PAIRFOLD_INLINE static Real sum_of_lanes(Pack pack) { return pack; }
};

}  // namespace pairfold::backends
