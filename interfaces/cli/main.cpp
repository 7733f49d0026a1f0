#include "cli/arguments/command_line.hpp"
#include "world.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/outputs.hpp>

#include <algorithm>
#include <iostream>
#include <new>
#include <optional>
#include <string>

namespace {

using pairfold::cli::World;

constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_wrong_result = 3;

int report(std::string message, int status) {
  std::replace(message.begin(), message.end(), '\n', ' ');
  // The library starts with the name of its function, which a command's user has not called.
  if (message.rfind("pairfold::", 0) == 0) message.erase(0, message.find(' ') + 1);
  std::cerr << "pairfold: " << message << '\n';
  return status;
}

int run(int argc, char** argv) {
  try {
    pairfold::cli::run_command_line(argc, argv);
  } catch (const pairfold::cli::WrongResult& error) {
    return report(error.what(), exit_wrong_result);
  }
  if (World::leads() && !std::cout.flush()) {
    throw pairfold::Error("cannot write to standard output");
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  std::optional<World> world;  // outlives the report: mpirun ends all ranks when one has failed
  try {
    world.emplace();
    pairfold::io::guard_outputs_against_signals();
    if (World::communicator() == nullptr) return run(argc, argv);
    int status = 0;
    World::communicator()->together([&] { status = run(argc, argv); });
    return status;
  } catch (const pairfold::Error& error) {
    return report(error.what(), exit_bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory", exit_failure);
  } catch (const std::exception& error) {
    return report(error.what(), exit_failure);
  }
}
