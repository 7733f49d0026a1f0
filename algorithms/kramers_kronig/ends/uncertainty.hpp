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
  return detail::larger(std::abs(height * a.stopping - log_slope * a.trending),
                        std::abs(height * a.persisting + (trend - log_slope) * a.trending));
}

/// An anchor, at a pole of 0 or more, cancels the part that it shares.
KOKKOS_INLINE_FUNCTION BothEnds<Alternatives> alternatives_at(const Problem& problem,
                                                              const Frequencies& nodes, double pole,
                                                              double anchor) {
  const auto beyond = [&](bool high) {
    const End end = problem.end(nodes, high);
    const Alternatives here = alternatives(problem, end, pole);
    return anchor < 0 ? here : here - alternatives(problem, end, anchor);
  };
  return {beyond(false), beyond(true)};
}

/// The two ends add.
template <class Real>
KOKKOS_FUNCTION double uncertainty_of(const Problem& problem, const Summary<Real>& s,
                                      const BothEnds<Alternatives>& beyond) {
  return (largest_change(beyond.low, s.heights.low, s.trends.low, problem.log_slopes.low) +
          largest_change(beyond.high, s.heights.high, s.trends.high, problem.log_slopes.high)) *
         (1 / detail::pi);
}

template <class ExecutionSpace, class Real>
void estimate_uncertainty(const ExecutionSpace& space, const Problem& problem, Frequencies nodes,
                          Frequencies poles, double anchor, Span<Summary<Real>, 1> summaries,
                          Span<Real, 2> uncertainty) {
  detail::for_each(
      "pairfold::kramers_kronig::uncertainty", space, poles.count, KOKKOS_LAMBDA(std::int64_t i) {
        const auto beyond = alternatives_at(problem, nodes, poles(static_cast<Index>(i)), anchor);
        for (std::int64_t b = 0; b < summaries.size(); ++b) {
          uncertainty(b, i) = static_cast<Real>(uncertainty_of(problem, summaries(b), beyond));
        }
      });
}

}  // namespace pairfold::kk
