#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace pairfold::io {

/// The whole of a file or pipe. Refuses a folder, an empty file, and one past `max_file_bytes`.
std::string read_bytes(const std::filesystem::path& path);

bool has_utf16_mark(std::string_view bytes);

/// A text file's bytes as UTF-8, without a byte-order mark or padding. Refuses a binary file.
std::string decode_text(std::string bytes, const std::filesystem::path& path);

inline std::string read_text(const std::filesystem::path& path) {
  return decode_text(read_bytes(path), path);
}

/// Refuses more than `max_expansion` values for each byte of a compressed file.
void check_expansion(std::size_t values, std::size_t bytes, const std::filesystem::path& path);

/// "FILE, line LINE: CAUSE".
std::string located(const std::filesystem::path& path, std::size_t line, const std::string& cause);

[[noreturn]] void fail(const std::filesystem::path& path, const std::string& cause);
[[noreturn]] void fail(const std::filesystem::path& path, std::size_t line,
                       const std::string& cause);

}  // namespace pairfold::io
