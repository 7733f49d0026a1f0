#include <pairfold/orbits.hpp>
#include <pairfold/reference/orbits.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

constexpr double span = 58285;

Matrix<double> plain_ends(const Matrix<double>& start) {
  const PicardMatrices matrices = picard_matrices(23);
  Matrix<double> end(start.rows, 6);
  for (int i = 0; i < start.rows; ++i) {
    std::array<double, 6> state{};
    for (int c = 0; c < 6; ++c) state[c] = start(i, c);
    state = plain_picard(matrices, state, span, 20, 1e-11).end;
    for (int c = 0; c < 6; ++c) end(i, c) = state[c];
  }
  return end;
}

}  // namespace

Workload orbit_workload(int orbits) {
  const Matrix<double> start = low_orbits(orbits);
  const Kokkos::View<double**> end("end", orbits, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", orbits);

  Workload work;
  work.title = titled<double>("J2 orbits", std::to_string(orbits) + " x 10 turns");
  work.run = [=, states = upload(start), options = WithWorkspace<OrbitOptions>{}] {
    propagate(Device{}, Gravity::zonal(earth_mu, earth_radius, {earth_j2}), {0, span}, states,
              Trajectories<double>{end, outcomes}, options);
  };
  work.run();
  const int nodes = PicardOptions{}.degree + 1;
  for (const Outcome& outcome : download(outcomes).values) {
    work.pairs += static_cast<double>(outcome.iterations * nodes);
  }
  work.input_bytes = bytes_in<double>(6 * orbits);
  work.output_bytes = work.input_bytes + bytes_in<Outcome>(orbits);
  work.run_plain = [=](Loop, int step) {
    return 1.0 * plain_ends(start.every(step)).rows / orbits;
  };
  work.result = [=] { return download(end); };
  work.result_columns = {"x", "y", "z", "vx", "vy", "vz"};
  work.error = [=] {
    return error_over_peak(download(end).every(checked_step),
                           plain_ends(start.every(checked_step)));
  };
  work.error_limit = 1e-10;
  return work;
}

}  // namespace pairfold::reference
