// A force of your own: satellites of different ballistic coefficients sink through the atmosphere,
// and each run stops at a height of 120 km. Units are km and s.
#include <cstdio>

#include <pairfold/orbits.hpp>
#include <pairfold/picard.hpp>
#include <pairfold/runtime.hpp>

using Vector = pairfold::Vec<double, 3>;

struct DragAndGravity {
  pairfold::OblateBody<double> earth;
  pairfold::Span<const double, 1> ballistic;  // drag coefficient times area over mass, in m^2/kg

  KOKKOS_FUNCTION double height(Vector x) const { return std::sqrt(norm2(x)) - earth.radius; }

  KOKKOS_FUNCTION Vector operator()(double t, Vector x, Vector v, pairfold::Member member) const {
    const double density = 2.5e-10 * pairfold::exp((200 - height(x)) / 37);  // kg/m^3
    return earth(t, x) - 500 * density * ballistic(member.index) * std::sqrt(norm2(v)) * v;
  }

  KOKKOS_FUNCTION double events(double /*t*/, Vector x) const { return height(x) - 120; }
  KOKKOS_FUNCTION bool stops(pairfold::Crossing /*crossing*/) const { return true; }
  KOKKOS_FUNCTION double central_mu() const { return earth.mu; }
};

int main() {
  const pairfold::Runtime runtime;
  constexpr int count = 4;
  const Kokkos::View<double* [6]> states("states", count);
  const Kokkos::View<double*> ballistic("ballistic", count);
  const Kokkos::View<pairfold::Outcome*> outcomes("outcomes", count);
  Kokkos::parallel_for(
      "launch", count, KOKKOS_LAMBDA(int i) {
        states(i, 0) = 6628;
        states(i, 4) = 4.82;
        states(i, 5) = 6.08;
        ballistic(i) = 0.01 * (i + 1);
      });

  const DragAndGravity force{{398600.4415, 6378.1363, 1.0826e-3}, ballistic};
  pairfold::integrate_second_order<3>(Kokkos::DefaultExecutionSpace{}, force, {0, 365 * 86400.0},
                                      states, pairfold::Trajectories<double>{states, outcomes});

  const auto results = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, outcomes);
  bool all_down = true;
  for (int i = 0; i < count; ++i) {
    std::printf("%.2f m^2/kg: %s after %.2f days\n", 0.01 * (i + 1), name_of(results(i).status),
                results(i).time / 86400);
    all_down = all_down && results(i).status == pairfold::Outcome::Status::stopped;
  }
  return all_down ? 0 : 1;
}
