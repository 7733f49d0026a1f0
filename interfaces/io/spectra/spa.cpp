// Thermo's OMNIC files, .spa for one spectrum and .spg for a group: a directory of sections, in
// which each spectrum's values follow its header.
#include <pairfold/io/text.hpp>
#include "binary_spectrum.hpp"

namespace pairfold::io::detail {
namespace {

std::vector<std::string> omnic_labels(int x_code, int y_code) {
  const char* const x = x_code == 1   ? "wavenumber (cm-1)"
                        : x_code == 3 ? "wavelength (nm)"
                        : x_code == 4 ? "wavelength (um)"
                                      : "x";
  const char* const y = y_code == 17   ? "absorbance"
                        : y_code == 16 ? "transmittance (%)"
                        : y_code == 11 ? "reflectance (%)"
                        : y_code == 12 ? "log(1/R)"
                        : y_code == 20 ? "Kubelka-Munk"
                                       : "intensity";
  return {x, y};
}

}  // namespace

bool is_spa(std::string_view bytes) {
  return starts_with(bytes, "Spectral Data File") || starts_with(bytes, "Spectral Exte File");
}

std::vector<SpectrumBlock> parse_spa(std::string_view bytes, const std::filesystem::path& path) {
  constexpr int header_key = 2;
  constexpr int values_key = 3;
  BinarySpectra file(bytes, path);
  const bool extended = starts_with(bytes, "Spectral Exte");  // which has 64-bit offsets
  std::uint64_t header = 0;
  int number = 0;
  for (int section = 0; section < file.at<std::uint16_t>(294); ++section) {
    const std::uint64_t entry = 304 + section * (extended ? 22 : 16);
    const auto key = file.at<std::uint16_t>(entry);
    const std::uint64_t offset =
        extended ? file.at<std::uint64_t>(entry + 2) : file.at<std::uint32_t>(entry + 2);
    if (key == header_key) header = offset;
    if (key != values_key || header == 0) continue;
    file.part(header, 24);
    const auto count = file.at<std::uint32_t>(header + 4);
    const std::uint32_t held = file.at<std::uint32_t>(entry + (extended ? 10 : 6)) / 4;
    if (count != held) {
      file.refuse("the header announces " + counted(count, "point") + ", but the spectrum has " +
                  std::to_string(held));
    }
    const std::vector<double> y = file.array_at<float>(offset, count);
    file.add(
        "spectrum " + std::to_string(++number),
        omnic_labels(file.at<std::uint8_t>(header + 8), file.at<std::uint8_t>(header + 12)),
        BinarySpectra::even_steps(file.at<float>(header + 16), file.at<float>(header + 20), count),
        y);
    header = 0;
  }
  return std::move(file).finish();
}

}  // namespace pairfold::io::detail
