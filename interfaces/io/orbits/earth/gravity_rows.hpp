// What the formats of gravity fields share.
#pragma once

#include "io/text/lines.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

struct GravityHeader {
  double mu = 0;      ///< m^3/s^2
  double radius = 0;  ///< m
  std::optional<double> max_degree;
  bool normalised = true;
  std::size_t lines = 0;
};

using Tokens = std::vector<std::string_view>;

Tokens leading_words(std::string_view text, std::size_t most);

/// None unless the file is one of GMAT's, with a POTFIELD line.
std::optional<GravityHeader> cof_header(const std::filesystem::path& path,
                                        const std::vector<Line>& lines);

/// A RECOEF line as the words of an ICGEM row. None for a comment or the end.
Tokens cof_row(const std::filesystem::path& path, const Line& line);

}  // namespace pairfold::io::detail
