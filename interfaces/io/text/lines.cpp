#include "lines.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/text.hpp>
#include "cells.hpp"

namespace pairfold::io::detail {
namespace {

std::string_view take_line(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != '\n' && text[length] != '\r') ++length;
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  if (!text.empty()) text.remove_prefix(starts_with(text, "\r\n") ? 2 : 1);
  return line;
}

bool is_comment(std::string_view line) {
  if (line.front() == '#')
    return !is_spreadsheet_error(line.substr(0, line.find_first_of(",;\t ")));
  // "%T" and "%R" are names of columns.
  if (line.front() == '%')
    return !is_one_of(line.substr(0, line.find_first_of(",;\t")), {"%T", "%R"});
  return line.front() == '!' || starts_with(line, "//") || starts_with(line, "```");
}

// Reports underline their headers with these.
bool is_rule(std::string_view line) {
  const std::size_t mark = line.find_first_not_of(" \t,;\"");
  return line.find_first_not_of(" \t,;\"-=*_", mark) == npos &&
         line.compare(mark, 3, std::string(3, line[mark])) == 0;
}

std::string_view without_trailing_comment(std::string_view line) {
  const std::size_t mark = line.find('#');
  const bool spaced = mark != npos && mark >= 2 && is_blank(line[mark - 1]) &&
                      mark + 1 < line.size() && is_blank(line[mark + 1]);
  if (!spaced) return line;
  const std::string_view before = trim(line.substr(0, mark));
  return !before.empty() && is_digit(before.back()) ? line.substr(0, mark) : line;
}

}  // namespace

void for_each_line(std::string_view text, const std::filesystem::path& path,
                   const std::function<void(const Line&)>& take) {
  for (std::size_t number = 1; !text.empty(); ++number) {
    if (number > max_lines)
      fail(path, "the file is over the limit of " + counted(max_lines, "line"));
    const std::string_view line = take_line(text);
    if (line.size() > max_line_bytes) {
      fail(path, number,
           "the line is over the limit of " + std::to_string(max_line_bytes >> 20) + " MiB");
    }
    take({line, number});
  }
}

Lines split_lines(std::string_view text, const std::filesystem::path& path) {
  Lines lines;
  for_each_line(text, path, [&](const Line& numbered) {
    const auto [line, number] = numbered;
    if (line.find_first_not_of(" \t,;\"") == npos || is_rule(line)) return;
    if (const std::string_view trimmed = trim(line); is_comment(trimmed)) {
      const std::size_t marks = std::min(trimmed.find_first_not_of("#%!/`"), trimmed.size());
      lines.comments.push_back({trim(trimmed.substr(marks)), number});
    } else {
      lines.content.push_back({without_trailing_comment(line), number});
    }
  });
  return lines;
}

}  // namespace pairfold::io::detail
