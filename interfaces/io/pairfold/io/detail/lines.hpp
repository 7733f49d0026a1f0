#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

struct Line {
  std::string_view text;
  std::size_t number;  ///< From 1, as an editor shows it.
};

/// A text file's lines, without those that hold only blanks and separators.
struct Lines {
  std::vector<Line> content;
  std::vector<Line> comments;  ///< Without their marks.
};

/// Splits at LF, CRLF and CR. The result points into `text`; `path` is for messages.
Lines split_lines(std::string_view text, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
