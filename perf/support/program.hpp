// A benchmark program takes Google Benchmark's flags, and --quick and --no-rivals. With --backend
// it only names its execution space.
#pragma once

namespace pairfold::perf {

struct Mode {
  /// One short round of each case, with no peers and none of the long cases.
  bool quick = false;
  bool rivals = true;
};

Mode& mode();

/// Starts Kokkos, and runs the cases that `add_cases` adds. Returns 1 after a wrong answer.
int run_program(int argc, char** argv, void (*add_cases)());

/// A program with no `main` of its own defines this.
void add_benchmarks();

}  // namespace pairfold::perf
