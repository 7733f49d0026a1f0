#pragma once

#include "cli/arguments/command_line.hpp"

namespace pairfold::cli {

void add_info(const Command& program);
void add_demo(const Command& program);
void add_sum(const Command& program);
void add_kk(const Command& program);
void add_stress(const Command& program);
void add_traction(const Command& program);
void add_forces(const Command& program);
void add_register(const Command& program);
void add_beamform(const Command& program);
void add_propagate(const Command& program);

/// In the order of the help.
inline constexpr void (*commands[])(const Command&) = {
    add_info,     add_demo,   add_sum,      add_kk,       add_stress,
    add_traction, add_forces, add_register, add_beamform, add_propagate};

}  // namespace pairfold::cli
