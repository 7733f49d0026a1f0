#include "command_line.hpp"

#include "cli/commands.hpp"
#include "option_values.hpp"

#include <pairfold/build_info.hpp>
#include <pairfold/error.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/plot.hpp>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <new>

namespace pairfold::cli {
namespace {

std::string command_names(const CLI::App& app) {
  std::string names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names += (names.empty() ? "" : ", ") + command->get_name();
  }
  return names;
}

// A mistyped word explains more than the missing option or command that CLI11 reports first.
std::string explain(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  const std::string cause =
      unknown.empty() ? error.what() : "unexpected argument \"" + unknown.front() + '"';
  if (app.get_subcommands().empty()) {
    return (unknown.empty() ? "no command given" : cause) + "; the commands are " +
           command_names(app) + " (see pairfold --help)";
  }
  return cause + " (see pairfold " + app.get_subcommands().front()->get_name() + " --help)";
}

// Kokkos has no type of exception for this, and its message runs to several lines.
bool is_failed_allocation(const std::string& message) {
  return message.rfind("Kokkos", 0) == 0 && message.find("failed to allocate") != std::string::npos;
}

std::string wrapped(std::string help) {
  constexpr std::size_t width = 70;
  for (std::size_t start = 0; help.size() - start > width;) {
    const std::size_t space = help.rfind(' ', start + width);
    if (space == std::string::npos || space < start) break;
    help[space] = '\n';
    start = space + 1;
  }
  return help;
}

}  // namespace

const Flag& Flag::required() const {
  option_->required();
  return *this;
}

const Flag& Flag::repeatable() const {
  option_->take_all();
  return *this;
}

const Flag& Flag::excludes(const Flag& other) const {
  option_->excludes(other.option_);
  return *this;
}

const Flag& Flag::needs(const Flag& other) const {
  option_->needs(other.option_);
  return *this;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  return Command(*app_->add_subcommand(name, summary));
}

Flag Command::option(const std::string& name, const std::string& form, const Handler& handle,
                     const std::string& help) const {
  const auto callback = [name, handle](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      try {
        handle(text);
      } catch (const Error& error) {
        throw Error(name.substr(name.find(',') + 1) + " \"" + text + "\": " + error.what());
      }
    }
    return true;
  };
  return Flag(*app_->add_option(name, callback, wrapped(help))->type_name(form));
}

Flag Command::flag(const std::string& name, const std::function<void()>& handle,
                   const std::string& help) const {
  return Flag(*app_->add_flag_callback(name, handle, wrapped(help)));
}

Flag Command::flag(const std::string& name, bool& given, const std::string& help) const {
  return flag(
      name, [&given] { given = true; }, help);
}

Flag Command::input(const std::string& name, Path& path, const std::string& help) const {
  files_->inputs.push_back(&path);
  return option(name, "FILE", store(path, file_name), help);
}

std::function<void(const Path&)> Command::input_recorder() const {
  return [files = files_](const Path& path) { files->inputs.push_back(&path); };
}

Flag Command::output(const std::string& name, Path& path, const Check& check,
                     const std::string& help) const {
  files_->outputs.emplace_back(&path, check);
  return option(name, "FILE", store(path, file_name), help);
}

Flag Command::result(Path& path, const Check& check, const std::string& formats) const {
  return output("-o,--output", path, check,
                "Write a " + formats + " file (default: CSV to standard output)");
}

Flag Command::plot(Path& path, const std::string& help) const {
  return output("--plot", path, io::check_plot_path, help + ", as a .png file");
}

void Command::footer(const std::string& text) const { app_->footer(text); }

void Command::on_run(const std::function<void()>& run) const {
  app_->callback([run, files = files_] {
    std::vector<Path> inputs;
    std::vector<Path> outputs;
    for (const Path* path : files->inputs) inputs.push_back(*path);
    for (const auto& [path, check] : files->outputs) {
      if (!path->empty()) check(*path);
      outputs.push_back(*path);
    }
    io::require_separate(outputs, inputs);
    run();
  });
}

void run_command_line(int argc, const char* const* argv) {
  CLI::App app("Sums over all pairs of targets and sources, on every core or a GPU.", "pairfold");
  app.set_version_flag("--version", "pairfold " + version());
  app.require_subcommand(1);
  for (const auto add : commands) add(Command(app));
  // Set last, or the commands would inherit it.
  app.footer("Tables are CSV, its relatives or .npy. Run pairfold COMMAND --help for the options.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(explain(app, error));
  } catch (const std::runtime_error& error) {
    if (is_failed_allocation(error.what())) throw std::bad_alloc();
    throw;
  }
}

}  // namespace pairfold::cli
