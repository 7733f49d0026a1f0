// A prismatic loop in a copper film: the free faces draw it out along its Burgers vector.
#include <pairfold/dislocation.hpp>
#include <pairfold/runtime.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

int main() {
  const pairfold::Runtime runtime;
  const pairfold::ElasticMedium copper{54.6e9, 0.324, 0.255e-9};  // Pa and m
  const pairfold::Film film{300e-9, 300e-9, 50e-9};               // sizes and half thickness
  constexpr int sides = 12;
  constexpr double radius = 20e-9;
  constexpr double height = 20e-9;

  std::vector<double> segments;
  for (int side = 0; side < sides; ++side) {
    for (const int corner : {side, side + 1}) {
      const double angle = 2 * M_PI * corner / sides;
      segments.insert(segments.end(), {film.size_x / 2 + radius * std::cos(angle),
                                       film.size_y / 2 + radius * std::sin(angle), height});
    }
    segments.insert(segments.end(), {0, 0, 0.255e-9});
  }

  pairfold::FreeFilm free_film(Kokkos::DefaultHostExecutionSpace{}, film, copper, {64, 64});
  const pairfold::FilmReport report = free_film.solve({segments.data(), {sides, 9}});
  double forces[sides][6];
  free_film.forces({}, {forces[0], {sides, 6}});

  double upwards = 0;
  for (const auto& ends : forces) upwards += ends[2] + ends[5];
  std::printf("Traction on the faces: %.3g Pa, and %.3g Pa with the image stress\n",
              report.uncorrected_traction, report.residual_traction);
  std::printf("Force towards the nearer face: %.4g N\n", upwards);
  const bool freed = report.residual_traction < 1e-5 * report.uncorrected_traction;
  return report.verdict.is_sound() && freed && upwards > 0 ? 0 : 1;
}
