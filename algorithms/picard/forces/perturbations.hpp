// All that acts on an orbit beyond two-body gravity and J2 about z, for a pack of nodes at a time.
//
// `node_of(lane)` gives a lane's t, x, v and member. Whether a term is present is asked outside the
// loops over lanes, which therefore vectorise. A lane's bits depend on no other lane.
#pragma once

#include <cstdint>

#include <pairfold/detail/picard/system.hpp>

#include "../harmonic_series.hpp"
#include "body_frame.hpp"
#include "burns.hpp"
#include "drag.hpp"
#include "lanes.hpp"
#include "shadow_edges.hpp"
#include "sunlight.hpp"
#include "third_body.hpp"
#include "time_table.hpp"

namespace pairfold::orbits {

/// A value for each member, or with a stride of 0 one for all.
template <class Real>
struct PerMember {
  const double* values = nullptr;
  std::int64_t stride = 0;

  PAIRFOLD_INLINE bool present() const { return values != nullptr; }
  PAIRFOLD_INLINE Real operator()(Member member) const {
    return static_cast<Real>(values[member.index * stride]);
  }
};

template <class Real>
struct PointMass {
  Real mu;
  TimeTable<Real, 3> position;
};

/// ForceModel makes it. Two-body and J2 gravity are its own call.
template <class Real>
struct Perturbations : OblateBody<Real> {
  using Vector = Vec<Real, 3>;
  template <class Threads, int D = 3>
  using Packed = Vec<typename Threads::Pack, D>;

  const HarmonicTerm<Real>* terms = nullptr;
  int degree = 0;  // 0 if there are no terms
  int order = 0;
  double rotation_rate = 0;
  double rotation_angle = 0;

  const Real* series = nullptr;
  TimeTable<Real, 5> orientation{};  // with its angle in turns
  TimeTable<Real, 3> sun{};
  Real sun_mu = 0;  // if the Sun pulls and its table is at hand anyway
  const PointMass<Real>* third_bodies = nullptr;
  int third_body_count = 0;

  PerMember<Real> drag{};
  Air<Real> air{};
  PerMember<Real> radiation{};
  Real tolerance = 0;

  const Thrust<Real>* finite_burns = nullptr;
  int finite_burn_count = 0;
  const Thrust<Real>* impulses = nullptr;
  int impulse_count = 0;

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads> packed_correction(const NodeOf& node_of) const {
    Packed<Threads, 5> attitude{};
    if (orientation.present()) attitude = orientation.template packs_at<Threads>(series, node_of);
    Packed<Threads> force{};
    if (degree > 0 || (orientation.present() && this->j2 != 0)) {
      force = rest_of_field<Threads>(node_of, attitude);
    }
    if (sun.present() || drag.present()) {
      Packed<Threads> sun_position{};
      if (sun.present()) sun_position = sun.template packs_at<Threads>(series, node_of);
      const Lanes<Threads, Real, 3> suns(sun_position);
      if (drag.present()) force += air_drag<Threads>(node_of, attitude, suns);
      if (sun_mu > 0) force += pull<Threads>(node_of, sun_mu, suns);
      if (radiation.present()) force += sunlight<Threads>(node_of, suns);
    }
    PAIRFOLD_KEEP_ROLLED
    for (int n = 0; n < third_body_count; ++n) {
      const PointMass<Real>& body = third_bodies[n];
      const Lanes<Threads, Real, 3> positions(
          body.position.template packs_at<Threads>(series, node_of));
      force += pull<Threads>(node_of, body.mu, positions);
    }
    if (finite_burn_count > 0) force += thrust<Threads>(node_of);
    return force;
  }

  /// The signed time, of at most h, after which the force stops being smooth for this member.
  PAIRFOLD_INLINE double next_edge(double t, const Vector& x, const Vector& v, double h,
                                   Member member) const {
    if (!radiation.present()) return h;
    const Vector sun_now = sun.at(series, t);
    const auto span = static_cast<Real>(std::abs(h));
    // An edge that is passed over costs at most the whole force for the time between two nodes.
    const Vector kick = span / 8 * full_sunlight(radiation(member), sun_now, x);
    if (!(norm2(kick) > tolerance * tolerance * norm2(v))) return h;
    const Vector sun_rate = (1 / span) * (sun.at(series, t + h) - sun_now);
    const Real time = time_to_shadow_edge<Real>(*this, sun_now, sun_rate, x, h > 0 ? v : -v, span);
    return time < span ? (h > 0 ? time : -time) : h;
  }

  /// Applies the impulses at exactly t in their order, or else undoes them.
  PAIRFOLD_INLINE Vector velocity_after_impulses(double t, const Vector& x, Vector v,
                                                 bool forward) const {
    const int first = first_past(impulse_count, [&](int n) { return impulses[n].start >= t; });
    const int end = first_past(impulse_count, [&](int n) { return impulses[n].start > t; });
    PAIRFOLD_KEEP_ROLLED
    for (int n = 0; n < end - first; ++n) {
      v = forward ? v + impulses[first + n].at(x, v) : impulses[end - 1 - n].undone(x, v);
    }
    return v;
  }

  /// The harmonics in the body's frame, and J2 about its pole less J2 about z.
  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads> rest_of_field(const NodeOf& node_of,
                                                const Packed<Threads, 5>& attitude) const {
    using Pack = typename Threads::Pack;
    const bool tilted = orientation.present();
    const auto angles = tilted ? true_angles<Threads>(attitude) : even_angles<Threads>(node_of);
    const Turn<Pack> turn{angles[0], angles[1]};
    const Tilt<Pack> precession{attitude[0], attitude[1], angles[2]};
    const Tilt<Pack> polar_motion{-attitude[3], -attitude[4], angles[3]};
    const auto scaled = Threads::template across_lanes<4>([&](int lane) {
      const Vector x = node_of(lane).x;
      const Real inverse_r = rsqrt(norm2(x));
      const Real rho = this->radius * inverse_r;
      return Vec<Real, 4>{rho * inverse_r * x[0], rho * inverse_r * x[1], rho * inverse_r * x[2],
                          rho};
    });
    const Packed<Threads> in_space{scaled[0], scaled[1], scaled[2]};
    const Pack rho = scaled[3];
    const Packed<Threads> in_body =
        tilted ? polar_motion(turn(precession(in_space))) : turn(in_space);

    Packed<Threads> force{};
    if (degree > 0) force = sum_harmonics(terms, degree, order, in_body, rho);
    if (!tilted) return turn.inverse()(force);
    const auto to_space = [&](const Packed<Threads>& a) {
      return precession.inverse()(turn.inverse()(polar_motion.inverse()(a)));
    };
    const Real strength = Real{-1.5} * this->j2 * this->mu / (this->radius * this->radius);
    const auto oblateness = [&](const Packed<Threads>& s) {
      const Pack equatorial = strength * rho * (rho * rho - 5 * s[2] * s[2]);
      return Packed<Threads>{equatorial * s[0], equatorial * s[1],
                             (equatorial + 2 * strength * rho * rho * rho) * s[2]};
    };
    return to_space(force + oblateness(in_body)) - oblateness(in_space);
  }

  /// The cosine and sine of the turn, and the last member of each tilt.
  template <class Threads>
  PAIRFOLD_INLINE static Packed<Threads, 4> true_angles(const Packed<Threads, 5>& attitude) {
    const Lanes<Threads, Real, 5> attitudes(attitude);
    return Threads::template across_lanes<4>([&](int lane) {
      const Vec<Real, 5> a = attitudes[lane];
      const SinCos<Real> turn = sincos_turns(a[2]);
      return Vec<Real, 4>{turn.cos, turn.sin, 1 / (1 + axis_with(a[0], a[1])[2]),
                          1 / (1 + axis_with(a[3], a[4])[2])};
    });
  }

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads, 4> even_angles(const NodeOf& node_of) const {
    return Threads::template across_lanes<4>([&](int lane) {
      const SinCos<double> turn = sincos(rotation_angle + rotation_rate * node_of(lane).t);
      return Vec<Real, 4>{static_cast<Real>(turn.cos), static_cast<Real>(turn.sin), 0, 0};
    });
  }

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE static Packed<Threads> pull(const NodeOf& node_of, Real body_mu,
                                              const Lanes<Threads, Real, 3>& positions) {
    return Threads::template across_lanes<3>(
        [&](int lane) { return third_body_pull(body_mu, positions[lane], node_of(lane).x); });
  }

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads> air_drag(const NodeOf& node_of,
                                           const Packed<Threads, 5>& attitude,
                                           const Lanes<Threads, Real, 3>& suns) const {
    const Lanes<Threads, Real, 2> poles({attitude[0], attitude[1]});
    const Lanes<Threads, Real, 3> axes(Threads::template across_lanes<3>(
        [&](int lane) { return axis_with(poles[lane][0], poles[lane][1]); }));
    const Lanes<Threads, Real, 1> heights(Threads::template across_lanes<1>(
        [&](int lane) { return Vec<Real, 1>{air.height(node_of(lane).x, axes[lane])}; }));
    // The look-ups have a loop of their own, since they do not vectorise.
    const Lanes<Threads, Real, 3> found(Threads::template across_lanes<3>([&](int lane) {
      const Vec<Real, 2> logarithms = air.log_densities(heights[lane][0]);
      return Vector{logarithms[0], logarithms[1], drag(node_of(lane).member)};
    }));
    Lanes<Threads, Real, 1> densities(Threads::template across_lanes<1>(
        [&](int lane) { return Vec<Real, 1>{exp(found[lane][0])}; }));
    if (air.bulges) {
      densities = Lanes<Threads, Real, 1>(Threads::template across_lanes<1>([&](int lane) {
        const Real least = densities[lane][0];
        const Real share = air.bulge_share(node_of(lane).x, suns[lane], axes[lane]);
        return Vec<Real, 1>{least + (exp(found[lane][1]) - least) * share};
      }));
    }
    return Threads::template across_lanes<3>([&](int lane) {
      const auto node = node_of(lane);
      return air.drag(found[lane][2], densities[lane][0], node.x, node.v, axes[lane]);
    });
  }

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads> sunlight(const NodeOf& node_of,
                                           const Lanes<Threads, Real, 3>& suns) const {
    const auto discs = [&](int lane) {
      return Discs<Real>::seen_from(node_of(lane).x, suns[lane], this->radius);
    };
    auto share = Threads::template across_lanes<1>(
        [&](int lane) { return Vec<Real, 1>{discs(lane).plain_share()}; });
    const Lanes<Threads, Real, 1> plain(share);
    bool penumbra = false;
    for (int lane = 0; lane < Threads::width; ++lane) penumbra |= plain[lane][0] < 0;
    if (penumbra) {
      share = Threads::template across_lanes<1>([&](int lane) {
        const Real partial = discs(lane).share();
        return Vec<Real, 1>{plain[lane][0] < 0 ? partial : plain[lane][0]};
      });
    }
    const auto coefficient = Threads::template across_lanes<1>(
        [&](int lane) { return Vec<Real, 1>{radiation(node_of(lane).member)}; });
    const Lanes<Threads, Real, 1> lit({share[0] * coefficient[0]});
    return Threads::template across_lanes<3>(
        [&](int lane) { return full_sunlight(lit[lane][0], suns[lane], node_of(lane).x); });
  }

  /// Burns are brief or few, so the lanes take their turns.
  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE Packed<Threads> thrust(const NodeOf& node_of) const {
    return Threads::template across_lanes<3>([&](int lane) {
      const auto node = node_of(lane);
      Vector sum{};
      int n = first_past(finite_burn_count,
                         [&](int burn) { return finite_burns[burn].latest_end > node.t; });
      PAIRFOLD_KEEP_ROLLED
      for (; n < finite_burn_count && finite_burns[n].start <= node.t; ++n) {
        if (node.t < finite_burns[n].end) sum += finite_burns[n].at(node.x, node.v);
      }
      return sum;
    });
  }
};

}  // namespace pairfold::orbits
