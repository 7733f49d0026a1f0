#pragma once

#include "dislocation_arguments.hpp"
#include "kk.hpp"

#include <vector>

// The library's solvers on host arrays of doubles, row-major. Each starts Kokkos, computes on the
// default execution space in the precision asked for, and stops Kokkos: a process calls only one.
namespace pairfold::cli {

KkResult solve_kk(const KkJob& job, const KkArguments& arguments);

/// Six components for each point.
std::vector<double> solve_stress(const std::vector<double>& segments,
                                 const std::vector<double>& points,
                                 const StressArguments& arguments);

/// Three components on the top face, then three on the bottom, for each grid point with i fastest.
std::vector<double> solve_traction(const std::vector<double>& segments,
                                   const std::vector<double>& virtual_segments,
                                   const TractionArguments& arguments);

}  // namespace pairfold::cli
