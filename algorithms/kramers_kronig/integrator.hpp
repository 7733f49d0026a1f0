// One transform from checked arguments to results, on one execution space in one precision.
#pragma once

#include <memory>
#include <optional>

#include "convolution.hpp"
#include "corrected_rule.hpp"
#include "far_segments.hpp"
#include "linear_rule.hpp"
#include "problem.hpp"
#include "uncertainty.hpp"
#include "verdicts.hpp"

namespace pairfold::kk {

struct Layout {
  Frequencies nodes;
  Reaches reaches;
  Frequencies poles;
  Frequencies judged_poles;
  KramersKronigRule rule;
  bool by_fft;
  double tolerance;
};

struct AnchorPole {
  double pole;
  double value;
};

/// The whole integral: the interior's sum and the two ends.
template <class Real>
struct Integral {
  Span<Real, 2> sums;
  Span<Summary<Real>, 1> summaries;
  Span<Real, 2> ends;  // low and high, at each pole

  PAIRFOLD_INLINE Real operator()(Index b, Index i) const {
    const BothEnds<Real>& heights = summaries(b).heights;
    return sums(b, i) + heights.low * ends(0, i) + heights.high * ends(1, i);
  }
};

/// Its steps are public only because nvcc allows no device lambda in a private method.
template <class ExecutionSpace, class Real>
class Integrator {
 public:
  Integrator(const ExecutionSpace& space, const Layout& layout)
      : space_(space), layout_(layout), ends_(make_table<Real>(space, 2 * layout.poles.count)) {}

  /// The arrays follow the layout's order of nodes and poles. `uncertainty` may be empty.
  KramersKronigReport run(const detail::Call& call, const Problem& problem,
                          std::optional<AnchorPole> anchor, Span<const Real, 2> input,
                          Span<Real, 2> output, Span<Real, 2> uncertainty, const Options& options) {
    const std::int64_t batch = input.extent(0);
    const Frequencies nodes = layout_.nodes;
    const Index width = layout_.by_fft ? Fast::row_length(nodes.count) : nodes.count;
    detail::Scratch<ExecutionSpace> scratch(space_, options);
    const auto summaries = scratch.template take<Summary<Real>>(batch);
    const auto interior = scratch.template take<Real>(batch, width);
    const auto sums =
        scratch.template take<Real>(batch, layout_.by_fft ? width : layout_.poles.count);
    if (layout_.by_fft && !convolution_) {
      convolution_ =
          std::make_unique<Fast>(space_, nodes, layout_.rule, sums.data(), scratch.silent_stage());
    }
    if (!ends_problem_ || !ends_problem_->same_ends(problem)) tabulate_ends(problem);

    split_off_ends(space_, problem, nodes, input, summaries, interior);
    const Approximation approximation =
        sum_interior(call, problem.mirror(), interior, sums, scratch);
    const Integral<Real> integral{sums, summaries, ends()};
    if (anchor && layout_.rule == KramersKronigRule::linear) {
      anchor_anywhere(call, problem, *anchor, interior, summaries, scratch);
    } else if (anchor) {
      anchor_between_nodes(*anchor, integral);
    }
    finish(problem, integral, output);
    if (uncertainty.size() > 0) {
      estimate_uncertainty(space_, problem, nodes, layout_.poles, anchor ? anchor->pole : -1,
                           summaries, uncertainty);
    }
    const auto judged = scratch.template take<Real>(batch, layout_.judged_poles.count);
    estimate_uncertainty(space_, problem, nodes, layout_.judged_poles, anchor ? anchor->pole : -1,
                         summaries, judged);
    KramersKronigReport report{approximation, judge_range(space_, judged)};
    if (layout_.by_fft && options.progress) call.report(options.progress, 1);
    return report;
  }

  StraightLines<Real> lines(Span<Real, 2> f) const { return {layout_.nodes, layout_.reaches, f}; }
  Span<Real, 2> ends() const { return {ends_.data(), {2, layout_.poles.count}}; }

  void tabulate_ends(const Problem& problem) {
    const Span<Real, 2> table = ends();
    const Layout layout = layout_;
    for_each_cell(
        "pairfold::kramers_kronig::ends", space_, 2, layout.poles.count,
        KOKKOS_LAMBDA(Index high, Index i) {
          const End end = problem.end(layout.nodes, high == 1);
          table(high, i) = static_cast<Real>(problem.end_integral(end, layout.poles(i)));
        });
    ends_problem_ = problem;
  }

  Approximation sum_interior(const detail::Call& call, double mirror, Span<Real, 2> interior,
                             Span<Real, 2> sums, detail::Scratch<ExecutionSpace>& scratch) {
    const bool linear = layout_.rule == KramersKronigRule::linear;
    const UniformSpectra<Real> uniform{layout_.nodes, interior, mirror};
    if (layout_.by_fft) {
      convolution_->apply(interior, mirror, sums, scratch.silent_stage());
    } else if (linear && layout_.tolerance > 0) {
      // An anchor's shift can double an error.
      return approximate_segments(call, space_, lines(interior), layout_.poles, mirror,
                                  layout_.tolerance / 2, far_field_, sums, scratch.stage(0, 1));
    } else if (linear) {
      sum_segments(call, space_, lines(interior), layout_.poles, mirror, sums, scratch.stage(0, 1));
    } else {
      sum_groups(call, space_, uniform, sums, scratch.stage(0, 1));
    }
    if (!linear) add_pole_terms(space_, uniform, sums);
    return {};
  }

  void anchor_anywhere(const detail::Call& call, const Problem& problem, AnchorPole anchor,
                       Span<Real, 2> interior, Span<Summary<Real>, 1> summaries,
                       detail::Scratch<ExecutionSpace>& scratch) {
    const Frequencies nodes = layout_.nodes;
    const auto sums = scratch.template take<Real>(summaries.size(), 1);
    sum_segments(call, space_, lines(interior), {nullptr, anchor.pole, 1}, 1, sums,
                 scratch.silent_stage());
    detail::for_each(
        "pairfold::kramers_kronig::anchor", space_, summaries.size(),
        KOKKOS_LAMBDA(std::int64_t b) {
          const double low = problem.end_integral(problem.end(nodes, false), anchor.pole);
          const double high = problem.end_integral(problem.end(nodes, true), anchor.pole);
          Summary<Real>& s = summaries(b);
          const double there = sums(b, 0) + s.heights.low * low + s.heights.high * high;
          s.offset = static_cast<Real>(anchor.value - there / detail::pi);
        });
  }

  /// The corrected rule has values at the nodes only.
  void anchor_between_nodes(AnchorPole anchor, Integral<Real> integral) {
    const double place = anchor.pole - layout_.nodes.first;
    const Index below = std::clamp(static_cast<Index>(place), 0, layout_.nodes.count - 2);
    const double along = place - below;
    detail::for_each(
        "pairfold::kramers_kronig::anchor", space_, integral.summaries.size(),
        KOKKOS_LAMBDA(std::int64_t number) {
          const auto b = static_cast<Index>(number);
          const double there = (1 - along) * integral(b, below) + along * integral(b, below + 1);
          integral.summaries(b).offset = static_cast<Real>(anchor.value - there / detail::pi);
        });
  }

  void finish(const Problem& problem, Integral<Real> integral, Span<Real, 2> output) {
    const auto factor = static_cast<Real>(problem.mirror() / detail::pi);
    for_each_cell(
        "pairfold::kramers_kronig::finish", space_, output.extent(0), output.extent(1),
        KOKKOS_LAMBDA(Index b, Index i) {
          output(b, i) = integral.summaries(b).offset + factor * integral(b, i);
        });

    const BothEnds<double> slopes = problem.log_slopes;
    if (slopes.low == 0 && slopes.high == 0) return;
    const Layout layout = layout_;
    detail::for_each(
        "pairfold::kramers_kronig::logarithmic_tails", space_, output.extent(1),
        KOKKOS_LAMBDA(std::int64_t i) {
          const double pole = layout.poles(static_cast<Index>(i));
          const double tails =
              slopes.low * problem.end(layout.nodes, false).logarithmic_tail(pole) +
              slopes.high * problem.end(layout.nodes, true).logarithmic_tail(pole);
          for (std::int64_t b = 0; b < output.extent(0); ++b) {
            output(b, i) += factor * static_cast<Real>(tails);
          }
        });
  }

 private:
  using Fast = Convolution<ExecutionSpace, Real>;

  ExecutionSpace space_;
  Layout layout_;
  Table<Real, ExecutionSpace> ends_;
  std::optional<Problem> ends_problem_;
  std::unique_ptr<Fast> convolution_;
  FarFieldPlan far_field_;
};

}  // namespace pairfold::kk
