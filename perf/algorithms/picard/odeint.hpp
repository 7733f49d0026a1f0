#pragma once

#include <array>
#include <vector>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::perf {

/// The Earth's harmonics past J2, as pairfold arranges them, so that a force costs both the same
/// operations: for each term its recurrence factor, and three real and three imaginary weights.
struct Series {
  int degree = 0;
  int order = 0;
  std::vector<std::array<double, 7>> terms;
};

/// End states by Boost.Odeint's Runge-Kutta-Fehlberg 7(8), an orbit to each OpenMP thread in turn.
reference::Matrix<double> odeint_orbits(const reference::Matrix<double>& start, double span,
                                        const Series& series, double tolerance);

}  // namespace pairfold::perf
