// What a sample of a transform's points says of its worth.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <pairfold/detail/call.hpp>
#include <pairfold/detail/scratch.hpp>
#include <pairfold/verdict.hpp>

#include "arrays.hpp"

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

/// `uncertainty` has a row for each spectrum, at the judged poles.
template <class ExecutionSpace, class Real>
Verdict judge_range(const ExecutionSpace& space, Span<Real, 2> uncertainty) {
  constexpr double notable = 0.01;
  const std::vector<Real> values = detail::fetch_all(space, uncertainty);
  const std::int64_t poles = uncertainty.extent(1);
  for (std::int64_t b = 0; b < uncertainty.extent(0); ++b) {
    const Real* row = &values[b * poles];
    const auto moved = std::count_if(row, row + poles, [](Real x) { return x > notable; });
    if (10 * moved < poles) continue;
    return Verdict::uncertain(
        "the unmeasured range could change the result by over 0.01 at about " +
            std::to_string(100 * moved / poles) + "% of the points, and by " +
            detail::number_text(*std::max_element(row, row + poles), 2) +
            " or more; measure further or set `low_tail` and `high_tail`, and see `uncertainty`",
        b);
  }
  return {};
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

template <class ExecutionSpace, class Real>
std::vector<SignedAreas> signed_areas(const ExecutionSpace& space, Span<const Real, 2> k,
                                      const Options& options) {
  detail::Scratch<ExecutionSpace> scratch(space, options);
  const auto areas = scratch.template take<SignedAreas>(k.extent(0));
  const std::int64_t step = detail::divide_up(k.extent(1), 1024);
  detail::for_each(
      "pairfold::kramers_kronig::signs", space, k.extent(0), KOKKOS_LAMBDA(std::int64_t b) {
        SignedAreas sums{0, 0, 0, 0};
        for (std::int64_t j = 0; j < k.extent(1); j += step) {
          const auto value = static_cast<float>(k(b, j));
          (value > 0 ? sums.above : sums.below) += detail::smaller(std::abs(value), 1.0F);
          sums.lowest = detail::smaller(sums.lowest, value);
          sums.highest = detail::larger(sums.highest, value);
        }
        areas(b) = sums;
      });
  return detail::fetch_all(space, areas);
}

/// A passive medium has no k below 0, and no phase of reflection either.
template <class ExecutionSpace, class Real>
Verdict judge_sign(const ExecutionSpace& space, Span<const Real, 2> k, const char* name,
                   bool is_input, const char* likely_cause, const Options& options) {
  const std::vector<SignedAreas> areas = signed_areas(space, k, options);
  for (std::int64_t b = 0; b < k.extent(0); ++b) {
    const bool given_gain = areas[b].has_the_other_sign() || areas[b].has_a_band_of_gain();
    if (!areas[b].far_below_zero() && !(is_input && given_gain)) continue;
    return Verdict::wrong(name + (" falls to " + detail::number_text(areas[b].lowest, 2)) +
                              ", which no passive medium gives; " + likely_cause,
                          b);
  }
  return {};
}

}  // namespace pairfold::kk
