#include <pairfold/dislocation.hpp>

#include "support/cases.hpp"
#include "support/common.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

constexpr Film film{400, 300, 50};
constexpr ElasticMedium film_medium{1, 0.305, 2};

/// A row per node, with i fastest: the top's three components and then the bottom's.
template <class S>
Matrix<double> tractions(int nx, int ny, const Matrix<double>& segments,
                         const Matrix<double>& virtual_segments) {
  using Real = typename S::Real;
  using Layout = typename S::Layout;
  const auto both = poisoned<Kokkos::View<Real***, Layout>>(nx, ny, 6);
  const auto face = [&](int first) {
    return Kokkos::subview(both, Kokkos::ALL, Kokkos::ALL, std::pair(first, first + 3));
  };
  film_tractions(Device{}, film, upload<Layout>(Matrix<Real>(segments)),
                 upload<Layout>(Matrix<Real>(virtual_segments)), film_medium, face(0), face(3));
  return Matrix<double>(download(both));
}

Matrix<double> plain_tractions(int nx, int ny, const Matrix<double>& segments) {
  const int nodes = nx * ny;
  Matrix<double> both(nodes, 6);
  for (const int face : {0, 1}) {
    const double outward = face == 0 ? 1 : -1;
    const auto points = Matrix<double>::from(nodes, 3, [&](int node, int axis) {
      const int j = node / nx;
      return std::array<double, 3>{node % nx * film.size_x / nx, j * film.size_y / ny,
                                   outward * film.half_thickness}[axis];
    });
    const auto stress = reference::segment_stress(
        points, segments, {film_medium.mu, film_medium.nu, film_medium.core},
        reference::Loop::serial);
    for (int c = 0; c < 3; ++c) {
      const int component = std::array<int, 3>{5, 4, 2}[c];
      double mean = 0;
      for (int node = 0; node < nodes; ++node) mean += stress(node, component) / nodes;
      for (int node = 0; node < nodes; ++node) {
        both(node, 3 * face + c) = outward * (stress(node, component) - mean);
      }
    }
  }
  return both;
}

/// From DDLab's order: two node numbers, the Burgers vector, and then the ends.
Matrix<double> stored_segments(const std::string& name) {
  const Matrix<double> table = stored_case("dislocation/" + name);
  return Matrix<double>::from(table.rows, 9,
                              [&](int j, int c) { return table(j, c < 6 ? c + 5 : c - 4); });
}

template <class S>
class FilmTractions : public testing::Test {};
TYPED_TEST_SUITE(FilmTractions, Settings, );

TYPED_TEST(FilmTractions, MatchTheStoredFilmWithItsVirtualSegments) {
  const auto result = tractions<TypeParam>(12, 7, stored_segments("film_segments.csv"),
                                           stored_segments("film_virtual_segments.csv"));
  EXPECT_LE(
      error_over_peak(result, stored_case("dislocation/film_tractions.csv").column_range(2, 6)),
      TypeParam::limit(5e-3, 1e-11));
}

TYPED_TEST(FilmTractions, MatchAPlainLoopOnEveryKindOfGrid) {
  const std::array<int, 3> grids[] = {{0, 3, 2}, {1, 1, 1},     {1, 17, 3}, {33, 1, 33},
                                      {3, 2, 0}, {5, 13, 1031}, {41, 25, 7}};
  for (const auto& [nx, ny, count] : grids) {
    const auto segments = random_exact<typename TypeParam::Real>(count, 9, 1, -40, 200);
    EXPECT_LE(error_over_peak(tractions<TypeParam>(nx, ny, segments, {}),
                              plain_tractions(nx, ny, segments)),
              TypeParam::limit(1e-4, 1e-11))
        << nx << " x " << ny << ", " << count << " segments";
  }
}

TEST(FilmTractions, BadInputIsNamed) {
  const Kokkos::View<double**> segments("segments", 2, 9);
  const Kokkos::View<double**> ddlab("ddlab", 2, 11);
  const Kokkos::View<double***> face("face", 4, 5, 3);
  const Kokkos::View<double***> turned("turned", 5, 4, 3);
  EXPECT_THAT(refusal([&] {
                film_tractions(Device{}, {1, 1, 0}, segments, {}, film_medium, face, face);
              }),
              HasSubstr("half_thickness is 0"));
  EXPECT_THAT(
      refusal([&] { film_tractions(Device{}, film, segments, ddlab, film_medium, face, face); }),
      HasSubstr("virtual_segments has shape 2 x 11"));
  EXPECT_THAT(
      refusal([&] { film_tractions(Device{}, film, segments, {}, film_medium, face, turned); }),
      HasSubstr("bottom has shape 5 x 4 x 3 but must have shape 4 x 5 x 3"));
}

}  // namespace
}  // namespace pairfold::test
