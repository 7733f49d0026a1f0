// The flags and files of `pairfold propagate`, as the arguments of its operation.
#pragma once

#include "cli/run.hpp"

#include <pairfold/io/states.hpp>

namespace pairfold::cli {

/// A flag's time, in seconds or as a date.
struct TimeOrDate {
  double seconds = 0;
  std::optional<io::Date> date = {};

  double after(const std::optional<io::Date>& epoch, const std::string& flag) const;
};

TimeOrDate time_or_date(const std::string& text);

inline constexpr const char* burn_form = "TIME,FRAME,DV1,DV2,DV3[,DURATION]";
Record burn_record(const std::string& text);

/// The states, and the field at their epoch. Without a flag for a field there is none.
struct OrbitInputs {
  io::States states;
  std::optional<Record> gravity;
};

OrbitInputs read_orbit_inputs(Run& run, const Path& states, const Path& gravity, const Flags& field,
                              const std::string& epoch);

}  // namespace pairfold::cli
