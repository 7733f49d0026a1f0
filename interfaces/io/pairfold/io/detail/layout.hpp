#pragma once

#include <pairfold/io/detail/lines.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io::detail {

/// Where the rows of numbers are, between any titles and any footer.
struct Body {
  char separator;
  std::size_t first;  ///< Indices into Lines::content.
  std::size_t end;
};

/// A line that might be a damaged row counts as part of the body, so that reading it fails.
Body find_body(const std::vector<Line>& lines, const std::filesystem::path& path);

struct Header {
  std::vector<std::string> names;  ///< One for each cell of a row; all empty without a header.
  std::size_t line;                ///< The line that sets the width: the header or the first row.
};

Header find_header(const Lines& lines, const Body& body, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
