#include "program.hpp"

int main(int argc, char** argv) {
  return pairfold::perf::run_program(argc, argv, pairfold::perf::add_benchmarks);
}
