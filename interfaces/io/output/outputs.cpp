#include <pairfold/io/outputs.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include "output_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

namespace pairfold::io {
namespace {

namespace fs = std::filesystem;

thread_local OutputGroup* innermost_group = nullptr;

bool are_one_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

// A terminal or a socket may well be both standard input and standard output.
bool takes_standard_output(const fs::path& path) {
  struct stat output {};
  struct stat file {};
  return ::fstat(STDOUT_FILENO, &output) == 0 && S_ISREG(output.st_mode) &&
         ::stat(path.c_str(), &file) == 0 && file.st_dev == output.st_dev &&
         file.st_ino == output.st_ino;
}

}  // namespace

OutputGroup::OutputGroup() : outer_(std::exchange(innermost_group, this)) {}

OutputGroup::~OutputGroup() { innermost_group = outer_; }

void OutputGroup::commit() {
  auto files = std::exchange(pending_, {});
  if (outer_ != nullptr) {
    for (auto& file : files) outer_->pending_.push_back(std::move(file));
    return;
  }
  std::size_t landed = 0;
  int error = 0;
  {
    const detail::SignalsHeld held;
    for (; landed < files.size(); ++landed) {
      error = files[landed]->land(/*undoably=*/landed + 1 < files.size());
      if (error != 0) break;
    }
    for (std::size_t i = landed; i-- > 0;) error != 0 ? files[i]->undo() : files[i]->forget_old();
  }
  if (error != 0) files[landed]->fail_with(error);
}

void require_separate(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  for (const fs::path& input : inputs) {
    if (takes_standard_output(input)) fail(input, "standard output goes to this input");
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    if (output->empty()) continue;
    const fs::path target = detail::target_of(*output);
    for (const fs::path& input : inputs) {
      if (!are_one_file(target, input)) continue;
      fail(*output, "this output would replace the input " + input.string());
    }
    const auto is_same = [&](const fs::path& other) {
      return !other.empty() && (detail::target_of(other) == target || are_one_file(target, other));
    };
    if (std::any_of(outputs.begin(), output, is_same)) {
      throw Error(output->string() + " is named for two results");
    }
    if (takes_standard_output(target)) fail(*output, "standard output goes here too");
  }
}

void check_output_path(const fs::path& path) {
  if (path.empty()) return;
  const detail::OutputFile trial(path);
}

}  // namespace pairfold::io
