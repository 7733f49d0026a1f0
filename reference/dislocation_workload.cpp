#include <pairfold/dislocation.hpp>

#include "workload_parts.hpp"

namespace pairfold::reference {
namespace {

template <class Real>
Workload make_dislocation(int count, Communicator* ranks) {
  constexpr double box = 1e4;
  constexpr Material copper{54.6e9, 0.324, 6};
  const auto points = random_matrix<Real>(count, 3, 1, 0, box);
  auto segments = random_matrix<Real>(count, 9, 2, -1, 1);
  for (int j = 0; j < count; ++j) {
    for (int d = 0; d < 3; ++d) {
      segments(j, d) = static_cast<Real>(box * (segments(j, d) + 1) / 2);
      segments(j, d + 3) = static_cast<Real>(segments(j, d) + box / 20 * segments(j, d + 3));
    }
  }
  const Kokkos::View<Real**> stress("stress", count, 6);
  const auto plain = [=, all = Matrix<double>(points), lines = Matrix<double>(segments)](Loop loop,
                                                                                         int step) {
    return segment_stress(all.every(step), lines, copper, loop);
  };

  WithWorkspace<DislocationOptions> options;
  options.communicator = ranks;

  Workload work;
  work.title = titled<Real>("Segment stress", squared(count));
  work.pairs = 1.0 * count * count;
  work.input_bytes = bytes_in<Real>(12 * count);
  work.output_bytes = bytes_in<Real>(6 * count);
  work.run = [=, x = upload(points), lines = upload(segments)] {
    pairfold::segment_stress(Device{}, x, lines, {copper.mu, copper.nu, copper.core}, stress,
                             options);
  };
  work.run_plain = [=](Loop loop, int step) { return 1.0 * plain(loop, step).rows / count; };
  work.error = [=] {
    return error_over_peak(download(stress).every(checked_step), plain(Loop::serial, checked_step));
  };
  work.error_limit = by_precision<Real>(5e-3, 1e-11);
  work.result = [=] { return beside(points, download(stress)); };
  work.result_columns = {"x", "y", "z", "sxx", "syy", "szz", "sxy", "syz", "sxz"};
  return work;
}

}  // namespace

Workload dislocation_workload(Precision precision, int segments, Communicator* ranks) {
  return precision == Precision::float32 ? make_dislocation<float>(segments, ranks)
                                         : make_dislocation<double>(segments, ranks);
}

}  // namespace pairfold::reference
