#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <vector>

namespace pairfold::io {

struct GravityField {
  double mu = 0;      ///< km^3/s^2
  double radius = 0;  ///< km
  /// Fully normalised, with (n, m) at n (n + 1) / 2 + m.
  std::vector<double> c;
  std::vector<double> s;
  std::size_t absent_terms = 0;    ///< from degree 2 up; they are 0
  std::size_t variation_rows = 0;  ///< trends and periodic terms, which are left out
};

/// Reads an ICGEM .gfc file up to `degree`, or all of it. Throws an Error that names the line, also
/// if the file ends below that degree or it is over `max_degree`.
GravityField read_gravity_field(const std::filesystem::path& path, std::optional<int> degree,
                                int max_degree);

}  // namespace pairfold::io
