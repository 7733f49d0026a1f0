// Ensembles of orbits beside Boost.Odeint and heyoka. Each peer runs at its tightest tolerance
// whose error is still no smaller than pairfold's.
#include <filesystem>
#include <fstream>

#include <pairfold/orbits.hpp>
#include <pairfold/reference/orbits.hpp>
#include <pairfold/reference/transfer.hpp>

#include "benchmarks.hpp"
#include "harmonic_series.hpp"
#include "odeint.hpp"
#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using reference::earth_mu;
using reference::earth_radius;
using States = reference::Matrix<double>;

struct Ensemble {
  Gravity gravity;
  double span;
  States start;
  States end;
};

States stored_states(const std::string& name) {
  std::ifstream file(std::filesystem::path(PAIRFOLD_ORBIT_CASES) / name);
  file.exceptions(std::ios::failbit);
  file.ignore(100, '\n');
  return States::from(1024, 6, [&](int, int) {
    double value = 0;
    (file >> value).ignore();
    return value;
  });
}

Series series_of(const Gravity& gravity) {
  const auto field = orbits::split_field<double>(detail::Call("series_of"), gravity);
  Series series{field.degree, field.order, {}};
  for (const auto& [rise, real, imaginary] : field.terms) {
    series.terms.push_back(
        {rise, real[0], real[1], real[2], imaginary[0], imaginary[1], imaginary[2]});
  }
  return series;
}

Ensemble j2_ensemble() {
  return {Gravity::zonal(earth_mu, earth_radius, {reference::earth_j2}), 58285,
          stored_states("j2_ensemble_start.csv"), stored_states("j2_ensemble_end.csv")};
}

Ensemble harmonic_ensemble() {
  const reference::Harmonics field = reference::earthlike_harmonics(20, 1);
  Ensemble job{Gravity::harmonics(earth_mu, earth_radius, field.c, field.s, reference::earth_rate),
               86400,
               reference::low_orbits(256),
               {}};
  job.end = odeint_orbits(job.start, job.span, series_of(job.gravity), 1e-16);
  return job;
}

/// Also gives the error at that tolerance.
Rival odeint_rival(const Ensemble& job, double error, double& peer_error) {
  const auto run = [&job, series = series_of(job.gravity)](double tolerance) {
    return odeint_orbits(job.start, job.span, series, tolerance);
  };
  double tolerance = 2e-11;
  double tighter_error = reference::state_error(run(tolerance / 2), job.end);
  while (tighter_error >= error && tolerance > 1e-15) {
    peer_error = tighter_error;
    tolerance /= 2;
    tighter_error = reference::state_error(run(tolerance / 2), job.end);
  }
  return {"odeint", [=] { return best_seconds([&] { run(tolerance); }); }};
}

/// A line each for: mu, radius, rotation rate, span and error; c; s; start; end.
void write_job(const std::filesystem::path& path, const Ensemble& job, double error) {
  const Gravity& gravity = job.gravity;
  const std::vector<double> constants{gravity.mu, gravity.radius, gravity.rotation_rate, job.span,
                                      error};
  std::ofstream file(path);
  file.precision(17);
  for (const auto* values :
       {&constants, &gravity.c, &gravity.s, &job.start.values, &job.end.values}) {
    for (const double value : *values) file << value << ' ';
    file << '\n';
  }
}

void race(benchmark::State& state, const Ensemble& job, double tolerance) {
  const auto start = reference::upload(job.start);
  const Kokkos::View<double**> end("end", job.start.rows, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", job.start.rows);
  Workspace workspace;
  OrbitOptions options;
  options.workspace = &workspace;
  options.tolerance = tolerance;
  const auto run = [&] {
    propagate(Kokkos::DefaultExecutionSpace{}, job.gravity, {0, job.span}, start,
              Trajectories<double>{end, outcomes}, options);
  };
  run();
  const double error = reference::state_error(reference::download(end), job.end);

  const Handover folder;
  write_job(folder.file("job"), job, error);
  double odeint_error = 0;
  hold_contest(state, run,
               {odeint_rival(job, error, odeint_error),
                python_peer("heyoka", "algorithms/picard/heyoka_peer.py",
                            Handover::argument + std::string("/job"))});
  report_transfers(state, bytes_of(start), bytes_of(end, outcomes));
  state.counters["odeint_error"] = odeint_error;
  report_error(state, error, 1e-9);
}

}  // namespace

void add_benchmarks() {
  add_benchmark("ensemble/j2", [](auto& state) { race(state, j2_ensemble(), 1e-10); });
  add_benchmark(
      "ensemble/20x20", [](auto& state) { race(state, harmonic_ensemble(), 1e-10); },
      Length::full_mode_only);
#ifdef PAIRFOLD_HAS_SKY
  add_all_forces_benchmark();
#endif
  add_separate_call_benchmarks();
  add_product_benchmarks();
}

}  // namespace pairfold::perf
