// Sums of any size that take a tolerance, each with its direct sum on some of the targets.
#pragma once

#include <filesystem>
#include <functional>

#include <pairfold/approximation.hpp>

namespace pairfold::perf {

struct FarJob {
  /// From nothing: no plan or workspace is kept.
  std::function<Approximation(double tolerance)> run;
  /// The direct sum on a subset. Returns the subset's share of all the targets.
  std::function<double()> run_direct;
  /// On that subset, after both have run.
  std::function<double()> error;
  double input_bytes;
  double output_bytes;
  /// For a peer: writes the problem and the subset's exact sums, and returns the largest error
  /// there.
  std::function<double(const std::filesystem::path& folder)> hand_over = {};
};

enum class Charges { in_a_cube, on_a_sphere };

/// Charges from -1 to 1, each also a target.
FarJob coulomb_job(int count, Charges where = Charges::in_a_cube);

/// The same in a cube with no net charge, which repeats if `periodic`. It has no direct sum.
std::function<Approximation(double tolerance)> neutral_cube(int count, bool periodic);

/// Twenty absorption bands, on steps that vary at random by a factor of ten.
FarJob kramers_kronig_job(int count);

/// The copper network of the folder `cases` as a film, with this many nodes along each side.
FarJob traction_job(const std::filesystem::path& cases, int side);

/// Two sets of points in a cube, at the sigma with which a registration starts times `narrowing`.
FarJob estep_job(int count, double narrowing);

}  // namespace pairfold::perf
