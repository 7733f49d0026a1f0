// Runs every job through the library with no options, on the inputs in the current folder, and
// writes each result as cpp_NAME.npy.
#include <pairfold/beamforming.hpp>
#include <pairfold/dislocation.hpp>
#include <pairfold/formula.hpp>
#include <pairfold/formula_equation.hpp>
#include <pairfold/io/gravity_field.hpp>
#include <pairfold/io/npy.hpp>
#include <pairfold/io/table.hpp>
#include <pairfold/kernel_sums.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/registration.hpp>
#include <pairfold/runtime.hpp>

#include "recording/recording.hpp"

namespace pairfold::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

template <class T = double>
struct Matrix {
  std::int64_t rows;
  std::int64_t columns;
  std::vector<T> values = std::vector<T>(rows * columns);

  Span<T, 2> all() { return {values.data(), {rows, columns}}; }
  Span<T, 1> column(std::int64_t c = 0) { return {values.data() + c, {rows}, {columns}}; }
  Span<T, 3> on_grid(std::int64_t nx) { return {values.data(), {nx, rows / nx, columns}}; }
};

Matrix<> load(const std::string& name) {
  const io::Table table = io::read_table(name + ".csv");
  return {static_cast<std::int64_t>(table.rows()), static_cast<std::int64_t>(table.columns()),
          table.values()};
}

void save(const std::string& name, const Matrix<>& result) {
  io::write_npy("cpp_" + name + ".npy", {result.values.size()}, result.values);
}

/// The real parts, and then the imaginary ones.
void save(const std::string& name, const Matrix<Complex<double>>& result) {
  Matrix<> parts{2, result.rows * result.columns};
  for (std::int64_t i = 0; i < parts.columns; ++i) {
    parts.values[i] = result.values[i].real();
    parts.values[parts.columns + i] = result.values[i].imag();
  }
  save(name, parts);
}

void spectra() {
  Matrix<> given = load("spectrum");  // nm, k, n, A, R
  KramersKronigPlan plan(Host{}, given.column(0), {AxisUnit::nm});
  Matrix<> found{given.rows, 1};
  plan.real_part(given.column(1), found.column());
  save("n_from_k", found);
  plan.imaginary_part(given.column(2), found.column());
  save("k_from_n", found);
  plan.extinction(Attenuation::absorbance, given.column(3), 1e-7, found.column());
  plan.real_part(found.column(), found.column());
  save("n_from_absorbance", found);
  Matrix<> phase{given.rows, 1};
  plan.phase(given.column(4), phase.column());
  plan.refractive_index(given.column(4), phase.column(), found.column(), phase.column());
  save("n_from_reflectance", found);

  Matrix<> k{given.rows, 1};
  const OpticalConstants<double> results{found.column(), k.column()};
  InversionOptions known_n;
  known_n.at_infinity = 1;
  plan.invert(FilmSample{1e-7, 1.2}, Attenuation::absorbance, given.column(3), results, known_n);
  save("k_of_film", k);
  plan.invert(AtrSample{Crystal::diamond}, Attenuation::absorbance, given.column(3), results,
              known_n);
  save("k_by_atr", k);
  plan.invert(BulkSample{10}, Attenuation::reflectance, given.column(4), results);
  save("n_at_an_angle", found);
}

void point_sets() {
  Matrix<> fixed = load("fixed");
  Matrix<> moving = load("moving");
  Matrix<> moved{moving.rows, 3};
  const Registration fit = register_points(Host{}, fixed.all(), {}, moving.all(), moved.all());
  save("registration", moved);
  const Formula formula("exp(-norm(x - y)) * y",
                        {{"x", Variable::Role::target, 3}, {"y", Variable::Role::source, 3}});
  Matrix<> folded{moving.rows, 3};
  reduce_formula(Host{}, formula, {moving.all(), fixed.all()}, folded.all());
  save("formula", folded);
  Matrix<> further{fixed.rows, 3};
  transform_points(Host{}, fit.transform, fixed.all(), further.all());
  save("transform", further);

  Matrix<> sums{moving.rows, 1};
  cpd_estep(Host{}, fixed.all(), {}, moving.all(), 0.1, sums.column(), further.column(),
            moved.all());
  save("estep", moved);
  const auto sum = [&](const std::string& name, RadialKernel kernel) {
    radial_sum(Host{}, kernel, moving.all(), fixed.all(), {}, sums.column());
    save(name, sums);
  };
  sum("gaussian", RadialKernel::gaussian(0.3));
  sum("laplace", RadialKernel::laplace(0.3));
  sum("coulomb", RadialKernel::coulomb());
  Matrix<Index> indices{moving.rows, 1};
  nearest_neighbours(Host{}, moving.all(), fixed.all(), indices.all(), sums.all());
  save("neighbours", sums);
}

void orbits() {
  Matrix<> start = load("states");
  Matrix<> end{start.rows, 6};
  Matrix<Outcome> outcomes{start.rows, 1};
  const auto run = [&](const std::string& name, const Gravity& gravity) {
    propagate(Host{}, gravity, {0, 3000}, start.all(),
              Trajectories<double>{end.all(), outcomes.column()});
    save(name, end);
  };
  run("orbits", Gravity::two_body(398600.4415, 6378.1363));
  const io::GravityField field = io::read_gravity_field("field.gfc", {}, most_gravity_degree);
  run("orbits_in_field", Gravity::harmonics(field.mu, field.radius, field.c, field.s, 7.292115e-5));

  constexpr auto target = Variable::Role::target;
  integrate_formula(Host{}, Formula("sin(t) - x", {{"t", target}, {"x", target, 6}}), 1, {}, {0, 2},
                    start.all(), Trajectories<double>{end.all(), outcomes.column()});
  save("equation", end);
}

void dislocations() {
  Matrix<> loop = load("loop");
  Matrix<> points = load("points");
  const ElasticMedium medium{1, 0.3, 2};
  const Film film{400, 300, 50};
  Matrix<> stress{points.rows, 6};
  Matrix<> forces{loop.rows, 6};
  segment_stress(Host{}, points.all(), loop.all(), medium, stress.all());
  save("stress", stress);
  DislocationOptions periodic;
  periodic.periodic = {400, 300};
  segment_stress(Host{}, points.all(), loop.all(), medium, stress.all(), periodic);
  save("periodic_stress", stress);
  segment_forces(Host{}, loop.all(), medium, {}, forces.all());
  save("forces", forces);
  Matrix<Index> links{loop.rows, 2};
  for (int end = 0; end < 2 * loop.rows; ++end) links.all().data()[end] = (end + 1) / 2 % loop.rows;
  Matrix<> at_nodes{loop.rows, 3};
  node_forces(Host{}, links.all(), forces.all(), at_nodes.all());
  save("node_forces", at_nodes);

  Matrix<> top{32 * 24, 3};
  Matrix<> bottom{32 * 24, 3};
  film_tractions(Host{}, film, loop.all(), {}, medium, top.on_grid(32), bottom.on_grid(32));
  save("traction", top);
  FreeFilm free(Host{}, film, medium, {32, 24});
  free.solve(loop.all());
  free.stress(FilmStress::total, points.all(), stress.all());
  save("film_stress", stress);
  Matrix<> plane{32 * 24, 6};
  free.stress_on_plane(FilmStress::total, 30, plane.on_grid(32));
  save("film_plane", plane);
  free.forces({}, forces.all());
  save("film_forces", forces);

  Matrix<> inside{loop.rows, 9};
  Matrix<> outside{2 * loop.rows, 9};
  cut_to_film(Host{}, {400, 300, 5}, loop.all(), 400, inside.all(), outside.all());
  save("cut", inside);
}

void ultrasound() {
  const Acquisition scan = io::RecordingFile({"rf.npy", "scan.json"}).acquisition;
  const auto channels = static_cast<std::int64_t>(scan.probe.positions.size());
  Matrix<> rf{scan.samples, channels, io::read_npy("rf.npy").values};
  Matrix<> pixels = load("pixels");
  Matrix<Complex<double>> image{pixels.rows, 1};
  BeamformingPlan(Host{}, scan, pixels.all()).beamform(rf.all(), image.all());
  save("image", image);
  Matrix<> levels{pixels.rows, 1};
  envelope(Host{}, image.all(), levels.all());
  log_compress(Host{}, levels.all(), levels.all());
  save("decibels", levels);

  Matrix<Complex<double>> iq{scan.samples, channels};
  demodulate(Host{}, rf.all(), {2e7, 5e6}, iq.all());
  save("iq", iq);
  Matrix<> power{scan.samples, 1};
  doppler(Host{}, iq.all(), scan, {}, power.column());
  save("power", power);
  Matrix<> delays{3, channels, {rf.values.begin(), rf.values.begin() + 3 * channels}};
  Matrix<Complex<double>> sums{3, 1};
  delay_and_sum(Host{}, iq.all(), rf.column(), delays.all(), {}, sums.column());
  save("fourier_sum", sums);
}

}  // namespace
}  // namespace pairfold::test

int main() {
  const pairfold::Runtime runtime;
  pairfold::test::spectra();
  pairfold::test::point_sets();
  pairfold::test::orbits();
  pairfold::test::dislocations();
  pairfold::test::ultrasound();
}
