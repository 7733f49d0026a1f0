// Which columns of a table hold the states, and their times.
#pragma once

#include <pairfold/io/states.hpp>
#include "io/columns.hpp"

#include <algorithm>
#include <vector>

namespace pairfold::io::detail {

struct StateColumns {
  enum class Kind { cartesian, true_anomaly, mean_anomaly };

  Kind kind;
  /// x, y, z, vx, vy, vz; or a, e, i, the node, the argument of periapsis and the anomaly.
  Columns columns;
};

/// Throws Error unless the header names six such columns, or has six that it only numbers.
StateColumns find_state_columns(const Table& table);

/// Whether a name says that its column holds times or dates.
bool names_time(const std::string& name);

struct TimeColumns {
  std::vector<double> times;  ///< Each row's in seconds, or none.
  Columns dates;
  bool dates_differ = false;

  bool times_differ() const {
    return std::adjacent_find(times.begin(), times.end(), std::not_equal_to<>()) != times.end();
  }
};

/// Throws Error if the rows differ only in a time that may or may not be their start.
TimeColumns time_columns(const Table& table, const StateColumns& state);

struct DatedTimes {
  Date epoch;
  std::vector<double> times;
};

/// Each row's seconds after `epoch`, or else after the first row's date. There must be dates.
DatedTimes dated_times(const Table& table, const TimeColumns& found,
                       const std::optional<Date>& epoch);

/// Whether a name is that of a column of ids or of names.
bool names_label(const std::string& name);

/// Sets the ids, the names, the coefficients and the covariances.
void read_spacecraft_columns(const Table& table, States& states);

}  // namespace pairfold::io::detail
