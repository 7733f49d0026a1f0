#include "flat_array.hpp"

#include <pairfold/io/input_file.hpp>

#include <algorithm>
#include <functional>
#include <numeric>

namespace pairfold::io {
namespace detail {
namespace {

/// Calls `visit(first, length)` for each stretch of a box that is contiguous in the whole array.
template <class Visit>
void for_each_run(const Shape& shape, const Shape& start, const Shape& count, const Visit& visit) {
  if (std::count(count.begin(), count.end(), 0) > 0) return;
  std::size_t outer = shape.size();
  std::size_t length = 1;
  for (bool whole = true; whole && outer > 0;) {
    --outer;
    length *= count[outer];
    whole = count[outer] == shape[outer];
  }
  for (Shape at = start;;) {
    std::uint64_t first = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) first = first * shape[axis] + at[axis];
    visit(first, length);
    std::size_t axis = outer;
    for (; axis > 0 && ++at[axis - 1] == start[axis - 1] + count[axis - 1]; --axis) {
      at[axis - 1] = start[axis - 1];
    }
    if (axis == 0) return;
  }
}

class FlatArray : public StoredArray {
 public:
  FlatArray(const NpyHeader& header, ByteReader read_bytes, std::filesystem::path path)
      : path_(std::move(path)),
        element_(find_type(header.type, path_)),
        width_(element_.bytes / (element_.is_complex() ? 2 : 1)),
        swapped_(is_swapped(header.type)),
        offset_(header.data_offset),
        read_bytes_(std::move(read_bytes)) {
    shape = header.shape;
    column_major = header.fortran_order;
    if (column_major) std::reverse(shape.begin(), shape.end());
    is_complex = element_.is_complex();
    const char kind = element_.code.front();
    type = sample_type_for(kind != 'f' && kind != 'c', kind == 'i', width_);
  }

  /// Runs that lie close together are fetched at once, since a read costs as much as a few pages.
  void read(const Shape& start, const Shape& count, SampleType as, void* values) override {
    constexpr std::uint64_t window = 1 << 18;
    constexpr std::uint64_t widest_gap = 1 << 13;
    char* next = static_cast<char*>(values);
    std::vector<Run> runs;
    for_each_run(shape, start, count, [&](std::uint64_t first, std::size_t length) {
      const std::uint64_t end = (first + length) * element_.bytes;
      for (std::uint64_t from = first * element_.bytes; from < end; from += window) {
        const std::uint64_t to = std::min(from + window, end);
        if (!runs.empty() && (to - runs[0].from > window || from - runs.back().to > widest_gap)) {
          next = fetch(runs, as, next);
          runs.clear();
        }
        runs.push_back({from, to});
      }
    });
    if (!runs.empty()) fetch(runs, as, next);
  }

 private:
  struct Run {
    std::uint64_t from, to;
  };

  char* fetch(const std::vector<Run>& runs, SampleType as, char* next) {
    const std::uint64_t first = runs[0].from;
    window_.resize(runs.back().to - first);
    if (!read_bytes_(offset_ + first, window_.size(), window_.data())) {
      fail(path_, "the file is cut short, or cannot be read");
    }
    const bool as_stored =
        !swapped_ && width_ == bytes_of(as) &&
        (as == SampleType::int16 ? element_.code == "i2" : element_.code[0] == 'f' || is_complex);
    for (const auto& [from, to] : runs) {
      const char* const bytes = &window_[from - first];
      const std::size_t numbers = (to - from) / width_;
      if (as_stored) {
        std::memcpy(next, bytes, to - from);
      } else {
        with_sample_type(as, [&](auto number) {
          auto* const converted = reinterpret_cast<decltype(number)*>(next);
          for (std::size_t i = 0; i < numbers; ++i) {
            converted[i] = element_.decode(bytes + i * width_, swapped_);
          }
        });
      }
      next += numbers * bytes_of(as);
    }
    return next;
  }

  std::filesystem::path path_;
  ElementType element_;
  std::size_t width_;  // Of a real number, or of one part of a complex one.
  bool swapped_;
  std::uint64_t offset_;
  ByteReader read_bytes_;
  std::vector<char> window_;
};

class SplitComplexArray : public StoredArray {
 public:
  SplitComplexArray(std::unique_ptr<StoredArray> real, std::unique_ptr<StoredArray> imaginary)
      : parts_{std::move(real), std::move(imaginary)} {
    shape = parts_[0]->shape;
    column_major = parts_[0]->column_major;
    type = std::max(parts_[0]->type, parts_[1]->type);
    is_complex = true;
  }

  void read(const Shape& start, const Shape& count, SampleType as, void* values) override {
    with_sample_type(as, [&](auto number) {
      using Number = decltype(number);
      std::vector<Number> part(
          std::accumulate(count.begin(), count.end(), std::size_t{1}, std::multiplies<>()));
      for (int p = 0; p < 2; ++p) {
        parts_[p]->read(start, count, as, part.data());
        for (std::size_t i = 0; i < part.size(); ++i) {
          static_cast<Number*>(values)[2 * i + p] = part[i];
        }
      }
    });
  }

 private:
  std::unique_ptr<StoredArray> parts_[2];
};

}  // namespace

SampleType sample_type_for(bool is_integer, bool is_signed, std::size_t bytes) {
  if (is_integer && bytes <= (is_signed ? 2U : 1U)) return SampleType::int16;
  return bytes <= (is_integer ? 2U : 4U) ? SampleType::float32 : SampleType::float64;
}

std::unique_ptr<StoredArray> flat_array(const NpyHeader& header, ByteReader read_bytes,
                                        const std::filesystem::path& path) {
  return std::make_unique<FlatArray>(header, std::move(read_bytes), path);
}

}  // namespace detail

std::unique_ptr<StoredArray> complex_of(std::unique_ptr<StoredArray> real,
                                        std::unique_ptr<StoredArray> imaginary) {
  return std::make_unique<detail::SplitComplexArray>(std::move(real), std::move(imaginary));
}

}  // namespace pairfold::io
