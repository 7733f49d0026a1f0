#pragma once

#include <pairfold/io/property.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// Hands out the words of lines that end in LF, CRLF or CR. It reads no further than it is asked
/// to, since binary data may follow a header.
class WordLines {
 public:
  /// With `comments`, a word that starts with # ends its line.
  WordLines(std::string_view text, const std::filesystem::path& file, bool comments);

  /// Moves to the next line that has any words. False at the end.
  bool next();
  /// Adds the words of the next line in place of the last word, such as a backslash.
  void join_next();

  /// The words from this one on, with a space between them.
  std::string text(std::size_t first = 0) const;

  // These throw an Error that names the line.
  double number(std::size_t word) const;
  double coordinate(std::size_t word) const;
  std::size_t count(std::size_t word) const;
  void copy(std::size_t word, Property& to) const;
  [[noreturn]] void refuse(const std::string& cause) const;

  const std::filesystem::path& path;
  std::string_view rest;
  std::size_t line = 0;
  std::vector<std::string_view> words;

 private:
  void take_line();

  bool comments_;
};

}  // namespace pairfold::io::detail
