// A file that includes this needs MPI: link it to MPI::MPI_CXX.
#pragma once

#include <pairfold/backends/mpi.hpp>
#include <pairfold/communicator.hpp>

namespace pairfold {

/// The ranks of an MPI communicator, which all make this together after MPI_Init. Calls use MPI
/// only on the thread that makes them, and only with host memory.
class MpiCommunicator final : public Communicator {
 public:
  explicit MpiCommunicator(MPI_Comm ranks)
      : Communicator(backends::mpi::rank_in(ranks), backends::mpi::size_of(ranks)),
        ranks_(backends::mpi::private_copy(ranks)) {}
  ~MpiCommunicator() override { backends::mpi::release(ranks_); }

 private:
  void all_gather(void* blocks, std::size_t bytes_per_block) override {
    backends::mpi::all_gather(ranks_, static_cast<char*>(blocks), bytes_per_block);
  }

  MPI_Comm ranks_;
};

}  // namespace pairfold
