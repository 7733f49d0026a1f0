#pragma once

#include "leftover.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace pairfold::io::detail {

/// Where writing to `path` leads, with links followed so that they stay links.
std::filesystem::path target_of(const std::filesystem::path& path);

/// A temporary file in the folder of the one that it is to replace.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& name);

  // These three need signals held. The first returns an errno, or 0.
  int land(bool undoably);
  void undo() const;
  void forget_old() const;

  [[noreturn]] void fail_with(int error) const;

  const std::filesystem::path path;  ///< As the user wrote it.
  const std::filesystem::path target;
  const std::filesystem::path temporary;

 private:
  friend class OutputFile;

  const std::filesystem::path old_;  // The replaced file, until its group has landed.
  bool keeps_old_ = false;
  Leftover leftover_;
};

/// A file that appears whole or not at all. The bytes go to a temporary file, which `commit`
/// renames or hands to this thread's OutputGroup, and the destructor otherwise removes. Every
/// failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;

  /// For a library that opens files by name.
  const std::filesystem::path& temporary_path() const { return file_->temporary; }

  void write(std::string_view bytes);
  void write_at(std::uint64_t place, std::string_view bytes);
  void commit();

 private:
  std::unique_ptr<PendingFile> file_;
  int descriptor_ = -1;
};

}  // namespace pairfold::io::detail
