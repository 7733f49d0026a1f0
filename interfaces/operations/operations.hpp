// Every job that a user can ask for. Each reads its arguments, calls the library and names its
// results, and lists the options that it reads.
#pragma once

#include <map>
#include <string>

#include "request.hpp"

namespace pairfold::operations {

struct Operation {
  void (*run)(Request&);
  OptionList options = {};
};

using Operations = std::map<std::string, Operation>;

Operations acquisition_operations();
Operations beamforming_operations();
Operations dislocation_operations();
Operations equation_operations();
Operations file_operations();
Operations flow_operations();
Operations formula_operations();
Operations gravity_operations();
Operations grid_operations();
Operations kernel_sum_operations();
Operations kramers_kronig_operations();
Operations orbit_file_operations();
Operations orbit_operations();
Operations registration_operations();
Operations spectral_plan_operations();
Operations transform_operations();

inline constexpr Operations (*operation_groups[])() = {
    acquisition_operations, beamforming_operations,    dislocation_operations,
    equation_operations,    file_operations,           flow_operations,
    formula_operations,     gravity_operations,        grid_operations,
    kernel_sum_operations,  kramers_kronig_operations, orbit_file_operations,
    orbit_operations,       registration_operations,   spectral_plan_operations,
    transform_operations};

}  // namespace pairfold::operations
