#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pairfold::io::detail {

/// A file that appears whole or not at all. The bytes go to a temporary file in the same folder,
/// which `commit` renames and the destructor otherwise removes. Every failure throws Error.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  OutputFile(OutputFile&&) = delete;
  OutputFile& operator=(OutputFile&&) = delete;

  /// For a library that opens files by name.
  const std::filesystem::path& temporary_path() const { return temporary_; }

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_with_errno() const;

  std::filesystem::path path_;    // As the user wrote it.
  std::filesystem::path target_;  // With links followed, so that they stay links.
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

}  // namespace pairfold::io::detail
