#include <pairfold/io/write_table.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "output_file.hpp"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>

namespace pairfold::io {
namespace {

std::string csv_name(const std::string& name) {
  if (name.find_first_of(",\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

// Hands the text to `write` in blocks, so that it is never in memory whole. It stops early if
// `write` returns false.
template <class Write>
void format_csv(const std::vector<std::string>& names, std::size_t rows, const RowMaker& make_row,
                Write write) {
  constexpr std::size_t block_bytes = 1 << 16;
  const auto after = [&](std::size_t column) { return column + 1 < names.size() ? ',' : '\n'; };

  std::string block;
  for (std::size_t column = 0; column < names.size(); ++column) {
    block += csv_name(names[column]) + after(column);
  }
  std::array<char, 32> text{};
  std::vector<double> values(names.size());
  for (std::size_t row = 0; row < rows; ++row) {
    make_row(row, values.data());
    for (std::size_t column = 0; column < names.size(); ++column) {
      const auto number = std::to_chars(text.data(), text.data() + text.size(), values[column]);
      block.append(text.data(), number.ptr) += after(column);
    }
    if (block.size() >= block_bytes) {
      if (!write(block)) return;
      block.clear();
    }
  }
  write(block);
}

// A reader such as `head` may close its pipe once it has seen enough.
bool write_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return true;
  }
  if (errno != EPIPE) {
    throw Error(std::string("cannot write to standard output: ") + std::strerror(errno));
  }
  std::clearerr(stdout);
  return false;
}

void write_csv_table(const std::filesystem::path& path, const Table& table) {
  write_csv(path, table.names(), table.rows(), [&](std::size_t row, double* values) {
    for (std::size_t column = 0; column < table.columns(); ++column) {
      values[column] = table(row, column);
    }
  });
}

std::string extension_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

void check_extension(const std::filesystem::path& path) {
  if (path.empty() || is_table_path(path)) return;
  fail(path, "the name of the output file must end in .csv, .npy or .mat");
}

}  // namespace

bool is_table_path(const std::filesystem::path& path) {
  return is_one_of(extension_of(path), {".csv", ".npy", ".mat"});
}

void write_table(const std::filesystem::path& path, const Table& table,
                 const std::vector<std::string>& mat_names) {
  check_extension(path);
  if (extension_of(path) == ".npy") {
    write_npy(path, {table.rows(), table.columns()}, table.values());
  } else if (extension_of(path) == ".mat") {
    detail::write_mat(path, table, mat_names.empty() ? table.names() : mat_names);
  } else {
    write_csv_table(path, table);
  }
}

void write_csv(const std::filesystem::path& path, const std::vector<std::string>& names,
               std::size_t rows, const RowMaker& make_row) {
  if (path.empty()) return format_csv(names, rows, make_row, write_standard_output);
  detail::OutputFile file(path);
  format_csv(names, rows, make_row, [&](std::string_view text) {
    file.write(text);
    return true;
  });
  file.commit();
}

void check_table_path(const std::filesystem::path& path) {
  check_extension(path);
  check_output_path(path);
}

}  // namespace pairfold::io
