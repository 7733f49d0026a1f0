// Chebyshev-Picard integration of your own equation, for one trajectory or millions, in one kernel.
//
// An equation is a copyable functor, whose functions are const, marked KOKKOS_FUNCTION and free of
// side effects. With Vec standing for Vec<Real, D>, it has
//
//     Vec operator()(double t, Vec x, Vec v)   the force; leave v out if it is not needed
//
// and may have
//
//     Vec correction(double t, Vec x, Vec v)   a small, costly term of the force, evaluated rarely
//     Real events(double t, Vec x, Vec v)      or Vec<Real, E>: functions whose zeros are wanted
//     bool stops(Crossing)                     whether a zero ends the run
//     Real central_mu()                        if the force is mostly -mu x / |x|^3
//
// Each but `stops` may take a Member as its last argument, to look up that member's parameters.
#pragma once

#include <pairfold/detail/picard/integrate.hpp>
#include <pairfold/math.hpp>
#include <pairfold/trajectories.hpp>
#include <pairfold/vec.hpp>

namespace pairfold {

/// Solves x'' = f(t, x, v) in D dimensions. A member that fails says so in its outcome.
///
/// @param start  N x 2D: x and v of each member at `interval.from`
template <int D, class ExecutionSpace, class Equation, class Real>
void integrate_second_order(const ExecutionSpace& space, const Equation& equation,
                            Interval interval, detail::picard::Start<Real> start,
                            const Trajectories<Real>& out, const PicardOptions& options = {}) {
  const detail::Call call("pairfold::integrate_second_order");
  detail::together(options, [&] {
    detail::picard::integrate(call, space, detail::picard::System<Equation, Real, D, 2>{equation},
                              interval, start, out, options);
  });
}

/// Solves x' = f(t, x) in D dimensions. None of the equation's functions takes v.
///
/// @param start  N x D: x of each member at `interval.from`
template <int D, class ExecutionSpace, class Equation, class Real>
void integrate_first_order(const ExecutionSpace& space, const Equation& equation, Interval interval,
                           detail::picard::Start<Real> start, const Trajectories<Real>& out,
                           const PicardOptions& options = {}) {
  const detail::Call call("pairfold::integrate_first_order");
  detail::together(options, [&] {
    detail::picard::integrate(call, space, detail::picard::System<Equation, Real, D, 1>{equation},
                              interval, start, out, options);
  });
}

}  // namespace pairfold
