#pragma once

#include <pairfold/io/date.hpp>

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
  std::size_t variation_rows = 0;  ///< trends and periodic terms, left out for want of an epoch
};

/// Reads an ICGEM .gfc file or GMAT's .cof up to `degree`, or all of it. A model that changes with
/// time is taken at `epoch`. Throws an Error that names the line, also if the file ends below that
/// degree or it is over `max_degree`.
GravityField read_gravity_field(const std::filesystem::path& path, std::optional<int> degree,
                                int max_degree, const std::optional<Date>& epoch = {});

}  // namespace pairfold::io
