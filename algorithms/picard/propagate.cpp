// Every built-in field is one equation: two-body and J2 gravity, with the rest as its correction.
#include <pairfold/orbits.hpp>

#include <pairfold/detail/picard/integrate.hpp>

#include "harmonic_series.hpp"

namespace pairfold {
namespace {

template <class Real>
struct Orbit : OblateBody<Real> {
  using Vector = Vec<Real, 3>;

  const orbits::HarmonicTerm<Real>* terms;
  int degree;
  int order;
  double rotation_rate;
  double rotation_angle;
  Real surface_radius;
  Real event_radius;
  bool stop_at_event;

  template <class Threads, class NodeOf>
  PAIRFOLD_INLINE auto packed_correction(const NodeOf& node_of) const {
    using Packed = Vec<typename Threads::Pack, 3>;
    const auto turn = Threads::template across_lanes<2>([&](int lane) {
      const SinCos<double> angle = sincos(rotation_angle + rotation_rate * node_of(lane).t);
      return Vec<Real, 2>{static_cast<Real>(angle.cos), static_cast<Real>(angle.sin)};
    });
    const auto scaled = Threads::template across_lanes<4>([&](int lane) {
      const Vector x = node_of(lane).x;
      const Real inverse_r = rsqrt(norm2(x));
      const Real rho = this->radius * inverse_r;
      return Vec<Real, 4>{rho * inverse_r * x[0], rho * inverse_r * x[1], rho * inverse_r * x[2],
                          rho};
    });
    const Packed in_body{turn[0] * scaled[0] + turn[1] * scaled[1],
                         turn[0] * scaled[1] - turn[1] * scaled[0], scaled[2]};
    const Packed force = orbits::sum_harmonics(terms, degree, order, in_body, scaled[3]);
    return Packed{turn[0] * force[0] - turn[1] * force[1], turn[0] * force[1] + turn[1] * force[0],
                  force[2]};
  }

  PAIRFOLD_INLINE double next_edge(double /*t*/, const Vector& /*x*/, const Vector& /*v*/, double h,
                                   Member /*member*/) const {
    return h;
  }
  PAIRFOLD_INLINE Vector velocity_after_impulses(double /*t*/, const Vector& /*x*/, const Vector& v,
                                                 bool /*forward*/) const {
    return v;
  }

  PAIRFOLD_INLINE Real events(double /*t*/, const Vector& x) const {
    return norm2(x) - event_radius * event_radius;
  }
  PAIRFOLD_INLINE bool stops(const Crossing& /*crossing*/) const { return stop_at_event; }
};

/// An event at the ground, such as a mean or a polar radius, must be met before the impact is.
double surface_of(const Gravity& gravity, const OrbitOptions& options) {
  if (options.surface_radius) return *options.surface_radius;
  const double under_event = (1 - 1e-5) * options.event_radius;
  return under_event > 0.99 * gravity.radius ? std::min(gravity.radius, under_event)
                                             : gravity.radius;
}

template <class ExecutionSpace, class Real>
void propagate_on(const ExecutionSpace& space, const Gravity& gravity, Interval interval,
                  Span<const Real, 2> start, const Trajectories<Real>& out,
                  const OrbitOptions& options) {
  const detail::Call call("pairfold::propagate");
  const double event_radius = options.event_radius;
  call.require("event_radius", event_radius,
               options.stop_at_event ? event_radius > 0 : event_radius >= 0,
               options.stop_at_event ? "above 0 for stop_at_event" : "at least 0");
  const orbits::SplitField<Real> field = orbits::split_field<Real>(call, gravity);
  const double surface = surface_of(gravity, options);
  call.require("surface_radius", surface, surface >= 0, "at least 0");

  Arena arena(space, options);
  const Orbit<Real> orbit{field.body,
                          arena.lend(field.terms).data(),
                          field.degree,
                          field.order,
                          gravity.rotation_rate,
                          gravity.rotation_angle,
                          static_cast<Real>(surface),
                          static_cast<Real>(event_radius),
                          options.stop_at_event};
  const int cost = 1 + static_cast<int>(field.terms.size() / 1000);
  const detail::picard::System<Orbit<Real>, Real, 3, 2> system{orbit, !field.terms.empty(),
                                                               event_radius > 0, cost};
  detail::picard::integrate(call, space, system, interval, start, out, options);
}

}  // namespace

void propagate(const Space& space, const Gravity& gravity, Interval interval,
               Span<const double, 2> start, const Trajectories<double>& out,
               const OrbitOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    propagate_on(instance, gravity, interval, start, out, options);
  });
}

void propagate(const Space& space, const Gravity& gravity, Interval interval,
               Span<const float, 2> start, const Trajectories<float>& out,
               const OrbitOptions& options) {
  detail::together(space, options, [&](const auto& instance) {
    propagate_on(instance, gravity, interval, start, out, options);
  });
}

}  // namespace pairfold
