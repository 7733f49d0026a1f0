#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

struct Line {
  std::string_view text;
  std::size_t number;  ///< From 1, as an editor shows it.
};

/// A text file's lines, without those that hold only blanks, separators or a rule of dashes.
struct Lines {
  std::vector<Line> content;
  std::vector<Line> comments;  ///< Without their marks.
};

/// Splits at LF, CRLF and CR. The lines point into `text`; `path` is for messages.
void for_each_line(std::string_view text, const std::filesystem::path& path,
                   const std::function<void(const Line&)>& take);

Lines split_lines(std::string_view text, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
