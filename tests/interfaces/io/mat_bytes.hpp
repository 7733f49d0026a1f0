// Spells out .mat files of version 5, so that a test can make them wrong.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pairfold::test::mat {

enum Class : std::uint32_t { cell = 1, structure = 2, text = 4, sparse = 5, doubles = 6 };
inline constexpr std::uint32_t complex_flag = 0x800;

inline std::string words(const std::vector<std::uint32_t>& values) {
  std::string bytes;
  for (const std::uint32_t value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

inline std::string element(std::uint32_t type, const std::string& data) {
  return words({type, static_cast<std::uint32_t>(data.size())}) + data +
         std::string((8 - data.size() % 8) % 8, '\0');
}

/// Numbers, stored in a byte each.
inline std::string ones(std::size_t count) { return element(2, std::string(count, '\1')); }

inline std::string array(std::uint32_t kind, const std::vector<std::uint32_t>& shape,
                         const std::string& contents, const std::string& name = "") {
  return element(
      14, element(6, words({kind, 0})) + element(5, words(shape)) + element(1, name) + contents);
}

/// What a struct holds before its members, if its one field is called a.
inline std::string one_field() { return words({0x40005, 2}) + element(1, {'a', '\0'}); }

/// A zlib stream of one stored block.
inline std::string compressed(const std::string& variable) {
  std::uint32_t sum = 1;
  std::uint32_t sum_of_sums = 0;
  for (const char byte : variable) {
    sum = (sum + static_cast<unsigned char>(byte)) % 65521;
    sum_of_sums = (sum_of_sums + sum) % 65521;
  }
  const auto size = static_cast<std::uint32_t>(variable.size());
  const std::string checksum = words({sum_of_sums << 16 | sum});
  const std::string stream = "\x78\x01\x01" + words({~size << 16 | size}) + variable +
                             std::string(checksum.rbegin(), checksum.rend());
  return words({15, static_cast<std::uint32_t>(stream.size())}) + stream;
}

inline std::string file(const std::string& variables) {
  return std::string(124, ' ') + std::string("\0\1IM", 4) + variables;
}

}  // namespace pairfold::test::mat
