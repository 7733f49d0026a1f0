// Each solver's main kernel on generated input: beside its baselines, and at rising sizes.
#include <cmath>
#include <string>
#include <vector>

#include <pairfold/reference/workloads.hpp>
#include <pairfold/space.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using reference::Loop;
using reference::Precision;
using reference::Workload;

/// What a kernel needs for each of its workload's pairs, counted from its source. A multiplication
/// counts as a multiply-add. Additions and selections are left out, since many processors have
/// other pipes for them: the counts give a time that none can beat.
struct Operations {
  double multiply_adds;
  double divisions = 0;
  double square_roots = 0;
};

struct Kernel {
  std::string name;
  std::function<Workload(int size)> make;
  int size;
  Operations operations;
  std::vector<std::pair<std::string, Loop>> loops = {{"serial", Loop::serial}};
  std::vector<Rival> peers = {};
};

/// On as many of the targets as fit a turn, scaled to all.
Rival plain(const std::string& name, const Workload& work, Loop loop) {
  const auto scaled = [&work, loop](int step) {
    double share = 1;
    const double seconds = once_seconds([&] { share = work.run_plain(loop, step); });
    return seconds / share;
  };
  return {name,
          [scaled] { return scaled(static_cast<int>(std::ceil(scaled(100) / turn_seconds()))); }};
}

/// A device meets libraries that use one too, and a CPU meets its own peers.
std::vector<Rival> peers_for(const std::string& job, const std::vector<std::string>& on_device,
                             std::vector<Rival> on_cpu = {}) {
  if (default_space().is_host()) return on_cpu;
  std::vector<Rival> peers;
  peers.reserve(on_device.size());
  for (const std::string& name : on_device) {
    peers.push_back(python_peer(name, "core/device_peers.py", (name + ' ').append(job)));
  }
  return peers;
}

void run(benchmark::State& state, const Kernel& kernel, int size, bool with_rivals) {
  const Workload work = kernel.make(size);
  std::vector<Rival> rivals = kernel.peers;
  for (const auto& [name, loop] : kernel.loops) rivals.push_back(plain(name, work, loop));
  hold_contest(state, work.run, with_rivals ? rivals : std::vector<Rival>{});
  state.counters["pairs"] = work.pairs;
  report_transfers(state, work.input_bytes, work.output_bytes);
  report_error(state, work.error(), work.error_limit);
}

/// The type ends the kernel's name, and says which ceilings bound it.
void add(const Kernel& kernel, const std::string& type, const std::vector<int>& sizes = {}) {
  add_benchmark("kernel/" + kernel.name + '/' + type, [=](benchmark::State& state) {
    run(state, kernel, kernel.size, true);
    const auto needs = [&](const std::string& ceiling, double count) {
      if (count == 0) return;
      state.counters["needs/" + ceiling + '/' + type] = count * state.counters["pairs"].value;
    };
    needs("multiply_add", kernel.operations.multiply_adds);
    needs("division", kernel.operations.divisions);
    needs("square_root", kernel.operations.square_roots);
  });
  const std::string family = "size/" + kernel.name + '/' + type + '/';
  for (const int size : sizes) {
    add_benchmark(family + std::to_string(size),
                  [=](benchmark::State& state) { run(state, kernel, size, false); });
  }
}

void add_sums(Precision precision, const std::string& type) {
  const bool single = precision == Precision::float32;
  const auto in = [precision](auto make) {
    return [=](int size) { return make(precision, size); };
  };
  const auto sizes = [single](bool in_float, const std::vector<int>& list) {
    return single == in_float ? list : std::vector<int>{};
  };
  const double distance = 3;
  const double exp = single ? 11 : 17;
  const double decay = single ? 8 : 12;
  const double sincos = single ? 10 : 17;
  const double atanh = single ? 4 : 8;

  add({"gaussian",
       in(reference::gaussian_workload),
       20000,
       {distance + exp + 2},
       {{"serial", Loop::serial}, {"fast_math", Loop::fast_math}},
       peers_for("gaussian " + type + " 20000", {"keops", "torch", "jax", "cupy"},
                 {python_peer("keops", "core/peers.py", "keops " + type + " 20000")})},
      type, sizes(true, {100, 400, 1600, 6400, 25600}));
  add({"stress",
       [=](int size) { return reference::dislocation_workload(precision, size); },
       8000,
       {86, 2, 2},
       {{"openmp", Loop::openmp}, {"fast_math", Loop::fast_math}}},
      type, sizes(false, {100, 400, 1600, 6400}));
  add({"estep",
       in(reference::registration_workload),
       3000,
       {2 * (distance + decay) + 4},
       {{"serial", Loop::serial}},
       peers_for("estep " + type + " 3000", {"keops", "torch", "jax", "cupy"})},
      type, sizes(false, {100, 400, 1600, 6400}));
  add({"kramers_kronig_even", in(reference::kramers_kronig_workload), 90001, {2.5, 0.25}}, type);
  add({"kramers_kronig_uneven", in(reference::uneven_spectrum_workload), 10000, {2 * atanh + 5, 2}},
      type, sizes(false, {100, 400, 1600, 6400, 25600}));
  add({"delay_and_sum",
       in(reference::beamforming_workload),
       25,
       {sincos + 5},
       {{"serial", Loop::serial}},
       peers_for("delay_and_sum " + type + " 725", {"torch", "jax", "cupy"},
                 {python_peer("numpy", "core/peers.py", "numpy " + type + " 725")})},
      type);
}

}  // namespace

void add_benchmarks() {
  add_sums(Precision::float32, "float");
  add_sums(Precision::float64, "double");
  // Locating an echo is shared by the frames, each of which then adds it.
  add({"b_mode_1_frame",
       reference::b_mode_workload,
       1,
       {22 + 6, 0, 1},
       {{"serial", Loop::serial}},
       peers_for("b_mode float 1", {"mach"})},
      "float");
  add({"b_mode_32_frames",
       reference::b_mode_workload,
       32,
       {22 + 32 * 6, 0, 1},
       {{"serial", Loop::serial}},
       peers_for("b_mode float 32", {"mach"})},
      "float");
  // A product, the force and its gradient, Newton's step, and the update.
  add({"orbits", reference::orbit_workload, 1024, {36 + 22 + 44 + 6, 1, 1}}, "double",
      {1, 8, 64, 512, 4096});
}

}  // namespace pairfold::perf
