#include "every_call.hpp"

#include <pairfold/beamforming.hpp>
#include <pairfold/dislocation.hpp>
#include <pairfold/formula.hpp>
#include <pairfold/kernel_sums.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/random.hpp>
#include <pairfold/reference/alignment.hpp>
#include <pairfold/reference/orbits.hpp>
#include <pairfold/registration.hpp>

#include "core/formulas.hpp"

namespace pairfold::test {
namespace {

template <class Data, class... Extents>
Kokkos::View<Data> noise(Extents... extents) {
  Kokkos::View<Data> view("noise", extents...);
  fill_uniform(Device{}, view, view.size());
  return view;
}

template <class... Views>
std::function<std::string()> bytes_of(Views... views) {
  return [=] {
    const auto bytes = [](const auto& values) {
      return std::string(reinterpret_cast<const char*>(values.data()),
                         values.size() * sizeof values[0]);
    };
    return (bytes(download(views).values) + ...);
  };
}

Job engine_job() {
  const auto x = noise<float* [3]>(301);
  const auto y = noise<float* [3]>(2500);
  const auto w = noise<float*>(2500);
  const auto sums = noise<float*>(301);
  const auto logs = noise<float*>(2500);
  return {"reduce",
          [=](const SolverOptions& options) {
            reduce(Device{}, Product{}, w, w, logs, LogSumExp{}, {options.workspace, {}});
            reduce(Device{}, Gaussian<float>{7}, x, weighted(y, w), sums, Sum{}, options);
          },
          bytes_of(sums, logs)};
}

Job far_field_job() {
  const auto x = noise<double**>(4001, 2);
  const auto w = noise<double*>(4001);
  const auto sums = noise<double*>(4001);
  return {"radial_sum",
          [=](const SolverOptions& options) {
            radial_sum(Device{}, RadialKernel::coulomb(), x, x, w, sums, {options, 1e-4});
          },
          bytes_of(sums)};
}

Job periodic_job() {
  const auto x = noise<double**>(4001, 2);
  const auto w =
      upload_column(Matrix<double>::from(4001, 1, [](int j, int) { return j - 2000.0; }));
  const auto sums = noise<double*>(4001);
  return {"radial_sum",
          [=](const SolverOptions& options) {
            radial_sum(Device{}, RadialKernel::coulomb(), x, x, w, sums,
                       {options, 1e-2, nullptr, {1, 1, 0}});
          },
          bytes_of(sums)};
}

Job formula_job(int count, int dimensions, Reduction reduction, double cutoff) {
  const auto x = noise<float**>(count, dimensions);
  const auto b = noise<float**>(count, 2);
  const auto values = noise<float**>(count, 2);
  const Formula formula("s = -sqdist(x, y); " + std::string(cutoff > 0 ? "exp(s) * b" : "[s, b]"),
                        {{"x", Variable::Role::target, dimensions},
                         {"y", Variable::Role::source, dimensions},
                         {"b", Variable::Role::source, 2}});
  return {"reduce_formula",
          [=](const SolverOptions& options) {
            reduce_formula(Device{}, formula, {x, x, b}, values, {},
                           {options, reduction, FormulaOptions::Over::j, 1, cutoff});
          },
          bytes_of(values)};
}

Job neighbours_job() {
  const auto x = noise<float**>(601, 3);
  const auto distances = noise<float**>(601, 11);
  const Kokkos::View<Index**> indices("indices", 601, 11);
  return {"nearest_neighbours",
          [=](const SolverOptions& options) {
            nearest_neighbours(Device{}, x, x, indices, distances, options);
          },
          bytes_of(indices, distances)};
}

Job kramers_kronig_job(const KramersKronigSettings& settings) {
  const auto k = noise<double*>(2501);
  const auto n = noise<double*>(2501);
  const auto plan =
      std::make_shared<KramersKronigPlan>(Device{}, UniformGrid{1, 1, 2501}, settings);
  return {"kramers_kronig",
          [=](const SolverOptions& options) {
            plan->real_part(k, n, {}, {options, 1, Anchor{7, 1.5}});
          },
          bytes_of(n)};
}

/// Noise is no spectrum, so these run to their limit of steps.
Job inversion_job(const OpticalSample& sample, Baseline baseline) {
  const auto measured = noise<double**>(3, 301);
  const auto n = noise<double**>(3, 301);
  const auto k = noise<double**>(3, 301);
  const auto plan = std::make_shared<KramersKronigPlan>(Device{}, UniformGrid{400, 10, 301});
  return {"kramers_kronig",
          [=](const SolverOptions& options) {
            InversionOptions all{options, Anchor{3000, 1.5}};
            all.baseline = baseline;
            all.max_iterations = 3;
            plan->invert(sample, Attenuation::absorbance, measured, {n, k}, all);
          },
          bytes_of(n, k)};
}

Job stress_job() {
  const auto points = noise<double**>(101, 3);
  const auto segments = noise<double**>(1100, 9);
  const auto stress = noise<double**>(101, 6);
  return {
      "segment_stress",
      [=](const SolverOptions& options) {
        segment_stress(Device{}, points, segments, {1, 0.3, 0.01}, stress, {options, {1, 1, 1}});
      },
      bytes_of(stress)};
}

Job traction_job() {
  const auto segments = noise<float**>(50, 9);
  const auto top = noise<float***>(40, 31, 3);
  const auto bottom = noise<float***>(40, 31, 3);
  return {
      "film_tractions",
      [=](const SolverOptions& options) {
        film_tractions(Device{}, {1, 1, 2}, segments, {}, {1, 0.3, 0.01}, top, bottom, {options});
      },
      bytes_of(top, bottom)};
}

Job forces_job() {
  const auto segments = noise<float**>(70, 9);
  const auto forces = noise<float**>(70, 6);
  return {"segment_forces",
          [=](const SolverOptions& options) {
            segment_forces(Device{}, segments, {1, 0.3, 0.1}, {1, 2}, forces, {options, {9, 9, 1}});
          },
          bytes_of(forces)};
}

Job cell_forces_job() {
  const auto segments = noise<double**>(30, 9);
  const auto forces = noise<double**>(30, 6);
  return {"segment_forces",
          [=](const SolverOptions& options) {
            segment_forces(Device{}, segments, {1, 0.3, 0.1}, {1, 2}, forces,
                           {options, Periodicity::of_cell(4, 5, 6), 1e-2});
          },
          bytes_of(forces)};
}

Job node_forces_job() {
  const auto links =
      upload(Matrix<Index>::from(90, 2, [](int j, int end) { return (j + end) % 40; }));
  const auto forces = noise<float**>(90, 6);
  const auto sums = noise<float**>(40, 3);
  return {
      "node_forces",
      [=](const SolverOptions& options) { node_forces(Device{}, links, forces, sums, options); },
      bytes_of(sums)};
}

Job cut_job() {
  const auto segments = noise<double**>(150, 9);
  const auto inside = noise<double**>(150, 9);
  const auto outside = noise<double**>(300, 9);
  return {"cut_to_film",
          [=](const SolverOptions& options) {
            cut_to_film(Device{}, {1, 1, 0.5}, segments, 2, inside, outside, {options});
          },
          bytes_of(inside, outside)};
}

Job free_film_job(const std::string& call) {
  const auto segments = noise<double**>(9, 9);
  const auto points = noise<double**>(40, 3);
  const auto stress = noise<double**>(40, 6);
  const auto plane = noise<double***>(12, 9, 6);
  const auto forces = noise<double**>(9, 6);
  const auto film = std::make_shared<FreeFilm>(Device{}, Film{1, 1, 1, 1},
                                               ElasticMedium{1, 0.3, 0.1}, FreeFilmSettings{12, 9});
  return {"FreeFilm::" + call,
          [=](const SolverOptions& options) {
            film->solve(segments, {},
                        call == "solve" ? DislocationOptions{options} : DislocationOptions{});
            if (call == "stress") film->stress(FilmStress::total, points, stress, {options});
            if (call == "stress_on_plane")
              film->stress_on_plane(FilmStress::total, 0.5, plane, {options});
            if (call == "forces") film->forces({}, forces, {options});
          },
          bytes_of(stress, plane, forces)};
}

Job estep_job(int count, int dimensions) {
  const auto x = noise<double**>(count, dimensions);
  const auto y = noise<double**>(1050, dimensions);
  const auto p1 = noise<double*>(1050);
  const auto pt1 = noise<double*>(count);
  const auto px = noise<double**>(1050, dimensions);
  const auto energy = std::make_shared<double>();
  return {"cpd_estep",
          [=](const SolverOptions& options) {
            *energy = cpd_estep(Device{}, x, {}, y, 0.1, p1, pt1, px, {options, 0.1}).energy;
          },
          [=] {
            return bytes_of(p1, pt1, px)() +
                   bytes_of(upload_column(column_of<double>({*energy})))();
          }};
}

Job registration_job(Motion motion, bool classic) {
  const auto x = upload(reference::lumpy_surface(700, 1));
  const auto y = upload(reference::lumpy_surface(600, 2));
  const auto moved = noise<double**>(600, 3);
  return {"register_points",
          [=](const SolverOptions& common) {
            RegistrationOptions options;
            static_cast<SolverOptions&>(options) = common;
            options.motion = motion;
            options.classic = classic;
            options.tolerance = 1e-4;
            options.max_iterations = 5;
            register_points(Device{}, x, {}, y, moved, options);
          },
          bytes_of(moved)};
}

Job delay_and_sum_job() {
  const auto spectra = noise<Complex<float>**>(1100, 3);
  const auto frequencies = noise<float*>(1100);
  const auto delays = noise<float**>(70, 3);
  const auto image = noise<Complex<float>*>(70);
  return {"delay_and_sum",
          [=](const SolverOptions& options) {
            delay_and_sum(Device{}, spectra, frequencies, delays, {}, image, {options});
          },
          bytes_of(image)};
}

Job uniform_sum_job() {
  const auto spectra = noise<Complex<float>**>(300, 3);
  const auto delays = noise<float**>(70, 3);
  const auto image = noise<Complex<float>*>(70);
  const auto plan = std::make_shared<DelayAndSumPlan>(Device{}, UniformGrid{1, 2, 300});
  return {"delay_and_sum",
          [=](const SolverOptions& options) { plan->sum(spectra, delays, {}, image, {options}); },
          bytes_of(image)};
}

Job b_mode_job(Interpolation interpolation) {
  const Acquisition scan{Probe::linear(20, 0.05),
                         {Wave::plane(0.1), Wave::element_delays(std::vector<double>(20))},
                         {40, 10},
                         100,
                         1};
  const auto pixels = random_matrix<double>(150, 2, 1);
  const auto plan = std::make_shared<BeamformingPlan>(
      Device{}, scan, Span<const double, 2>(pixels.values.data(), {150, 2}),
      BeamformingSettings{0.5, interpolation});
  const auto rf = noise<float****>(100, 20, 2, 3);
  const auto image = noise<Complex<float>**>(150, 3);
  const auto levels = noise<float**>(150, 3);
  return {"beamform",
          [=](const SolverOptions& options) {
            SolverOptions silent = options;
            silent.progress = {};
            plan->beamform(rf, image, options);
            envelope(Device{}, image, levels, silent);
            log_compress(Device{}, levels, levels, {silent});
          },
          bytes_of(image, levels)};
}

Job demodulate_job() {
  const auto rf = noise<float***>(100, 20, 3);
  const auto iq = noise<Complex<float>***>(50, 20, 3);
  return {"demodulate",
          [=](const SolverOptions& options) {
            demodulate(Device{}, rf, {40, 10}, iq, {options, 2});
          },
          bytes_of(iq)};
}

Job doppler_job(ClutterFilter filter) {
  Acquisition scan{{}, {}, {40, 10}};
  scan.frame_rate = 1;
  const auto image = noise<Complex<float>**>(150, 9);
  const auto velocity = noise<float*>(150);
  const auto power = noise<float*>(150);
  return {
      "doppler",
      [=](const SolverOptions& options) {
        doppler(Device{}, image, scan, velocity, power, {options, filter, 2, 1, 3, {1, 10, 15}});
      },
      bytes_of(velocity, power)};
}

Job phase_product_job() {
  const auto frame = noise<Complex<float>**>(101, 7);
  const auto frequencies = noise<float*>(101);
  const auto delays = noise<float**>(70, 7);
  const auto product = noise<Complex<float>***>(101, 7, 70);
  return {"phase_product",
          [=](const SolverOptions& options) {
            phase_product(Device{}, frame, frequencies, delays, product,
                          {options, PhaseFactor::exponential});
          },
          bytes_of(product)};
}

Job propagate_job() {
  const auto start = upload(reference::low_orbits(5));
  const auto end = noise<double**>(5, 6);
  const auto samples = noise<double***>(5, 2, 6);
  const Kokkos::View<Outcome*> outcomes("outcomes", 5);
  const Gravity earth = Gravity::zonal(reference::earth_mu, reference::earth_radius, {1e-3, 1e-6});
  return {"propagate",
          [=](const SolverOptions& options) {
            OrbitOptions orbit_options;
            static_cast<SolverOptions&>(orbit_options) = options;
            propagate(Device{}, earth, {0, 900}, start,
                      Trajectories<double>{end, outcomes, {400, -200}, samples}, orbit_options);
          },
          bytes_of(end, samples)};
}

}  // namespace

std::vector<std::function<Job()>> every_call() {
  return {engine_job,
          far_field_job,
          periodic_job,
          [] { return formula_job(301, 40, Reduction::softmax_sum, 0); },
          [] { return formula_job(2101, 3, Reduction::sum, 0.1); },
          neighbours_job,
          [] { return kramers_kronig_job({}); },
          [] { return kramers_kronig_job({AxisUnit::nm}); },
          [] {
            return kramers_kronig_job({AxisUnit::eV, KramersKronigRule::corrected, {}, false});
          },
          [] { return inversion_job(AtrSample{Crystal::ge}, Baseline::none); },
          [] {
            return inversion_job(FilmSample{{}, 2.4}, Baseline::linear);
          },
          stress_job,
          traction_job,
          forces_job,
          cell_forces_job,
          node_forces_job,
          cut_job,
          [] { return free_film_job("solve"); },
          [] { return free_film_job("stress"); },
          [] { return free_film_job("stress_on_plane"); },
          [] { return free_film_job("forces"); },
          [] { return estep_job(1100, 3); },
          [] { return estep_job(150, 11); },
          delay_and_sum_job,
          uniform_sum_job,
          [] { return b_mode_job(Interpolation::cubic); },
          [] { return b_mode_job(Interpolation::fourier); },
          demodulate_job,
          [] { return doppler_job(ClutterFilter::polynomial); },
          [] { return doppler_job(ClutterFilter::svd); },
          phase_product_job,
          propagate_job,
          [] { return registration_job(Motion::rigid, true); },
          [] { return registration_job(Motion::nonrigid, true); },
          [] { return registration_job(Motion::rigid, false); },
          [] { return registration_job(Motion::nonrigid, false); }};
}

}  // namespace pairfold::test
