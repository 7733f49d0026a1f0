#include "program.hpp"

#include <algorithm>
#include <cstdio>
#include <exception>
#include <string>

#include <pairfold/build_info.hpp>
#include <pairfold/runtime.hpp>

#include "contest.hpp"

namespace pairfold::perf {

Mode& mode() {
  static Mode chosen;
  return chosen;
}

int run_program(int argc, char** argv, void (*add_cases)()) try {
  const auto take_flag = [&](const std::string& flag) {
    const int before = argc;
    argc = static_cast<int>(std::remove(argv, argv + argc, flag) - argv);
    return argc < before;
  };
  if (take_flag("--backend")) return std::puts(Device::name()) < 0 ? 1 : 0;
  mode().quick = take_flag("--quick");
  mode().rivals = !take_flag("--no-rivals");
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;

  const Runtime runtime;
  const BuildInfo info = build_info();
  benchmark::AddCustomContext("pairfold", info.version);
  benchmark::AddCustomContext("compiler", info.compiler);
  benchmark::AddCustomContext("vector_unit", info.vector_unit);
  benchmark::AddCustomContext("kokkos", info.kokkos_version);
  benchmark::AddCustomContext("backend", info.device_space);
  benchmark::AddCustomContext("threads", std::to_string(info.host_concurrency));
  benchmark::AddCustomContext("gpu", info.gpu);
  add_cases();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return any_wrong_answer() ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace pairfold::perf
