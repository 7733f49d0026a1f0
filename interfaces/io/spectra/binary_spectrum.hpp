// What the readers of instruments' binary files share.
#pragma once

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include "io/arrays/npy_header.hpp"
#include "spectrum_formats.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace pairfold::io::detail {

/// A file's bytes, read with bounds, and the spectra that have been found in them.
class BinarySpectra {
 public:
  /// `byte_order` is '<' or '>'.
  BinarySpectra(std::string_view bytes, const std::filesystem::path& path, char byte_order = '<')
      : bytes_(bytes), path_(path), swapped_(byte_order != native_byte_order()) {}

  [[noreturn]] void refuse(const std::string& cause) const { fail(path_, cause); }

  std::string_view part(std::uint64_t offset, std::uint64_t size) const {
    if (offset > bytes_.size() || size > bytes_.size() - offset) {
      refuse("the file has " + std::to_string(bytes_.size()) + " bytes, but needs " +
             std::to_string(size) + " from byte " + std::to_string(offset) +
             "; it is cut short or damaged");
    }
    return bytes_.substr(offset, size);
  }

  template <class T>
  T at(std::uint64_t offset) const {
    std::array<char, sizeof(T)> native{};
    part(offset, sizeof(T)).copy(native.data(), sizeof(T));
    if (swapped_) std::reverse(native.begin(), native.end());
    T value{};
    std::memcpy(&value, native.data(), sizeof(T));
    return value;
  }

  template <class T>
  std::vector<double> array_at(std::uint64_t offset, std::uint32_t count, double factor = 1) const {
    part(offset, std::uint64_t{count} * sizeof(T));
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = factor * at<T>(offset + i * sizeof(T));
    return values;
  }

  /// Up to the first NUL, with anything but printable ASCII as '?'.
  std::string text_at(std::uint64_t offset, std::uint64_t size) const {
    const std::string_view field = part(offset, size);
    std::string text(field.substr(0, field.find('\0')));
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    return text;
  }

  static std::vector<double> even_steps(double first, double last, std::size_t count) {
    std::vector<double> x(count, first);
    for (std::size_t i = 1; i < count; ++i) {
      x[i] = first + (last - first) * (static_cast<double>(i) / static_cast<double>(count - 1));
    }
    return x;
  }

  void add(std::string title, std::vector<std::string> labels, const std::vector<double>& x,
           const std::vector<double>& y) {
    if (y.empty()) refuse("a spectrum has no points");
    // A value takes two bytes at least, so more than this means that blocks overlap.
    if ((count_ += y.size()) > std::min(bytes_.size(), max_values / 2)) {
      refuse("the spectra have more values than the file can hold, or than the limit of " +
             std::to_string(max_values / 2));
    }
    std::vector<double> rows;
    rows.reserve(2 * y.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!std::isfinite(x[i]) || std::isinf(y[i])) {
        refuse("point " + std::to_string(i + 1) + " of a spectrum is not finite");
      }
      rows.insert(rows.end(), {x[i], y[i]});
    }
    blocks_.push_back({std::move(title), {std::move(labels), std::move(rows), {path_, {}, {}}}});
  }

  std::vector<SpectrumBlock> finish() && {
    if (blocks_.empty()) refuse("the file holds no spectrum");
    return std::move(blocks_);
  }

 private:
  std::string_view bytes_;
  const std::filesystem::path& path_;
  bool swapped_;
  std::size_t count_ = 0;
  std::vector<SpectrumBlock> blocks_;
};

}  // namespace pairfold::io::detail
