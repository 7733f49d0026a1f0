// The options of operations, as a command's flags.
#pragma once

#include "command_line.hpp"
#include "operations/arrays.hpp"
#include "operations/session.hpp"

#include <map>
#include <string>
#include <vector>

namespace pairfold::cli {

using operations::Array;
using operations::Record;
using Names = std::vector<std::string>;

/// Options are known here by their own names, and flags by theirs, which have dashes.
class Flags {
 public:
  /// Adds a flag for each option. Where operations share an option, the first describes it.
  Flags(const Command& command, const Names& of_operations);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;

  const Flag& operator[](const std::string& flag) const { return flags_.at(flag); }

  /// For an option whose flag the command defines.
  std::string help(const std::string& name) const;
  /// The option's flag, or else its name.
  std::string spell(const std::string& name) const;

  bool has(const std::string& name) const { return values_.count(name) > 0; }
  double number(const std::string& name, double otherwise = 0) const;
  std::vector<double> numbers(const std::string& name) const {
    return operations::doubles_of(std::get<Array>(values_.at(name)));
  }
  std::string text(const std::string& name) const;
  void set(const std::string& name, operations::Value value) { values_[name] = std::move(value); }

  /// The values that an operation takes.
  Record given_to(const std::string& operation) const;

  /// Refuses a value that none of these operations takes, unless the command `uses` it itself.
  void require_used(const Names& by_operations, const Names& uses) const;

 private:
  using Option = operations::Option;

  void add_switch(const Command& command, const Option& option);
  void add_valued(const Command& command, const std::vector<const Option*>& sharing);

  std::map<std::string, const Option*> options_;
  std::map<std::string, Flag> flags_;
  std::map<std::string, operations::Value> values_;
};

}  // namespace pairfold::cli
