#include "command_line.hpp"

#include "commands.hpp"

#include <pairfold/build_info.hpp>
#include <pairfold/error.hpp>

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

}  // namespace

const Option& Option::required() const {
  option_->required();
  return *this;
}

const Option& Option::excludes(const Option& other) const {
  option_->excludes(other.option_);
  return *this;
}

const Option& Option::needs(const Option& other) const {
  option_->needs(other.option_);
  return *this;
}

Command Command::subcommand(const std::string& name, const std::string& summary) const {
  return Command(*app_->add_subcommand(name, summary));
}

Option Command::option(const std::string& name, const std::string& form, const Handler& handle,
                       const std::string& help) const {
  const auto callback = [name, handle](const CLI::results_t& texts) {
    try {
      handle(texts.front());
    } catch (const Error& error) {
      throw Error(name.substr(name.find(',') + 1) + " \"" + texts.front() + "\": " + error.what());
    }
    return true;
  };
  return Option(*app_->add_option(name, callback, help)->type_name(form));
}

Option Command::flag(const std::string& name, bool& given, const std::string& help) const {
  return Option(*app_->add_flag_callback(
      name, [&given] { given = true; }, help));
}

void Command::footer(const std::string& text) const { app_->footer(text); }

void Command::on_run(const std::function<void()>& run) const { app_->callback(run); }

void run_command_line(int argc, const char* const* argv) {
  CLI::App app("Sums over all pairs of targets and sources, on every core or a GPU.", "pairfold");
  app.set_version_flag("--version", "pairfold " + version());
  app.require_subcommand(1);
  for (const auto add : {add_info, add_demo, add_kk, add_stress, add_traction, add_forces,
                         add_register, add_beamform, add_propagate}) {
    add(Command(app));
  }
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
