// Kramers-Kronig by FFT and by the direct sum, and the inversion of spectra, beside SciPy and
// kkcalc.
#include <pairfold/kramers_kronig.hpp>

#include <filesystem>
#include <fstream>

#include <pairfold/io/table.hpp>
#include <pairfold/reference/optics.hpp>
#include <pairfold/reference/transfer.hpp>

#include "support/peer.hpp"

namespace pairfold::perf {
namespace {

using Column = reference::Matrix<double>;
using Rule = KramersKronigRule;

/// `batch` copies of a spectrum on the device, and their n - n_inf.
template <class Real>
struct Job {
  Kokkos::View<Real**, Kokkos::LayoutRight> k;
  Kokkos::View<Real**, Kokkos::LayoutRight> n;

  explicit Job(const Column& values, int batch = 1)
      : k(reference::upload(reference::Matrix<Real>::from(batch, values.rows,
                                                          [&](int, int i) { return values(i); }))),
        n("n", batch, values.rows) {}

  void run(KramersKronigPlan& plan) const { plan.real_part(k, n, {}, {{}, 0}); }
  Column result() const { return Column(reference::download(Kokkos::subview(n, 0, Kokkos::ALL))); }
};

void hand_over(const Handover& folder, const std::vector<Column>& columns) {
  std::ofstream file(folder.file("spectrum"), std::ios::binary);
  for (const Column& column : columns) {
    file.write(reinterpret_cast<const char*>(column.values.data()),
               static_cast<std::streamsize>(column.values.size() * sizeof(double)));
  }
}

/// It is handed the problem and pairfold's answer, and fails unless it agrees.
Rival peer(const std::string& name, const Handover& folder, const Column& x, const Column& k,
           const Column& n) {
  hand_over(folder, {x, k, n});
  return python_peer(name, "algorithms/kramers_kronig/kk_peers.py",
                     name + Handover::argument + "/spectrum");
}

std::complex<double> band(double x) { return 1400.0 / std::complex(2800 * 2800 - x * x, -50 * x); }

Column points_of(const UniformGrid& grid) {
  return Column::from(static_cast<int>(grid.count), 1,
                      [&](int i, int) { return grid.start + i * grid.step; });
}

Column band_at(const Column& x) {
  return Column::from(x.rows, 1, [&](int i, int) { return band(x(i)).imag(); });
}

constexpr UniformGrid fine_grid{2450, 0.01, 90001};

void uniform_versus(benchmark::State& state) {
  const Column x = points_of(fine_grid);
  const Job<double> job(band_at(x));
  KramersKronigPlan by_fft(Device{}, fine_grid, {AxisUnit::per_cm, Rule::corrected});
  KramersKronigPlan direct(Device{}, fine_grid, {AxisUnit::per_cm, Rule::corrected, {}, false});
  job.run(direct);
  const Column expected = job.result();
  job.run(by_fft);
  report_error(state, error_over_peak(job.result(), expected), 1e-12);

  const Handover folder;
  const Rival direct_sum{"direct", [&] { return once_seconds([&] { job.run(direct); }); }};
  hold_contest(state, [&] { job.run(by_fft); },
               {peer("scipy", folder, x, band_at(x), job.result()), direct_sum});
  report_transfers(state, bytes_of(job.k), bytes_of(job.n));
}

/// The linear rule, checked against its direct sum at a few points.
template <class Real>
void uniform_alone(benchmark::State& state, UniformGrid grid, int batch, bool fresh_plans) {
  const Job<Real> job(band_at(points_of(grid)), batch);
  {
    KramersKronigPlan plan(Device{}, grid);
    const auto run = [&] {
      if (fresh_plans) plan = KramersKronigPlan(Device{}, grid);
      job.run(plan);
    };
    hold_contest(state, run, {});
    state.counters["peak_MB"] = peak_megabytes();
    report_transfers(state, bytes_of(job.k), bytes_of(job.n));
  }
  const int every = static_cast<int>(grid.count / 15);
  const Column at = points_of(grid).every(every);
  const Kokkos::View<Real*> expected("expected", at.rows);
  KramersKronigPlan(Device{}, grid, {AxisUnit::per_cm, Rule::linear, {at.values.data(), {at.rows}}})
      .real_part(Kokkos::subview(job.k, 0, Kokkos::ALL), expected, {}, {{}, 0});
  report_error(state, error_over_peak(job.result().every(every), reference::download(expected)),
               sizeof(Real) == sizeof(float) ? 1e-4 : 1e-10);
}

/// The time includes making the plan, since kkcalc has none.
template <class Real>
void silicon(benchmark::State& state, const std::string& cases, int batch, bool versus) {
  const io::Table table =
      io::read_table(std::filesystem::path(cases) / "kramers_kronig/public/si_franta2017_300K.csv");
  const int count = static_cast<int>(table.rows());
  const auto x = Column::from(count, 1, [&](int i, int) { return 1 / table(count - 1 - i, 0); });
  const auto k = Column::from(count, 1, [&](int i, int) { return table(count - 1 - i, 2); });
  const Job<Real> job(k, batch);
  const auto run = [&] {
    KramersKronigPlan plan(Device{}, Span<const double, 1>(x.values.data(), {count}));
    job.run(plan);
  };
  run();
  const Handover folder;
  hold_contest(
      state, run,
      versus ? std::vector{peer("kkcalc", folder, x, k, job.result())} : std::vector<Rival>{});
  report_transfers(state, bytes_of(job.k), bytes_of(job.n));

  const auto n = Column::from(count, 1, [&](int i, int) { return table(count - 1 - i, 1) - 1; });
  const auto inner = [&](const Column& all) { return all.block(count / 5, count * 3 / 5, 0, 1); };
  report_error(state, error_over_peak(inner(job.result()), inner(n)), 2e-3);
}

const reference::Oscillators polymer{1.5, {{1150, 40, 0.6}, {1730, 20, 0.9}, {2950, 60, 0.2}}};

/// `batch` copies of the polymer's absorbance on the device, and their n and k.
struct Measurement {
  Column x;
  Column absorbance;
  Job<double> job;
  Kokkos::View<double**, Kokkos::LayoutRight> k;
  KramersKronigPlan plan;

  template <class Light>
  Measurement(UniformGrid grid, int batch, const Light& light)
      : x(points_of(grid)),
        absorbance(Column::from(x.rows, 1, [&](int i, int) { return -std::log10(light(x(i))); })),
        job(absorbance, batch),
        k("k", batch, x.rows),
        plan(Device{}, grid) {}

  InversionReport invert(const OpticalSample& sample) {
    InversionOptions options;
    options.at_infinity = polymer.n_infinity;
    return plan.invert(sample, Attenuation::absorbance, job.k, {job.n, k}, options);
  }

  Column first_k() const { return Column(reference::download(Kokkos::subview(k, 0, Kokkos::ALL))); }

  void check(benchmark::State& state, const InversionReport& report) const {
    const Column found_n = job.result();
    const Column found_k = first_k();
    double error = report.verdict.is_wrong() ? 1 : 0;
    for (int i = 0; i < x.rows; ++i) {
      error = std::max(error, std::abs(std::complex(found_n(i), found_k(i)) - polymer(x(i))));
    }
    state.counters["iterations"] = report.spectra[0].iterations;
    report_error(state, error, 1e-3);
    report_transfers(state, bytes_of(job.k), bytes_of(job.n, k));
  }
};

/// 1.5 um on a plate of index 2.4, also as a multiple of one transform's time.
void film_versus(benchmark::State& state) {
  Measurement film({400, 0.04, 90001}, 1, [](double x) {
    return reference::film_transmittance(polymer(x), 1.5e-4 * x, 2.4);
  });
  const auto run = [&] { return film.invert(FilmSample{1.5e-6, 2.4}); };
  film.check(state, run());
  const Handover folder;
  hand_over(folder, {film.x, film.absorbance, film.job.result(), film.first_k()});
  const Job<double> one(film.first_k());
  KramersKronigPlan plan(Device{}, UniformGrid{400, 0.04, 90001});
  const Rival transforms{"100_transforms",
                         [&] { return 100 * best_seconds([&] { one.run(plan); }); }};
  hold_contest(state, run,
               {python_peer("scipy", "algorithms/kramers_kronig/film_peer.py",
                            std::string("1.5e-4 2.4 1.5") + Handover::argument + "/spectrum"),
                transforms});
}

void atr_image(benchmark::State& state, int spectra) {
  Measurement image({400, 2, 1801}, spectra,
                    [](double x) { return reference::reflectance(4, polymer(x), 45, 0.5); });
  InversionReport report;
  hold_contest(state, [&] { report = image.invert(AtrSample{4.0}); }, {});
  image.check(state, report);
}

template <class Real>
void add_alone(const std::string& type) {
  add_benchmark("alone/uniform/" + type,
                [](auto& state) { uniform_alone<Real>(state, fine_grid, 1, false); });
  add_benchmark("alone/uniform_with_plan/" + type,
                [](auto& state) { uniform_alone<Real>(state, fine_grid, 1, true); });
  add_benchmark("alone/uniform_batch/" + type, [](auto& state) {
    uniform_alone<Real>(state, {400, 2, 1801}, 1000, false);
  });
  add_benchmark("alone/silicon/" + type, with_cases([](auto& state, auto& cases) {
                  silicon<Real>(state, cases, 1, false);
                }));
  add_benchmark("alone/silicon_batch/" + type, with_cases([](auto& state, auto& cases) {
                  silicon<Real>(state, cases, 16, false);
                }));
}

}  // namespace

void add_benchmarks() {
  add_benchmark("versus/uniform", uniform_versus);
  add_benchmark("versus/silicon", with_cases([](auto& state, auto& cases) {
                  silicon<double>(state, cases, 1, true);
                }));
  add_benchmark("versus/film", film_versus);
  add_benchmark("alone/atr_image", [](auto& state) { atr_image(state, 1000); });
  add_alone<double>("double");
  add_alone<float>("float");
  add_benchmark(
      "alone/ten_million",
      [](auto& state) {
        uniform_alone<double>(state, {2450, 9e-5, 10'000'000}, 1, false);
      },
      Length::full_mode_only);
}

}  // namespace pairfold::perf
