// A copper network of 5,930 segments as a film: its tractions, image stress and forces.
#include <pairfold/dislocation.hpp>

#include <cstring>

#include <pairfold/reference/plain_loops.hpp>
#include <pairfold/reference/transfer.hpp>

#include "copper_film.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

using Table = reference::Matrix<double>;
using reference::download;
using reference::Loop;

constexpr int side = 256;
constexpr int nodes = side * side;

/// The top's nodes, and then the bottom's.
Table face_points() {
  return Table::from(2 * nodes, 3, [](int at, int axis) {
    const int j = at % nodes / side;
    return std::array<double, 3>{at % side * box / side, j * box / side,
                                 at < nodes ? box / 2 : -box / 2}[axis];
  });
}

Table plain_stress(const Table& points, const Table& segments, Loop loop) {
  return segment_stress(points, segments, {copper.mu, copper.nu, copper.core}, loop);
}

template <class Real>
auto on_device(const Table& table) {
  return reference::upload(reference::Matrix<Real>(table));
}

template <class Real>
double by_precision(double in_float, double in_double) {
  return sizeof(Real) == sizeof(float) ? in_float : in_double;
}

/// The plain loops run on every 16th point, and their times are scaled.
template <class Real>
void tractions(benchmark::State& state, const Table& network, const DislocationOptions& options) {
  const auto segments = on_device<Real>(network);
  const auto points = on_device<Real>(face_points());
  const Kokkos::View<Real***> top("top", side, side, 3);
  const Kokkos::View<Real***> bottom("bottom", side, side, 3);
  const Kokkos::View<Real**> stress("stress", 2 * nodes, 6);
  const Table some = face_points().every(16);
  const auto plain = [&](Loop loop) {
    return [&, loop] { return 16 * once_seconds([&] { plain_stress(some, network, loop); }); };
  };
  const auto bare = [&] { segment_stress(Device{}, points, segments, copper, stress, options); };
  hold_contest(state,
               [&] { film_tractions(Device{}, film, segments, {}, copper, top, bottom, options); },
               {{"stress", [&] { return once_seconds(bare); }},
                {"openmp", plain(Loop::openmp)},
                {"fast_math", plain(Loop::fast_math)}});
  report_transfers(state, bytes_of(segments), bytes_of(top, bottom));

  // Differences between nodes are free of the mean.
  const Table expected = plain_stress(face_points().block(0, side, 0, 3), network, Loop::openmp);
  const Table found(download(top));
  const auto found_steps =
      Table::from(side, 3, [&](int i, int c) { return found(i, c) - found(0, c); });
  const auto expected_steps = Table::from(side, 3, [&](int i, int c) {
    const int component = std::array<int, 3>{5, 4, 2}[c];
    return expected(i, component) - expected(0, component);
  });
  report_error(state, error_over_peak(found_steps, expected_steps),
               by_precision<Real>(5e-3, 1e-10));
}

/// Runs from the start of the region that follows the tractions in FreeFilm::solve.
Kokkos::Timer& image_timer() {
  static Kokkos::Timer timer;
  return timer;
}

/// The image solve is too short to be found as the difference of two times.
template <class Real>
void image_solve(benchmark::State& state, const Table& network, const DislocationOptions& options) {
  const auto segments = on_device<Real>(network);
  const Kokkos::View<Real***> face("face", side, side, 3);
  const Kokkos::View<Real***> other("other", side, side, 3);
  FreeFilm free_film(Device{}, film, copper, {side, side});
  Kokkos::Tools::Experimental::set_push_region_callback([](const char* name) {
    if (std::strcmp(name, "pairfold::FreeFilm::image") != 0) return;
    Device{}.fence();
    image_timer().reset();
  });
  double image = std::numeric_limits<double>::infinity();
  double bare = image;
  const auto solve = [&] {
    free_film.solve(segments, {}, options);
    image = std::min(image, image_timer().seconds());
  };
  const auto only_tractions = [&] {
    return bare = std::min(bare, once_seconds([&] {
                             film_tractions(Device{}, film, segments, {}, copper, face, other,
                                            options);
                           }));
  };
  hold_contest(state, solve, {{"tractions", only_tractions}});
  Kokkos::Tools::Experimental::set_push_region_callback(nullptr);
  state.counters["image_percent"] = 100 * image / bare;
  state.counters["peak_MB"] = peak_megabytes();
  report_transfers(state, bytes_of(segments), 0);

  // Lines that keep clear of the faces leave only Nyquist's modes at the nodes, so a smoothed
  // traction must vanish.
  const auto inner = on_device<Real>(Table::from(
      200, 9, [&](int j, int c) { return network(j, c) * (c == 2 || c == 5 ? 0.7 : 1); }));
  free_film.solve(inner, {}, options);
  film_tractions(Device{}, film, inner, {}, copper, face, other, options);
  const Kokkos::View<Real***> plane("plane", side, side, 6);
  free_film.stress_on_plane(FilmStress::image, box / 2, plane, options);
  const Table cancelling(download(plane));
  const Table traction(download(face));
  const auto smoothed = [](const Table& table, int column, double sign) {
    return Table::from(nodes - side - 1, 1, [&](int at, int) {
      const int next = at % side + 1 < side ? at + 1 : at + 1 - side;
      return sign * (table(at, column) + table(next, column) + table(at + side, column) +
                     table(next + side, column));
    });
  };
  report_error(state, error_over_peak(smoothed(cancelling, 2, -1), smoothed(traction, 2, 1)),
               by_precision<Real>(1e-5, 1e-12));
}

/// Checked on one segment by the midpoint rule, in steps far below the core radius.
template <class Real>
void forces(benchmark::State& state, const Table& network, const DislocationOptions& options) {
  const Table exact = Table(reference::Matrix<Real>(network));
  const auto segments = on_device<Real>(network);
  const Kokkos::View<Real**> result("forces", network.rows, 6);
  hold_contest(state, [&] { segment_forces(Device{}, segments, copper, {}, result, options); }, {});
  report_transfers(state, bytes_of(segments), bytes_of(result));

  constexpr int steps = 20000;
  const auto chord = [&](int d) { return exact(0, d % 3 + 3) - exact(0, d % 3); };
  const Table s = plain_stress(
      Table::from(steps, 3,
                  [&](int i, int d) { return exact(0, d) + chord(d) * (i + 0.5) / steps; }),
      exact, Loop::openmp);
  const auto pull = [&](int i, int d) {
    constexpr int component[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};
    const int* row = component[d % 3];
    return s(i, row[0]) * exact(0, 6) + s(i, row[1]) * exact(0, 7) + s(i, row[2]) * exact(0, 8);
  };
  const auto expected = Table::from(1, 3, [&](int, int d) {
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
      sum +=
          (1 - (i + 0.5) / steps) * (pull(i, d + 1) * chord(d + 2) - pull(i, d + 2) * chord(d + 1));
    }
    return sum / steps;
  });
  report_error(state, error_over_peak(download(result).block(0, 1, 0, 3), expected),
               by_precision<Real>(1e-3, 1e-5));
}

/// The cell that repeats in three directions, beside the exact forces with one ring of images in x
/// and y.
void periodic_forces(benchmark::State& state, const Table& network,
                     const DislocationOptions& given) {
  const auto segments = on_device<double>(network);
  const Kokkos::View<double**> found("found", network.rows, 6);
  const Kokkos::View<double**> exact("exact", network.rows, 6);
  const auto sum = [&](const Periodicity& periodic, double tolerance, const auto& forces) {
    DislocationOptions options = given;
    options.periodic = periodic;
    options.tolerance = tolerance;
    segment_forces(Device{}, segments, copper, {}, forces, options);
  };
  const Periodicity cell = Periodicity::of_cell(box, box, box);
  const Rival ring{"one_ring", [&] { return once_seconds([&] { sum({box, box, 1}, 0, exact); }); }};
  const Rival fully{"exact", [&] { return once_seconds([&] { sum(cell, 0, exact); }); }};
  hold_contest(state, [&] { sum(cell, 1e-4, found); }, {ring, fully});
  sum(cell, 0, exact);
  report_transfers(state, bytes_of(segments), bytes_of(found));
  report_error(state, error_over_peak(download(found), download(exact)), 1e-4);
}

using Case = void (*)(benchmark::State&, const Table&, const DislocationOptions&);

void add(const std::string& name, Case run, Length length = Length::full_mode_only) {
  const auto body = [run](benchmark::State& state, const std::string& cases) {
    Workspace workspace;
    DislocationOptions options;
    options.workspace = &workspace;
    run(state, copper_film(cases), options);
  };
  add_benchmark(name, with_cases(body), length);
}

}  // namespace

void add_benchmarks() {
  add("image_solve/double", image_solve<double>);
  add("image_solve/float", image_solve<float>);
  add("tractions/double", tractions<double>);
  add("tractions/float", tractions<float>);
  add("forces/double", forces<double>, Length::brief);
  add("periodic_forces/double", periodic_forces);
  add("forces/float", forces<float>, Length::brief);
}

}  // namespace pairfold::perf
