// Whether an inversion's result can be trusted.
#pragma once

#include <string>

#include <pairfold/verdict.hpp>

#include "bins.hpp"
#include "iterate.hpp"

namespace pairfold::kk {

inline constexpr Index judged_bins = 128;

struct ResultMeans {
  enum { n, k, residual, depth, step, wavenumber };
  using Bin = Vec<double, 6>;

  Iterate it;
  Rows real;
  Rows imaginary;

  KOKKOS_FUNCTION Bin operator()(Index b, Index j) const {
    return {real(b, j),
            imaginary(b, j),
            it.residual(b, j),
            std::abs(it.measured(b, j)),
            std::abs(it.direction(b, j)),
            it.points.wavenumber[j]};
  }
};

/// The largest of something, and the wavenumber where it is.
struct Worst {
  double value = 0;
  double wavenumber = 0;

  KOKKOS_FUNCTION void take(double other, double at) {
    if (other > value) *this = {other, at};
  }
};

/// What the host needs of one spectrum for the verdict.
struct Signs {
  Spectrum spectrum;
  Worst step = {};
  Worst misfit = {};  // as a multiple of what is allowed
  Worst gain = {};    // -k
  double k_above = 0;
  double k_below = 0;
  double n_at_anchor = 0;
  bool nears_brewster = false;
};

struct FindSigns {
  Experiment e;
  Span<ResultMeans::Bin, 2> bins;
  const Spectrum* spectra;
  Signs* signs;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    using M = ResultMeans;
    Signs found{spectra[b]};
    const double brewster = e.sin_angle / e.cos_angle;
    for (std::int64_t i = 0; i < bins.extent(1); ++i) {
      const M::Bin bin = bins(b, i);
      const double x = bin[M::wavenumber];
      found.step.take(bin[M::step], x);
      found.misfit.take(std::abs(bin[M::residual]) / (0.02 + 0.02 * bin[M::depth]), x);
      found.gain.take(-bin[M::k], x);
      (bin[M::k] > 0 ? found.k_above : found.k_below) += detail::smaller(std::abs(bin[M::k]), 1.0);
      if (squared_modulus({bin[M::n] - brewster, bin[M::k]}) < 0.01 * brewster * brewster) {
        found.nears_brewster = true;
      }
    }
    found.n_at_anchor = bin_at(bins, static_cast<Index>(b), e.known.place, e.nodes.count)[M::n];
    signs[b] = found;
  }
};

Verdict judge_spectrum(const Experiment& experiment, const Signs& signs, bool allow_gain);

}  // namespace pairfold::kk
