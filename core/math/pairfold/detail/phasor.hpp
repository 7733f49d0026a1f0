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
  PAIRFOLD_INLINE Phasor conjugate() const { return {re, -im}; }
  PAIRFOLD_INLINE Phasor times_i() const { return {-im, re}; }
};

}  // namespace pairfold::detail
