// Galactic's SPC files: a header, perhaps an array of x, and a subfile for each spectrum.
#include "binary_spectrum.hpp"

#include <map>

namespace pairfold::io::detail {
namespace {

enum SpcFlag : unsigned {
  short_values = 1,
  several = 4,
  own_labels = 32,
  x_in_subfiles = 64,
  x_array = 128
};

constexpr char spc_little_endian = 0x4B;
constexpr char spc_big_endian = 0x4C;
constexpr char spc_old = 0x4D;
constexpr int spc_floats = -128;  // in place of an exponent
constexpr std::uint64_t spc_subheader = 32;

struct SpcHeader {
  unsigned flags;
  bool is_old;
  int exponent;
  std::uint32_t points;
  double first;
  double last;
  std::uint32_t subfiles;
  std::uint64_t codes;   // where those of x and y are
  std::uint64_t labels;  // where their texts are
  std::uint64_t end;

  bool has(SpcFlag flag) const { return (flags & flag) != 0; }
  std::uint64_t value_bytes(int of_exponent) const {
    return has(short_values) && of_exponent != spc_floats ? 2 : 4;
  }
};

SpcHeader spc_header(const BinarySpectra& file) {
  const unsigned flags = file.at<std::uint8_t>(0);
  const std::uint32_t subfiles = (flags & several) != 0 ? file.at<std::uint32_t>(24) : 1;
  return {flags,
          false,
          file.at<std::int8_t>(3),
          file.at<std::uint32_t>(4),
          file.at<double>(8),
          file.at<double>(16),
          subfiles,
          28,
          218,
          512};
}

/// It has no number of subfiles, so they fill the file.
SpcHeader old_spc_header(const BinarySpectra& file, std::size_t size) {
  const auto points = file.at<float>(4);
  if (!(points >= 1 && points < 1e9F)) file.refuse("the number of points is not possible");
  SpcHeader header{file.at<std::uint8_t>(0) & ~(x_in_subfiles | x_array),
                   true,
                   file.at<std::int16_t>(2),
                   static_cast<std::uint32_t>(points),
                   file.at<float>(8),
                   file.at<float>(12),
                   1,
                   16,
                   194,
                   224};
  if (header.has(several) && size > header.end) {
    header.subfiles = (size - header.end) / (spc_subheader + header.points * header.value_bytes(0));
  }
  return header;
}

std::vector<std::string> spc_labels(const BinarySpectra& file, const SpcHeader& header) {
  const std::map<int, const char*> axes{{1, "wavenumber (cm-1)"}, {2, "wavelength (um)"},
                                        {3, "wavelength (nm)"},   {6, "frequency (Hz)"},
                                        {7, "frequency (kHz)"},   {8, "frequency (MHz)"},
                                        {14, "energy (eV)"},      {26, "frequency (GHz)"}};
  const std::map<int, const char*> quantities{
      {1, "interferogram"},   {2, "absorbance"},   {3, "Kubelka-Munk"},
      {10, "log(1/R)"},       {22, "n"},           {23, "k"},
      {128, "transmittance"}, {129, "reflectance"}};
  const auto axis = axes.find(file.at<std::uint8_t>(header.codes));
  const auto quantity = quantities.find(file.at<std::uint8_t>(header.codes + 1));
  std::vector<std::string> labels{axis == axes.end() ? "x" : axis->second,
                                  quantity == quantities.end() ? "intensity" : quantity->second};
  if (!header.has(own_labels)) return labels;
  constexpr std::uint64_t room = 30;
  const std::string x = file.text_at(header.labels, room);
  const std::uint64_t used = std::min<std::uint64_t>(x.size() + 1, room);
  const std::string y = file.text_at(header.labels + used, room - used);
  if (unit_in(x) || (axis == axes.end() && !x.empty())) labels[0] = x;
  if (quantity_in(y)) labels[1] = y;
  return labels;
}

/// Whole numbers are fractions of their type's range, times a power of 2.
std::vector<double> spc_values(const BinarySpectra& file, const SpcHeader& header, std::uint64_t at,
                               std::uint32_t count, int exponent) {
  if (exponent == spc_floats) return file.array_at<float>(at, count);
  if (header.has(short_values)) {
    return file.array_at<std::int16_t>(at, count, std::ldexp(1.0, exponent - 16));
  }
  std::vector<double> values =
      file.array_at<std::int32_t>(at, count, std::ldexp(1.0, exponent - 32));
  // The old format has the high half of each first.
  for (std::uint64_t i = 0; header.is_old && i < count; ++i) {
    const double whole =
        65536.0 * file.at<std::int16_t>(at + 4 * i) + file.at<std::uint16_t>(at + 4 * i + 2);
    values[i] = std::ldexp(whole, exponent - 32);
  }
  return values;
}

}  // namespace

// The version is a letter, which a text may have there too, but not with a NUL after it.
bool is_spc(std::string_view bytes) {
  return bytes.size() >= 32 && bytes[1] >= spc_little_endian && bytes[1] <= spc_old &&
         bytes.substr(2, 30).find('\0') != std::string_view::npos;
}

std::vector<SpectrumBlock> parse_spc(std::string_view bytes, const std::filesystem::path& path) {
  BinarySpectra file(bytes, path, bytes[1] == spc_big_endian ? '>' : '<');
  const SpcHeader header =
      bytes[1] == spc_old ? old_spc_header(file, bytes.size()) : spc_header(file);
  const std::vector<std::string> labels = spc_labels(file, header);
  std::uint64_t at = header.end;
  std::vector<double> x;
  const auto read_x = [&](std::uint32_t count) {
    x = file.array_at<float>(at, count);
    at += 4 * std::uint64_t{count};
  };
  if (header.has(x_array) && !header.has(x_in_subfiles)) read_x(header.points);
  for (std::uint32_t number = 0; number < header.subfiles; ++number) {
    const bool has_own = header.has(several) && header.exponent != spc_floats;
    const int exponent = has_own ? file.at<std::int8_t>(at + 1) : header.exponent;
    const std::uint32_t count =
        header.has(x_in_subfiles) ? file.at<std::uint32_t>(at + 16) : header.points;
    at += spc_subheader;
    if (header.has(x_in_subfiles)) read_x(count);
    const std::vector<double> y = spc_values(file, header, at, count, exponent);
    at += count * header.value_bytes(exponent);
    if (x.empty()) x = BinarySpectra::even_steps(header.first, header.last, count);
    file.add("spectrum " + std::to_string(number + 1), labels, x, y);
  }
  return std::move(file).finish();
}

}  // namespace pairfold::io::detail
