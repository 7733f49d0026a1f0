#include <pairfold/reference/alignment.hpp>

#include <pairfold/registration.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {

Workload alignment_workload(Precision precision, int points) {
  const Matrix<double> moving = lumpy_surface(points, 1);
  const Matrix<double> fixed = mapped(moving, rotation_about(1, 2, 2, 30), 0.5);
  const Kokkos::View<double**> moved("moved", points, 3);
  const auto iterations = std::make_shared<int>(1);
  WithWorkspace<RegistrationOptions> options;
  options.classic = true;
  options.tolerance = 1e-4;
  options.float_pairs = precision == Precision::float32;

  Workload work;
  const auto title = options.float_pairs ? titled<float> : titled<double>;
  work.title = title("Rigid CPD", std::to_string(points) + " points");
  work.pairs = 1.0 * points * points;
  work.input_bytes = bytes_in<double>(6 * points);
  work.output_bytes = bytes_in<double>(3 * points);
  work.run = [=, x = upload(fixed), y = upload(moving)] {
    *iterations = register_points(Device{}, x, {}, y, moved, options).iterations;
  };
  work.run_plain = [=](Loop, int step) {
    const Matrix<double> some = fixed.every(step);
    const auto weights = Matrix<double>::from(some.rows, 1, [](int, int) { return 1; });
    return 1.0 * cpd_estep(some, weights, moving, 0.1, 0).pt1.rows / points / *iterations;
  };
  work.result = [=] { return download(moved); };
  work.result_columns = {"x", "y", "z"};
  work.error = [=] { return error_over_peak(download(moved), fixed); };
  work.error_limit = 1e-5;
  return work;
}

}  // namespace pairfold::reference
