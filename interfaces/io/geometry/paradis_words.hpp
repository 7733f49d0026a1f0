// The syntax that ParaDiS's .data and .ctrl files share.
#pragma once

#include "io/text/lines.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// The words of a text, without its comments. Each of = [ ] and the comma is a word of its own, and
/// so is a quoted string. It points into the text, and its errors name the last word's line.
class ParadisWords {
 public:
  ParadisWords(std::string_view text, std::filesystem::path path);

  /// Empty at the end of the text.
  std::string_view peek() const { return ahead_.text; }
  bool has_more_on_line() const { return ahead_.number == line_; }
  std::size_t line() const { return line_; }
  const std::filesystem::path& path() const { return path_; }

  /// `what` completes "expected ..." in an error.
  Line take(const char* what);
  void expect(std::string_view word, const char* what);
  double number(const char* what);
  std::array<double, 3> triple(const char* what) {
    return {number(what), number(what), number(what)};
  }
  std::int32_t whole_number(const char* what);

  [[noreturn]] void refuse(const Line& word, const char* what) const;

 private:
  void advance();

  std::filesystem::path path_;
  std::vector<Line> lines_;
  std::size_t next_line_ = 0;
  Line rest_{};
  Line ahead_{};
  std::size_t line_ = 1;
};

/// Lines of `name = value` or `name = [ values ]`. Letter case does not count, and the last wins.
class ParadisSettings {
 public:
  /// Reads to the end, or up to one of the names that start a .data file's body.
  explicit ParadisSettings(ParadisWords& words);

  /// Nothing if the name is absent. Throws Error unless it has `count` finite numbers.
  std::optional<std::vector<double>> numbers(const std::string& name, std::size_t count) const;
  std::optional<double> number(const std::string& name) const;

  /// Whether the name has a value other than an empty string.
  bool has_text(const std::string& name) const;

  [[noreturn]] void refuse(const std::string& name, const std::string& cause) const;

 private:
  struct Setting {
    std::size_t line = 0;
    std::vector<std::string_view> values;
  };

  std::filesystem::path path_;
  std::map<std::string, Setting> settings_;
};

}  // namespace pairfold::io::detail
