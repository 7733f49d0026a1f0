#pragma once

#include <pairfold/io/named_arrays.hpp>
#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>
#include <pairfold/io/write_table.hpp>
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
/// Whether a name is that of a column of labels, which may mix words and numbers.
using NamesLabels = bool (*)(const std::string& name);

/// With `names_labels`, the table keeps the cells of those columns, and of all that hold text.
Table parse_text_table(const Lines& lines, const std::filesystem::path& path,
                       Holes holes = Holes::refused, NamesLabels names_labels = nullptr);
NpyArray parse_npy(std::string_view bytes, const std::filesystem::path& path);

void write_mat(const std::filesystem::path& path, const Table& table,
               const std::vector<std::string>& names, const std::vector<TextColumn>& texts);

class OutputFile;
/// Writes the variables, and leaves the file to be added to and committed.
void fill_mat(OutputFile& file, const std::filesystem::path& path,
              const std::vector<NamedArray>& variables);
/// Refuses a variable of more doubles than the format allows.
void check_mat_size(const std::filesystem::path& path, const std::string& name,
                    std::size_t doubles);

}  // namespace pairfold::io::detail
