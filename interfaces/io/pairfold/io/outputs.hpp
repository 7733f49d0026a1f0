// What keeps a command from losing a file.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace pairfold::io {
namespace detail {
class TemporaryFile;
}

/// While one lives, each writer that this thread calls leaves its file pending.
class OutputGroup {
 public:
  OutputGroup();
  /// Discards what is pending.
  ~OutputGroup();
  OutputGroup(const OutputGroup&) = delete;
  OutputGroup& operator=(const OutputGroup&) = delete;
  OutputGroup(OutputGroup&&) = delete;
  OutputGroup& operator=(OutputGroup&&) = delete;

  /// Puts all the pending files in place, or throws Error and leaves every path as it was.
  void commit();
};

/// For a program to call once, before it writes. A signal that ends the process then first removes
/// its temporary files and stops gnuplot, and a closed pipe only ends the CSV on standard output.
void guard_outputs_against_signals();

/// Throws Error if two outputs are one file, or if an output or standard output is an input, under
/// whatever name. Empty paths do not count.
void require_separate(const std::vector<std::filesystem::path>& outputs,
                      const std::vector<std::filesystem::path>& inputs);

/// Throws Error if no file can be written there. An empty path does not count.
void check_output_path(const std::filesystem::path& path);

}  // namespace pairfold::io
