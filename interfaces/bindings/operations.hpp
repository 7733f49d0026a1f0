// The calls that Python and MATLAB make. Each reads its arguments, calls the library and names its
// results. A method's name is "Class/method".
#pragma once

#include <map>
#include <string>

#include "request.hpp"

namespace pairfold::bindings {

using Operation = void (*)(Request&);
using Operations = std::map<std::string, Operation>;

Operations beamforming_operations();
Operations dislocation_operations();
Operations file_operations();
Operations kernel_sum_operations();
Operations kramers_kronig_operations();
Operations orbit_operations();
Operations registration_operations();

/// Throws Error if there is none.
Operation operation_named(const std::string& name);

}  // namespace pairfold::bindings
