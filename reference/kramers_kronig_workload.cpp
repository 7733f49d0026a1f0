#include <pairfold/kramers_kronig.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

double oscillator(double x) {
  constexpr double centre = 2800;
  constexpr double half_width = 25;
  const auto lorentzian = [&](double offset) { return 1 / (1 + std::pow(offset / half_width, 2)); };
  return 0.01 * (lorentzian(x - centre) - lorentzian(x + centre));
}

template <class Real>
Workload make_kramers_kronig(int samples) {
  const UniformGrid grid{2450, 900.0 / (samples - 1), samples};
  const auto x =
      Matrix<double>::from(samples, 1, [&](int i, int) { return grid.start + i * grid.step; });
  const auto k = Matrix<double>::from(samples, 1, [&](int i, int) { return oscillator(x(i)); });
  const Kokkos::View<Real*> shift("n - n_inf", samples);
  WithWorkspace<KramersKronigOptions> options;
  options.at_infinity = 0;
  KramersKronigSettings settings;
  settings.rule = KramersKronigRule::corrected;
  settings.allow_fft = false;  // this workload is the sum over pairs
  const auto plan = std::make_shared<KramersKronigPlan>(Device{}, grid, settings);

  Workload work;
  work.title = titled<Real>("Kramers-Kronig", std::to_string(samples) + " points");
  work.pairs = 1.0 * samples * samples;
  work.input_bytes = work.output_bytes = bytes_in<Real>(samples);
  work.run = [plan, shift, options, extinction = upload_column(Matrix<Real>(k))] {
    plan->real_part(extinction, shift, {}, options);
  };
  work.run_plain = [=](Loop, int step) {
    return 1.0 * kramers_kronig(grid.start, grid.step, k, step).rows / samples;
  };
  work.error = [=] {
    return error_over_peak(download(shift).every(checked_step),
                           kramers_kronig(grid.start, grid.step, k, checked_step));
  };
  work.error_limit = by_precision<Real>(1e-4, 1e-9);
  work.result = [=] { return beside(beside(x, k), download(shift)); };
  work.result_columns = {"x", "k", "n_minus_n_inf"};
  return work;
}

}  // namespace

Workload kramers_kronig_workload(Precision precision, int samples) {
  return precision == Precision::float32 ? make_kramers_kronig<float>(samples)
                                         : make_kramers_kronig<double>(samples);
}

}  // namespace pairfold::reference
