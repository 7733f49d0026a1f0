#pragma once

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "session.hpp"

namespace pairfold::operations {

/// Reads a record's small values on the host. Each Error names the argument as the caller does.
class Arguments {
 public:
  /// `prefix` starts a message, and `parent` is the name of a nested record, with a dot.
  Arguments(std::string prefix, const Record& record, const Caller& caller, std::string parent = {})
      : prefix_(std::move(prefix)), parent_(std::move(parent)), record_(record), caller_(caller) {}

  bool has(const std::string& name) const;
  std::vector<std::string> names() const;
  bool has_text(const std::string& name) const;
  bool has_array(const std::string& name) const;
  /// Whether the option is given. Refuses a value outside its range, or none if it is required.
  bool has_valid(const Option& option);

  /// In these texts, a name in `backquotes` becomes the caller's.
  [[noreturn]] void fail(const std::string& problem) const;
  [[noreturn]] void refuse(const std::string& name, const std::string& problem) const;
  [[noreturn]] void refuse_row(const std::string& name, std::int64_t row,
                               const std::string& problem) const;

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

  /// These leave `value` as it is if the argument is not given.
  void read(const std::string& name, double& value);
  void read(const std::string& name, std::optional<double>& value);
  void read(const std::string& name, std::vector<double>& values);
  template <std::size_t N>
  void read(const std::string& name, std::array<double, N>& values) {
    if (has(name)) std::copy_n(numbers(name, N).begin(), N, values.begin());
  }

  void require_real_on_host(const std::string& name, const Array& given) const;

  /// Fails for a name that nothing has read, in nested records too.
  void require_all_read() const;

  /// "states.csv, line 7" or "start[5]"
  std::string where(const std::string& name, std::int64_t row) const;
  Language language() const { return caller_.language; }

 protected:
  const Caller& caller() const { return caller_; }
  const std::string& prefix() const { return prefix_; }
  std::string reworded(const std::string& text) const;
  /// Of the single numbers, in nested records too.
  void require_within_float() const;

 private:
  template <class Kind>
  const Kind& get(const std::string& name, const char* kind);

  std::string prefix_;
  std::string parent_;
  const Record& record_;
  const Caller& caller_;
  std::set<std::string> read_;
  std::list<Arguments> nested_;
};

}  // namespace pairfold::operations
