#include "npy_header.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "io/text/cells.hpp"

#include <charconv>

namespace pairfold::io::detail {
namespace {

constexpr std::size_t version_bytes = 2;

/// The Python dictionary that describes the array.
class Dictionary {
 public:
  Dictionary(std::string_view text, const std::filesystem::path& path) : text_(text), path_(path) {}

  std::string type() const {
    const std::string_view value = after("descr");
    if (starts_with(value, "[")) fail(path_, "the array holds records; save a plain array");
    const char quote = starts_with(value, "\"") ? '"' : '\'';
    return std::string(enclosed("descr", quote, quote));
  }

  bool fortran_order() const {
    const std::string_view value = after("fortran_order");
    if (!starts_with(value, "True") && !starts_with(value, "False")) refuse("fortran_order");
    return starts_with(value, "True");
  }

  std::vector<std::size_t> shape() const {
    Cells cells = split_cells(enclosed("shape", '(', ')'), ',');
    cells.resize(filled_width(cells));
    if (cells.size() > max_rank) refuse("shape");
    std::vector<std::size_t> shape;
    for (std::string_view cell : cells) {
      if (!cell.empty() && cell.back() == 'L') cell.remove_suffix(1);  // Python 2's long integers
      const char* const end = cell.data() + cell.size();
      const auto [stop, error] = std::from_chars(cell.data(), end, shape.emplace_back());
      if (error != std::errc() || stop != end) refuse("shape");
    }
    return shape;
  }

 private:
  [[noreturn]] void refuse(const std::string& key) const {
    fail(path_, "the .npy header has no valid " + key);
  }

  std::string_view after(const std::string& key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    if (colon == npos) refuse(key);
    return trim(text_.substr(colon + 1));
  }

  std::string_view enclosed(const std::string& key, char open, char close) const {
    const std::string_view value = after(key);
    const std::size_t end = value.find(close, 1);
    if (end == npos || value.front() != open) refuse(key);
    return value.substr(1, end - 1);
  }

  std::string_view text_;
  const std::filesystem::path& path_;
};

}  // namespace

NpyHeader parse_npy_header(std::string_view bytes, const std::filesystem::path& path) {
  if (!starts_with(bytes, npy_magic)) fail(path, "the file is not in NumPy's .npy format");
  std::size_t offset = npy_magic.size();
  const auto take = [&](std::size_t count) {
    if (count > bytes.size() - offset) fail(path, "the file is cut short inside its .npy header");
    offset += count;
    return bytes.substr(offset - count, count);
  };

  const int version = static_cast<unsigned char>(take(version_bytes).front());
  if (version < 1 || version > 3) {
    fail(path, "the .npy version is " + std::to_string(version) + "; versions 1 to 3 are read");
  }
  const std::string_view length_bytes = take(version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (auto byte = length_bytes.rbegin(); byte != length_bytes.rend(); ++byte) {
    length = length * 256 + static_cast<unsigned char>(*byte);
  }
  if (length > longest_npy_header) fail(path, "the .npy header is over the limit of 1 MiB");

  const Dictionary dictionary(take(length), path);
  return {dictionary.type(), dictionary.fortran_order(), dictionary.shape(), offset};
}

std::string format_npy_header(const std::vector<std::size_t>& shape, bool complex,
                              bool fortran_order) {
  std::string dictionary = "{'descr': '";
  dictionary += native_byte_order();
  dictionary += complex ? "c16" : "f8";
  dictionary += "', 'fortran_order': ";
  dictionary += fortran_order ? "True" : "False";
  dictionary += ", 'shape': (";
  for (const std::size_t extent : shape) dictionary += std::to_string(extent) + ", ";
  dictionary += ")}";

  constexpr std::size_t alignment = 64;
  constexpr std::size_t preamble = npy_magic.size() + version_bytes + 2;
  dictionary.append(alignment - 1 - (preamble + dictionary.size()) % alignment, ' ');
  dictionary += '\n';

  std::string header(npy_magic);
  header += {'\1', '\0', static_cast<char>(dictionary.size() % 256),
             static_cast<char>(dictionary.size() / 256)};
  return header + dictionary;
}

}  // namespace pairfold::io::detail
