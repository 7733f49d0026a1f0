#include "world.hpp"

#include <pairfold/error.hpp>

#if defined(PAIRFOLD_WITH_MPI)
#include <pairfold/mpi.hpp>
#endif

#include <cstdlib>
#include <iostream>
#include <string>

namespace pairfold::cli {
namespace {

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// Asking MPI itself would cost every other run its start-up, a third of a second.
bool one_of_several() {
  const auto several = [](const std::string& size) { return !size.empty() && size != "1"; };
  return variable("PAIRFOLD_ALONE").empty() &&
         (several(variable("OMPI_COMM_WORLD_SIZE")) || several(variable("PMI_SIZE")));
}

}  // namespace

World::World() {
  if (!one_of_several()) return;
#if defined(PAIRFOLD_WITH_MPI)
  int support = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &support);
  ranks_ = std::make_unique<MpiCommunicator>(MPI_COMM_WORLD);
#else
  throw Error(
      "this build has no MPI; configure with -DPAIRFOLD_MPI=ON, or set PAIRFOLD_ALONE=1 to run "
      "each process on its own");
#endif
  if (leads()) return;
  std::cout.rdbuf(nullptr);
  std::cerr.rdbuf(nullptr);
}

World::~World() {
  if (!ranks_) return;
  ranks_.reset();
#if defined(PAIRFOLD_WITH_MPI)
  MPI_Finalize();
#endif
}

}  // namespace pairfold::cli
