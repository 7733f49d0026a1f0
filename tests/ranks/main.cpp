// Every rank runs every test. A failure on any of them fails mpirun.
#include <gtest/gtest.h>

#include <pairfold/mpi.hpp>
#include <pairfold/runtime.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = [] {
    const pairfold::Runtime runtime;
    return RUN_ALL_TESTS();
  }();
  MPI_Finalize();
  return status;
}
