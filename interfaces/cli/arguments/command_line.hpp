// How commands declare their options. Only command_line.cpp includes CLI11, which compiles slowly.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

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

class Flag {
 public:
  explicit Flag(CLI::Option& option) : option_(&option) {}

  const Flag& required() const;
  /// Its handler is called for each time that it is given.
  const Flag& repeatable() const;
  const Flag& excludes(const Flag& other) const;
  const Flag& needs(const Flag& other) const;

 private:
  CLI::Option* option_;
};

using Path = std::filesystem::path;

class Command {
 public:
  /// Throws the Error that writing to a path would.
  using Check = std::function<void(const Path&)>;

  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& summary) const;

  /// A name without dashes is positional. `form` stands for the value in the help.
  Flag option(const std::string& name, const std::string& form, const Handler& handle,
              const std::string& help) const;
  Flag flag(const std::string& name, const std::function<void()>& handle,
            const std::string& help) const;
  Flag flag(const std::string& name, bool& given, const std::string& help) const;

  /// Before the command runs, its outputs are checked, and may be neither each other nor an input.
  Flag input(const std::string& name, Path& path, const std::string& help) const;
  /// Takes an input that is part of an option's value. The path must last.
  std::function<void(const Path&)> input_recorder() const;
  Flag output(const std::string& name, Path& path, const Check& check,
              const std::string& help) const;
  /// -o, for a result that otherwise goes to standard output.
  Flag result(Path& path, const Check& check, const std::string& formats) const;
  Flag plot(Path& path, const std::string& help) const;

  void footer(const std::string& text) const;
  void on_run(const std::function<void()>& run) const;

 private:
  struct Files {
    std::vector<const Path*> inputs;
    std::vector<std::pair<const Path*, Check>> outputs;
  };

  CLI::App* app_;
  std::shared_ptr<Files> files_ = std::make_shared<Files>();
};

/// Thrown after a command has written its results, if they are known to be wrong.
class WrongResult : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Parses the arguments and runs the command that they name. Bad input throws Error.
void run_command_line(int argc, const char* const* argv);

}  // namespace pairfold::cli
