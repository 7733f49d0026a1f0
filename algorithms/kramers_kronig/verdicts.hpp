// What a sample of a transform's points says of its worth.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <pairfold/arena.hpp>
#include <pairfold/detail/call.hpp>
#include <pairfold/verdict.hpp>

#include "frequencies.hpp"
#include "kramers_kronig/ends/uncertainty.hpp"

namespace pairfold::kk {

/// The poles at which the uncertainty is judged. The last few points are always uncertain, so these
/// lie in the middles of equal parts.
template <class PoleAt>
std::vector<double> judged_poles(std::int64_t count, const PoleAt& pole_at) {
  std::vector<double> poles(std::min<std::int64_t>(count, 40));
  const auto size = static_cast<std::int64_t>(poles.size());
  for (std::int64_t i = 0; i < size; ++i) poles[i] = pole_at((2 * i + 1) * count / (2 * size));
  return poles;
}

/// How the unmeasured range could move one spectrum's result at the judged poles.
struct RangeEffect {
  int percent_moved;
  float largest;
};

template <class Real>
KOKKOS_FUNCTION RangeEffect range_effect(const Problem& problem, const Summary<Real>& summary,
                                         const Span<BothEnds<Alternatives>, 1>& beyond) {
  constexpr double notable = 0.01;
  const auto poles = static_cast<int>(beyond.size());
  int moved = 0;
  double largest = 0;
  for (int i = 0; i < poles; ++i) {
    const double change = uncertainty_of(problem, summary, beyond(i));
    moved += change > notable ? 1 : 0;
    largest = detail::larger(largest, change);
  }
  return {100 * moved / poles, static_cast<float>(largest)};
}

/// How much of a spectrum lies on each side of 0. A value counts as 1 at most, so that a few spikes
/// do not decide.
struct SignedAreas {
  float above;
  float below;
  float lowest;
  float highest;

  /// Noise and a cut tail leave less than this.
  bool far_below_zero() const { return lowest < -0.05F && below > above / 4; }
  bool has_the_other_sign() const { return lowest < -0.005F && below > 10 * above; }
  bool has_a_band_of_gain() const { return lowest < -0.1F && lowest < -highest / 10; }
};

/// From up to 1,024 points of spectrum b.
template <class Real>
KOKKOS_FUNCTION SignedAreas signed_areas(const Span<const Real, 2>& k, std::int64_t b) {
  constexpr int lanes = 8;
  const std::int64_t step = detail::divide_up(k.extent(1), 1024);
  float above[lanes] = {};
  float below[lanes] = {};
  float lowest[lanes] = {};
  float highest[lanes] = {};
  const auto add = [&](int lane, std::int64_t j) {
    const auto value = static_cast<float>(k(b, j));
    above[lane] += detail::smaller(detail::larger(0.0F, value), 1.0F);
    below[lane] += detail::smaller(detail::larger(0.0F, -value), 1.0F);
    lowest[lane] = detail::smaller(lowest[lane], value);
    highest[lane] = detail::larger(highest[lane], value);
  };
  std::int64_t j = 0;
  for (; j + (lanes - 1) * step < k.extent(1); j += lanes * step) {
    backends::for_each_lane<lanes>([&](int lane) { add(lane, j + lane * step); });
  }
  for (; j < k.extent(1); j += step) add(0, j);
  SignedAreas all{0, 0, 0, 0};
  backends::for_each_lane<lanes>([&](int lane) {
    all = {all.above + above[lane], all.below + below[lane],
           detail::smaller(all.lowest, lowest[lane]), detail::larger(all.highest, highest[lane])};
  });
  return all;
}

/// What the host needs of one spectrum for the verdict.
struct Findings {
  RangeEffect range;
  SignedAreas signs;
};

template <class ExecutionSpace, class Real>
void find_signs(const ExecutionSpace& space, Span<const Real, 2> k, Span<Findings, 1> findings) {
  detail::for_each(
      "pairfold::kramers_kronig::signs", space, k.extent(0),
      KOKKOS_LAMBDA(std::int64_t b) { findings(b).signs = signed_areas(k, b); });
}

inline Verdict judge_range(const std::vector<Findings>& findings) {
  for (std::size_t b = 0; b < findings.size(); ++b) {
    const RangeEffect& range = findings[b].range;
    if (range.percent_moved < 10) continue;
    return Verdict::uncertain(
        "the unmeasured range could change the result by over 0.01 at about " +
            std::to_string(range.percent_moved) + "% of the points, and by " +
            detail::number_text(range.largest, 2) +
            " or more; measure further or set `low_tail` and `high_tail`, and see `uncertainty`",
        static_cast<std::int64_t>(b));
  }
  return {};
}

/// A passive medium has no k below 0, and no phase of reflection either. `name` is what the signs
/// were found in, after a transform from `given`.
inline Verdict judge_sign(const std::vector<Findings>& findings, const char* name, Given given) {
  const bool is_input = given == Given::imaginary_part;
  const char* const likely_cause =
      is_input ? "check its sign and its baseline, or set `allow_gain` for a difference or an "
                 "amplifier"
      : given == Given::real_part
          ? "check the axis's `unit`, and whether the range holds all bands; or set `allow_gain`"
          : "this is not a thick sample's reflectance at normal incidence (it may be ATR, a film "
            "or a powder), or its range is too short";
  for (std::size_t b = 0; b < findings.size(); ++b) {
    const SignedAreas& areas = findings[b].signs;
    const bool given_gain = areas.has_the_other_sign() || areas.has_a_band_of_gain();
    if (!areas.far_below_zero() && !(is_input && given_gain)) continue;
    return Verdict::wrong(name + (" falls to " + detail::number_text(areas.lowest, 2)) +
                              ", which no passive medium gives; " + likely_cause,
                          static_cast<std::int64_t>(b));
  }
  return {};
}

}  // namespace pairfold::kk
