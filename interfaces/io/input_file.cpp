#include <pairfold/io/input_file.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/limits.hpp>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>

namespace pairfold::io {
namespace {

void check_size(const std::filesystem::path& path, std::uintmax_t bytes) {
  if (bytes > max_file_bytes) {
    fail(path, "the file is over the limit of " + std::to_string(max_file_bytes >> 30) + " GiB");
  }
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) {
  if (path.empty()) throw Error("the name of an input file is empty");
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) fail(path, "this is a folder, not a file");
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(path, std::string("cannot open the file: ") + std::strerror(errno));

  std::string bytes;
  if (const auto size = std::filesystem::file_size(path, error); !error) {
    check_size(path, size);
    bytes.reserve(size);
  }
  // In blocks, because a pipe does not tell its size.
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()) || file.gcount() > 0) {
    const auto count = static_cast<std::size_t>(file.gcount());
    check_size(path, bytes.size() + count);
    bytes.append(block.data(), count);
  }
  if (file.bad()) fail(path, std::string("cannot read the file: ") + std::strerror(errno));
  if (bytes.empty()) fail(path, "the file is empty");
  return bytes;
}

void check_expansion(std::size_t values, std::size_t bytes, const std::filesystem::path& path) {
  if (values <= max_expansion * bytes) return;
  fail(path, "the file claims " + std::to_string(values) + " values in " + std::to_string(bytes) +
                 " bytes, over the limit of " + std::to_string(max_expansion) + " for each byte");
}

std::string located(const std::filesystem::path& path, std::size_t line, const std::string& cause) {
  return path.string() + ", line " + std::to_string(line) + ": " + cause;
}

void fail(const std::filesystem::path& path, const std::string& cause) {
  throw Error(path.string() + ": " + cause);
}

void fail(const std::filesystem::path& path, std::size_t line, const std::string& cause) {
  throw Error(located(path, line, cause));
}

}  // namespace pairfold::io
