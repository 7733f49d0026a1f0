// The layout of the ASPRS's LAS, versions 1.0 to 1.4.
#pragma once

#include <pairfold/io/property.hpp>

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// Where the header has its fields.
namespace las {
inline constexpr std::size_t version = 24;
inline constexpr std::size_t header_size = 94;
inline constexpr std::size_t points_start = 96;
inline constexpr std::size_t point_format = 104;
inline constexpr std::size_t record_length = 105;
inline constexpr std::size_t legacy_count = 107;  ///< Then those of 5 returns.
inline constexpr std::size_t scales = 131;
inline constexpr std::size_t offsets = 155;
inline constexpr std::size_t bounds = 179;
inline constexpr std::size_t waveforms_start = 227;         ///< From version 1.3.
inline constexpr std::size_t extended_records_start = 235;  ///< From version 1.4, as is the next.
inline constexpr std::size_t count = 247;                   ///< Then those of 15 returns.
inline constexpr std::size_t shortest_header = 227;
}  // namespace las

/// A part of a point's record, after its coordinates.
struct LasField {
  std::string name;
  std::size_t offset;
  NumberType type;
  int bits = 0;  ///< If it has only some of a byte's.
  int shift = 0;
};

struct LasHeader {
  int minor_version;
  int point_format;
  std::size_t points_start;
  std::size_t record_length;
  double count;
  std::array<double, 3> scales;
  std::array<double, 3> offsets;
  std::vector<LasField> fields;
};

/// `bytes` reach at least to the start of the points.
LasHeader parse_las_header(std::string_view bytes, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
