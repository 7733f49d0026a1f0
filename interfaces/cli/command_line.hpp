// How commands declare their options. Only command_line.cpp includes CLI11, which compiles slowly.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace pairfold::cli {

/// Takes an option's text, or throws an Error that says what it expected.
using Handler = std::function<void(const std::string&)>;

template <class Value, class Parse>
Handler store(Value& value, Parse parse) {
  return [&value, parse](const std::string& text) { value = parse(text); };
}

class Option {
 public:
  explicit Option(CLI::Option& option) : option_(&option) {}

  const Option& required() const;
  const Option& excludes(const Option& other) const;
  const Option& needs(const Option& other) const;

 private:
  CLI::Option* option_;
};

class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& summary) const;

  /// A name without dashes is positional. `form` stands for the value in the help.
  Option option(const std::string& name, const std::string& form, const Handler& handle,
                const std::string& help) const;
  Option flag(const std::string& name, bool& given, const std::string& help) const;
  void footer(const std::string& text) const;
  void on_run(const std::function<void()>& run) const;

 private:
  CLI::App* app_;
};

/// Thrown after a command has written its results, if they fall short of what was asked.
class NotConverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Parses the arguments and runs the command that they name. Bad input throws Error.
void run_command_line(int argc, const char* const* argv);

}  // namespace pairfold::cli
