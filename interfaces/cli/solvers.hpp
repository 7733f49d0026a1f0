#pragma once

#include "kk.hpp"

namespace pairfold::cli {

/// Starts Kokkos, computes on the default execution space in the precision asked for, and stops
/// Kokkos: a process calls it once.
KkResult solve_kk(const KkJob& job, const KkArguments& arguments);

}  // namespace pairfold::cli
