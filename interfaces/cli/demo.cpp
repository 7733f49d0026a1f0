#include "cli/arguments/option_values.hpp"
#include "commands.hpp"
#include "world.hpp"

#include <pairfold/build_info.hpp>
#include <pairfold/error.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/write_table.hpp>
#include <pairfold/reference/alignment.hpp>
#include <pairfold/reference/workloads.hpp>
#include <pairfold/runtime.hpp>
#include <pairfold/timer.hpp>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace pairfold::cli {
namespace {

using reference::Workload;

struct Part {
  const char* file;
  Workload (*make)();
  int plain_step;  // the plain loop does every this many targets, in about a third of a second
};

constexpr auto float32 = reference::Precision::float32;
constexpr auto float64 = reference::Precision::float64;
constexpr Part demo_parts[] = {
    {"gaussian_sum.csv", [] { return reference::gaussian_workload(float32, 20000); }, 5},
    {"kramers_kronig.csv", [] { return reference::kramers_kronig_workload(float64, 90001); }, 40},
    {"segment_stress.csv", [] { return reference::dislocation_workload(float64, 8000); }, 10},
    {"cpd_estep.csv", [] { return reference::registration_workload(float64, 3000); }, 1},
    {"registration.csv", [] { return reference::alignment_workload(float64, 10000); }, 10},
    {"delay_and_sum.csv", [] { return reference::beamforming_workload(float32, 25); }, 15},
    {"b_mode.csv", [] { return reference::b_mode_workload(32); }, 31},
    {"orbits.csv", [] { return reference::orbit_workload(1024); }, 2},
};

void prepare_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(folder.string() + ": cannot make this folder: " + failure.message());
  for (const Part& part : demo_parts) io::check_table_path(folder / part.file);
}

io::Table result_table(const Workload& work) {
  const reference::Matrix<double> result = work.result();
  std::vector<double> row_major;
  row_major.reserve(result.values.size());
  for (int row = 0; row < result.rows; ++row) {
    for (int column = 0; column < result.columns; ++column)
      row_major.push_back(result(row, column));
  }
  return {work.result_columns, row_major};
}

void show(const Workload& work, int plain_step) {
  const Kokkos::DefaultExecutionSpace space;
  const double seconds = measure(space, work.run, {1, 2}).best;
  double share = 1;
  const auto plain = [&] { share = work.run_plain(reference::Loop::serial, plain_step); };
  const double plain_seconds = measure(space, plain, {0, 1}).best / share;
  const double error = work.error();
  std::printf("%-40s %8.1f ms %9.0f ms %8.1fx %9.1e\n", work.title.c_str(), 1e3 * seconds,
              1e3 * plain_seconds, plain_seconds / seconds, error);
  std::fflush(stdout);
  if (!(error <= work.error_limit)) throw std::runtime_error(work.title + ": the answer is wrong");
}

void run_demo(const std::filesystem::path& folder) {
  if (!World::leads()) return;
  if (!folder.empty()) prepare_folder(folder);
  const Runtime runtime;
  const BuildInfo info = build_info();
  std::printf("pairfold %s on %s, %d thread%s\n\n", info.version.c_str(), info.device_space.c_str(),
              info.device_concurrency, info.device_concurrency == 1 ? "" : "s");
  std::printf("%-40s %11s %12s %9s %9s\n", "Job", "pairfold", "plain loop", "speed-up", "error");
  io::OutputGroup outputs;
  for (const Part& part : demo_parts) {
    const Workload work = part.make();
    show(work, part.plain_step);
    if (!folder.empty()) io::write_table(folder / part.file, result_table(work));
  }
  outputs.commit();
  std::printf(
      "\nThe plain loop is serial; it is timed on some of the targets and scaled to all.\n"
      "The error is the largest difference from a plain loop in double, over the peak.\n");
}

}  // namespace

void add_demo(const Command& program) {
  const auto folder = std::make_shared<std::string>();
  const Command command =
      program.subcommand("demo", "Run each solver at a realistic size, beside a plain loop");
  command.option("--out", "DIR", store(*folder, file_name),
                 "Write each result as CSV into this folder");
  command.on_run([folder] { run_demo(*folder); });
}

}  // namespace pairfold::cli
