#pragma once

#include <zlib.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>

namespace pairfold::io::detail {

/// Where a variable lies in a .mat file of version 5.
struct MatBlock {
  std::uint64_t start;  ///< Of its tag, or of its compressed stream.
  bool compressed;
  bool little_endian;
};

/// A variable's bytes from its tag on, unpacked only as far as they are asked for.
class MatStream {
 public:
  MatStream(const std::filesystem::path& path, const MatBlock& block);
  ~MatStream() { inflateEnd(&zlib_); }
  MatStream(const MatStream&) = delete;
  MatStream& operator=(const MatStream&) = delete;
  MatStream(MatStream&&) = delete;
  MatStream& operator=(MatStream&&) = delete;

  /// Nothing if the stream ends or breaks before it. Each place is past the last word.
  std::optional<std::uint32_t> word_at(std::uint64_t place);

  /// Whether a fresh stream unpacks to the size in its tag, and matches its checksum.
  bool unpacks_whole();

 private:
  /// Says whether `count` more bytes came. They replace those in `unpacked_`.
  bool unpack(std::uint64_t count);

  MatBlock block_;
  std::ifstream file_;
  z_stream zlib_{};
  int status_;
  std::array<Bytef, 1 << 14> packed_{};
  std::array<Bytef, 1 << 14> unpacked_{};
};

}  // namespace pairfold::io::detail
