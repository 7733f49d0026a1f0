#include <pairfold/io/write_table.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>
#include "io/formats.hpp"
#include "io/text/cells.hpp"
#include "output_file.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <deque>
#include <future>
#include <thread>

namespace pairfold::io {
namespace {

std::string csv_name(const std::string& name) {
  if (name.find_first_of(",\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string csv_rows(const std::vector<double>& values, std::size_t columns) {
  constexpr std::size_t longest = 25;  // with its separator
  std::string text(longest * values.size(), ',');
  char* next = text.data();
  for (std::size_t at = 0; at < values.size(); ++at) {
    next = std::to_chars(next, next + longest, values[at]).ptr;
    *next++ = (at + 1) % columns == 0 ? '\n' : ',';
  }
  text.resize(next - text.data());
  return text;
}

/// `ends` has the rest of each row, or is empty.
std::string csv_block(const std::vector<double>& values, std::size_t columns,
                      const std::vector<std::string>& ends) {
  std::string numbers = csv_rows(values, columns);
  if (ends.empty()) return numbers;
  std::string text;
  std::size_t start = 0;
  for (const std::string& end : ends) {
    const std::size_t stop = numbers.find('\n', start);
    text.append(numbers, start, stop - start).append(end).push_back('\n');
    start = stop + 1;
  }
  return text;
}

// Hands the text to `write` in blocks, so that it is never in memory whole. It stops early if
// `write` returns false. Finding digits can take longer than a solver, so several threads do it.
template <class Write>
void format_csv(const std::vector<std::string>& names, std::size_t rows, const RowMaker& make_row,
                const std::vector<TextColumn>& texts, Write write) {
  const std::size_t columns = names.size();
  const std::size_t block_rows = (1 << 14) / columns + 1;
  const std::size_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  std::string header;
  for (std::size_t column = 0; column < columns; ++column) {
    header.append(column > 0 ? "," : "").append(csv_name(names[column]));
  }
  for (const TextColumn& text : texts) header.append(",").append(csv_name(text.name));
  header += '\n';
  if (!write(header)) return;
  std::deque<std::future<std::string>> blocks;
  for (std::size_t first = 0; first < rows || !blocks.empty(); first += block_rows) {
    if (first < rows) {
      std::vector<double> values(std::min(block_rows, rows - first) * columns);
      for (std::size_t at = 0; at < values.size(); at += columns)
        make_row(first + at / columns, &values[at]);
      std::vector<std::string> ends(texts.empty() ? 0 : values.size() / columns);
      for (std::size_t row = 0; row < ends.size(); ++row) {
        for (const TextColumn& text : texts)
          ends[row] += ',' + detail::cell_of_text(text.cell(first + row));
      }
      blocks.push_back(std::async(csv_block, std::move(values), columns, std::move(ends)));
      if (blocks.size() <= threads) continue;
    }
    if (!write(blocks.front().get())) return;
    blocks.pop_front();
  }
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

void write_csv_table(const std::filesystem::path& path, const Table& table,
                     const std::vector<TextColumn>& texts) {
  const auto make_row = [&](std::size_t row, double* values) {
    for (std::size_t column = 0; column < table.columns(); ++column) {
      values[column] = table(row, column);
    }
  };
  write_csv(path, table.names(), table.rows(), make_row, texts);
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
                 const std::vector<std::string>& mat_names, const std::vector<TextColumn>& texts) {
  check_extension(path);
  if (extension_of(path) == ".npy") {
    write_npy(path, {table.rows(), table.columns()}, table.values());
  } else if (extension_of(path) == ".mat") {
    detail::write_mat(path, table, mat_names.empty() ? table.names() : mat_names, texts);
  } else {
    write_csv_table(path, table, texts);
  }
}

void write_csv(const std::filesystem::path& path, const std::vector<std::string>& names,
               std::size_t rows, const RowMaker& make_row, const std::vector<TextColumn>& texts) {
  if (path.empty()) return format_csv(names, rows, make_row, texts, write_standard_output);
  detail::OutputFile file(path);
  format_csv(names, rows, make_row, texts, [&](std::string_view text) {
    file.write(text);
    return true;
  });
  file.commit();
}

bool is_csv_path(const std::filesystem::path& path) {
  return path.empty() || extension_of(path) == ".csv";
}

void check_table_path(const std::filesystem::path& path) {
  check_extension(path);
  check_output_path(path);
}

}  // namespace pairfold::io
