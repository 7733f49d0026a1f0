// Ultrasound channel data with its acquisition, from a .mat file or from .npy and JSON.
#pragma once

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/io/npy.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

struct RecordingFiles {
  std::filesystem::path data;
  std::filesystem::path parameters = {};
  std::string variable = {};  ///< The data's name in a .mat file; empty to look for it.
};

struct Recording {
  NpyArray data;  ///< [sample, channel, wave, frame]
  bool has_frame_axis = false;
  Acquisition acquisition;
  std::vector<std::string> notes;  ///< What the user should hear of.

  bool is_iq() const { return !data.imaginary.empty(); }
  std::size_t frames() const { return data.shape[3]; }
};

/// Refuses a sample that is not finite, or with `for_float` one too large for that.
Recording read_recording(const RecordingFiles& files, bool for_float = false);

}  // namespace pairfold::io
