// Periodic sums against known constants, closed forms and Ewald's plain loops.
#include <complex>

#include <pairfold/formula.hpp>
#include <pairfold/kernel_sums.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

using Charge = Weighted<double, 3>;

template <class Formula, class Target, class Source>
auto periodic_sums(const Formula& formula, const std::vector<Target>& targets,
                   const std::vector<Source>& sources, const Period& period, double tolerance,
                   Route route = Route::cheapest, FarFieldPlan* plan = nullptr) {
  const Items<decltype(detail::evaluate(formula, Target{}, Source{}, {}))> out("out",
                                                                               targets.size());
  detail::far_field::Terms terms{tolerance};
  terms.period = detail::far_field::period_of(period);
  terms.route = route;
  const Approximation report =
      detail::approximate_within(detail::Call("pairfold::test"), Device{}, formula,
                                 on_device(targets), on_device(sources), out, terms, plan, {});
  EXPECT_EQ(report.method, Method::far_field);
  EXPECT_LE(report.error, std::max(tolerance, 1e-11));
  return as_rows(on_host(out));
}

/// Ions one apart that alternate in sign, with `counts` of them along the axes.
std::vector<Charge> salt(const Vec<int, 3>& counts) {
  std::vector<Charge> ions;
  for (int i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
    const Vec<int, 3> cell{i % counts[0], i / counts[0] % counts[1], i / (counts[0] * counts[1])};
    ions.push_back({{1.0 * cell[0], 1.0 * cell[1], 1.0 * cell[2]},
                    1.0 - 2 * ((cell[0] + cell[1] + cell[2]) % 2)});
  }
  return ions;
}

std::vector<Point3> places_of(const std::vector<Charge>& charges) {
  std::vector<Point3> places;
  places.reserve(charges.size());
  for (const Charge& charge : charges) places.push_back(charge.point);
  return places;
}

void expect_madelung(const Vec<int, 3>& counts, double constant, double tolerance) {
  const std::vector<Charge> ions = salt(counts);
  const Items<double> out("out", ions.size());
  FarFieldOptions options;
  for (int d = 0; d < 3; ++d) options.period[d] = counts[d] > 1 ? counts[d] : 0;
  approximate_sum(Device{}, Coulomb{}, on_device(places_of(ions)), on_device(ions), out, tolerance,
                  options);
  const std::vector<double> potentials = on_host(out);
  for (std::size_t i = 0; i < ions.size(); ++i) {
    ASSERT_NEAR(-potentials[i] / ions[i].weight, constant, std::max(tolerance, 1e-11) * constant);
  }
}

TEST(PeriodicSum, GivesMadelungsConstants) {
  expect_madelung({2, 2, 2}, 1.747564594633182, 1e-9);
  expect_madelung({4, 2, 6}, 1.747564594633182, 1e-5);
  expect_madelung({2, 1, 4}, 1.615542626712825, 0);
  expect_madelung({1, 1000, 1}, 2 * std::log(2.0), 0);
}

/// In a box of these sides, with no net charge. Every third is given in another cell.
std::vector<Charge> neutral_charges(int count, const Point3& sides, const Period& period,
                                    Cloud cloud = Cloud::uniform) {
  std::vector<Charge> charges = with_weights<Charge>(cloud_of(cloud, count, 3, 4), 5);
  double net = 0;
  for (const Charge& charge : charges) net += charge.weight;
  for (int j = 0; j < count; ++j) {
    charges[j].weight -= net / count;
    for (int d = 0; d < 3; ++d)
      charges[j].point[d] = charges[j].point[d] * sides[d] + (j % 3 == d ? -2 * period[d] : 0);
  }
  return charges;
}

/// Ewald's sum over the nearest images, leaving out a charge at the point itself.
double screened_potential(const Point3& x, const std::vector<Charge>& charges,
                          const Point3& period) {
  const double alpha = 10 / std::min({period[0], period[1], period[2]});
  double potential = 0;
  for (const Charge& charge : charges) {
    const double r = std::sqrt(norm2(
        Point3::from([&](int d) { return std::remainder(x[d] - charge.point[d], period[d]); })));
    potential += charge.weight * (r == 0 ? -2 * alpha / std::sqrt(pi) : std::erfc(alpha * r) / r);
  }
  return potential;
}

/// The potential within conducting walls, at the first few charges.
Matrix<double> ewald_at_first(int count, const std::vector<Charge>& charges, const Point3& period) {
  const double alpha = 10 / std::min({period[0], period[1], period[2]});
  auto sums = Matrix<double>::from(
      count, 1, [&](int i, int) { return screened_potential(charges[i].point, charges, period); });
  const auto last =
      Vec<int, 3>::from([&](int d) { return static_cast<int>(4.5 * alpha * period[d] / pi); });
  std::vector<std::complex<double>> phases(charges.size());
  std::vector<std::complex<double>> steps;
  steps.reserve(charges.size());
  for (const Charge& charge : charges)
    steps.push_back(std::polar(1.0, 2 * pi * charge.point[2] / period[2]));
  for (int a = -last[0]; a <= last[0]; ++a) {
    for (int b = -last[1]; b <= last[1]; ++b) {
      Point3 k{2 * pi * a / period[0], 2 * pi * b / period[1], 0};
      for (std::size_t j = 0; j < charges.size(); ++j)
        phases[j] = std::polar(1.0, dot(k, charges[j].point));
      for (int c = 0; c <= last[2]; ++c, k[2] += 2 * pi / period[2]) {
        std::complex<double> factor = 0;
        for (std::size_t j = 0; j < charges.size(); ++j) factor += charges[j].weight * phases[j];
        const double green = norm2(k) == 0
                                 ? 0
                                 : (c == 0 ? 4 : 8) * pi / (period[0] * period[1] * period[2]) *
                                       std::exp(-norm2(k) / (4 * alpha * alpha)) / norm2(k);
        for (int i = 0; i < count; ++i) sums(i) += green * std::real(factor * std::conj(phases[i]));
        for (std::size_t j = 0; j < charges.size(); ++j) phases[j] *= steps[j];
      }
    }
  }
  return sums;
}

/// Over the largest of all the sums.
double error_at_first(const Matrix<double>& sums, const Matrix<double>& expected) {
  double peak = 0;
  double error = 0;
  for (const double sum : sums.values) peak = std::max(peak, std::abs(sum));
  for (std::size_t at = 0; at < expected.values.size(); ++at)
    error = std::max(error, std::abs(sums.values[at] - expected.values[at]));
  return error / peak;
}

TEST(PeriodicSum, AgreesWithEwaldInAnyCell) {
  for (const auto& [sides, cloud] : {std::pair{Point3{2, 2, 2}, Cloud::uniform},
                                     {{1, 1.4, 2.3}, Cloud::uniform},
                                     {{1, 1, 1}, Cloud::clustered}}) {
    const Period period{sides[0], sides[1], sides[2]};
    const std::vector<Charge> charges = neutral_charges(4000, sides, period, cloud);
    const auto sums =
        periodic_sums(Coulomb{}, places_of(charges), charges, period, 1e-4, Route::regular);
    EXPECT_LE(error_at_first(sums, ewald_at_first(300, charges, sides)), 1e-4);
  }
}

TEST(PeriodicSum, AFewChargesMeetEveryTolerance) {
  for (const int count : {2, 3, 8, 40}) {
    if (count != 8 && !backends::runs_on_host<Device>) continue;  // the work is the host's
    const std::vector<Charge> charges = neutral_charges(count, {1, 1, 1}, {1, 1, 1});
    const Matrix<double> expected = ewald_at_first(count, charges, {1, 1, 1});
    for (const double tolerance : {1e-2, 1e-3, 1e-4, 1e-5, 1e-6}) {
      EXPECT_LE(error_over_peak(
                    periodic_sums(Coulomb{}, places_of(charges), charges, {1, 1, 1}, tolerance),
                    expected),
                tolerance);
    }
  }
}

// Both faces of the cell are given, and the rounding of each image differs.
TEST(PeriodicSum, APointOnAnImageOfASourceIsOnThatSource) {
  const auto in_angstroms = [](std::vector<Charge> ions) {
    for (Charge& ion : ions) ion.point = 2.82 * ion.point + Point3{0.1, 0.2, -0.7};
    return ions;
  };
  const std::vector<Charge> sites = in_angstroms(salt({5, 3, 3}));
  const auto expected = Matrix<double>::from(
      45, 1, [&](int i, int) { return -1.747564594633182 / 2.82 * sites[i].weight; });
  const Period cell{5.64, 5.64, 5.64};
  EXPECT_LE(error_over_peak(periodic_sums(Coulomb{}, places_of(sites),
                                          in_angstroms(salt({2, 2, 2})), cell, 1e-4),
                            expected),
            1e-4);
  std::vector<Charge> halves = in_angstroms(salt({4, 2, 2}));
  for (Charge& ion : halves) ion.weight /= 2;
  EXPECT_LE(
      error_over_peak(periodic_sums(Coulomb{}, places_of(sites), halves, cell, 1e-4), expected),
      1e-4);
}

TEST(PeriodicSum, MayVanishBySymmetry) {
  const std::vector<Point3> between{{0.5, 0.5, 0.5}, {1.5, 0.5, 0.2}};
  for (const double tolerance : {1e-3, 1e-6}) {
    EXPECT_LT(reference::peak_of(
                  periodic_sums(Coulomb{}, between, salt({2, 2, 2}), {2, 2, 2}, tolerance).values),
              tolerance / 100);
  }
}

// Far enough apart, the copies of a slab add only the field of its dipole moment.
TEST(PeriodicSum, AgreesWithEwaldInASlab) {
  for (const double height : {0.05, 2.5}) {
    const Period period{1, 1.2, 0};
    const std::vector<Charge> charges = neutral_charges(400, {1, 1.2, height}, period);
    const Point3 cell{1, 1.2, height + 4};
    Matrix<double> expected = ewald_at_first(400, charges, cell);
    for (int i = 0; i < expected.rows; ++i) {
      for (const Charge& charge : charges) {
        expected(i) -= 2 * pi / (cell[0] * cell[1] * cell[2]) * charge.weight *
                       std::pow(charges[i].point[2] - charge.point[2], 2);
      }
    }
    EXPECT_LE(error_over_peak(periodic_sums(Coulomb{}, places_of(charges), charges, period, 1e-7),
                              expected),
              1e-7);
  }
}

// The kernel is odd, so the weights need not cancel.
TEST(PeriodicSum, ARowOfVorticesIsACotangent) {
  const Matrix<double> points = random_matrix<double>(1500, 2, 1, -1.5, 1.5);
  const auto vortices = with_weights<Vortex>(points, 2, 0);
  std::vector<Complex<double>> expected(points.rows);
  for (int i = 0; i < points.rows; ++i) {
    for (int j = 0; j < points.rows; ++j) {
      const std::complex<double> z(points(i, 0) - points(j, 0), points(i, 1) - points(j, 1));
      if (i != j)
        expected[i] += vortices[j].weight * Complex<double>(pi / 3 / std::tan(pi / 3 * z));
    }
  }
  const auto sums = periodic_sums(Cauchy{}, rows_as<Vec<double, 2>>(points), vortices, {3, 0, 0},
                                  1e-6, Route::regular);
  EXPECT_LE(error_over_peak(sums, as_rows(expected)), 1e-6);
}

TEST(PeriodicSum, KeepsTheMeanOfAKernelThatFades) {
  const std::vector<Charge> one{{{0.3, 0.2, 0.1}, 1}};
  // Lennard-Jones and Ingham's sums for the cubic lattice, and twice zeta(3/2).
  EXPECT_NEAR(periodic_sums(Screened{0, 6}, places_of(one), one, {1, 1, 1}, 1e-7)(0),
              8.40192397482754, 1e-6);
  EXPECT_NEAR(periodic_sums(Screened{0, 4}, places_of(one), one, {1, 1, 1}, 1e-6)(0), 16.5323159598,
              2e-5);
  EXPECT_NEAR(periodic_sums(Screened{0, 1.5}, places_of(one), one, {0, 1, 0}, 1e-9)(0),
              5.224750697370977, 5e-9);
  // A screening length of a hundred cells: twice the sum of exp(-n / 100) / n.
  EXPECT_NEAR(periodic_sums(Screened{0.01, 1}, places_of(one), one, {0, 0, 1}, 1e-9)(0),
              -2 * std::log(1 - std::exp(-0.01)), 1e-8);
}

// By Poisson's formula, so wide a Gaussian sums to its integral.
TEST(PeriodicSum, ResolvesAGaussianOfAnyWidth) {
  const auto point = upload(Matrix<double>(1, 2));
  const Kokkos::View<double*> sum("sum", 1);
  for (const double sigma : {1.3, 2.0, 30.0}) {
    radial_sum(Device{}, RadialKernel::gaussian(sigma), point, point, {}, sum,
               {{}, 1e-10, nullptr, {1, 1, 0}});
    EXPECT_NEAR(download(sum)(0) / (2 * pi * sigma * sigma), 1, 1e-10);
  }
}

TEST(PeriodicSum, WaitsForAKernelThatFadesLate) {
  const std::vector<Charge> one{{{}, 1}};
  EXPECT_NEAR(periodic_sums(Screened{1e-5, 0}, places_of(one), one, {1, 0, 0}, 1e-3)(0) / 2e5, 1,
              1e-3);
}

TEST(PeriodicSum, GivesGradientsForSeveralColumns) {
  const Period period{1, 1, 1};
  const std::vector<Charge> charges = neutral_charges(200, {1, 1, 1}, period);
  std::vector<TwoCharges> columns;
  columns.reserve(charges.size());
  for (const Charge& charge : charges)
    columns.push_back({charge.point, {charge.weight, -3 * charge.weight}});
  const Point3 x{0.4, 0.5, 0.6};
  const Matrix<double> found = periodic_sums(TwoFields{}, std::vector{x}, columns, period, 1e-6);
  const auto potential = [&](const Point3& at) {
    std::vector<Charge> all{{at, 0}};
    all.insert(all.end(), charges.begin(), charges.end());
    return ewald_at_first(1, all, {1, 1, 1})(0);
  };
  const auto expected = Matrix<double>::from(1, 8, [&](int, int c) {
    const Point3 step = Point3::from([&](int d) { return d + 1 == c / 2 ? 1e-5 : 0; });
    return (c % 2 == 0 ? 1 : -3) *
           (c < 2 ? potential(x) : (potential(x + step) - potential(x - step)) / 2e-5);
  });
  EXPECT_LE(error_over_peak(found, expected), 1e-6);
}

TEST(PeriodicSum, APlanNoticesAnotherFormulaOrPeriod) {
  const std::vector<Charge> one{{{}, 1}};
  FarFieldPlan plan;
  for (const auto& [decay, period] : {std::pair{1.0, 1.0}, {1.0, 1.0}, {2.0, 1.0}, {2.0, 0.5}}) {
    EXPECT_NEAR(periodic_sums(Screened{decay, 0}, places_of(one), one, {period, 0, 0}, 1e-9,
                              Route::cheapest, &plan)(0),
                2 / std::expm1(decay * period), 1e-8);
  }
}

TEST(PeriodicSum, ServesReadyMadeSumsInFloatAndFormulasAsText) {
  const std::vector<Charge> ions = salt({6, 6, 1});
  const auto table = Matrix<double>::from(36, 2, [&](int i, int d) { return ions[i].point[d]; });
  const auto charges = Matrix<double>::from(36, 1, [&](int i, int) { return ions[i].weight; });
  const auto in_float = [](const Matrix<double>& a) {
    return Matrix<float>::from(a.rows, a.columns,
                               [&](int i, int d) { return static_cast<float>(a(i, d)); });
  };
  const auto points = upload(in_float(table));
  const Kokkos::View<float*> sums("sums", 36);
  RadialSumOptions options;
  options.period = {6, 6, 0};
  radial_sum(Device{}, RadialKernel::coulomb(), points, points, upload_column(in_float(charges)),
             sums, options);
  EXPECT_NEAR(download(sums)(0), -1.6155426, 2e-5);

  const auto x = upload(table);
  const Kokkos::View<double*> out("out", 36);
  FormulaOptions as_text;
  as_text.period = options.period;
  as_text.tolerance = 1e-8;
  const Formula coulomb("q * rsqrt(sqdist(x, y))", {{"x", Variable::Role::target, 2},
                                                    {"y", Variable::Role::source, 2},
                                                    {"q", Variable::Role::source}});
  reduce_formula(Device{}, coulomb, {x, x, upload_column(charges)}, out, {}, as_text);
  EXPECT_NEAR(download(out)(1), 1.615542626712825, 2e-8);
}

TEST(PeriodicSum, RefusesWhatDivergesOrCannotRepeat) {
  std::vector<Charge> ions = salt({2, 2, 2});
  const auto why = [&](const Screened& formula, const Period& period) {
    return refusal([&] { periodic_sums(formula, places_of(ions), ions, period, 1e-4); });
  };
  EXPECT_THAT(why({0, -2}, {2, 0, 0}),
              testing::HasSubstr("diverges, since the formula does not fade"));
  EXPECT_THAT(why({0, -1}, {2, 2, 2}),
              testing::HasSubstr("diverges, since the formula does not fade"));
  EXPECT_THAT(why({0, 1, 0.1}, {2, 2, 2}), testing::HasSubstr("only on the difference"));
  EXPECT_THAT(why({0, 1}, {2, -2, 2}), testing::HasSubstr("period is -2"));
  EXPECT_THAT(why({0, 1}, {2, 2, 2e4}), testing::HasSubstr("too far from a cube"));
  ions[0].weight = 2;
  for (const Period& period : {Period{2, 0, 0}, {2, 2, 0}, {2, 2, 2}}) {
    EXPECT_THAT(
        why({0, 1}, period),
        testing::HasSubstr("diverges unless the weights add up to 0, but they add up to 1"));
  }
  EXPECT_THAT(why({0, 3}, {2, 2, 2}), testing::HasSubstr("diverges unless"));
  ions[0].point[1] = nan;
  EXPECT_THAT(why({0, 1}, {2, 2, 2}), testing::HasSubstr("every position must be finite"));
  EXPECT_THAT(refusal([] {
                periodic_sums(Wave{1, inf}, std::vector{0.1}, std::vector{0.2}, {1, 0, 0}, 1e-4);
              }),
              testing::HasSubstr("must be linear in the sources' weights"));
}

}  // namespace
}  // namespace pairfold::test
