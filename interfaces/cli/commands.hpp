#pragma once

#include "command_line.hpp"
#include "precision.hpp"
#include "world.hpp"

#include <filesystem>
#include <vector>

namespace pairfold::cli {

struct CommonArguments {
  std::filesystem::path output;  ///< Empty for standard output.
  Precision precision = Precision::Double;
};

/// Adds --output and --precision.
void add_common_options(const Command& command, CommonArguments& arguments,
                        const std::string& formats = ".csv, .npy or .mat");

/// Throws an Error if two results would go to one file. Empty paths do not count.
void require_distinct(const std::vector<std::filesystem::path>& outputs);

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
