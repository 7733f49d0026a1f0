// What the reader of each format finds in a file.
#pragma once

#include "recording/acquisition_from.hpp"
#include "recording/recording.hpp"

#include <pairfold/io/hdf5.hpp>

namespace pairfold::io {

struct FileContents {
  std::unique_ptr<ChannelStore> store;
  /// A scanner's format describes the acquisition. The third axis of its data counts waves.
  std::optional<StatedAcquisition> stated;
  /// MUST's struct `param`, and what a .mat file holds that is named like a parameter but is not
  /// read as one.
  std::optional<Parameters> must;
  std::vector<JsonNote> strays;
  /// Whether the phase of the mixer behind IQ data is 0 at the first sample, rather than at time 0.
  bool mixed_from_first_sample = false;
  /// Of the pulse that was sent, where the stated centre frequency is the receiver's. Otherwise 0.
  double pulse_frequency = 0;
  std::size_t burst = 0;
  std::vector<std::string> notes;
};

/// Tells the formats apart by their content.
FileContents read_contents(const RecordingFiles& files);

/// These give nothing for a file of another format. `variable` may name one of several recordings.
std::optional<FileContents> read_picmus(const Hdf5Object& root, const std::string& variable);
std::optional<FileContents> read_uff(const Hdf5Object& root, const std::string& variable);
std::optional<FileContents> read_zea(const Hdf5Object& root, const std::string& variable);
std::optional<FileContents> read_pybf(const Hdf5Object& root, const std::string& variable);
std::optional<FileContents> read_verasonics(const RecordingFiles& files);
FileContents read_must(const RecordingFiles& files);

/// Which of a file's recordings `variable` names. It may be empty if there is only one.
std::size_t choose_recording(const std::filesystem::path& path,
                             const std::vector<std::string>& names, const std::string& variable);
Hdf5Object choose_recording(const std::vector<Hdf5Object>& groups, const std::string& variable);

/// A dataset of RF, or a group of `real` and `imag`, with its samples fastest as MATLAB writes it.
/// The data is IQ if `mixer`, a dataset that may be missing, gives a frequency.
std::unique_ptr<ChannelStore> split_store(const Hdf5Object& data,
                                          const std::optional<Hdf5Object>& mixer);

/// Sets the frame rate and the burst from the time between each frame and the next, or NaN.
void time_frames(const std::vector<double>& intervals, FileContents& contents);

/// Each element's time, or NaN where its weight is 0. Nothing unless the weights add up to a wave,
/// as they do not if their signs are a code.
std::optional<Wave> weighted_firing(std::vector<double> times, const std::vector<double>& weights);

/// From +z towards +x, and then towards +y.
inline Point3 direction_of(double azimuth, double elevation) {
  return {std::sin(azimuth) * std::cos(elevation), std::sin(elevation),
          std::cos(azimuth) * std::cos(elevation)};
}

}  // namespace pairfold::io
