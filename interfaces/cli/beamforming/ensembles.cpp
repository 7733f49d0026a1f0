#include "ensembles.hpp"

#include <pairfold/beamforming/doppler.hpp>
#include <pairfold/error.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include <cstring>

namespace pairfold::cli {

void check_flow_flags(const Flags& flags, const io::RecordingFile& file) {
  if (flags.has("fold") && flags.text("fold") != "sum") {
    throw Error(
        "Doppler needs --fold sum, since the others mix the flow's echoes with the tissue's");
  }
  if (flags.number("analytic", 1) == 0)
    throw Error("--no-demodulate has an effect only on the --result image");
  if (flags.text("clutter_filter") == "svd" && !flags.has("clutter_rank")) {
    throw Error(
        "--clutter-filter svd needs --clutter-rank, the number of singular vectors that are "
        "tissue");
  }
  const bool is_power = flags.text("result") == "power";
  for (const char* name : {"lag", "smoothing"}) {
    if (is_power && flags.has(name))
      throw Error(flags.spell(name) + " has an effect only on the --result velocity");
  }
  if (!is_power && file.acquisition.frame_rate == 0) {
    throw Error(
        R"(a velocity needs frames at a known and even rate; give "prf" or "frame_rate" with --params)");
  }
}

std::size_t ensemble_frames(const Flags& flags, const io::RecordingFile& file, FrameRange frames,
                            std::size_t pixels) {
  const std::size_t burst = file.burst > 0 ? file.burst : file.frames();
  const auto count =
      static_cast<std::size_t>(flags.number("ensemble", std::min(frames.count, burst)));
  if (count > frames.count)
    throw Error("--ensemble is more than the " + io::counted(frames.count, "frame"));
  if (count > most_ensemble_frames) {
    throw Error("there are " + io::counted(count, "frame") + ", but a map of flow takes at most " +
                std::to_string(most_ensemble_frames) + "; give --ensemble or --frames");
  }
  if (count > io::max_values / pixels) {
    throw Error("the pixels of one ensemble are over the limit of " +
                std::to_string(io::max_values) + "; give a smaller --ensemble or grid");
  }
  for (std::size_t first = frames.first; first + count <= frames.end(); first += count) {
    if (first % burst + count <= burst) continue;
    throw Error("the scanner paused after each " + io::counted(burst, "frame") +
                ", and an ensemble would span a pause; change --ensemble or --frames");
  }
  return count;
}

bool Ensemble::add(const Array& block) {
  const std::int64_t pixels = block.extents[0];
  const std::int64_t count = block.extents[1];
  if (images_.data == nullptr) {
    images_ = operations::new_array(block.type, {pixels, frames_}, operations::Language::command);
  }
  const std::size_t bytes = bytes_of(block.type);
  for (std::int64_t p = 0; p < pixels; ++p) {
    std::memcpy(static_cast<char*>(images_.data) + (p * frames_ + filled_) * bytes,
                static_cast<const char*>(block.data) + p * count * bytes, count * bytes);
  }
  filled_ = (filled_ + count) % frames_;
  return filled_ == 0;
}

}  // namespace pairfold::cli
