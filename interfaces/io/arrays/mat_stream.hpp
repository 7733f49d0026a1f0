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
  ~MatStream();
  MatStream(const MatStream&) = delete;
  MatStream& operator=(const MatStream&) = delete;
  MatStream(MatStream&&) = delete;
  MatStream& operator=(MatStream&&) = delete;

  /// Says whether the bytes were there. In a compressed stream, going back costs the way from the
  /// place that it last went back to, or from the start.
  bool read(std::uint64_t place, std::size_t count, char* bytes);

  /// Nothing if the stream ends or breaks before it.
  std::optional<std::uint32_t> word_at(std::uint64_t place);

  /// Whether a fresh stream unpacks to the size in its tag, and matches its checksum.
  bool unpacks_whole();

 private:
  /// Says whether `count` more bytes came. Without a place for them, they are passed over.
  bool unpack(std::uint64_t count, char* bytes = nullptr);
  bool go_back_to(std::uint64_t place);

  MatBlock block_;
  std::ifstream file_;
  z_stream zlib_{};
  z_stream bookmark_{};
  int status_;
  std::array<Bytef, 1 << 14> packed_{};
  std::array<Bytef, 1 << 14> unpacked_{};
};

}  // namespace pairfold::io::detail
