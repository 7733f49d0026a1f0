#include <pairfold/io/npy.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "flat_array.hpp"
#include "io/formats.hpp"
#include "io/output/output_file.hpp"
#include "npy_header.hpp"

#include <array>
#include <fstream>
#include <functional>
#include <limits>
#include <numeric>

namespace pairfold::io {
namespace detail {
namespace {

template <class T>
double decode(const char* bytes, bool swapped) {
  std::array<char, sizeof(T)> native{};
  std::memcpy(native.data(), bytes, sizeof(T));
  if (swapped) std::reverse(native.begin(), native.end());
  T value;
  std::memcpy(&value, native.data(), sizeof(T));
  return static_cast<double>(value);
}

double decode_half(const char* bytes, bool swapped) {
  const auto bits = static_cast<int>(decode<std::uint16_t>(bytes, swapped));
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    magnitude = fraction == 0 ? std::numeric_limits<double>::infinity()
                              : std::numeric_limits<double>::quiet_NaN();
  }
  return (bits >> 15) == 0 ? magnitude : -magnitude;
}

void check_data_size(std::uint64_t needed, std::uint64_t found, const std::filesystem::path& path) {
  if (found == needed) return;
  fail(path, std::string(found < needed ? "the file is cut short" : "more follows the array") +
                 ": its shape needs " + counted(needed, "byte") + " of data, and it has " +
                 std::to_string(found));
}

/// The file's size, and a way to its bytes.
std::pair<std::uint64_t, ByteReader> bytes_in_place(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  const auto file = std::make_shared<std::ifstream>();
  if (!error && size > 0) file->open(path, std::ios::binary);
  if (file->is_open()) {
    return {size, [file](std::uint64_t place, std::size_t count, char* bytes) {
              return !file->seekg(static_cast<std::streamoff>(place)).read(bytes, count).fail();
            }};
  }
  const auto whole = std::make_shared<std::string>(read_bytes(path));
  return {whole->size(), [whole](std::uint64_t place, std::size_t count, char* bytes) {
            return whole->copy(bytes, count, place) == count;
          }};
}

/// Visits the elements in the file's order, and gives each one's place in C order.
class Cursor {
 public:
  explicit Cursor(const NpyHeader& header) {
    std::size_t stride = 1;
    for (auto extent = header.shape.rbegin(); extent != header.shape.rend(); ++extent) {
      if (*extent > 1) axes_.push_back({*extent, stride, 0});
      stride *= *extent;
    }
    if (header.fortran_order) std::reverse(axes_.begin(), axes_.end());
  }

  std::size_t place() const { return place_; }

  void advance() {
    for (Axis& axis : axes_) {
      place_ += axis.stride;
      if (++axis.index < axis.extent) return;
      place_ -= axis.extent * axis.stride;
      axis.index = 0;
    }
  }

 private:
  struct Axis {
    std::size_t extent, stride, index;
  };
  std::vector<Axis> axes_;  // The file's fastest axis comes first.
  std::size_t place_ = 0;
};

}  // namespace

ElementType find_type(std::string_view type, const std::filesystem::path& path) {
  const std::initializer_list<ElementType> types = {
      {"f8", 8, decode<double>},        {"f4", 4, decode<float>},
      {"c16", 16, decode<double>},      {"c8", 8, decode<float>},
      {"i8", 8, decode<std::int64_t>},  {"i4", 4, decode<std::int32_t>},
      {"i2", 2, decode<std::int16_t>},  {"i1", 1, decode<std::int8_t>},
      {"u8", 8, decode<std::uint64_t>}, {"u4", 4, decode<std::uint32_t>},
      {"u2", 2, decode<std::uint16_t>}, {"u1", 1, decode<std::uint8_t>},
      {"b1", 1, decode<std::uint8_t>},  {"f2", 2, decode_half}};
  const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const ElementType& candidate : types) {
    if (candidate.code == code) return candidate;
  }
  fail(path, "the array's type " + in_quotes(type) + " is not read; save it as float64");
}

std::size_t count_elements(const std::vector<std::size_t>& shape,
                           const std::filesystem::path& path) {
  if (std::find(shape.begin(), shape.end(), 0) != shape.end()) return 0;
  std::size_t count = 1;
  for (const std::size_t extent : shape) {
    if (extent > max_values / count) {
      fail(path, "the array's shape is over the limit of " + counted(max_values, "value"));
    }
    count *= extent;
  }
  return count;
}

NpyArray decode_array(const NpyHeader& header, std::string_view data,
                      const std::filesystem::path& path) {
  const ElementType type = find_type(header.type, path);
  const std::size_t count = count_elements(header.shape, path);
  check_data_size(count * type.bytes, data.size(), path);

  const bool swapped = is_swapped(header.type);
  NpyArray array{header.shape, std::vector<double>(count),
                 std::vector<double>(type.is_complex() ? count : 0)};
  Cursor cursor(header);
  for (std::size_t i = 0; i < count; ++i, cursor.advance()) {
    const char* const element = data.data() + i * type.bytes;
    array.values[cursor.place()] = type.decode(element, swapped);
    if (type.is_complex()) {
      array.imaginary[cursor.place()] = type.decode(element + type.bytes / 2, swapped);
    }
  }
  return array;
}

NpyArray parse_npy(std::string_view bytes, const std::filesystem::path& path) {
  const NpyHeader header = parse_npy_header(bytes, path);
  return decode_array(header, bytes.substr(header.data_offset), path);
}

}  // namespace detail

NpyArray read_npy(const std::filesystem::path& path) {
  return detail::parse_npy(read_bytes(path), path);
}

std::unique_ptr<StoredArray> open_npy(const std::filesystem::path& path) {
  auto [size, read] = detail::bytes_in_place(path);
  std::string head(std::min<std::uint64_t>(size, 2 * detail::longest_npy_header), '\0');
  if (!read(0, head.size(), head.data())) fail(path, "cannot read the file");
  const detail::NpyHeader header = detail::parse_npy_header(head, path);
  auto needed = static_cast<double>(detail::find_type(header.type, path).bytes);
  for (const std::size_t extent : header.shape) needed *= static_cast<double>(extent);
  if (!(needed < 1e15)) fail(path, "the array's shape is over the limit of a petabyte");
  detail::check_data_size(static_cast<std::uint64_t>(needed), size - header.data_offset, path);
  return detail::flat_array(header, std::move(read), path);
}

void write_npy(const std::filesystem::path& path, const std::vector<std::size_t>& shape,
               const std::vector<double>& values, const std::vector<double>& imaginary) {
  const auto count =
      std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
  for (const std::size_t given : {values.size(), imaginary.empty() ? count : imaginary.size()}) {
    if (given == count) continue;
    throw Error("pairfold::io::write_npy: the shape needs " + counted(count, "value") + ", not " +
                std::to_string(given));
  }
  detail::OutputFile file(path);
  const auto write = [&](const std::vector<double>& numbers) {
    file.write({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)});
  };
  file.write(detail::format_npy_header(shape, !imaginary.empty()));
  if (imaginary.empty()) write(values);
  std::vector<double> block;
  for (std::size_t i = 0; i < imaginary.size(); ++i) {
    block.insert(block.end(), {values[i], imaginary[i]});
    if (block.size() < 65536 && i + 1 < count) continue;
    write(block);
    block.clear();
  }
  file.commit();
}

}  // namespace pairfold::io
