#pragma once

#include <functional>
#include <string>
#include <vector>

#include <pairfold/options.hpp>

namespace pairfold::test {

struct Job {
  std::string name;
  std::function<void(const SolverOptions&)> run;
  std::function<std::string()> output_bytes;
};

/// One small job for each public computation, sized so that the sources are split. Each is made
/// when it is needed, since a checked device slows down with every array that is alive.
std::vector<std::function<Job()>> every_call();

}  // namespace pairfold::test
