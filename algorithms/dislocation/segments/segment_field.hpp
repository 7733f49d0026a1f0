// The non-singular stress of one straight segment (Cai, Arsenlis, Weinberger and Bulatov, 2006).
//
// With unit tangent t, the point's perpendicular offset d, c = t x b, kappa = (d x b).t and
// B = 1 / (1 - nu), the paper's five tensors collect into
//
//     4 pi sigma / mu = B kappa (s03 + a^2 s05) I + (d U + U d) + (t W + W t)
//     U = B (s03 c + kappa s05 d / 2)
//     W = (a^2 s15 / 2 - nu B s13) c - (s03 + a^2 s05 / 2) d x b + B kappa (s25 t / 2 - s15 d)
#pragma once

#include <cmath>

#include <pairfold/vec.hpp>

namespace pairfold::dislocation {

template <class Real>
struct Segment {
  Vec<Real, 3> start;
  Vec<Real, 3> tangent;  // zero if the length is
  Vec<Real, 3> burgers;  // times its weight, in a periodic image
  Vec<Real, 3> tangent_cross_burgers;
  Real length;
  Real core2;  // a^2
};

/// smn is the integral of s^m / (p + s^2)^(n/2) along the segment; s05, s15 and s25 are 3 times it.
template <class Real>
struct LineIntegrals {
  Real s03;
  Real s05;
  Real s13;
  Real s15;
  Real s25;
};

/// From s1 to s1 + length, for p = a^2 + d^2. Differences of the antiderivatives cancel far away
/// and near the line's extension; these forms only add terms of one sign. Two divisions serve all
/// five.
template <class Real>
PAIRFOLD_INLINE LineIntegrals<Real> line_integrals(Real p, Real s1, Real length) {
  const Real s2 = s1 + length;
  const Real square1 = p + s1 * s1;
  const Real r1 = std::sqrt(square1);
  const Real r2 = std::sqrt(p + s2 * s2);
  const Real q = s1 * s2;
  const bool beyond_an_end = q >= 0;
  const Real m = r1 * r2;
  const Real e = m + std::abs(q);
  const Real n = square1 + s2 * s2;

  const Real radii = r1 + r2;
  const Real over_m_radii = 1 / (m * radii);
  const Real over_m = over_m_radii * radii;
  const Real k = (n + p) * over_m * over_m;  // 1 / r1^2 + 1 / r2^2

  // h = n / (m + q) and g = 1 / (p + m + q), where m + q = p n / e beside the segment.
  const Real h_over = beyond_an_end ? n : e;
  const Real h_under = beyond_an_end ? e : p;
  const Real g_under = e + (beyond_an_end ? p : n);
  const Real over_both = 1 / (h_under * g_under);
  const Real h = h_over * (g_under * over_both);
  const Real g = e * over_both;

  const Real s03 = length * radii * over_m * g;
  const Real s13 = length * (s1 + s2) * over_m_radii;
  const Real s05 = s03 * (k + h * over_m);
  const Real s15 = s13 * (k + over_m);
  const Real s25 = s03 * (2 - p * k + q * over_m);

  // With no core, a point on the segment or within rounding of it overflows s05 first. Such a
  // segment is left out. A NaN among the inputs still spreads, through the tensors.
  const bool finite = s05 < backends::infinity<Real>;
  return {finite ? s03 : 0, finite ? s05 : 0, finite ? s13 : 0, finite ? s15 : 0, finite ? s25 : 0};
}

/// u v + v u as xx, yy, zz, xy, yz, xz, but with half of the diagonal.
template <class Real>
PAIRFOLD_INLINE Vec<Real, 6> symmetric_product(const Vec<Real, 3>& u, const Vec<Real, 3>& v) {
  return {u[0] * v[0],
          u[1] * v[1],
          u[2] * v[2],
          u[0] * v[1] + u[1] * v[0],
          u[1] * v[2] + u[2] * v[1],
          u[0] * v[2] + u[2] * v[0]};
}

/// 4 pi sigma / mu with half of the diagonal, which is doubled once per point instead of per pair.
template <class Real>
struct SegmentField {
  Real b_factor;  // B
  Real nu;

  PAIRFOLD_INLINE Vec<Real, 6> operator()(const Vec<Real, 3>& x, const Segment<Real>& line) const {
    const Vec<Real, 3>& t = line.tangent;
    const Vec<Real, 3>& c = line.tangent_cross_burgers;
    const Vec<Real, 3> to_start = line.start - x;
    const Real s1 = dot(to_start, t);
    const Vec<Real, 3> d = s1 * t - to_start;
    const LineIntegrals<Real> s = line_integrals(line.core2 + norm2(d), s1, line.length);

    const Real half_core2 = line.core2 / 2;
    const Real half_kappa = dot(d, (-b_factor / 2) * c);  // B kappa / 2
    const Vec<Real, 3> u = s.s03 * (b_factor * c) + (half_kappa * s.s05) * d;
    const Vec<Real, 3> w = (half_core2 * s.s15 - nu * b_factor * s.s13) * c -
                           (s.s03 + half_core2 * s.s05) * cross(d, line.burgers) +
                           (half_kappa * s.s25) * t - ((half_kappa + half_kappa) * s.s15) * d;
    const Real pressure = half_kappa * (s.s03 + line.core2 * s.s05);

    Vec<Real, 6> field = symmetric_product(d, u);
    detail::unroll<3>([&](int axis) { field[axis] += pressure; });
    return field + symmetric_product(t, w);
  }
};

/// The tensor's z column, with the whole of zz. The compiler drops the work for the other
/// components.
template <class Real>
struct FieldOnFace {
  SegmentField<Real> field;

  PAIRFOLD_INLINE Vec<Real, 3> operator()(const Vec<Real, 3>& x, const Segment<Real>& line) const {
    const Vec<Real, 6> tensor = field(x, line);
    return {tensor[5], tensor[4], 2 * tensor[2]};
  }
};

}  // namespace pairfold::dislocation
