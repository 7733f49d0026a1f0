#pragma once

#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>

#include <filesystem>
#include <string_view>

// One function for each format and direction. The parsers take `path` only for their messages.
namespace pairfold::io::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Table parse_text_table(std::string_view text, const std::filesystem::path& path);
NpyArray parse_npy(std::string_view bytes, const std::filesystem::path& path);

void write_mat(const std::filesystem::path& path, const Table& table);

}  // namespace pairfold::io::detail
