// Bruker's OPUS files: a directory of blocks, in which each spectrum has a block of parameters.
#include <pairfold/io/text.hpp>
#include "binary_spectrum.hpp"

#include <map>

namespace pairfold::io::detail {
namespace {

struct OpusBlock {
  std::uint32_t type;
  std::uint64_t offset;
  std::uint64_t size;

  static constexpr std::uint32_t parameters_of_data = 0x10;
  /// OPUS keeps a spectrum as it was before it was edited, under this mark.
  static constexpr std::uint32_t superseded = 0x40000000;

  unsigned field(int first_bit, int bits) const { return type >> first_bit & ((1U << bits) - 1); }
  bool is_reference() const { return field(2, 2) == 2; }
  unsigned kind() const { return field(10, 5); }
  bool is_derivative() const { return field(17, 2) != 0; }
  bool is_series() const { return field(19, 3) == 2; }
  bool is_compact() const { return field(19, 3) == 4; }
  bool is_spectrum() const {
    constexpr unsigned directory = 13;
    const bool has_values = field(19, 3) == 0 || is_series() || is_compact();
    return field(4, 6) == 0 && kind() != 0 && kind() != directory && has_values;
  }

  std::string label() const {
    const std::map<unsigned, const char*> labels{
        {2, "interferogram"}, {3, "phase"},        {4, "absorbance"}, {5, "transmittance"},
        {6, "Kubelka-Munk"},  {12, "reflectance"}, {15, "log(1/R)"},  {16, "ATR units"}};
    const auto found = labels.find(kind());
    if (is_derivative()) return "derivative";
    return found == labels.end() ? "intensity" : found->second;
  }
};

/// Each has a name of three letters, a type, and a size in 16-bit words.
struct OpusParameters {
  std::map<std::string, double> numbers;
  std::string x_unit;

  OpusParameters(const BinarySpectra& file, const OpusBlock& block) {
    constexpr int most = 1000;  // real blocks have a dozen
    std::uint64_t at = block.offset;
    for (int i = 0; i < most && at + 8 <= block.offset + block.size; ++i) {
      const std::string name = file.text_at(at, 3);
      if (name == "END") break;
      const auto type = file.at<std::uint16_t>(at + 4);
      const unsigned size = 2U * file.at<std::uint16_t>(at + 6);
      if (type == 0) numbers[name] = file.at<std::int32_t>(at + 8);
      if (type == 1) numbers[name] = file.at<double>(at + 8);
      if (type > 1 && name == "DXU") x_unit = file.text_at(at + 8, std::min(size, 4U));
      at += 8 + size;
    }
  }

  double get(const std::string& name, double otherwise = NAN) const {
    const auto found = numbers.find(name);
    return found == numbers.end() ? otherwise : found->second;
  }
};

/// Where the values of each of a block's spectra start.
std::vector<std::uint64_t> opus_starts(const BinarySpectra& file, const OpusBlock& block,
                                       std::uint64_t bytes) {
  if (!block.is_series()) return {block.offset + (block.is_compact() ? block.size - bytes : 0)};
  const auto count = file.at<std::uint32_t>(block.offset + 4);
  const std::uint64_t values = file.at<std::uint32_t>(block.offset + 12);
  const std::uint64_t stride = values + file.at<std::uint32_t>(block.offset + 16);
  if (values < bytes) file.refuse("a series has fewer values in each spectrum than its NPT");
  std::vector<std::uint64_t> starts;
  // An interrupted series has fewer spectra than it announces.
  for (std::uint64_t at = file.at<std::uint32_t>(block.offset + 8);
       starts.size() < count && at + values <= block.size; at += stride) {
    starts.push_back(block.offset + at);
  }
  return starts;
}

void add_opus_spectra(BinarySpectra& file, const OpusBlock& block, const OpusParameters& given) {
  file.part(block.offset, block.size);
  const double points = given.get("NPT");
  if (!(points >= 1 && 4 * points <= static_cast<double>(block.size))) {
    file.refuse("a spectrum's NPT is missing, or does not fit its block");
  }
  const auto count = static_cast<std::uint32_t>(points);
  std::vector<double> x = BinarySpectra::even_steps(given.get("FXV"), given.get("LXV"), count);
  if (given.x_unit == "LGW") {
    for (double& value : x) value = std::exp(value);
  }
  const std::string axis = is_one_of(given.x_unit, {"WN", "LGW"}) ? "wavenumber (cm-1)"
                           : given.x_unit == "MI"                 ? "wavelength (um)"
                           : given.x_unit == "NM"                 ? "wavelength (nm)"
                                                                  : "x";
  const std::string title = (block.is_reference() ? "reference " : "") + block.label();
  const double factor = given.get("CSF", 1);
  int number = 0;
  for (const std::uint64_t start : opus_starts(file, block, 4 * std::uint64_t{count})) {
    file.add(block.is_series() ? title + ' ' + std::to_string(++number) : title,
             {axis, block.label()}, x,
             given.get("DPF") == 2 ? file.array_at<std::int32_t>(start, count, factor)
                                   : file.array_at<float>(start, count, factor));
  }
}

}  // namespace

bool is_opus(std::string_view bytes) { return starts_with(bytes, "\n\n\xfe\xfe"); }

std::vector<SpectrumBlock> parse_opus(std::string_view bytes, const std::filesystem::path& path) {
  BinarySpectra file(bytes, path);
  const std::uint64_t directory = file.at<std::uint32_t>(12);
  const std::uint64_t entries = file.at<std::uint32_t>(20);
  std::map<std::uint32_t, OpusBlock> latest;
  for (std::uint64_t at = directory; at < directory + 12 * entries; at += 12) {
    const auto type = file.at<std::uint32_t>(at);
    const OpusBlock block{type, file.at<std::uint32_t>(at + 8),
                          4 * std::uint64_t{file.at<std::uint32_t>(at + 4)}};
    if (block.offset > 0) latest.insert_or_assign(type, block);
  }
  for (const auto& [type, block] : latest) {
    const bool has_successor =
        (type & OpusBlock::superseded) != 0 && latest.count(type & ~OpusBlock::superseded) > 0;
    const auto parameters = latest.find(type | OpusBlock::parameters_of_data);
    if (!block.is_spectrum() || has_successor || parameters == latest.end()) continue;
    add_opus_spectra(file, block, OpusParameters(file, parameters->second));
  }
  return std::move(file).finish();
}

}  // namespace pairfold::io::detail
