// The structs of a Verasonics workspace. They count from 1, and give frequencies in megahertz, and
// depths and times in wavelengths of Trans.frequency.
#pragma once

#include "recording/formats/contents.hpp"

namespace pairfold::io::verasonics {

/// One struct. An empty field counts as left out, and each Error names the field.
class Fields {
 public:
  Fields(const std::filesystem::path& path, const MatStruct& fields, std::string name)
      : path_(&path), fields_(&fields), name_(std::move(name)) {}

  bool has(const std::string& field) const;
  const NpyArray& array(const std::string& field) const;
  const std::vector<double>& list(const std::string& field) const { return array(field).values; }
  double number(const std::string& field) const;
  double number(const std::string& field, double otherwise) const;
  double positive(const std::string& field) const;
  /// A value of the field that counts one of `count` things from 1, counted from 0.
  std::size_t index(const std::string& field, double value, std::size_t count) const;
  std::size_t index(const std::string& field, std::size_t count) const;
  const std::string& text(const std::string& field) const;
  std::vector<Fields> structs(const std::string& field) const;

  [[noreturn]] void refuse(const std::string& field, const std::string& problem) const;

 private:
  const MatValue& value(const std::string& field) const;

  const std::filesystem::path* path_;
  const MatStruct* fields_;
  std::string name_;
};

class Workspace {
  const MatStruct values_;

 public:
  /// The path must outlast it.
  explicit Workspace(const std::filesystem::path& file);
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  const std::filesystem::path& path;
  const Fields top, trans, resource;
  const std::vector<Fields> transmits, receives, waveforms;
  const double frequency;    ///< In hertz.
  const double sound_speed;  ///< 0 if it is not stated.

  /// The metres in one of Trans.units.
  double unit() const;
  const Fields& waveform_of(const Fields& transmit) const;
  /// In hertz, or 0 if the waveform is not of the parametric type.
  double pulse_frequency(const Fields& transmit) const;
};

/// What went into some rows of a buffer. The scanner may add up several transmissions there.
struct Shot {
  struct Pair {
    const Fields* transmit;
    const Fields* receive;
  };

  std::vector<Pair> pairs;
  std::size_t first_row = 0;
  std::size_t turn = 0;  ///< The place of its first pair among the sequence's acquisitions.
};

/// The shots of one buffer that are sampled alike, by the buffer's frame and in the order of rows.
struct Series {
  std::string name;
  std::size_t buffer = 0;
  std::size_t rows = 0;
  std::map<std::size_t, std::vector<Shot>> frames;
};

struct Sequence {
  std::vector<Series> series;
  /// The seconds from each acquisition to the next, or NaN if the sequence does not fix them.
  std::vector<double> gaps;
};

Sequence sequence_of(const Workspace& workspace);

Probe probe_of(const Workspace& workspace);

/// A wave as it is recorded.
struct Record {
  /// Its delay runs from the start of the record to the pulse's peak.
  Wave wave;
  /// The buffer's column for each of the wave's receivers.
  std::vector<std::size_t> columns;

  bool repeats(const Record& other) const;
};

Record record_of(const Workspace& workspace, const Shot& shot, std::size_t elements,
                 std::size_t columns);

/// Where the waves of each frame lie in a buffer of [frame, column, row].
struct BufferLayout {
  enum class Samples {
    plain,
    pairs,        ///< I, and a quarter period later -Q.
    interleaved,  ///< Two shots give every other sample each.
  };

  Samples samples = Samples::plain;
  double pair_skew = 0;  ///< That quarter period, as a share of the time between pairs.
  std::size_t rows = 0;
  std::vector<std::size_t> frames;  ///< The buffer's, oldest first. Each may hold several frames.
  std::vector<std::array<std::size_t, 2>> first_rows;  ///< Of all waves in one of those.
  std::vector<std::vector<std::size_t>> columns;       ///< For each wave of a frame.
};

std::unique_ptr<ChannelStore> buffer_store(std::unique_ptr<StoredArray> buffer,
                                           BufferLayout layout);

}  // namespace pairfold::io::verasonics
