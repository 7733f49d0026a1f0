#pragma once

#include "io/text/lines.hpp"

#include <filesystem>
#include <vector>

namespace pairfold::io::detail {

struct JcampNumbers {
  std::vector<double> values;  ///< NaN for a ?.
  /// The next line then starts by repeating the last value, as a check.
  bool ends_with_difference = false;
};

/// Decodes a line of JCAMP-DX data in any of its forms: AFFN, PAC, SQZ, DIF and DUP. Refuses one
/// that repeats its way past `most` values.
JcampNumbers decode_jcamp_line(const Line& line, std::size_t most,
                               const std::filesystem::path& path);

}  // namespace pairfold::io::detail
