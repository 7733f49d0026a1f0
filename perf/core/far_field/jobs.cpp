#include "jobs.hpp"

#include <numeric>

#include <pairfold/dislocation.hpp>
#include <pairfold/far_field.hpp>
#include <pairfold/io/npy.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/reference/transfer.hpp>
#include <pairfold/registration.hpp>

#include "algorithms/dislocation/copper_film.hpp"
#include "support/contest.hpp"

namespace pairfold::perf {
namespace {

using reference::download;
using reference::random_matrix;
using reference::upload;
using reference::upload_column;
using Table = reference::Matrix<double>;

int step_for(int count) { return std::max(count / 1024, 1); }

/// The error on a subset, over the largest of all the results.
double error_on_subset(const Table& all, int step, const Table& exact) {
  const auto peak = [](const Table& table) {
    const auto [low, high] = std::minmax_element(table.values.begin(), table.values.end());
    return std::max(-*low, *high);
  };
  return error_over_peak(all.every(step), exact) * peak(exact) / peak(all);
}

struct Coulomb {
  static constexpr bool linear_in_weight = true;

  KOKKOS_FUNCTION double operator()(Vec<double, 3> x, Weighted<double, 3> y) const {
    const double r2 = norm2(x - y.point);
    const double potential = y.weight * pairfold::rsqrt(r2);
    return r2 == 0 ? 0 : potential;
  }
};

}  // namespace

FarJob coulomb_job(int count, Charges where) {
  const int step = step_for(count);
  Table on_host = random_matrix<double>(count, 3, 1);
  for (int i = 0; where == Charges::on_a_sphere && i < count; ++i) {
    const double z = 2 * on_host(i, 2) - 1;
    const auto [sin, cos] = sincos_turns(on_host(i, 0));
    on_host(i, 0) = std::sqrt(1 - z * z) * cos;
    on_host(i, 1) = std::sqrt(1 - z * z) * sin;
    on_host(i, 2) = z;
  }
  const auto points = upload(on_host);
  const auto some = upload(on_host.every(step));
  const auto charges = upload_column(random_matrix<double>(count, 1, 2, -1, 1));
  const Kokkos::View<double*> found("found", count);
  const Kokkos::View<double*> exact("exact", some.extent(0));
  return {[=](double tolerance) {
            return approximate_sum(Device{}, Coulomb{}, rows<3>(points),
                                   weighted(rows<3>(points), charges), found, tolerance);
          },
          [=] {
            reduce(Device{}, Coulomb{}, rows<3>(some), weighted(rows<3>(points), charges), exact);
            return static_cast<double>(exact.size()) / count;
          },
          [=] { return error_on_subset(download(found), step, download(exact)); },
          bytes_of(points, charges),
          bytes_of(found),
          [=](const std::filesystem::path& folder) {
            const Table sums = download(exact);
            io::write_npy(folder / "points.npy", {3, points.extent(0)}, download(points).values);
            io::write_npy(folder / "charges.npy", {charges.size()}, download(charges).values);
            io::write_npy(folder / "exact.npy", {exact.size()}, sums.values);
            return error_over_peak(download(found).every(step), sums) *
                   reference::peak_of(sums.values);
          }};
}

std::function<Approximation(double tolerance)> neutral_cube(int count, bool periodic) {
  const auto points = upload(random_matrix<double>(count, 3, 1));
  Table weights = random_matrix<double>(count, 1, 2, -1, 1);
  const double mean = std::accumulate(weights.values.begin(), weights.values.end(), 0.0) / count;
  for (double& weight : weights.values) weight -= mean;
  const auto charges = upload_column(weights);
  const Kokkos::View<double*> found("found", count);
  FarFieldOptions options;
  if (periodic) options.period = {1, 1, 1};
  return [=](double tolerance) {
    return approximate_sum(Device{}, Coulomb{}, rows<3>(points), weighted(rows<3>(points), charges),
                           found, tolerance, options);
  };
}

FarJob kramers_kronig_job(int count) {
  const int step = step_for(count);
  Table x = random_matrix<double>(count, 1, 1, 0.1, 1);
  for (int i = 0; i < count; ++i) x(i) = (i > 0 ? x(i - 1) : 400) + x(i) * 6500 / count;
  const auto k = upload_column(Table::from(count, 1, [&](int i, int) {
    double sum = 0;
    for (int band = 1; band <= 20; ++band) sum += 1 / (1 + std::pow((x(i) - 400) / band - 170, 2));
    return sum;
  }));
  const Table some = x.every(step);
  const Kokkos::View<double*> found("found", count);
  const Kokkos::View<double*> exact("exact", some.rows);
  const auto transform = [=](const KramersKronigSettings& settings, Span<double, 1> n) {
    KramersKronigPlan plan(Device{}, Span<const double, 1>(x.values.data(), {count}), settings);
    return plan.real_part(k, n, {}, {{}, 0});
  };
  return {[=](double tolerance) {
            KramersKronigSettings settings;
            settings.tolerance = tolerance;
            return transform(settings, found);
          },
          [=] {
            KramersKronigSettings settings;
            if (step > 1) settings.output_points = {some.values.data(), {some.rows}};
            transform(settings, exact);
            return static_cast<double>(some.rows) / count;
          },
          [=] { return error_on_subset(download(found), step, download(exact)); }, bytes_of(k),
          bytes_of(found)};
}

// The direct run takes every node too, since their mean is part of the result.
FarJob traction_job(const std::filesystem::path& cases, int side) {
  const auto segments = upload(copper_film(cases));
  using Faces = Kokkos::View<double**, Kokkos::LayoutRight>;
  const Faces found("found", 2 * side * side, 3);
  const Faces exact("exact", 2 * side * side, 3);
  const auto sum = [=](double tolerance, Span<double, 2> faces) {
    const Span<double, 3> top(faces.data(), {side, side, 3}, faces.reach());
    const Span<double, 3> bottom(faces.data() + top.size(), top.extents(), faces.reach());
    return film_tractions(Device{}, film, segments, {}, copper, top, bottom, {{}, {}, tolerance});
  };
  return {[=](double tolerance) { return sum(tolerance, found); },
          [=] { return sum(0, exact).work; },
          [=] { return error_over_peak(download(found), download(exact)); }, bytes_of(segments),
          bytes_of(found)};
}

// An E-step has no subset that gives the same sums, so its direct run takes all the points.
FarJob estep_job(int count, double narrowing) {
  const auto x = upload(random_matrix<double>(count, 3, 1));
  const auto y = upload(random_matrix<double>(count, 3, 2));
  const Kokkos::View<double*> found("found", count);
  const Kokkos::View<double*> exact("exact", count);
  const Kokkos::View<double*> pt1("pt1", count);
  const Kokkos::View<double**> px("px", count, 3);
  const auto step = [=](double tolerance, Span<double, 1> p1) {
    const double sigma2 = narrowing * narrowing / 6;
    return cpd_estep(Device{}, x, {}, y, sigma2, p1, pt1, px, {{}, 0.1, tolerance}).approximation;
  };
  return {[=](double tolerance) { return step(tolerance, found); },
          [=] { return step(0, exact).work; },
          [=] { return error_over_peak(download(found), download(exact)); }, bytes_of(x, y),
          bytes_of(found, pt1, px)};
}

}  // namespace pairfold::perf
