// A ChebyshevTable as a kernel reads it.
#pragma once

#include <cmath>
#include <cstdint>

#include <pairfold/detail/picard/products.hpp>

namespace pairfold::orbits {

/// The coefficients of all tables share one array, `series`. A table with no pieces is absent.
template <class Real, int Components>
struct TimeTable {
  double from = 0;
  double pieces_per_time = 0;
  int pieces = 0;
  int degree = 0;
  std::int64_t first = 0;  // in `series`

  PAIRFOLD_INLINE bool present() const { return pieces > 0; }

  PAIRFOLD_INLINE Vec<Real, Components> at(const Real* series, double t) const {
    const double piece = piece_at(t);
    return sum(series, piece, tau_at(t, piece));
  }

  /// Lanes are nearly always on one piece, so a pass for each piece is quicker than gathering.
  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE auto packs_at(const Real* series, const NodeOf& node_of) const {
    if constexpr (Threads::width == 1) {
      return at(series, node_of(0).t);
    } else {
      double own[Threads::width];  // each lane's piece, until it has been summed
      const auto tau = Threads::template across_lanes<1>([&](int lane) {
        const double t = node_of(lane).t;
        own[lane] = piece_at(t);
        return Vec<Real, 1>{tau_at(t, own[lane])};
      });
      Vec<typename Threads::Pack, Components> values{};
      for (int leader = 0; leader < Threads::width; ++leader) {
        const double piece = own[leader];
        if (piece < 0) continue;
        const auto share = Threads::template across_lanes<1>([&](int lane) {
          const bool shares = own[lane] == piece;
          own[lane] = shares ? -1 : own[lane];
          return Vec<Real, 1>{shares ? Real{1} : Real{0}};
        });
        values += share[0] * sum(series, piece, tau[0]);
      }
      return values;
    }
  }

 private:
  /// It is in the table whatever t is, even NaN.
  PAIRFOLD_INLINE double piece_at(double t) const {
    return std::floor(
        detail::smaller(detail::larger(0.0, (t - from) * pieces_per_time), pieces - 1.0));
  }

  PAIRFOLD_INLINE Real tau_at(double t, double piece) const {
    return static_cast<Real>(2 * ((t - from) * pieces_per_time - piece) - 1);
  }

  template <class Value>
  PAIRFOLD_INLINE Vec<Value, Components> sum(const Real* series, double piece, Value tau) const {
    const Real* own = series + first + static_cast<std::int64_t>(piece) * Components * (degree + 1);
    return Vec<Value, Components>::from([&](int c) {
      return detail::picard::chebyshev_sum<Value>(degree, tau,
                                                  [&](int k) { return own[c * (degree + 1) + k]; });
    });
  }
};

}  // namespace pairfold::orbits
