// A first thickness, from the period and the phase of a film's fringes.
//
// To first order they add 2 r01 r12 cos(4 pi wavenumber n D) to the optical depth. The bands move
// n, but by an amount in proportion to 1 / D, so one transform gives their phase for every D.
#pragma once

#include "iterate.hpp"
#include "kramers_kronig/bins.hpp"

namespace pairfold::kk {

inline constexpr Index fringe_bins = 1024;

struct FringeMeans {
  enum { wavenumber, depth, band_turns, amplitude };
  using Bin = Vec<double, 4>;
  static constexpr int means = 4;

  Iterate it;  // whose f is k D by Beer and Lambert

  KOKKOS_FUNCTION Bin operator()(Index b, Index j) const {
    const double x = it.points.wavenumber[j];
    const double n = it.experiment.background;
    const double S = it.points.medium_n[j];
    return {x, it.measured(b, j), 2 * x * (it.g(b, j) - n),
            2 * (n - 1) / (n + 1) * (S - n) / (S + n)};
  }
};

/// Thicknesses whose phases at the highest frequency are an eighth of a turn apart, up to one with
/// four bins to a fringe.
struct Candidates {
  double step;
  Index count;

  static Candidates of(const Experiment& e, std::int64_t bins) {
    const double wanted = 2 * e.highest / (e.highest - e.lowest) * static_cast<double>(bins);
    return {1 / (16 * e.background * e.highest),
            static_cast<Index>(detail::smaller(wanted, 8192.0))};
  }

  KOKKOS_FUNCTION double operator[](Index i) const { return (i + 1) * step; }
};

/// The share of the spectrum's slopes, over a quarter of a fringe, that a thickness explains and
/// that a flat line does not. Bands fit neither, and so count for nothing. Another thickness's
/// fringes fit by chance, but then so does the opposite phase, which is taken off if it beats the
/// line.
struct ScoreThickness {
  Experiment e;
  Span<FringeMeans::Bin, 2> bins;
  Candidates candidates;
  Span<double, 2> scores;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    constexpr int lanes = 8;
    constexpr double faint = 0.4;  // a rough or wedged film's fringes are weaker than the model's
    const std::int64_t b = item / candidates.count;
    const auto number = static_cast<Index>(item % candidates.count);
    const FringeMeans::Bin* const bin = &bins(b, 0);
    const auto size = static_cast<double>(bins.extent(1));
    const double path = 2 * e.background * candidates[number];
    const double turns_per_bin = path * (e.highest - e.lowest) / size;
    const auto lag =
        static_cast<Index>(detail::larger(detail::smaller(0.25 / turns_per_bin, size / 16), 1.0));
    const double swing = 2 * sincos_turns(detail::smaller(lag * turns_per_bin / 2, 0.25)).sin;
    const auto fringe = [&](Index i) {
      const double turns = path * bin[i][FringeMeans::wavenumber] + bin[i][FringeMeans::band_turns];
      return bin[i][FringeMeans::amplitude] * sincos_turns(turns).cos;
    };
    const auto pairs = static_cast<Index>(bins.extent(1) - lag) / lanes * lanes;
    double fits[2][3][lanes] = {};  // by visibility, and for the fringes, the line and the opposite
    for (Index first = 0; first < pairs; first += lanes) {
      backends::for_each_lane<lanes>([&](int lane) {
        const Index i = first + lane;
        const double seen = bin[i + lag][FringeMeans::depth] - bin[i][FringeMeans::depth];
        const double expected = fringe(i + lag) - fringe(i);
        detail::unroll<2>([&](int v) {
          const double visibility = v == 0 ? 1.0 : faint;
          const double slack = 0.3 * visibility * swing * bin[i][FringeMeans::amplitude];
          const double slack2 = slack * slack + 1e-100;
          detail::unroll<3>([&](int model) {
            const double miss = seen - (1 - model) * visibility * expected;
            fits[v][model][lane] += slack2 / (slack2 + miss * miss);
          });
        });
      });
    }
    const auto gain = [&](const double(&fit)[3][lanes]) {
      Vec<double, 3> sums{};
      detail::unroll<lanes>([&](int lane) { sums += {fit[0][lane], fit[1][lane], fit[2][lane]}; });
      return sums[0] - detail::larger(sums[1], sums[2]);
    };
    scores(b, number) = detail::larger(gain(fits[0]), gain(fits[1])) / pairs;
  }
};

struct ChooseThickness {
  Candidates candidates;
  Span<double, 2> scores;
  Spectrum* spectra;

  KOKKOS_FUNCTION void operator()(std::int64_t b) const {
    Index best = 0;
    for (Index i = 1; i < candidates.count; ++i) best = scores(b, i) > scores(b, best) ? i : best;
    spectra[b].thickness = candidates[best];
    spectra[b].fringe_score = scores(b, best);
  }
};

}  // namespace pairfold::kk
