#pragma once

#include "propagate.hpp"

#include <pairfold/orbits.hpp>

#include <vector>

namespace pairfold::cli {

struct OrbitJob {
  Gravity gravity;
  Interval interval;
  OrbitOptions options;
  Precision precision = Precision::Double;
  std::vector<double> start;  ///< six values for each state
  std::vector<double> sample_times;
  std::size_t crossing_room = 0;  ///< for each state
};

/// Row-major, in the shapes of `Trajectories`.
struct OrbitResults {
  std::vector<double> end;
  std::vector<Outcome> outcomes;
  std::vector<double> samples;
  std::vector<Crossing> crossings;
  std::vector<double> crossing_states;
};

OrbitJob orbit_job(const PropagateArguments& arguments, const io::Table& states);

/// Throws an Error that names the option if there are more than `max_result_rows`.
void require_result_rows(const std::string& option, double rows);

/// On the default execution space, which must be running.
OrbitResults solve_orbits(const OrbitJob& job);

}  // namespace pairfold::cli
