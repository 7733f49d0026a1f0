#include <pairfold/io/outputs.hpp>

#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/output_file.hpp>

namespace pairfold::io {

namespace fs = std::filesystem;

OutputGroup::OutputGroup() = default;
OutputGroup::~OutputGroup() = default;
void OutputGroup::commit() {}
void guard_outputs_against_signals() {}

void require_separate(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::error_code absent;
  for (const fs::path& output : outputs) {
    for (const fs::path& input : inputs) {
      if (fs::equivalent(output, input, absent)) detail::fail(output, "this output is an input");
    }
  }
}

void check_output_path(const fs::path& path) {
  if (!path.empty()) const detail::OutputFile trial(path);
}

}  // namespace pairfold::io
