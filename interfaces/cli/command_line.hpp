#pragma once

namespace pairfold::cli {

/// Parses the arguments and runs the command that they name. Bad ones throw pairfold::Error.
void run_command_line(int argc, const char* const* argv);

}  // namespace pairfold::cli
