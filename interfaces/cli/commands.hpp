#pragma once

#include "cli/arguments/command_line.hpp"

namespace pairfold::cli {

void add_info(const Command& program);
void add_demo(const Command& program);
void add_kk(const Command& program);
void add_stress(const Command& program);
void add_traction(const Command& program);
void add_forces(const Command& program);
void add_register(const Command& program);
void add_beamform(const Command& program);
void add_propagate(const Command& program);

}  // namespace pairfold::cli
