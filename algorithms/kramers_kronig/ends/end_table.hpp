// What depends on the tails and the anchor, but on no spectrum.
#pragma once

#include <optional>

#include <pairfold/arena.hpp>

#include "kramers_kronig/layout.hpp"
#include "kramers_kronig/rules/corrected_rule.hpp"
#include "kramers_kronig/rules/linear_rule.hpp"
#include "uncertainty.hpp"

namespace pairfold::kk {

struct AnchorPole {
  double pole;
  double value;
};

template <class Real>
struct Ends {
  Problem problem;
  AnchorPole anchor;                       // at a pole of -1 if there is none
  Span<Real, 2> integrals;                 // low and high, at each pole
  Span<BothEnds<Alternatives>, 1> beyond;  // at the judged poles
  double* anchor_weights;                  // of each node's interior, and then of the two ends
};

template <class Real>
struct TabulateEnds {
  Layout layout;
  Ends<Real> ends;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Problem& problem = ends.problem;
    const double pole = layout.poles(static_cast<Index>(i));
    for (int high = 0; high < 2; ++high) {
      const End end = problem.end(layout.nodes, high == 1);
      ends.integrals(high, i) = static_cast<Real>(problem.end_integral(end, pole));
    }
    // Spread out, so that threads share these too.
    const std::int64_t every = layout.poles.count / ends.beyond.size();
    if (i % every != 0 || i / every >= ends.beyond.size()) return;
    const double judged = layout.judged_poles(static_cast<Index>(i / every));
    ends.beyond(i / every) = alternatives_at(problem, layout.nodes, judged, ends.anchor.pole);
  }
};

struct TabulateAnchor {
  Frequencies nodes;
  KramersKronigRule rule;
  Problem problem;
  double pole;
  double* weights;

  KOKKOS_FUNCTION double weight(Index j, Index node, double at) const {
    if (j >= nodes.count) return problem.end_integral(problem.end(nodes, j > nodes.count), at);
    if (rule == KramersKronigRule::corrected) return corrected_weight(nodes, node, j);
    return node_weight(nodes, j, at) + node_weight(nodes, j, -at);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto j = static_cast<Index>(item);
    if (rule == KramersKronigRule::linear) {
      weights[j] = weight(j, 0, pole);
      return;
    }
    // The corrected rule has values at the nodes only.
    const double place = pole - nodes.first;
    const Index below = detail::smaller(static_cast<Index>(place), nodes.count - 2);
    const double along = place - below;
    weights[j] = (1 - along) * weight(j, below, nodes(below)) +
                 along * weight(j, below + 1, nodes(below + 1));
  }
};

/// Keeps the Ends of the last problem that it was asked for.
template <class ExecutionSpace, class Real>
class EndTable {
 public:
  EndTable(const ExecutionSpace& space, const Layout& layout)
      : space_(space), tables_(space), layout_(layout) {}

  const Ends<Real>& of(const Problem& problem, std::optional<AnchorPole> wanted) {
    const AnchorPole anchor = wanted.value_or(AnchorPole{-1, 0});
    const bool is_kept =
        ends_ && ends_->problem.same_ends(problem) && ends_->anchor.pole == anchor.pole;
    if (!ends_) {
      ends_ = {problem, anchor, tables_.take<Real>(2, layout_.poles.count),
               tables_.take<BothEnds<Alternatives>>(layout_.judged_poles.count), nullptr};
    }
    ends_->problem = problem;
    ends_->anchor = anchor;
    if (is_kept) return *ends_;
    detail::for_each("pairfold::kramers_kronig::ends", space_, layout_.poles.count,
                     TabulateEnds<Real>{layout_, *ends_});
    if (!wanted) return *ends_;
    const Index count = layout_.nodes.count + 2;
    double*& weights = ends_->anchor_weights;
    if (weights == nullptr) weights = tables_.take<double>(count).data();
    detail::for_each("pairfold::kramers_kronig::anchor_weights", space_, count,
                     TabulateAnchor{layout_.nodes, layout_.rule, problem, anchor.pole, weights});
    return *ends_;
  }

 private:
  ExecutionSpace space_;
  Arena tables_;
  Layout layout_;
  std::optional<Ends<Real>> ends_;
};

}  // namespace pairfold::kk
