// Which columns of a table hold the states, and their times.
#pragma once

#include "io/columns.hpp"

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

/// Each row's time in seconds, or none. Throws Error if the rows differ only in a date, or in a
/// time that may or may not be their start.
std::vector<double> start_times(const Table& table, const StateColumns& state);

}  // namespace pairfold::io::detail
