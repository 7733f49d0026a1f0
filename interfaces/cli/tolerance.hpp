// --tolerance, for the commands that have a far field.
#pragma once

#include "command_line.hpp"

#include <pairfold/approximation.hpp>

#include <string>

namespace pairfold::cli {

/// `largest` says what the error is relative to.
void add_tolerance(const Command& command, double& tolerance, const std::string& largest);

/// How a sum went, for standard error. It is empty if there was no tolerance.
std::string approximation_note(const std::string& sum, double tolerance,
                               const Approximation& report);

}  // namespace pairfold::cli
