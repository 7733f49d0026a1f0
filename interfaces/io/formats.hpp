#pragma once

#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>
#include "io/text/lines.hpp"

#include <filesystem>
#include <string_view>

// One function for each format and direction. The parsers take `path` only for their messages.
namespace pairfold::io::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

bool is_npy(std::string_view bytes, const std::filesystem::path& path);

/// Whether NaN may stand for a number, as it does in the holes of a scan.
enum class Holes { refused, kept };

Table parse_npy_table(std::string_view bytes, const std::filesystem::path& path,
                      Holes holes = Holes::refused);
Table parse_text_table(const Lines& lines, const std::filesystem::path& path,
                       Holes holes = Holes::refused);
NpyArray parse_npy(std::string_view bytes, const std::filesystem::path& path);

void write_mat(const std::filesystem::path& path, const Table& table,
               const std::vector<std::string>& names);

}  // namespace pairfold::io::detail
