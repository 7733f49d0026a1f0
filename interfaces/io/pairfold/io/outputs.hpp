// What keeps a command from losing a file.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

namespace pairfold::io {
namespace detail {
class OutputFile;
class PendingFile;
}  // namespace detail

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
  /// Inside another group, it hands them to that one.
  void commit();

 private:
  friend class detail::OutputFile;

  OutputGroup* outer_;
  std::vector<std::unique_ptr<detail::PendingFile>> pending_;
};

/// For a program to call once, before it writes. A signal that ends the process then first removes
/// its temporary files and stops gnuplot, and a closed pipe only ends the CSV on standard output.
void guard_outputs_against_signals();

/// Throws Error if two outputs are one file or an output is an input, under whatever name. Standard
/// output counts as an output if it goes to a file. Empty paths do not count.
void require_separate(const std::vector<std::filesystem::path>& outputs,
                      const std::vector<std::filesystem::path>& inputs);

/// Throws Error if no file can be written there. An empty path does not count.
void check_output_path(const std::filesystem::path& path);

}  // namespace pairfold::io
