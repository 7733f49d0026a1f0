#include "mat_stream.hpp"

#include <algorithm>

namespace pairfold::io::detail {

MatStream::MatStream(const std::filesystem::path& path, const MatBlock& block)
    : block_(block),
      file_(path, std::ios::binary),
      status_(block.compressed ? inflateInit(&zlib_) : Z_STREAM_END) {
  file_.seekg(static_cast<std::streamoff>(block.start));
}

std::optional<std::uint32_t> MatStream::word_at(std::uint64_t place) {
  if (block_.compressed) {
    if (!unpack(place - zlib_.total_out) || !unpack(4)) return {};
  } else {
    file_.seekg(static_cast<std::streamoff>(block_.start + place));
    if (!file_.read(reinterpret_cast<char*>(unpacked_.data()), 4)) return {};
  }
  std::uint32_t word = 0;
  for (int i = 0; i < 4; ++i) word = word << 8 | unpacked_.at(block_.little_endian ? 3 - i : i);
  return word;
}

bool MatStream::unpacks_whole() {
  if (!block_.compressed) return true;
  const std::optional<std::uint32_t> bytes = word_at(4);
  if (!bytes || !unpack(*bytes)) return false;
  while (status_ == Z_OK) unpack(unpacked_.size());
  return status_ == Z_STREAM_END;
}

bool MatStream::unpack(std::uint64_t count) {
  while (count > 0 && status_ == Z_OK) {
    const auto wanted = static_cast<uInt>(std::min<std::uint64_t>(count, unpacked_.size()));
    zlib_.next_out = unpacked_.data();
    zlib_.avail_out = wanted;
    while (zlib_.avail_out > 0 && status_ == Z_OK) {
      if (zlib_.avail_in == 0) {
        file_.read(reinterpret_cast<char*>(packed_.data()), packed_.size());
        zlib_.avail_in = static_cast<uInt>(file_.gcount());
        zlib_.next_in = packed_.data();
      }
      status_ = inflate(&zlib_, Z_NO_FLUSH);
    }
    count -= wanted - zlib_.avail_out;
  }
  return count == 0;
}

}  // namespace pairfold::io::detail
