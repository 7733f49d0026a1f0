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

Table parse_npy_table(std::string_view bytes, const std::filesystem::path& path);
Table parse_text_table(const Lines& lines, const std::filesystem::path& path);
NpyArray parse_npy(std::string_view bytes, const std::filesystem::path& path);

void write_mat(const std::filesystem::path& path, const Table& table,
               const std::vector<std::string>& names);

}  // namespace pairfold::io::detail
