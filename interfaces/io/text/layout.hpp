#pragma once

#include "lines.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace pairfold::io::detail {

/// Where the rows of numbers are, between any titles and any footer.
struct Body {
  char separator;
  std::size_t first;  ///< Indices into Lines::content.
  std::size_t end;
  std::size_t top;  ///< `first`, or else the marker or the count of rows just above it.
};

/// A line that might be a damaged row counts as part of the body, so that reading it fails.
Body find_body(const std::vector<Line>& lines, const std::filesystem::path& path);

struct Header {
  std::vector<std::string> names;  ///< One for each cell of a row; all empty without a header.
  std::size_t line;                ///< The line that sets the width: the header or the first row.
};

/// A header that looks like a row is taken out of the body.
Header find_header(const Lines& lines, Body& body, const std::filesystem::path& path);

/// A header with no name, or none that is a word, above its first column.
std::optional<Header> find_header_over_row_numbers(const std::vector<Line>& lines, Body& body);

/// A first line such as 0,1,2, where it cannot be a row. Throws Error if it could be either.
std::optional<Header> find_numbered_header(const std::vector<Line>& lines, Body& body,
                                           const std::filesystem::path& path);

}  // namespace pairfold::io::detail
