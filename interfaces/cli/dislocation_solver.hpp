// The library's calls on host arrays of doubles, row-major. Each starts Kokkos, cuts the job's
// segments if that was asked for, computes in the precision asked for, and stops Kokkos: a process
// calls only one. What the image stress leaves on the faces goes into the job's messages.
#pragma once

#include "dislocation_job.hpp"

#include <vector>

namespace pairfold::cli::dislocations {

struct StressRequest {
  std::vector<double> points;
  /// If the points are the film's grid at several heights, those.
  std::vector<double> planes;
  FilmStress part = FilmStress::total;
};

/// Six components for each point.
std::vector<double> solve_stress(Job& job, const Arguments& arguments,
                                 const StressRequest& request);

/// Three components on the top face, then three on the bottom, for each grid point with i fastest.
std::vector<double> solve_traction(Job& job, const Arguments& arguments);

/// Three components on the start, then three on the end, for each of the job's segments.
std::vector<double> solve_forces(Job& job, const Arguments& arguments);

}  // namespace pairfold::cli::dislocations
