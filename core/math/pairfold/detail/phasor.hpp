#pragma once

#include <pairfold/backends/compiler.hpp>

namespace pairfold::detail {

/// A complex number. Kokkos::complex is copied whole, which keeps a loop over it from vectorising.
template <class Real>
struct Phasor {
  Real re;
  Real im;

  PAIRFOLD_INLINE Phasor operator+(Phasor b) const { return {re + b.re, im + b.im}; }
  PAIRFOLD_INLINE Phasor operator-(Phasor b) const { return {re - b.re, im - b.im}; }
  PAIRFOLD_INLINE Phasor operator*(Real b) const { return {re * b, im * b}; }
  PAIRFOLD_INLINE Phasor operator*(Phasor b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  PAIRFOLD_INLINE Phasor operator/(Real b) const { return {re / b, im / b}; }
  PAIRFOLD_INLINE friend Phasor operator*(Real a, Phasor b) { return b * a; }
  PAIRFOLD_INLINE friend Phasor conjugate(Phasor z) { return {z.re, -z.im}; }
  PAIRFOLD_INLINE friend Phasor times_i(Phasor z) { return {-z.im, z.re}; }
};

}  // namespace pairfold::detail
