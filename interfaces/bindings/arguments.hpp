#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "value.hpp"

namespace pairfold::bindings {

template <class Choice>
using Choices = std::initializer_list<std::pair<const char*, Choice>>;

/// Reads a record's small values on the host. Each Error names the call and the argument.
class Arguments {
 public:
  /// `prefix` goes before a name in a message.
  Arguments(std::string prefix, const Record& record, Language language)
      : prefix_(std::move(prefix)), record_(record), language_(language) {}

  bool has(const std::string& name) const;
  bool has_text(const std::string& name) const;
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;

  /// The array with exactly this rank.
  Array array(const std::string& name, int rank);
  /// As it was given.
  const Array& array(const std::string& name);

  double number(const std::string& name);
  std::int64_t whole(const std::string& name, std::int64_t least = -(std::int64_t{1} << 53),
                     std::int64_t most = std::int64_t{1} << 53);
  const std::string& text(const std::string& name);
  std::vector<std::string> texts(const std::string& name);

  /// A number or a vector, of any length or of `count`.
  std::vector<double> numbers(const std::string& name, std::optional<std::size_t> count = {});
  /// A matrix, row by row. It has `columns` columns, unless it is empty.
  std::vector<double> rows(const std::string& name, std::int64_t columns);

  Arguments& record(const std::string& name);
  std::vector<Arguments*> records(const std::string& name);

  template <class Choice>
  Choice choice(const std::string& name, Choices<Choice> choices) {
    std::string words;
    for (const auto& [word, value] : choices) {
      if (text(name) == word) return value;
      words.append(words.empty() ? "" : ", ").append(word);
    }
    refuse(name, "is \"" + text(name) + "\" but must be one of " + words);
  }

  /// These leave `value` as it is if the argument is not given.
  void read(const std::string& name, double& value);
  void read(const std::string& name, std::optional<double>& value);
  void read(const std::string& name, std::int64_t& value);
  void read(const std::string& name, int& value);
  void read(const std::string& name, bool& value);
  void read(const std::string& name, std::vector<double>& values);
  template <std::size_t N>
  void read(const std::string& name, std::array<double, N>& values) {
    if (has(name)) std::copy_n(numbers(name, N).begin(), N, values.begin());
  }
  template <class Choice>
  void read(const std::string& name, Choice& value, Choices<Choice> choices) {
    if (has(name)) value = choice(name, choices);
  }

  /// Fails for a name that nothing has read, in nested records too.
  void require_all_read() const;

 protected:
  Language language() const { return language_; }
  void require_real_on_host(const std::string& name, const Array& given) const;

 private:
  template <class Kind>
  const Kind& get(const std::string& name, const char* kind);

  std::string prefix_;
  const Record& record_;
  Language language_;
  std::set<std::string> read_;
  std::list<Arguments> nested_;
};

}  // namespace pairfold::bindings
