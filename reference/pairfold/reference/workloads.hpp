// Generated problems of realistic size, each ready to run with pairfold and as a plain loop.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <pairfold/communicator.hpp>
#include <pairfold/reference/plain_loops.hpp>

namespace pairfold::reference {

enum class Precision { float32, float64 };

/// Holds device memory: destroy it before Kokkos stops.
struct Workload {
  std::string title;
  double pairs = 0;
  /// What a GPU would be sent for a run, and what it would send back.
  double input_bytes = 0;
  double output_bytes = 0;

  /// Runs pairfold on the default execution space, with a workspace, and does not fence.
  std::function<void()> run;

  /// Runs the plain loop for every `step`-th target, and returns the share of the work that it did.
  /// Only the Gaussian sum and the stress have loops other than the serial one.
  std::function<double(Loop loop, int step)> run_plain;

  /// After `run`: its largest error over the peak, against a plain loop in double on some targets.
  std::function<double()> error;
  double error_limit = 0;

  /// After `run`: one row per target.
  std::function<Matrix<double>()> result;
  std::vector<std::string> result_columns;
};

/// The formula as a user's functor, on points in the unit cube.
Workload gaussian_workload(Precision precision, int points);

/// A Lorentz oscillator at 2800 per cm, sampled from 2450 to 3350.
Workload kramers_kronig_workload(Precision precision, int samples);

/// Three bands over a decade, sampled in equal ratios and wanted between the samples.
Workload uneven_spectrum_workload(Precision precision, int samples);

/// Short segments and as many points, scattered through a cube of copper.
Workload dislocation_workload(Precision precision, int segments, Communicator* ranks = nullptr);

/// Two sets of points in the unit cube, with sigma^2 = 0.02.
Workload registration_workload(Precision precision, int points);

/// Low orbits under J2 gravity for ten revolutions, in double. A pair is one iteration of one node.
Workload orbit_workload(int orbits);

inline constexpr int frequency_count = 2816;
inline constexpr int channel_count = 128;

/// The echo of one scatterer under a plane wave, imaged on `columns` by 29 pixels.
Workload beamforming_workload(Precision precision, int columns);

/// IQ frames of a moving scatterer under a plane wave, imaged on 251 by 251 pixels in float. A
/// pair is a pixel and an element whose aperture holds it.
Workload b_mode_workload(int frames);

}  // namespace pairfold::reference
