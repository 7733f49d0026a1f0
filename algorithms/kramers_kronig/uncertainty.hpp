// How far the result would move if the spectrum went on otherwise than its tails say.
#pragma once

#include <cmath>

#include "problem.hpp"

namespace pairfold::kk {

/// For one end and one pole: the change in the integral under two other continuations, for each
/// unit of the end's height and of its trend.
struct Alternatives {
  double stopping;
  double persisting;
  double trending;

  KOKKOS_FUNCTION Alternatives operator-(const Alternatives& other) const {
    return {stopping - other.stopping, persisting - other.persisting, trending - other.trending};
  }
};

/// An imaginary part may stop at once, or persist: as x^(-1/2) below, like a metal's k, and as 1/x
/// above. A real part may stay constant, or keep its trend.
KOKKOS_INLINE_FUNCTION Alternatives alternatives(const Problem& problem, const End& end,
                                                 double pole) {
  const double mirror = problem.mirror();
  const double chosen = end.tail(problem.tail(end), pole, mirror);
  if (mirror < 0) {
    const double constant = end.power_tail(0, pole, mirror) - chosen;
    return {constant, constant, end.logarithmic_tail(pole)};
  }
  const double below = pole > 0 ? -0.5 : 0.5;  // a metal has no finite n at zero frequency
  return {end.tail({Tail::Shape::taper, 0}, pole, mirror) - chosen,
          end.power_tail(end.high ? -1 : below, pole, mirror) - chosen, 0};
}

KOKKOS_INLINE_FUNCTION double largest_change(const Alternatives& a, double height, double trend,
                                             double log_slope) {
  return std::fmax(std::abs(height * a.stopping - log_slope * a.trending),
                   std::abs(height * a.persisting + (trend - log_slope) * a.trending));
}

/// The two ends add. An anchor, at a pole of 0 or more, cancels the part that it shares.
template <class ExecutionSpace, class Real>
void estimate_uncertainty(const ExecutionSpace& space, const Problem& problem, Frequencies nodes,
                          Frequencies poles, double anchor, Span<Summary<Real>, 1> summaries,
                          Span<Real, 2> uncertainty) {
  detail::for_each(
      "pairfold::kramers_kronig::uncertainty", space, poles.count, KOKKOS_LAMBDA(std::int64_t i) {
        const auto beyond = [&](bool high) {
          const End end = problem.end(nodes, high);
          const Alternatives here = alternatives(problem, end, poles(static_cast<Index>(i)));
          return anchor < 0 ? here : here - alternatives(problem, end, anchor);
        };
        const Alternatives low = beyond(false);
        const Alternatives high = beyond(true);
        for (std::int64_t b = 0; b < summaries.size(); ++b) {
          const Summary<Real>& s = summaries(b);
          const double change =
              largest_change(low, s.heights.low, s.trends.low, problem.log_slopes.low) +
              largest_change(high, s.heights.high, s.trends.high, problem.log_slopes.high);
          uncertainty(b, i) = static_cast<Real>(change / detail::pi);
        }
      });
}

}  // namespace pairfold::kk
