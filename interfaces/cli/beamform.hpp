// The parts of `pairfold beamform`.
#pragma once

#include "commands.hpp"
#include "recording/recording.hpp"

#include <pairfold/beamforming.hpp>
#include <pairfold/io/npy.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::cli::ultrasound {

/// Even steps, with both ends.
struct GridAxis {
  double from = 0;
  double to = 0;
  std::size_t count = 1;

  double operator[](std::size_t i) const {
    if (count == 1) return from;
    return from + (to - from) * static_cast<double>(i) / static_cast<double>(count - 1);
  }
};

enum class Result { image, envelope, decibels };

struct Arguments : CommonArguments {
  std::filesystem::path data;
  std::filesystem::path parameters;
  std::filesystem::path plot;
  std::string variable;
  GridAxis x;
  GridAxis z;
  double y = 0;
  BeamformingSettings settings;  ///< But for the f-number.
  std::optional<double> f_number;
  std::optional<int> frame;
  bool demodulate = false;
  Result result = Result::image;
  double dynamic_range = 40;
};

using io::Recording;

struct Outputs {
  io::NpyArray result;              ///< [z, x] or [z, x, frame]
  std::vector<double> first_frame;  ///< In decibels, for a plot.
};

/// Starts and stops Kokkos.
Outputs solve(const Recording& recording, const Arguments& arguments,
              const BeamformingSettings& settings, bool complex_image);

void write_outputs(const Arguments& arguments, Outputs outputs);

}  // namespace pairfold::cli::ultrasound
