#include <pairfold/dislocation.hpp>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

constexpr ElasticMedium metal{1, 0.3, 0.002};

/// In and around the film 0 < x, y < 1, |z| < 0.25, from a hundredth of its width to all of it.
Matrix<double> tangle(int count) {
  const Matrix<double> u = random_matrix<double>(count, 9, 11, -0.5, 0.5);
  return Matrix<double>::from(count, 9, [&](int j, int c) {
    if (c >= 6) return u(j, c);
    const double start = c % 3 == 2 ? u(j, 2) / 2 : 0.5 + u(j, c % 3);
    return c < 3 ? start : start + u(j, c) * (j % 100 == 0 ? 1.5 : 0.02);
  });
}

template <class Real>
void expect_tractions(double tolerance) {
  const auto segments = upload(Matrix<Real>(tangle(500)));
  const Kokkos::View<Real**, Kokkos::LayoutRight> faces("faces", 2 * 160 * 128, 3);
  const auto face = [&](int number) {
    return Span<Real, 3>(faces.data() + number * faces.size() / 2, {160, 128, 3},
                         Span(faces).reach());
  };
  const auto sum = [&](double allowed) {
    return film_tractions(Device{}, {1, 1, 0.25}, segments, {}, metal, face(0), face(1),
                          {{}, {}, allowed});
  };
  sum(0);
  const auto exact = download(faces);
  const Approximation report = sum(tolerance);
  EXPECT_EQ(report.method, Method::far_field);
  EXPECT_LT(report.work, 0.4);
  EXPECT_LE(error_over_peak(download(faces), exact), tolerance);
}

TEST(DislocationsWithATolerance, TractionsInDouble) { expect_tractions<double>(1e-7); }
TEST(DislocationsWithATolerance, TractionsInFloat) { expect_tractions<float>(1e-3); }

TEST(DislocationsWithATolerance, StressOnASlantedPlaneWithPeriodicImages) {
  const auto points = upload(cloud_of(Cloud::slanted, 6000, 3, 1));
  const auto segments = upload(tangle(100));
  const Kokkos::View<double**> stress("stress", 6000, 6);
  segment_stress(Device{}, points, segments, metal, stress, {{}, {1, 1, 1}});
  const auto exact = download(stress);
  EXPECT_EQ(segment_stress(Device{}, points, segments, metal, stress, {{}, {1, 1, 1}, 1e-6}).method,
            Method::far_field);
  EXPECT_LE(error_over_peak(download(stress), exact), 1e-6);
  EXPECT_THAT(refusal([&] {
                segment_stress(Device{}, points, segments, metal, stress, {{}, {}, 1.5});
              }),
              testing::HasSubstr("tolerance is 1.5"));
}

TEST(DislocationsWithATolerance, AFreeFilmsStressOnAPlane) {
  const auto segments = upload(tangle(40));
  const Kokkos::View<double**, Kokkos::LayoutRight> stress("stress", 64 * 64, 6);
  FreeFilm film(Device{}, {1, 1, 1.25, 2}, metal, {64, 64});
  const auto solve = [&](double tolerance) {
    const Method expected = tolerance > 0 ? Method::far_field : Method::direct;
    const DislocationOptions options{{}, {}, tolerance};
    const Span<double, 3> plane(stress.data(), {64, 64, 6}, Span(stress).reach());
    EXPECT_EQ(film.solve(segments, {}, options).approximation.method, expected);
    EXPECT_EQ(film.stress_on_plane(FilmStress::total, 1, plane, options).method, expected);
    return download(stress);
  };
  const auto exact = solve(0);
  EXPECT_LE(error_over_peak(solve(1e-6), exact), 1e-6);
}

}  // namespace
}  // namespace pairfold::test
