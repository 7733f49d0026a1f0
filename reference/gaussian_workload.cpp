#include <pairfold/reduce.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

template <class Real>
struct Gaussian {
  Real gamma;

  KOKKOS_FUNCTION Real operator()(Vec<Real, 3> x, Weighted<Real, 3> y) const {
    return y.weight * pairfold::exp(-gamma * norm2(x - y.point));
  }
};

template <class Real>
Workload make_gaussian(int points) {
  constexpr Real gamma = 7;
  const auto x = random_matrix<Real>(points, 3, 1);
  const auto y = random_matrix<Real>(points, 3, 2);
  const auto weights = random_matrix<Real>(points, 1, 3);
  const Kokkos::View<Real*> sums("sums", points);

  Workload work;
  work.title = titled<Real>("Gaussian sum", squared(points));
  work.pairs = 1.0 * points * points;
  work.input_bytes = bytes_in<Real>(7 * points);
  work.output_bytes = bytes_in<Real>(points);
  work.run = [sums, targets = upload(x), sources = upload(y), factors = upload_column(weights),
              options = WithWorkspace<Options>{}] {
    reduce(Device{}, Gaussian<Real>{gamma}, rows<3>(targets), weighted(rows<3>(sources), factors),
           sums, Sum{}, options);
  };
  work.run_plain = [=](Loop loop, int step) {
    return 1.0 * gaussian_sum(x.every(step), y, weights, gamma, loop).rows / points;
  };
  work.error = [=] {
    return error_over_peak(download(sums).every(checked_step),
                           gaussian_sum(Matrix<double>(x.every(checked_step)), Matrix<double>(y),
                                        Matrix<double>(weights), double{gamma}, Loop::serial));
  };
  work.error_limit = by_precision<Real>(1e-6, 1e-13);
  work.result = [=] { return beside(x, download(sums)); };
  work.result_columns = {"x", "y", "z", "sum"};
  return work;
}

}  // namespace

Workload gaussian_workload(Precision precision, int points) {
  return precision == Precision::float32 ? make_gaussian<float>(points)
                                         : make_gaussian<double>(points);
}

}  // namespace pairfold::reference
