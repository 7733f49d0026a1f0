// Conversions between optical quantities, point by point.
#pragma once

#include <cmath>

#include <pairfold/detail/constants.hpp>
#include <pairfold/kramers_kronig/terms.hpp>
#include <pairfold/math.hpp>

#include "frequencies.hpp"

namespace pairfold::kk {

inline constexpr double ln10 = 2.3025850929940457;

/// Beer and Lambert: T = exp(-4 pi k thickness wavenumber). `waves` is the thickness over the
/// wavelength of frequency 1.
template <class ExecutionSpace, class Real>
void convert_to_extinction(const ExecutionSpace& space, Attenuation kind, Frequencies nodes,
                           double waves, Span<const Real, 2> measured, Span<Real, 2> k) {
  detail::for_each_cell(
      "pairfold::kramers_kronig::extinction", space, k.extent(0), k.extent(1),
      KOKKOS_LAMBDA(Index b, Index j) {
        const double value = measured(b, j);
        const double depth = kind == Attenuation::absorbance ? ln10 * value : 0 - std::log(value);
        k(b, j) = nodes(j) > 0 ? static_cast<Real>(depth / (4 * detail::pi * waves * nodes(j))) : 0;
      });
}

/// ln |r| from a reflectance.
template <class ExecutionSpace, class Real>
Span<Real, 2> log_amplitude(const ExecutionSpace& space, Span<const Real, 2> reflectance,
                            Span<Real, 2> result) {
  detail::for_each_cell(
      "pairfold::kramers_kronig::logarithm", space, reflectance.extent(0), reflectance.extent(1),
      KOKKOS_LAMBDA(Index b, Index j) { result(b, j) = pairfold::log(reflectance(b, j)) / 2; });
  return result;
}

/// Fresnel at normal incidence: n + i k = (1 + r) / (1 - r). Written with the half angle,
/// |1 - r|^2 keeps its digits for a metal, whose r is near 1.
template <class ExecutionSpace, class Real>
void convert_to_index(const ExecutionSpace& space, Span<const Real, 2> reflectance,
                      Span<const Real, 2> phase, Span<Real, 2> n, Span<Real, 2> k) {
  detail::for_each_cell(
      "pairfold::kramers_kronig::refractive_index", space, n.extent(0), n.extent(1),
      KOKKOS_LAMBDA(Index b, Index j) {
        constexpr double mirror = 1 - 1e-6;  // for what noise has taken to 1 or past it
        const double power = reflectance(b, j) >= 1 ? mirror : reflectance(b, j);
        const double angle = phase(b, j);
        const double r = std::sqrt(power);
        const double half_sine = std::sin(angle / 2);
        const double distance2 = (1 - r) * (1 - r) + 4 * r * half_sine * half_sine;
        n(b, j) = static_cast<Real>((1 - power) / distance2);
        k(b, j) = static_cast<Real>(2 * r * std::sin(angle) / distance2);
      });
}

}  // namespace pairfold::kk
