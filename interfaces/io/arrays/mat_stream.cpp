#include "mat_stream.hpp"

#include <algorithm>

namespace pairfold::io::detail {

MatStream::MatStream(const std::filesystem::path& path, const MatBlock& block)
    : block_(block),
      file_(path, std::ios::binary),
      status_(block.compressed ? inflateInit(&zlib_) : Z_STREAM_END) {
  file_.seekg(static_cast<std::streamoff>(block.start));
}

MatStream::~MatStream() {
  inflateEnd(&zlib_);
  inflateEnd(&bookmark_);
}

bool MatStream::read(std::uint64_t place, std::size_t count, char* bytes) {
  if (!block_.compressed) {
    return !file_.seekg(static_cast<std::streamoff>(block_.start + place))
                .read(bytes, count)
                .fail();
  }
  const bool is_there =
      place < zlib_.total_out ? go_back_to(place) : unpack(place - zlib_.total_out);
  return is_there && unpack(count, bytes);
}

bool MatStream::go_back_to(std::uint64_t place) {
  if (bookmark_.state != nullptr && bookmark_.total_out <= place) {
    inflateEnd(&zlib_);
    status_ = inflateCopy(&zlib_, &bookmark_);
  } else {
    status_ = inflateReset(&zlib_);
  }
  zlib_.avail_in = 0;
  file_.clear();
  file_.seekg(static_cast<std::streamoff>(block_.start + zlib_.total_in));
  if (!unpack(place - zlib_.total_out)) return false;
  inflateEnd(&bookmark_);
  return inflateCopy(&bookmark_, &zlib_) == Z_OK;
}

std::optional<std::uint32_t> MatStream::word_at(std::uint64_t place) {
  std::array<unsigned char, 4> bytes{};
  if (!read(place, bytes.size(), reinterpret_cast<char*>(bytes.data()))) return {};
  std::uint32_t word = 0;
  for (int i = 0; i < 4; ++i) word = word << 8 | bytes.at(block_.little_endian ? 3 - i : i);
  return word;
}

bool MatStream::unpacks_whole() {
  if (!block_.compressed) return true;
  const std::optional<std::uint32_t> bytes = word_at(4);
  if (!bytes || !unpack(*bytes)) return false;
  while (status_ == Z_OK) unpack(unpacked_.size());
  return status_ == Z_STREAM_END;
}

bool MatStream::unpack(std::uint64_t count, char* bytes) {
  while (count > 0 && status_ == Z_OK) {
    const auto wanted = static_cast<uInt>(std::min<std::uint64_t>(count, unpacked_.size()));
    zlib_.next_out = bytes != nullptr ? reinterpret_cast<Bytef*>(bytes) : unpacked_.data();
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
    if (bytes != nullptr) bytes += wanted;
  }
  return count == 0;
}

}  // namespace pairfold::io::detail
