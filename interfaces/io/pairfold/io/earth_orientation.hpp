#pragma once

#include <pairfold/io/date.hpp>

#include <filesystem>
#include <vector>

namespace pairfold::io {

/// The IERS's measurements of what no series predicts about the Earth's turning.
class EarthOrientation {
 public:
  struct Parameters {
    double ut1_minus_tai = 0;  ///< s
    double xp = 0, yp = 0;     ///< The pole in the Earth, in radians.
    double dx = 0, dy = 0;     ///< The pole's offset from IAU 2006/2000A in the sky, in radians.
  };

  /// Reads finals2000A, EOP 14 C04, EOP 20 C04 or CelesTrak's table, as text or CSV. Throws an
  /// Error that names the line.
  explicit EarthOrientation(const std::filesystem::path& path);

  /// By a cubic through four rows, as the IERS recommends. Throws Error outside the table.
  Parameters at(const Date& date) const;

  Date first() const { return dates_.front(); }
  Date last() const { return dates_.back(); }

 private:
  std::filesystem::path path_;
  std::vector<Date> dates_;
  std::vector<Parameters> rows_;
};

}  // namespace pairfold::io
