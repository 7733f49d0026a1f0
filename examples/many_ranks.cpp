// Run with mpirun: the ranks share the potential of a shell of charges, which is 1 inside it.
#include <pairfold/kernel_sums.hpp>
#include <pairfold/mpi.hpp>
#include <pairfold/random.hpp>
#include <pairfold/runtime.hpp>

#include <cmath>
#include <cstdio>

namespace {

struct OntoSphere {
  Kokkos::View<double**> points;

  KOKKOS_FUNCTION void operator()(int i) const {
    const pairfold::Vec<double, 3> x{points(i, 0), points(i, 1), points(i, 2)};
    for (int d = 0; d < 3; ++d) points(i, d) = x[d] / std::sqrt(norm2(x));
  }
};

bool potential_is_right(pairfold::Communicator& ranks) {
  const Kokkos::DefaultExecutionSpace space;
  constexpr int count = 10000;
  const Kokkos::View<double**> inside("inside", count, 3);
  const Kokkos::View<double**> shell("shell", count, 3);
  const Kokkos::View<double*> sums("sums", count);
  pairfold::fill_uniform(space, inside, 1, -0.2, 0.2);  // the same on every rank
  pairfold::fill_normal(space, shell, 2);
  Kokkos::parallel_for(count, OntoSphere{shell});

  pairfold::RadialSumOptions options;
  options.communicator = &ranks;
  pairfold::radial_sum(space, pairfold::RadialKernel::coulomb(), inside, shell, {}, sums, options);

  const double last = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, sums)(count - 1);
  std::printf("Rank %d of %d has %.4f\n", ranks.rank(), ranks.size(), last / count);
  return std::abs(last / count - 1) < 0.01;
}

}  // namespace

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  bool right = false;
  {
    const pairfold::Runtime runtime;
    pairfold::MpiCommunicator ranks(MPI_COMM_WORLD);
    right = potential_is_right(ranks);
  }
  MPI_Finalize();
  return right ? 0 : 1;
}
