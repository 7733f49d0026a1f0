// One transform from checked arguments to results, on one execution space in one precision.
#pragma once

#include <memory>

#include "kramers_kronig/rules/convolution.hpp"
#include "kramers_kronig/rules/far_segments.hpp"
#include "stages.hpp"

namespace pairfold::kk {

/// Arrays follow the layout's order of nodes and poles, and a reflectance comes as ln |r|. The
/// steps are public only because nvcc allows no device lambda in a private method.
template <class ExecutionSpace, class Real>
class Integrator {
 public:
  Integrator(const ExecutionSpace& space, const Layout& layout)
      : ends(space, layout), space_(space), layout_(layout) {}

  /// With a verdict, for which it waits. `uncertainty` may be empty.
  KramersKronigReport run(const detail::Call& call, const Ends<Real>& these,
                          Span<const Real, 2> input, Span<Real, 2> output,
                          Span<Real, 2> uncertainty, bool allow_gain, const Options& options) {
    const Problem& problem = these.problem;
    Arena arena(space_, options);
    const auto summaries = arena.take<Summary<Real>>(input.extent(0));
    const auto findings = arena.take<Findings>(input.extent(0));
    const Approximation approximation =
        integrate(call, these, input, output, summaries.data(), findings.data(), arena);
    if (uncertainty.size() > 0) {
      estimate_uncertainty(space_, problem, layout_.nodes, layout_.poles, these.anchor.pole,
                           summaries, uncertainty);
    }
    if (problem.given != Given::imaginary_part && !allow_gain) {
      find_signs<ExecutionSpace, Real>(space_, output, findings);
    }
    const std::vector<Findings> found = arena.download(findings);
    const char* const k = problem.given == Given::reflectance ? "the phase" : "the imaginary part";
    Verdict verdict = allow_gain ? Verdict{} : judge_sign(found, k, problem.given);
    if (layout_.by_fft && options.progress) call.report(options.progress, 1);
    return {approximation, verdict.is_sound() ? judge_range(found) : std::move(verdict)};
  }

  /// The integral alone, with no wait.
  void apply(const detail::Call& call, const Ends<Real>& these, Span<const Real, 2> input,
             Span<Real, 2> output, const Options& options) {
    Arena arena(space_, options);
    const auto summaries = arena.take<Summary<Real>>(input.extent(0));
    integrate(call, these, input, output, summaries.data(), nullptr, arena);
  }

  Approximation integrate(const detail::Call& call, const Ends<Real>& these,
                          Span<const Real, 2> input, Span<Real, 2> output, Summary<Real>* summaries,
                          Findings* findings, Arena& arena) {
    const std::int64_t batch = input.extent(0);
    const Frequencies nodes = layout_.nodes;
    const double mirror = these.problem.mirror();
    const Index width = layout_.by_fft ? Fast::row_length(nodes.count) : nodes.count;
    const auto interior = arena.take<Real>(batch, width);
    const auto sums = arena.take<Real>(batch, layout_.by_fft ? width : layout_.poles.count);
    const SplitOffEnds<Real> split{nodes, these,     input,   interior.data(),
                                   width, summaries, findings};
    const JoinEnds<Real> join{layout_.rule,   {nodes, interior, mirror}, sums.data(),
                              sums.extent(1), these.integrals.data(),    summaries,
                              output};
    const auto anchor = [&] {
      if (these.anchor.pole < 0) return;
      fold_rows("pairfold::kramers_kronig::anchor", space_, arena, batch, nodes.count,
                AtAnchor<Real>{these.anchor_weights, these.anchor.value, nodes.count,
                               interior.data(), width, summaries});
    };

    Approximation approximation;
    if (layout_.by_fft) {
      if (!convolution_) {
        convolution_ =
            std::make_unique<Fast>(space_, nodes, layout_.rule, sums.data(), arena.silent_stage());
      }
      const Phasors<Real> folded = convolution_->convolve(arena, split, interior, mirror);
      anchor();
      convolution_->unfold(folded, sums, join);
    } else {
      for_each_run("pairfold::kramers_kronig::interior", space_, batch, width,
                   SplitAndSurvey<Real>{split});
      approximation = sum_interior(call, mirror, interior, sums, arena.stage(0, 1));
      anchor();
      for_each_run("pairfold::kramers_kronig::finish", space_, batch, output.extent(1), join);
    }
    add_logarithmic_tails(these.problem, output);
    return approximation;
  }

  Approximation sum_interior(const detail::Call& call, double mirror, Span<Real, 2> interior,
                             Span<Real, 2> sums, const Options& options) {
    const StraightLines<Real> lines{layout_.nodes, layout_.reaches, interior};
    if (layout_.rule == KramersKronigRule::corrected) {
      sum_groups(call, space_, UniformSpectra<Real>{layout_.nodes, interior, mirror}, sums,
                 options);
    } else if (layout_.tolerance > 0) {
      // An anchor's shift can double an error.
      return approximate_segments(call, space_, lines, layout_.poles, mirror, layout_.tolerance / 2,
                                  far_field_, sums, options);
    } else {
      sum_segments(call, space_, lines, layout_.poles, mirror, sums, options);
    }
    return {};
  }

  void add_logarithmic_tails(const Problem& problem, Span<Real, 2> output) {
    const BothEnds<double> slopes = problem.log_slopes;
    if (slopes.low == 0 && slopes.high == 0) return;
    const auto factor = static_cast<Real>(problem.mirror() / detail::pi);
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

  EndTable<ExecutionSpace, Real> ends;

 private:
  using Fast = Convolution<ExecutionSpace, Real>;

  ExecutionSpace space_;
  Layout layout_;
  std::unique_ptr<Fast> convolution_;
  FarFieldPlan far_field_;
};

}  // namespace pairfold::kk
