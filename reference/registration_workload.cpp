#include <pairfold/registration.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

template <class Real>
Workload make_registration(int points) {
  constexpr double sigma2 = 0.02;
  const auto fixed = random_matrix<Real>(points, 3, 1);
  const auto weights = random_matrix<Real>(points, 1, 2);
  const auto moving = random_matrix<Real>(points, 3, 3);
  const Kokkos::View<Real*> p1("p1", points);
  const Kokkos::View<Real*> pt1("pt1", points);
  const Kokkos::View<Real**> px("px", points, 3);

  Workload work;
  work.title = titled<Real>("CPD E-step", squared(points));
  work.pairs = 1.0 * points * points;
  work.input_bytes = bytes_in<Real>(7 * points);
  work.output_bytes = bytes_in<Real>(5 * points);
  work.run = [=, x = upload(fixed), factors = upload_column(weights), y = upload(moving),
              options = WithWorkspace<EStepOptions>{}] {
    pairfold::cpd_estep(Device{}, x, factors, y, sigma2, p1, pt1, px, options);
  };
  work.run_plain = [=](Loop, int step) {
    return 1.0 * cpd_estep(fixed.every(step), weights.every(step), moving, sigma2, 0).pt1.rows /
           points;
  };
  work.result = [=] { return beside(download(p1), download(px)); };
  work.result_columns = {"p1", "px_x", "px_y", "px_z"};
  work.error = [=, result = work.result] {
    const EStep<double> plain = cpd_estep(Matrix<double>(fixed), Matrix<double>(weights),
                                          Matrix<double>(moving), sigma2, 0);
    return error_over_peak(result(), beside(plain.p1, plain.px));
  };
  work.error_limit = by_precision<Real>(1e-4, 1e-12);
  return work;
}

}  // namespace

Workload registration_workload(Precision precision, int points) {
  return precision == Precision::float32 ? make_registration<float>(points)
                                         : make_registration<double>(points);
}

}  // namespace pairfold::reference
