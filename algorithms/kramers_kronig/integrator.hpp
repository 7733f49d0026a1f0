// One transform from checked arguments to results, on one execution space in one precision.
#pragma once

#include <memory>
#include <optional>

#include "kramers_kronig/ends/problem.hpp"
#include "kramers_kronig/ends/uncertainty.hpp"
#include "kramers_kronig/rules/convolution.hpp"
#include "kramers_kronig/rules/corrected_rule.hpp"
#include "kramers_kronig/rules/far_segments.hpp"
#include "kramers_kronig/rules/linear_rule.hpp"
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
      : space_(space),
        tables_(space),
        layout_(layout),
        ends_(tables_.take<Real>(2 * layout.poles.count)),
        beyond_(tables_.take<BothEnds<Alternatives>>(layout.judged_poles.count)) {}

  /// The arrays follow the layout's order of nodes and poles. `uncertainty` may be empty.
  KramersKronigReport run(const detail::Call& call, const Problem& problem,
                          std::optional<AnchorPole> anchor, Span<const Real, 2> input,
                          Span<Real, 2> output, Span<Real, 2> uncertainty, bool allow_gain,
                          const Options& options) {
    const std::int64_t batch = input.extent(0);
    const Frequencies nodes = layout_.nodes;
    const Index width = layout_.by_fft ? Fast::row_length(nodes.count) : nodes.count;
    Arena arena(space_, options);
    const auto summaries = arena.take<Summary<Real>>(batch);
    const auto interior = arena.take<Real>(batch, width);
    const auto sums = arena.take<Real>(batch, layout_.by_fft ? width : layout_.poles.count);
    if (layout_.by_fft && !convolution_) {
      convolution_ =
          std::make_unique<Fast>(space_, nodes, layout_.rule, sums.data(), arena.silent_stage());
    }
    const auto findings = arena.take<Findings>(batch);
    const double anchor_pole = anchor ? anchor->pole : -1;
    if (!ends_problem_ || !ends_problem_->same_ends(problem) || anchor_pole != anchor_pole_) {
      tabulate_ends(problem, anchor_pole);
    }

    if (problem.given == Given::reflectance) input = log_amplitude(input, interior);
    survey(problem, input, summaries, findings);
    split_off_ends(space_, problem, input, summaries, interior);
    const Approximation approximation = sum_interior(call, problem.mirror(), interior, sums, arena);
    const Integral<Real> integral{sums, summaries, ends()};
    if (anchor && layout_.rule == KramersKronigRule::linear) {
      anchor_anywhere(call, problem, *anchor, interior, summaries, arena);
    } else if (anchor) {
      anchor_between_nodes(*anchor, integral);
    }
    finish(problem, integral, output);
    if (uncertainty.size() > 0) {
      estimate_uncertainty(space_, problem, nodes, layout_.poles, anchor_pole, summaries,
                           uncertainty);
    }
    if (problem.given != Given::imaginary_part) {
      find_signs<ExecutionSpace, Real>(space_, output, findings);
    }
    const std::vector<Findings> found = arena.download(findings);
    const char* const k = problem.given == Given::reflectance ? "the phase" : "the imaginary part";
    Verdict verdict = allow_gain ? Verdict{} : judge_sign(found, k, problem.given);
    if (layout_.by_fft && options.progress) call.report(options.progress, 1);
    return {approximation, verdict.is_sound() ? judge_range(found) : std::move(verdict)};
  }

  StraightLines<Real> lines(Span<Real, 2> f) const { return {layout_.nodes, layout_.reaches, f}; }
  Span<Real, 2> ends() const { return {ends_.data(), {2, layout_.poles.count}}; }

  /// What depends on the tails and the anchor, but on no spectrum.
  void tabulate_ends(const Problem& problem, double anchor_pole) {
    const Span<Real, 2> table = ends();
    const auto beyond = beyond_;
    const Layout layout = layout_;
    detail::for_each(
        "pairfold::kramers_kronig::ends", space_, layout.poles.count,
        KOKKOS_LAMBDA(std::int64_t i) {
          const double pole = layout.poles(static_cast<Index>(i));
          for (int high = 0; high < 2; ++high) {
            const End end = problem.end(layout.nodes, high == 1);
            table(high, i) = static_cast<Real>(problem.end_integral(end, pole));
          }
          // Spread out, so that threads share these too.
          const std::int64_t every = layout.poles.count / beyond.size();
          if (i % every != 0 || i / every >= beyond.size()) return;
          const double judged = layout.judged_poles(static_cast<Index>(i / every));
          beyond(i / every) = alternatives_at(problem, layout.nodes, judged, anchor_pole);
        });
    ends_problem_ = problem;
    anchor_pole_ = anchor_pole;
  }

  /// ln |r|, in the first columns of `room`.
  Span<const Real, 2> log_amplitude(Span<const Real, 2> reflectance, Span<Real, 2> room) {
    detail::for_each_cell(
        "pairfold::kramers_kronig::logarithm", space_, reflectance.extent(0), reflectance.extent(1),
        KOKKOS_LAMBDA(Index b, Index j) { room(b, j) = pairfold::log(reflectance(b, j)) / 2; });
    return room.slice(1, 0, reflectance.extent(1));
  }

  /// Takes what later steps need of each spectrum, which the output may overwrite.
  void survey(const Problem& problem, Span<const Real, 2> f, Span<Summary<Real>, 1> summaries,
              Span<Findings, 1> findings) {
    const Frequencies nodes = layout_.nodes;
    const auto beyond = beyond_;
    detail::for_each(
        "pairfold::kramers_kronig::survey", space_, f.extent(0), KOKKOS_LAMBDA(std::int64_t b) {
          summaries(b) = summarise(problem, nodes, f, static_cast<Index>(b));
          findings(b).range = range_effect(problem, summaries(b), beyond);
          if (problem.given == Given::imaginary_part) findings(b).signs = signed_areas(f, b);
        });
  }

  Approximation sum_interior(const detail::Call& call, double mirror, Span<Real, 2> interior,
                             Span<Real, 2> sums, Arena& arena) {
    const bool linear = layout_.rule == KramersKronigRule::linear;
    const UniformSpectra<Real> uniform{layout_.nodes, interior, mirror};
    if (layout_.by_fft) {
      convolution_->apply(interior, mirror, sums, arena.silent_stage());
    } else if (linear && layout_.tolerance > 0) {
      // An anchor's shift can double an error.
      return approximate_segments(call, space_, lines(interior), layout_.poles, mirror,
                                  layout_.tolerance / 2, far_field_, sums, arena.stage(0, 1));
    } else if (linear) {
      sum_segments(call, space_, lines(interior), layout_.poles, mirror, sums, arena.stage(0, 1));
    } else {
      sum_groups(call, space_, uniform, sums, arena.stage(0, 1));
    }
    if (!linear) add_pole_terms(space_, uniform, sums);
    return {};
  }

  void anchor_anywhere(const detail::Call& call, const Problem& problem, AnchorPole anchor,
                       Span<Real, 2> interior, Span<Summary<Real>, 1> summaries, Arena& arena) {
    const Frequencies nodes = layout_.nodes;
    const auto sums = arena.take<Real>(summaries.size(), 1);
    sum_segments(call, space_, lines(interior), {nullptr, anchor.pole, 1}, 1, sums,
                 arena.silent_stage());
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
    detail::for_each_cell(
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
  Arena tables_;
  Layout layout_;
  Span<Real, 1> ends_;
  Span<BothEnds<Alternatives>, 1> beyond_;  // at the judged poles
  std::optional<Problem> ends_problem_;
  double anchor_pole_ = -1;
  std::unique_ptr<Fast> convolution_;
  FarFieldPlan far_field_;
};

}  // namespace pairfold::kk
