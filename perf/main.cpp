#include <string>

#include <pairfold/build_info.hpp>
#include <pairfold/runtime.hpp>

#include "contest.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const pairfold::Runtime runtime;
  const pairfold::BuildInfo info = pairfold::build_info();
  benchmark::AddCustomContext("pairfold", info.version);
  benchmark::AddCustomContext("compiler", info.compiler + ", " + info.vector_unit);
  benchmark::AddCustomContext("kokkos", info.kokkos_version + ", " + info.device_space + " x " +
                                            std::to_string(info.device_concurrency));
  pairfold::perf::add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return pairfold::perf::any_wrong_answer() ? 1 : 0;
}
