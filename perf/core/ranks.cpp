// The stress benchmark on all the ranks of mpirun, in turn with the first rank alone.
#include <chrono>
#include <thread>

#include <pairfold/mpi.hpp>
#include <pairfold/reference/workloads.hpp>
#include <pairfold/runtime.hpp>

#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

enum Order : int { stop, run };

reference::Workload stress(Communicator* ranks) {
  return reference::dislocation_workload(reference::Precision::float64, 8000, ranks);
}

/// From the first rank. The others doze until it comes: spinning could slow a core that they share
/// with that rank, while it is timed alone.
int broadcast(int order) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibcast(&order, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  return order;
}

MpiCommunicator& all_ranks() {
  static MpiCommunicator ranks(MPI_COMM_WORLD);
  return ranks;
}

void lead(benchmark::State& state) {
  const reference::Workload shared = stress(&all_ranks());
  const reference::Workload alone = stress(nullptr);
  const auto on_all = [&] {
    broadcast(run);
    shared.run();
  };
  hold_contest(state, on_all, {{"one_rank", [&] { return best_seconds(alone.run); }}});
  report_transfers(state, shared.input_bytes, shared.output_bytes);
  report_error(state, shared.error(), shared.error_limit);
}

void follow() {
  const Runtime runtime;
  const reference::Workload shared = stress(&all_ranks());
  while (broadcast(stop) == run) shared.run();
}

}  // namespace
}  // namespace pairfold::perf

int main(int argc, char** argv) {
  namespace perf = pairfold::perf;
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  int status = 0;
  if (perf::all_ranks().rank() > 0) {
    perf::follow();
  } else {
    status =
        perf::run_program(argc, argv, [] { perf::add_benchmark("stress/double", perf::lead); });
    perf::broadcast(perf::stop);
  }
  MPI_Finalize();
  return status;
}
