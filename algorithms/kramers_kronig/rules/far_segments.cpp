#include "far_segments.hpp"

#include <pairfold/far_field.hpp>

namespace pairfold::kk {
namespace {

/// The terms are smooth except where they leave a near segment out. The mirrored term's poles are
/// farther from every frequency than the segment itself.
template <class Real>
struct SmoothTerms : FarTerms<Real> {
  PAIRFOLD_INLINE static double target_position(const Frequency<Real>& pole) {
    return double{pole.rounded} + pole.rest;
  }
  PAIRFOLD_INLINE static Frequency<Real> target_at(double x) { return Frequency<Real>::from(x); }

  PAIRFOLD_INLINE static Capsule<double, 1> source_extent(const Segment<Real>& s) {
    const double middle = target_position(s.start) + s.f.half_width;
    return {{middle}, {middle}, reach_half_widths * s.f.half_width};
  }
};

template <class Real>
struct OneSpectrum {
  StraightLines<Real> lines;
  Index b;

  PAIRFOLD_INLINE Segment<Real> operator()(Index j) const { return lines(b, j); }
};

}  // namespace

template <class Real>
Approximation approximate_segments(const detail::Call& call, const Space& space,
                                   const StraightLines<Real>& lines, Frequencies poles,
                                   double mirror, double tolerance, FarFieldPlan& plan,
                                   Span<Real, 2> sums, const Options& options) {
  detail::far_field::Terms terms{tolerance};
  terms.pair_cycles = sizeof(Real) == sizeof(float) ? 3 : 6;
  terms.against_range = true;
  const auto batch = static_cast<Index>(sums.extent(0));
  return space.visit([&](const auto& instance) {
    Arena arena(instance, options);
    Approximation worst = detail::far_field::no_parts;
    for (Index b = 0; b < batch; ++b) {
      const Approximation one =
          detail::approximate_within(call, instance, SmoothTerms<Real>{{static_cast<Real>(mirror)}},
                                     computed(poles.count, PoleAt<Real>{poles}),
                                     computed(lines.nodes.count - 1, OneSpectrum<Real>{lines, b}),
                                     sums.layer(0, b), terms, &plan, arena.part(b, batch));
      detail::far_field::add_part(worst, one, batch);
    }
    add_near_terms(instance, lines, poles, mirror, sums);
    return worst;
  });
}

template Approximation approximate_segments(const detail::Call&, const Space&,
                                            const StraightLines<float>&, Frequencies, double,
                                            double, FarFieldPlan&, Span<float, 2>, const Options&);
template Approximation approximate_segments(const detail::Call&, const Space&,
                                            const StraightLines<double>&, Frequencies, double,
                                            double, FarFieldPlan&, Span<double, 2>, const Options&);

}  // namespace pairfold::kk
