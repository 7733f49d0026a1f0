// The stress of near pieces, less its smooth part. All is 4 pi sigma / mu with half of the
// diagonal.
#pragma once

#include "pieces.hpp"

namespace pairfold::dislocation {

struct WithinCutoff {
  double cutoff;

  PAIRFOLD_INLINE Ball<double, 3> target_ball(const Vector& x) const { return {x, cutoff}; }
  template <class Source>
  PAIRFOLD_INLINE static Ball<double, 3> source_ball(const Source& source) {
    return source.ball;
  }

  /// Two kernels must agree on this to the bit, so it leaves the compiler nothing to fuse.
  PAIRFOLD_INLINE bool reaches(const Vector& x, const Ball<double, 3>& ball) const {
    const double reach = cutoff + ball.radius;
    return norm2(x - ball.centre) < reach * reach;
  }
};

struct NearPieces : WithinCutoff {
  SegmentField<double> field;

  PAIRFOLD_INLINE Tensor operator()(const Vector& x, const BoundedSegment& source) const {
    const Segment<double>& line = source.segment;
    return field(x, {line.start, line.tangent, line.burgers, line.tangent_cross_burgers,
                     reaches(x, source.ball) ? line.length : 0, line.core2});
  }
};

/// The second and third derivatives of the smooth part of R by s = r^2. They are Boys' functions of
/// xi^2 R^2, and here polynomials in s, which a vector unit evaluates sooner.
struct SmoothDerivatives {
  static constexpr int terms = 40;

  Vec<double, terms> second;
  Vec<double, terms> third;
  double scale;  // the polynomials take scale s - 1

  static SmoothDerivatives fit(const Split& split, double core);

  PAIRFOLD_INLINE static double horner(const Vec<double, terms>& coefficients, double u) {
    double sum = coefficients[terms - 1];
    detail::unroll<terms - 1>([&](int k) { sum = sum * u + coefficients[terms - 2 - k]; });
    return sum;
  }
};

/// Cai's line integral at one node, with the smooth part in place of R.
struct NearElements : WithinCutoff {
  SmoothDerivatives derivatives;
  double b_factor;  // 1 / (1 - nu)

  PAIRFOLD_INLINE Tensor operator()(const Vector& x, const Element& source) const {
    const Vector r = x - source.place;
    const double s = norm2(r);
    const bool counts = reaches(x, source.ball);
    const double u = detail::smaller(derivatives.scale * s - 1, 1.0);
    const double any_second = SmoothDerivatives::horner(derivatives.second, u);
    const double any_third = SmoothDerivatives::horner(derivatives.third, u);
    const double second = counts ? any_second : 0;
    const double third = counts ? any_third : 0;

    const double laplacian = 20 * second + 8 * third * s;  // its gradient is this times r
    const Vector c = b_factor * cross(source.burgers, source.step);
    const double along = dot(c, r);
    Tensor field = symmetric_product((laplacian / 2) * cross(r, source.burgers), source.step) +
                   symmetric_product(r, (4 * second) * c + (4 * third * along) * r);
    detail::unroll<3>([&](int d) { field[d] += along * (2 * second - laplacian / 2); });
    return field;
  }
};

}  // namespace pairfold::dislocation
