// Other tools, timed by Python scripts in processes of their own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "contest.hpp"

namespace pairfold::perf {

/// Runs a script under perf/ with the interpreter that PAIRFOLD_PYTHON names, and returns its
/// output. There is none in the quick mode, without an interpreter, or if the script fails. A shell
/// reads `arguments`.
std::optional<std::string> run_script(const std::string& script, const std::string& arguments);

/// The VALUE of the last "name=VALUE" in a script's output.
double value_in(const std::string& output, const std::string& name);

/// For a script that prints "seconds=VALUE".
Rival python_peer(const std::string& name, const std::string& script, const std::string& arguments);

/// A temporary folder for a peer's problem and answer.
class Handover {
 public:
  /// Its path, as one of a script's arguments.
  static constexpr const char* argument = R"( "$PAIRFOLD_HANDOVER")";

  Handover();
  ~Handover();
  Handover(const Handover&) = delete;
  Handover& operator=(const Handover&) = delete;

  std::filesystem::path file(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

}  // namespace pairfold::perf
