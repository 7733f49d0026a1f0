// A day of low orbits under all the forces, beside brahe. Each code's error is against its own
// converged run, since their series for the Sun and the Moon differ.
#include <fstream>

#include <pairfold/orbits.hpp>
#include <pairfold/reference/orbits.hpp>
#include <pairfold/reference/transfer.hpp>

#include "benchmarks.hpp"
#include "operations/jobs/orbits/sky.hpp"
#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using Table = reference::Matrix<double>;

constexpr int members = 1000;
constexpr int checked = 16;
constexpr const char* epoch = "2023-05-16T20:00:00Z";

/// Nearly round orbits between 400 and 800 km up, in all planes.
Table scattered_orbits() {
  const Table draws = reference::random_matrix<double>(members, 8, 21, -1, 1);
  return Table::from(members, 6, [&](int i, int c) {
    const auto unit = [](const Vec<double, 3>& a) { return a / std::sqrt(norm2(a)); };
    const auto up = unit({draws(i, 0), draws(i, 1), draws(i, 2)});
    const auto ahead = unit(cross(up, {draws(i, 3), draws(i, 4), draws(i, 5)}));
    const double r = reference::earth_radius + 600 + 170 * draws(i, 6);
    const double speed = std::sqrt(reference::earth_mu / r) * (1 + 1e-3 * draws(i, 7));
    return c < 3 ? r * up[c] : speed * ahead[c - 3];
  });
}

/// The epoch, and a line each for: mu, radius, span and error; c; s; drag; radiation; start; end.
void write_job(const std::filesystem::path& path,
               std::initializer_list<std::vector<double>> lines) {
  std::ofstream file(path);
  file.precision(17);
  file << epoch << '\n';
  for (const std::vector<double>& line : lines) {
    for (const double value : line) file << value << ' ';
    file << '\n';
  }
}

void race(benchmark::State& state) {
  const Interval day{0, io::seconds_per_day};
  const reference::Harmonics field = reference::earthlike_harmonics(20, 1);
  const Gravity gravity =
      Gravity::harmonics(reference::earth_mu, reference::earth_radius, field.c, field.s, 0);
  const Table states = scattered_orbits();
  const Table drag = reference::random_matrix<double>(members, 1, 22, 0.01, 0.04);
  const Table radiation = reference::random_matrix<double>(members, 1, 23, 0.005, 0.03);
  const auto start = reference::upload(states);
  const auto drag_view = reference::upload_column(drag);
  const auto radiation_view = reference::upload_column(radiation);
  const Kokkos::View<double**> end("end", members, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", members);
  Workspace workspace;

  // The time includes making the sky's tables.
  const auto run = [&](int count, double tolerance) {
    const auto first = [&](const auto& view) { return Span(view).slice(0, 0, count); };
    OrbitOptions options;
    options.workspace = &workspace;
    options.tolerance = tolerance;
    options.forces.drag = first(drag_view);
    options.forces.radiation = first(radiation_view);
    options.forces.atmosphere.bulge_exponent = 6;  // brahe has no other
    operations::add_sky(options.forces, io::parse_date(epoch).value(), day, nullptr, true, true);
    propagate(Device{}, gravity, day, first(start),
              Trajectories<double>{first(end), first(outcomes)}, options);
  };
  const auto checked_ends = [&](double tolerance) {
    run(checked, tolerance);
    return reference::download(end).block(0, checked, 0, 6);
  };
  constexpr double tolerance = 1e-10;
  const Table converged = checked_ends(1e-14);
  const double error = reference::state_error(checked_ends(tolerance), converged);

  const Handover folder;
  write_job(folder.file("job"), {{gravity.mu, gravity.radius, day.to, error},
                                 gravity.c,
                                 gravity.s,
                                 drag.values,
                                 radiation.values,
                                 states.values,
                                 converged.values});
  hold_contest(state, [&] { run(members, tolerance); },
               {python_peer("brahe", "algorithms/picard/brahe_peer.py", Handover::argument)});
  report_transfers(state, bytes_of(start, drag_view, radiation_view), bytes_of(end, outcomes));
  const bool all_finished = verdict_on(Device{}, outcomes).is_sound();
  report_error(state, all_finished ? error : 1, 1e-7);
}

}  // namespace

void add_all_forces_benchmark() {
  add_benchmark("ensemble/all_forces", race, Length::full_mode_only);
}

}  // namespace pairfold::perf
