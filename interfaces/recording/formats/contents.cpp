#include "contents.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <fstream>

namespace pairfold::io {
namespace {

FileContents plain_array(std::unique_ptr<StoredArray> array) {
  FileContents contents;
  contents.store = store_of(std::move(array));
  return contents;
}

FileContents read_hdf5_contents(const RecordingFiles& files) {
  const Hdf5Object root(files.data);
  const std::optional<Hdf5Object> named = root.find(files.variable);
  if (named && !named->is_group()) return plain_array(named->array());
  for (const auto read : {read_zea, read_pybf, read_uff, read_picmus}) {
    if (auto contents = read(root, named ? named->name() : files.variable)) {
      return std::move(*contents);
    }
  }
  root.refuse(
      "is HDF5, but has no channel data of PICMUS, UFF, zea or pybf; name a dataset of [sample, "
      "channel, wave, frame] with --variable, and give --params");
}

bool is_all_zero(StoredArray& array) {
  // The first wave tells, and the whole may be large.
  Shape box = array.shape;
  std::fill(box.begin(), box.end() - 2, 1);
  std::vector<double> values(box.end()[-2] * box.back());
  array.read(Shape(box.size()), box, SampleType::float64, values.data());
  return std::all_of(values.begin(), values.end(), [](double value) { return value == 0; });
}

}  // namespace

FileContents read_contents(const RecordingFiles& files) {
  const std::filesystem::path& path = files.data;
  std::string head(128, '\0');
  std::error_code error;
  // A pipe can be read only once, and the reader of .npy says what is wrong with any other path.
  std::ifstream file;
  if (std::filesystem::is_regular_file(path, error)) file.open(path, std::ios::binary);
  if (file.read(head.data(), head.size()).gcount() == 0 || starts_with(head, "\x93NUMPY")) {
    FileContents contents = plain_array(open_npy(path));
    if (!files.variable.empty()) throw Error("--variable needs a .mat or HDF5 file");
    return contents;
  }
  if (ends_with(head, "IM") || ends_with(head, "MI") || starts_with(head, "MATLAB")) {
    std::optional<FileContents> workspace = read_verasonics(files);
    return workspace ? std::move(*workspace) : read_must(files);
  }
  if (is_hdf5(path)) return read_hdf5_contents(files);
  fail(path, "this is not a NumPy .npy file, a MATLAB file of version 5 to 7.3, or an HDF5 file");
}

std::size_t choose_recording(const std::filesystem::path& path,
                             const std::vector<std::string>& names, const std::string& variable) {
  const auto found = std::find(names.begin(), names.end(), variable);
  if (found != names.end()) return found - names.begin();
  if (variable.empty() && names.size() == 1) return 0;
  std::string list;
  for (std::size_t k = 0; k < std::min<std::size_t>(names.size(), 8); ++k) {
    list += (k > 0 ? ", " : "") + in_quotes(names[k]);
  }
  if (names.size() > 8) list += " and more";
  if (!variable.empty())
    fail(path, "there is no recording " + in_quotes(variable) + ", only " + list);
  fail(path, "there are several recordings, " + list + "; choose with --variable");
}

Hdf5Object choose_recording(const std::vector<Hdf5Object>& groups, const std::string& variable) {
  std::vector<std::string> names;
  names.reserve(groups.size());
  for (const Hdf5Object& group : groups) names.push_back(group.name());
  return groups[choose_recording(groups[0].file(), names, variable)];
}

std::unique_ptr<ChannelStore> split_store(const Hdf5Object& data,
                                          const std::optional<Hdf5Object>& mixer) {
  std::unique_ptr<StoredArray> array = (data.is_group() ? data.at("real") : data).array();
  array->column_major = true;
  const Shape shape = array->shape;
  check_shape(data.file(), {shape.rbegin(), shape.rend()});
  const bool is_mixed = mixer && mixer->number() != 0;
  if (const std::optional<Hdf5Object> part = data.find("imag")) {
    std::unique_ptr<StoredArray> imaginary = part->array();
    if (imaginary->shape != shape || imaginary->is_complex || array->is_complex) {
      part->refuse("must be real, and have the shape of \"real\"");
    }
    // PICMUS writes zeros beside RF, but a blank wave shows nothing.
    if (!is_all_zero(*imaginary) || (is_mixed && is_all_zero(*array))) {
      array = complex_of(std::move(array), std::move(imaginary));
    }
  }
  if (is_mixed && !array->is_complex) mixer->refuse("says that the data is IQ, but it is real");
  return store_of(std::move(array));
}

void time_frames(const std::vector<double>& intervals, FileContents& contents) {
  if (intervals.empty() || !(intervals[0] > 0) || !std::isfinite(1 / intervals[0])) return;
  const auto is_even = [&](double interval) {
    return std::abs(interval / intervals[0] - 1) < 0.01;
  };
  const std::size_t burst =
      std::find_if_not(intervals.begin(), intervals.end(), is_even) - intervals.begin() + 1;
  for (std::size_t k = 0; k < intervals.size(); ++k) {
    if ((k + 1) % burst != 0 && !is_even(intervals[k])) return;
  }
  contents.stated->acquisition.frame_rate = 1 / intervals[0];
  contents.burst = burst > intervals.size() ? 0 : burst;
}

std::optional<Wave> weighted_firing(std::vector<double> times, const std::vector<double>& weights) {
  double sum = 0;
  double magnitude = 0;
  for (std::size_t e = 0; e < times.size(); ++e) {
    if (weights[e] == 0) times[e] = NAN;
    sum += weights[e];
    magnitude += std::abs(weights[e]);
  }
  if (!(4 * std::abs(sum) > magnitude)) return {};
  return Wave::element_delays(std::move(times));
}

}  // namespace pairfold::io
