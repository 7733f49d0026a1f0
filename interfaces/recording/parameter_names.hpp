// The names that parameters go by, and the units that a name may carry.
#pragma once

#include <string>

namespace pairfold::io {

struct ParameterName {
  /// The same for every spelling of one parameter: whatever the letter case, the underscores and
  /// the unit, and for MUST's name as for the plain one.
  std::string key;
  /// To metres, seconds, hertz and radians, from a unit as in "pitch (mm)" or "pitch_mm".
  double scale = 1;
  bool has_unit = false;
  bool is_known = false;
};

/// A name with a unit that does not suit it is not known.
ParameterName parse_parameter_name(const std::string& name);

/// The known name that is spelt most like this one.
std::string nearest_parameter_name(const std::string& name);

}  // namespace pairfold::io
