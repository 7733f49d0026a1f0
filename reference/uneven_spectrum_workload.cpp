#include <pairfold/kramers_kronig.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

/// n - n_inf between the samples, from the textbook integral of each straight piece.
Matrix<double> plain_linear_rule(const Matrix<double>& x, const Matrix<double>& k,
                                 const Matrix<double>& poles) {
  return Matrix<double>::from(poles.rows, 1, [&](int i, int) {
    double sum = 0;
    for (int j = 0; j + 1 < x.rows; ++j) {
      const double slope = (k(j + 1) - k(j)) / (x(j + 1) - x(j));
      for (const double w : {poles(i), -poles(i)}) {
        sum += (k(j) + slope * (w - x(j))) * std::log(std::abs((x(j + 1) - w) / (x(j) - w))) +
               k(j + 1) - k(j);
      }
    }
    return sum / M_PI;
  });
}

template <class Real>
Workload make_uneven_spectrum(int samples) {
  const auto along = [samples](double i) { return i / (samples - 1); };
  const auto axis = [&](double i) { return 400 * std::pow(10, along(i)); };
  const auto x = Matrix<double>::from(samples, 1, [&](int i, int) { return axis(i); });
  const auto poles =
      Matrix<double>::from(samples - 1, 1, [&](int i, int) { return axis(i + 0.4); });
  const auto k = Matrix<double>::from(
      samples, 1, [&](int i, int) { return std::pow(std::sin(3 * M_PI * along(i)), 2); });
  const Kokkos::View<Real*> shift("n - n_inf", poles.rows);
  WithWorkspace<KramersKronigOptions> options;
  options.at_infinity = 0;
  KramersKronigSettings settings;
  settings.output_points = {poles.values.data(), {poles.rows}};
  const auto plan = std::make_shared<KramersKronigPlan>(
      Device{}, Span<const double, 1>(x.values.data(), {samples}), settings);

  Workload work;
  work.title = titled<Real>("Kramers-Kronig", std::to_string(samples) + " uneven points");
  work.pairs = 1.0 * poles.rows * poles.rows;
  work.input_bytes = work.output_bytes = bytes_in<Real>(samples);
  work.run = [plan, shift, options, extinction = upload_column(Matrix<Real>(k))] {
    plan->real_part(extinction, shift, {}, options);
  };
  work.run_plain = [=](Loop, int step) {
    return 1.0 * plain_linear_rule(x, k, poles.every(step)).rows / poles.rows;
  };
  work.error = [=] {
    return error_over_peak(download(shift).every(checked_step),
                           plain_linear_rule(x, k, poles.every(checked_step)));
  };
  work.error_limit = by_precision<Real>(1e-5, 1e-10);
  work.result = [=] { return beside(poles, download(shift)); };
  work.result_columns = {"x", "n_minus_n_inf"};
  return work;
}

}  // namespace

Workload uneven_spectrum_workload(Precision precision, int samples) {
  return precision == Precision::float32 ? make_uneven_spectrum<float>(samples)
                                         : make_uneven_spectrum<double>(samples);
}

}  // namespace pairfold::reference
