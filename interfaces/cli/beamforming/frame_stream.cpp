#include "frame_stream.hpp"

#include "operations/jobs/beamforming/recording_records.hpp"

#include <algorithm>

namespace pairfold::cli {

std::size_t frames_in_block(const io::RecordingFile& file, io::SampleType type,
                            std::size_t pixels) {
  constexpr std::size_t budget = std::size_t{64} << 20;
  constexpr std::size_t lanes = 16;  // The kernel's run across the frames.
  const std::size_t data = file.frame_values() * (file.is_iq() ? 2 : 1) * io::bytes_of(type);
  const std::size_t frames = budget / (data + pixels * 2 * sizeof(double));
  return frames < lanes ? std::max<std::size_t>(frames, 1) : frames / lanes * lanes;
}

FrameStream::FrameStream(io::RecordingFile& file, io::SampleType type, FrameRange frames,
                         std::size_t block, std::size_t group)
    : file_(file), type_(type), frames_(frames), block_(block), group_(group) {
  start_reading();
}

void FrameStream::start_reading() {
  const std::size_t count = std::min({block_, frames_.count - done_, group_ - done_ % group_});
  // With both policies, a process that may start no thread reads when it asks for the block.
  coming_ = std::async(std::launch::async | std::launch::deferred, &io::RecordingFile::read, &file_,
                       frames_.first + done_, count, type_);
}

Array FrameStream::next() {
  const io::FrameBlock block = coming_.get();
  done_ += block.extents[3];
  if (done_ < frames_.count) start_reading();
  return operations::array_in(block);
}

}  // namespace pairfold::cli
