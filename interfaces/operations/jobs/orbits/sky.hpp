// The Earth's orientation, the Sun and the Moon at a date, from ERFA.
#pragma once

#include <pairfold/io/date.hpp>
#include <pairfold/io/earth_orientation.hpp>
#include <pairfold/orbit_forces.hpp>

namespace pairfold::operations {

/// Sets `orientation` and `sun` for states in the GCRF, and adds the third bodies that pull.
///
/// @param seconds  after the epoch, in either order; it must hold the run and all of its samples
/// @param table    if null, UT1 - TAI keeps the value of UTC - TAI at the epoch, and the pole
///                 neither wanders nor strays from the model
void add_sky(OrbitForces& forces, const io::Date& epoch, Interval seconds,
             const io::EarthOrientation* table, bool sun_pulls, bool moon_pulls);

}  // namespace pairfold::operations
