#include "command_line.hpp"

#include <pairfold/error.hpp>

#include <algorithm>
#include <iostream>
#include <new>
#include <string>

namespace {

constexpr int exit_failure = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_not_converged = 3;

int report(std::string message, int status) {
  std::replace(message.begin(), message.end(), '\n', ' ');
  std::cerr << "pairfold: " << message << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    pairfold::cli::run_command_line(argc, argv);
    if (!std::cout.flush()) throw pairfold::Error("cannot write to standard output");
    return 0;
  } catch (const pairfold::Error& error) {
    return report(error.what(), exit_bad_input);
  } catch (const pairfold::cli::NotConverged& error) {
    return report(error.what(), exit_not_converged);
  } catch (const std::bad_alloc&) {
    return report("out of memory", exit_failure);
  } catch (const std::exception& error) {
    return report(error.what(), exit_failure);
  }
}
