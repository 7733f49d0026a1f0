// What a transform does before its sum and after it, a run of points at a time. The FFT's own
// first and last kernels take these in.
#pragma once

#include "kramers_kronig/ends/end_table.hpp"
#include "rows.hpp"
#include "verdicts.hpp"

namespace pairfold::kk {

/// Writes each spectrum's interior, with zeros beyond its points. The run that starts a spectrum
/// also takes what later steps need of it, since the output may overwrite it.
template <class Real>
struct SplitOffEnds {
  Frequencies nodes;
  Ends<Real> ends;
  Span<const Real, 2> f;
  Real* interior;
  std::int64_t width;
  Summary<Real>* summaries;
  Findings* findings;  // may be null

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Index b = run.b;
    const Index last = nodes.count - 1;
    const Index steps = ends.problem.ramp_steps;
    const Real per_step = steps > 0 ? 1 / static_cast<Real>(steps) : Real{0};
    const Real baseline = baseline_of(ends.problem, f(b, last));
    const Real low = (f(b, 0) - baseline) * per_step;
    const Real high = (f(b, last) - baseline) * per_step;
    const auto ramp = [&](Index from_end) {
      return static_cast<Real>(steps - detail::smaller(from_end, steps));
    };
    Real* const row = interior + b * width;
    run.within(0, nodes.count).for_each([&](std::int64_t j) {
      const auto i = static_cast<Index>(j);
      row[j] = (f(b, j) - baseline) - low * ramp(i) - high * ramp(last - i);
    });
    run.within(nodes.count, run.end).for_each([&](std::int64_t j) { row[j] = 0; });
  }

  KOKKOS_FUNCTION void survey(Index b) const {
    summaries[b] = summarise(ends.problem, nodes, f, b);
    if (findings == nullptr) return;
    findings[b].range = range_effect(ends.problem, summaries[b], ends.beyond);
    if (ends.problem.given == Given::imaginary_part) findings[b].signs = signed_areas(f, b);
  }
};

/// The same as a kernel of its own.
template <class Real>
struct SplitAndSurvey {
  SplitOffEnds<Real> split;

  PAIRFOLD_INLINE void operator()(Run run) const {
    split(run);
    if (run.first == 0) split.survey(run.b);
  }
};

/// Sets each result's offset from the integral at the anchor.
template <class Real>
struct AtAnchor {
  static constexpr int size = 1;
  static constexpr int sums = 1;

  const double* weights;
  double value;
  Index count;
  const Real* interior;
  std::int64_t width;
  Summary<Real>* summaries;

  PAIRFOLD_INLINE Vec<double, 1> operator()(Index b, std::int64_t j) const {
    return {{weights[j] * interior[b * width + j]}};
  }

  KOKKOS_FUNCTION void finish(Index b, Vec<double, 1> sum) const {
    Summary<Real>& s = summaries[b];
    const double ends = s.heights.low * weights[count] + s.heights.high * weights[count + 1];
    s.offset = static_cast<Real>(value - (sum[0] + ends) / detail::pi);
  }
};

/// The whole integral: the interior's sum and the two ends.
template <class Real>
struct JoinEnds {
  KramersKronigRule rule;
  UniformSpectra<Real> interior;
  Real* sums;
  std::int64_t width;
  const Real* end_integrals;
  const Summary<Real>* summaries;
  Span<Real, 2> output;

  PAIRFOLD_INLINE void operator()(Run whole) const {
    const auto count = static_cast<Index>(output.extent(1));
    const Run run = whole.within(0, count);
    Real* const row = sums + run.b * width;
    if (rule == KramersKronigRule::corrected) interior.add_pole_terms(run, row);
    const auto factor = static_cast<Real>(interior.mirror / detail::pi);
    const Summary<Real> s = summaries[run.b];
    const Real* const low = end_integrals;
    const Real* const high = end_integrals + count;
    run.for_each([&](std::int64_t i) {
      output(run.b, i) =
          s.offset + factor * (row[i] + s.heights.low * low[i] + s.heights.high * high[i]);
    });
  }
};

}  // namespace pairfold::kk
