// The CCSDS's Orbit Ephemeris Message, in its form of keywords and values.
#pragma once

#include <pairfold/io/date.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

/// One object's track in the GCRF, in km and km/s.
struct Ephemeris {
  std::string id;
  std::string name;
  Date epoch;
  std::vector<double> times = {};   ///< s after the epoch; they never fall
  std::vector<double> states = {};  ///< 6 for each time
  std::vector<double> covariance_times = {};
  std::vector<double> covariances = {};  ///< 6 x 6 for each of those
  /// A segment ends at each of these times, since nothing may be interpolated across it.
  std::vector<double> breaks = {};
};

/// One for each object, with the date of its first state as its epoch.
std::vector<Ephemeris> read_oem(const std::filesystem::path& path);

bool is_oem_path(const std::filesystem::path& path);

/// A message holds one object, so several need a {} in the path, which becomes each one's number.
std::vector<std::filesystem::path> oem_paths(const std::filesystem::path& path,
                                             std::size_t objects);

/// Writes all the files of `oem_paths`, or none. An object without states gets no file, and
/// the result has a warning of that.
std::vector<std::string> write_oem(const std::filesystem::path& path,
                                   const std::vector<Ephemeris>& objects);

}  // namespace pairfold::io
