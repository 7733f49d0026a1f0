// The names that parameters go by, and the units that a name may carry.
#pragma once

#include <string>
#include <vector>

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

/// The parameter that a name spells or is a plain synonym of, whatever its unit. Empty if none.
std::string parameter_meant_by(const std::string& name);

/// The parameters that a note would take out of metres, seconds, hertz or radians. Of
/// `"angle_unit": "deg"` the subject is "angle", and of `"units": "mm"` it is empty.
std::vector<std::string> parameters_in_other_units(const std::string& subject,
                                                   const std::string& units);

/// The known name that is spelt most like this one.
std::string nearest_parameter_name(const std::string& name);

}  // namespace pairfold::io
