#include "propagate_solver.hpp"

#include "device_array.hpp"

namespace pairfold::cli {
namespace {

template <class Real>
OrbitResults solve_in(const OrbitJob& job) {
  using States = Kokkos::View<Real***, Kokkos::LayoutRight>;
  const std::size_t members = job.start.size() / 6;
  const DeviceArray<Real> states(job.start);
  const Kokkos::View<Outcome*> outcomes("pairfold::cli::outcomes", members);
  const States samples("pairfold::cli::samples", members, job.sample_times.size(), 6);
  const Kokkos::View<Crossing**, Kokkos::LayoutRight> crossings("pairfold::cli::crossings", members,
                                                                job.crossing_room);
  const States crossing_states("pairfold::cli::crossing_states", members, job.crossing_room, 6);

  ProgressLine progress("propagate");
  OrbitOptions options = job.options;
  static_cast<SolverOptions&>(options) = options_with(progress);
  propagate(Device(), job.gravity, job.interval, states.rows_of(6),
            Trajectories<Real>{states.rows_of(6),
                               outcomes,
                               job.sample_times,
                               samples,
                               {},
                               {},
                               crossings,
                               crossing_states},
            options);
  return {states.to_host(), values_of<Outcome>(outcomes), values_of<double>(samples),
          values_of<Crossing>(crossings), values_of<double>(crossing_states)};
}

}  // namespace

OrbitResults solve_orbits(const OrbitJob& job) {
  return job.precision == Precision::Float ? solve_in<float>(job) : solve_in<double>(job);
}

}  // namespace pairfold::cli
