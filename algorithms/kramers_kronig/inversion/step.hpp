// One step towards the f whose predicted spectrum is the measured one.
//
// With a and b the derivatives of the optical depth along g and f, a change in f moves it by
// (a H + b) df, where H is the transform. Newton's step point by point, residual / b, leaves out
// a H, and diverges where |a| > |b|: in a strong band, or near the critical angle. But H squares to
// -1, so (a H + b) / |(a, b)| is nearly orthogonal, and its adjoint nearly its inverse:
//
//     df = (b + H^T a) residual / (a^2 + b^2)
//
// That is Newton's step where a and b vary slowly, and lowers the weighted residual elsewhere.
#pragma once

#include "iterate.hpp"
#include "kramers_kronig/rows.hpp"

namespace pairfold::kk {

/// Sets the residual, and the two parts of the direction: `local`, and `carried` before H^T. Those
/// two arrays also pass values from one loop to the next. As one loop, a CPU would wait on its
/// long chain of dependent operations.
template <Geometry Kind>
struct Linearise {
  Iterate it;
  double stretch;  // of the thickness

  PAIRFOLD_INLINE void operator()(Run run) const {
    const Index s = run.b;
    if constexpr (Kind <= Geometry::film_without_fringes) {
      run.for_each([&](std::int64_t j) {
        const Number trip = round_trip(it.index(s, j), waves(s, j));
        it.local(s, j) = trip.re;
        it.carried(s, j) = trip.im;
      });
    }
    run.for_each([&](std::int64_t j) {
      const Graded depth = predict(s, j);
      it.residual(s, j) = it.measured(s, j) - depth.value;
      it.carried(s, j) = depth.by_re;
      it.sensitivity(s, j) = depth.by_im;
    });
    run.for_each([&](std::int64_t j) { weigh(s, j); });
  }

  PAIRFOLD_INLINE double waves(Index s, std::int64_t j) const {
    return stretch * it.spectra[s].thickness * it.points.wavenumber[j];
  }

  /// The optical depth, with its derivatives along g and f in that order.
  PAIRFOLD_INLINE Graded predict(Index s, std::int64_t j) const {
    const Experiment& e = it.experiment;
    const Points& p = it.points;
    if constexpr (Kind == Geometry::bulk) {
      const Graded depth =
          bulk_depth({it.curve(s, j), it.phase(s, j)}, e.cos_twice_angle(), e.s_share);
      return {depth.value, depth.by_im, depth.by_re};
    } else if constexpr (Kind == Geometry::atr) {
      return atr_depth(it.index(s, j), p.medium_n[j], e.sin_angle, e.cos_angle, e.s_share,
                       e.bounces) +
             it.baseline(s, j);
    } else {
      return film_depth<Kind == Geometry::film>(it.index(s, j), waves(s, j),
                                                {it.local(s, j), it.carried(s, j)},
                                                {p.medium_n[j], p.medium_k[j]}, p.back[j]) +
             it.baseline(s, j);
    }
  }

  PAIRFOLD_INLINE void weigh(Index s, std::int64_t j) const {
    const double a = it.carried(s, j);
    const double b = it.sensitivity(s, j);
    const double residual = it.residual(s, j);
    // Where a reflectance turns, a and b vanish. A long step there winds r round that point, and
    // leaves a spike that no later step undoes. Levenberg's damping and short steps avoid most.
    const bool may_turn = Kind == Geometry::bulk && it.experiment.may_turn();
    const double inverse = 1 / (a * a + b * b + (may_turn ? 0.3 : 1e-100));
    // The linearisation is trusted only this far.
    const double size2 = it.g(s, j) * it.g(s, j) + it.f(s, j) * it.f(s, j);
    const double reach2 = Kind != Geometry::bulk ? 0.04 * (1 + size2) : may_turn ? 0.01 : 0.09;
    const double weighted =
        residual * inverse * std::sqrt(reach2 / (reach2 + residual * residual * inverse));
    // No rule sees a zigzag from point to point, so where b is small nothing else would hold one.
    const Points& p = it.points;
    const double zigzag =
        ((p.from_below[j] + p.from_above[j]) * it.bulge(s, j) -
         p.from_above[j - 1] * it.bulge(s, j - 1) - p.from_below[j + 1] * it.bulge(s, j + 1)) /
        2;
    // A quarter is enough, and blunts a narrow band less.
    it.local(s, j) = b * weighted - a * a * inverse * zigzag / 4;
    it.carried(s, j) = p.wavenumber[j] > 0 ? a * weighted : 0.0;
  }
};

/// Joins the direction's parts, and chooses the step's length from the last two directions, after
/// Barzilai and Borwein. A spectrum that has stopped keeps its f.
struct ChooseStep {
  static constexpr int size = 3;
  static constexpr int sums = 2;

  Rows local;
  Rows carried;
  Rows direction;
  std::int64_t first_free;  // k stays 0 at zero frequency
  Spectrum* spectra;
  double tolerance;
  int max_iterations;

  PAIRFOLD_INLINE Vec<double, 3> operator()(Index b, std::int64_t j) const {
    const double both = local(b, j) + carried(b, j);
    const double now = j >= first_free ? both : 0.0;
    const double before = direction(b, j);
    direction(b, j) = now;
    return {before * (before - now), (before - now) * (before - now), std::abs(now)};
  }

  KOKKOS_FUNCTION void finish(Index b, Vec<double, 3> folds) const {
    Spectrum& s = spectra[b];
    if (s.stopped) return;
    const double largest = folds[2];
    const bool is_finite = folds[1] < backends::infinity<double>;
    s.converged = is_finite && largest <= tolerance;
    s.stopped = s.converged || !is_finite || s.iterations == max_iterations;
    if (s.stopped) return;
    ++s.iterations;
    double length = 1;
    if (s.step_length > 0) length = folds[0] > 0 ? s.step_length * folds[0] / folds[1] : 0.5;
    const double longest = detail::smaller(detail::larger(0.3 / largest, 1.0), 10.0);
    s.step_length = detail::smaller(detail::larger(length, 0.2), longest);
  }
};

struct TakeStep {
  Rows f;
  Rows direction;
  const Spectrum* spectra;

  PAIRFOLD_INLINE void operator()(Run run) const {
    if (spectra[run.b].stopped) return;
    const double length = spectra[run.b].step_length;
    run.for_each([&](std::int64_t j) { f(run.b, j) += length * direction(run.b, j); });
  }
};

}  // namespace pairfold::kk
