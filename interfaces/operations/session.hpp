// The one way into the solvers for the command line, Python and MATLAB. It needs no Kokkos headers.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <pairfold/options.hpp>
#include <pairfold/verdict.hpp>

#include "option.hpp"
#include "value.hpp"

namespace pairfold::operations {

/// Who asks, and how its user knows the arguments.
struct Caller {
  Language language = Language::python;
  Progress progress = {};
  Allocator allocate = {};
  Communicator* communicator = nullptr;

  /// An argument as the user gave it, such as a flag or a file. Without this, its own name.
  Speller spell = {};
  /// Where a row of an argument came from, such as a line of a file. Empty if that is not known.
  std::function<std::string(const std::string& name, std::int64_t row)> locate = {};
};

struct Results {
  Record values;
  /// Those that are not sound, in the caller's words.
  std::vector<Verdict> verdicts;
  /// What was decided on the way, for a person who watches.
  std::vector<std::string> notes;
};

/// Keeps Kokkos running, and the plans that operations make. Use it from the thread that made it.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// A method's name is "Class/method". Bad input throws Error.
  Results perform(const std::string& operation, const Record& arguments, const Caller& caller);

  void release_plan(std::int64_t handle);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Throws Error if there is no such operation.
const OptionList& options_of(const std::string& operation);

}  // namespace pairfold::operations
