#include <pairfold/io/array_writer.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "io/output/output_file.hpp"
#include "npy_header.hpp"

#include <matio.h>

namespace pairfold::io {
namespace {

template <class Number>
std::string_view bytes_in(const Number* numbers, std::size_t count) {
  return {reinterpret_cast<const char*>(numbers), count * sizeof(Number)};
}

std::string mat_words(const std::vector<std::uint32_t>& words) {
  return std::string(bytes_in(words.data(), words.size()));
}

std::string mat_tag(matio_types type, std::size_t bytes) {
  return mat_words({type, static_cast<std::uint32_t>(bytes)});
}

std::string mat_element(matio_types type, const std::string& bytes) {
  return mat_tag(type, bytes.size()) + bytes + std::string((8 - bytes.size() % 8) % 8, '\0');
}

}  // namespace

ArrayWriter::ArrayWriter(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
                         bool is_complex, const std::string& name,
                         const std::vector<NamedArray>& beside)
    : file_(std::make_unique<detail::OutputFile>(path)), parts_(is_complex ? 2 : 1) {
  if (lower_case(path.extension().string()) != ".mat") {
    const std::string header = detail::format_npy_header(shape, is_complex, true);
    file_->write(header);
    places_ = {header.size()};
    return;
  }
  // matio can append only in version 7.3, which SciPy and Octave do not read.
  std::size_t count = 1;
  for (const std::size_t extent : shape) count *= extent;
  detail::check_mat_size(path, name, count * parts_);
  detail::fill_mat(*file_, path, beside);
  const std::uint32_t flags = std::uint32_t{MAT_C_DOUBLE} | (is_complex ? MAT_F_COMPLEX : 0);
  const std::string description =
      mat_element(MAT_T_UINT32, mat_words({flags, 0})) +
      mat_element(MAT_T_INT32, mat_words({shape.begin(), shape.end()})) +
      mat_element(MAT_T_INT8, name);
  const std::size_t part_bytes = count * sizeof(double);
  const std::string part_tag = mat_tag(MAT_T_DOUBLE, part_bytes);
  const std::string head =
      mat_tag(MAT_T_MATRIX, description.size() + parts_ * (part_tag.size() + part_bytes)) +
      description;
  std::uint64_t place = std::filesystem::file_size(file_->temporary_path());
  file_->write_at(place, head);
  place += head.size();
  for (std::size_t part = 0; part < parts_; ++part, place += part_tag.size() + part_bytes) {
    file_->write_at(place, part_tag);
    places_.push_back(place + part_tag.size());
  }
}

ArrayWriter::~ArrayWriter() = default;

void ArrayWriter::append(const double* numbers, std::size_t count) {
  const auto write = [&](std::size_t part, std::string_view bytes) {
    file_->write_at(places_[part], bytes);
    places_[part] += bytes.size();
  };
  if (places_.size() == 1) return write(0, bytes_in(numbers, parts_ * count));
  std::vector<double> values(count);
  for (std::size_t part = 0; part < 2; ++part) {
    for (std::size_t i = 0; i < count; ++i) values[i] = numbers[2 * i + part];
    write(part, bytes_in(values.data(), count));
  }
}

void ArrayWriter::commit() { file_->commit(); }

}  // namespace pairfold::io
