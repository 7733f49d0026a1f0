// What makes a run real: its date, the Sun and the Moon, the air, sunlight and burns.
#pragma once

#include <pairfold/io/date.hpp>
#include <pairfold/orbits.hpp>

#include "operations/request.hpp"

namespace pairfold::operations {

/// The options, with what a file of states says where they say nothing.
struct Satellites {
  std::optional<io::Date> epoch;
  std::string eop;
  bool sun = true;
  bool moon = true;
  std::vector<double> drag;
  std::optional<Atmosphere> atmosphere;
  double bulge_exponent = Atmosphere{}.bulge_exponent;
  std::vector<double> radiation;
  std::vector<Burn> burns;
  bool transitions = false;
  std::vector<double> covariance;  ///< 6 x 6, once or for each member
};

const OptionTable<Satellites>& satellites_table();

/// `stated` is a file's `statement_of`, or null.
Satellites satellites_in(Request& request, Arguments* stated, std::int64_t members);

/// For a run that stays within `span`, which rises.
OrbitForces forces_of(Request& request, const Satellites& satellites, const Gravity& gravity,
                      Interval span);

}  // namespace pairfold::operations
