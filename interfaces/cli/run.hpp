// A command's operations, from its first to the writing of its results.
#pragma once

#include "cli/arguments/flags.hpp"
#include "progress.hpp"

#include <pairfold/io/table.hpp>

#include <map>
#include <optional>

namespace pairfold::cli {

class Run {
 public:
  using Locator = std::function<std::string(std::size_t row)>;

  explicit Run(std::string command) : progress_(std::in_place, std::move(command)) {}

  /// For messages: what the user calls an argument, and where each of its rows came from.
  void name(const std::string& argument, const std::string& spelling, Locator locate = {});
  /// A table as an argument. It must outlast the run's operations.
  operations::Field rows(const std::string& argument, const io::Table& table);
  /// The same for a table of one column, as a vector.
  operations::Field column(const std::string& argument, const io::Table& table);

  /// The next operations do the part of the work between two fractions.
  void stage(double from, double to) { stage_ = {from, to}; }

  /// With the flags that the operation takes, but for those `left_out`, and these arguments.
  Record perform(const std::string& operation, const Flags& flags, Record arguments,
                 const Names& left_out = {});
  /// The same for a repeat of part of the work, whose messages would be repeats too.
  Record repeat(const std::string& operation, const Flags& flags, Record arguments,
                const Names& left_out);

  void note(const std::string& text) { notes_.push_back(text); }
  void warn(const std::string& text) { verdicts_.push_back(Verdict::uncertain(text)); }

  /// Lands all the files that `write` writes, or none, and prints the messages. Then it throws
  /// WrongResult if a result was wrong. Standard output should be written last.
  void finish(const std::function<void()>& write);

 private:
  struct Source {
    std::string spelling;
    Locator locate;
  };

  operations::Results results_of(const std::string& operation, const Flags& flags, Record arguments,
                                 const Names& left_out);

  std::optional<operations::Session> session_;
  std::optional<ProgressLine> progress_;
  std::pair<double, double> stage_{0, 1};
  std::map<std::string, Source> sources_;
  std::vector<std::string> notes_;
  std::vector<Verdict> verdicts_;
};

template <class Kind = Array>
const Kind& field_in(const Record& record, const std::string& name) {
  return std::get<Kind>(*operations::find_field(record, name));
}

inline const Record& record_in(const Record& record, const std::string& name) {
  return field_in<std::vector<Record>>(record, name).front();
}

/// Row-major.
inline std::vector<double> values_in(const Record& record, const std::string& name) {
  return operations::doubles_of(field_in(record, name));
}

inline double number_in(const Record& record, const std::string& name) {
  return values_in(record, name).front();
}

}  // namespace pairfold::cli
