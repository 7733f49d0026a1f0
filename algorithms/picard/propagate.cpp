// All built-in forces are one equation: two-body and J2 gravity, with the rest as its correction.
#include <pairfold/orbits.hpp>

#include <pairfold/detail/picard/integrate.hpp>

#include "forces/force_checks.hpp"
#include "forces/force_model.hpp"

namespace pairfold {
namespace {

template <class Real>
struct Orbit : orbits::Perturbations<Real> {
  Real surface_radius;
  Real event_radius;
  bool stop_at_event;

  PAIRFOLD_INLINE Real events(double /*t*/, const Vec<Real, 3>& x) const {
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
  orbits::require_forces(call, gravity, options.forces, interval, out.sample_times);
  orbits::require_coefficients(call, space, start.extent(0), options);
  const orbits::ForceModel<Real> model(call, gravity, options);
  const double surface = surface_of(gravity, options);
  call.require("surface_radius", surface, surface >= 0, "at least 0");

  Arena arena(space, options);
  const Orbit<Real> orbit{model.lend(arena), static_cast<Real>(surface),
                          static_cast<Real>(event_radius), options.stop_at_event};
  const detail::picard::System<Orbit<Real>, Real, 3, 2> system{
      orbit, model.corrects(), event_radius > 0, model.cost(), model.takes_velocity()};
  PicardOptions with_burns = options;  // NOLINT(*slicing): the integrator needs no more
  for (const Burn& burn : options.forces.burns) {
    with_burns.discontinuities.push_back(burn.time);
    if (burn.duration > 0) with_burns.discontinuities.push_back(burn.time + burn.duration);
  }
  detail::picard::integrate(call, space, system, interval, start, out, with_burns);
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
