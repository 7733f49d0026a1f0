// The refractive indices of window and ATR crystals at room temperature, from published formulas.
#pragma once

#include <cmath>

#include <pairfold/kramers_kronig/samples.hpp>
#include <pairfold/vec.hpp>

namespace pairfold::kk {

/// The wavenumber is in 1/m. Outside a formula's range, the index stays as it is at that end.
KOKKOS_INLINE_FUNCTION double crystal_index(Crystal crystal, double wavenumber) {
  const auto squared_um = [=](double shortest, double longest) {
    const double um =
        1 / detail::smaller(detail::larger(wavenumber / 1e6, 1 / longest), 1 / shortest);
    return um * um;
  };
  const auto sellmeier = [](double w2, double strength, double pole2) {
    return strength * w2 / (w2 - pole2);
  };
  if (crystal == Crystal::diamond) {
    // F. Peter, Z. Phys. 15, 358 (1923). With no infrared resonance, it holds past its data.
    const double w2 = squared_um(0.226, 1e4);
    return std::sqrt(1 + sellmeier(w2, 0.3306, 0.175 * 0.175) +
                     sellmeier(w2, 4.3356, 0.106 * 0.106));
  }
  if (crystal == Crystal::ge) {
    // J. H. Burnett, S. G. Kaplan, E. Stover and A. Phenis, Proc. SPIE 9974, 99740X (2016).
    const double w2 = squared_um(2, 14);
    return std::sqrt(1 + sellmeier(w2, 0.4886331, 1.393959) + sellmeier(w2, 14.5142535, 0.1626427) +
                     sellmeier(w2, 0.0091224, 752.19));
  }
  if (crystal == Crystal::znse) {
    // B. Tatian, Appl. Opt. 23, 4477 (1984), from the data of Connolly, diBenedetto and Donadio.
    const double w2 = squared_um(0.54, 18.2);
    return std::sqrt(1 + sellmeier(w2, 4.45813734, 0.200859853 * 0.200859853) +
                     sellmeier(w2, 0.467216334, 0.391371166 * 0.391371166) +
                     sellmeier(w2, 2.8956629, 47.1362108 * 47.1362108));
  }
  // D. Chandler-Horowitz and P. M. Amirtharaj, J. Appl. Phys. 97, 123526 (2005).
  const double w2 = squared_um(2.5, 22.2);
  return std::sqrt(11.67316 + 1 / w2 + 0.004482633 / (w2 - 1.108205 * 1.108205));
}

}  // namespace pairfold::kk
