// A recording's frames as images, a block at a time.
#pragma once

#include "cli/run.hpp"
#include "recording/recording.hpp"

#include <future>

namespace pairfold::cli {

struct FrameRange {
  std::size_t first = 0;
  std::size_t count = 0;

  std::size_t end() const { return first + count; }
};

/// As many frames as fit in a fixed budget, with their images.
std::size_t frames_in_block(const io::RecordingFile& file, io::SampleType type, std::size_t pixels);

/// Reads each block on another thread, while the caller works on the one before.
class FrameStream {
 public:
  /// No block reaches from one `group` of frames into the next.
  FrameStream(io::RecordingFile& file, io::SampleType type, FrameRange frames, std::size_t block,
              std::size_t group);

  /// [sample, channel, wave, frame]. There must be frames left, and the caller should have let go
  /// of the last block.
  Array next();
  /// The frames that have been given.
  std::size_t done() const { return done_; }

 private:
  void start_reading();

  io::RecordingFile& file_;
  io::SampleType type_;
  FrameRange frames_;
  std::size_t block_;
  std::size_t group_;
  std::size_t done_ = 0;
  std::future<io::FrameBlock> coming_;
};

}  // namespace pairfold::cli
