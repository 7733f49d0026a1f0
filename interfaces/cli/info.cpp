#include "commands.hpp"
#include "world.hpp"

#include <pairfold/build_info.hpp>
#include <pairfold/runtime.hpp>

#include <iostream>

namespace pairfold::cli {
namespace {

std::string with_threads(const std::string& space, int threads) {
  return space + ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

void run_info() {
  const Runtime runtime(Runtime::WithoutDevice::use_host);
  const BuildInfo info = build_info();
  std::cout << "pairfold:    " << info.version << '\n'
            << "Compiler:    " << info.compiler << '\n'
            << "Kokkos:      " << info.kokkos_version << " (" << info.kokkos_origin << ")\n"
            << "Runs on:     " << with_threads(info.device_space, info.device_concurrency) << '\n'
            << "Host:        " << with_threads(info.host_space, info.host_concurrency) << '\n'
            << "CPU vectors: " << info.vector_unit << '\n';
  if (!info.gpu.empty()) std::cout << "GPU:         " << info.gpu << '\n';
  if (!info.missing_device.empty()) std::cout << "GPU:         " << info.missing_device << '\n';
  if (const Communicator* ranks = World::communicator()) {
    std::cout << "MPI ranks:   " << ranks->size() << '\n';
  }
}

}  // namespace

void add_info(const Command& program) {
  program.subcommand("info", "Show how pairfold was built and what it runs on").on_run(run_info);
}

}  // namespace pairfold::cli
