// Ultrasound channel data with its acquisition, from a file of any format that is read.
#pragma once

#include "channel_store.hpp"

#include <pairfold/beamforming/acquisition.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

struct RecordingFiles {
  std::filesystem::path data;
  std::filesystem::path parameters = {};
  std::string variable = {};  ///< The data's name in a .mat or HDF5 file; empty to look for it.
};

/// A recording that is opened once and read in blocks of frames, by one thread at a time.
class RecordingFile {
 public:
  explicit RecordingFile(const RecordingFiles& files);

  /// [sample, channel, wave, frame], in numbers of `type()` or wider ones. Refuses a sample that is
  /// not finite.
  FrameBlock read(std::size_t first, std::size_t count, SampleType as);

  SampleType type() const { return store_->type; }
  bool is_iq() const { return store_->is_iq; }
  std::size_t frames() const { return shape[3]; }
  std::size_t frame_values() const { return shape[0] * shape[1] * shape[2]; }

  Shape shape;
  bool has_frame_axis = false;
  Acquisition acquisition;
  /// The scanner paused after each run of this many frames. 0 if it is not known to have paused.
  std::size_t burst = 0;
  std::vector<std::string> notes;  ///< What the user should hear of.

 private:
  std::filesystem::path path_;
  std::unique_ptr<ChannelStore> store_;
  bool stores_frames_ = false;  // as its last axis
  // What mixes the file's IQ as the acquisition says: at the first sample, and from each to the
  // next.
  double first_turns_ = 0;
  double turns_per_sample_ = 0;
};

}  // namespace pairfold::io
