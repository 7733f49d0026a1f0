#pragma once

#include "dislocation_arguments.hpp"

#include <pairfold/io/geometry.hpp>

#include <string>

// What `stress` and `traction` share.
namespace pairfold::cli {

inline void require_medium_in_range(const DislocationArguments& arguments) {
  require_in_range(arguments.precision, "--mu", arguments.mu);
  require_in_range(arguments.precision, "--core", arguments.core);
}

inline io::Table read_segments_in_range(const std::filesystem::path& path, Precision precision) {
  io::Table segments = io::read_segments(path);
  require_in_range(precision, segments);
  return segments;
}

inline std::string non_finite_advice(const DislocationArguments& arguments) {
  return arguments.core == 0 ? "with --core 0 the stress is singular on a segment's line"
                             : overflow_advice(arguments.precision);
}

}  // namespace pairfold::cli
