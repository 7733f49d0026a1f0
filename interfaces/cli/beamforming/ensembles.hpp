// The frames from which each map of flow is made.
#pragma once

#include "frame_stream.hpp"

namespace pairfold::cli {

/// Refuses what would give a wrong map, or none, before any frame is read.
void check_flow_flags(const Flags& flags, const io::RecordingFile& file);

/// --ensemble, or else all the frames up to the scanner's next pause.
std::size_t ensemble_frames(const Flags& flags, const io::RecordingFile& file, FrameRange frames,
                            std::size_t pixels);

/// Gathers [pixel, frame] from blocks of frames.
class Ensemble {
 public:
  explicit Ensemble(std::size_t frames) : frames_(static_cast<std::int64_t>(frames)) {}

  /// Says whether that completes it. The next block then starts another.
  bool add(const Array& block);
  const Array& images() const { return images_; }

 private:
  std::int64_t frames_;
  std::int64_t filled_ = 0;
  Array images_;
};

}  // namespace pairfold::cli
