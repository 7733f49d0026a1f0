#include "networks.hpp"

namespace pairfold::test {
namespace {

struct Cut {
  Table inside;
  Table outside;
};

/// In place, in a film from z = -1 to 1.
template <class S = Double>
Cut cut_of(const Table& segments, double length) {
  const auto inside = on_device<S>(segments);
  std::int64_t count = 0;
  const Table outside = output_of<S>(2 * segments.rows, 9, [&](const auto& out) {
    count = cut_to_film(Device{}, {9, 9, 1}, inside, length, inside, out);
  });
  return {Table(download(inside)), outside.block(0, static_cast<int>(count), 0, 9)};
}

template <class S>
class CutToFilm : public testing::Test {};
TYPED_TEST_SUITE(CutToFilm, Precisions, );

TYPED_TEST(CutToFilm, CutsAndContinuesEachKindOfSegment) {
  const Cut cut = cut_of<TypeParam>(rows_of(9, {0, 0, 0,   1, 1, 0.5, 1, 2, 3,  // inside
                                                0, 0, -4,  6, 0, 4,   1, 2, 3,  // through
                                                0, 0, 0.9, 8, 0, 1,   1, 2, 3,  // grazing
                                                5, 5, 1,   5, 5, 3,   1, 2, 3,  // outside
                                                7, 7, -1,  7, 7, -1,  1, 2, 3}),
                                    5);
  const Table inside = rows_of(9, {0,    0, 0,   1,    1, 0.5, 1, 2, 3,  //
                                   2.25, 0, -1,  3.75, 0, 1,   1, 2, 3,  //
                                   0,    0, 0.9, 8,    0, 1,   1, 2, 3,  //
                                   5,    5, 1,   5,    5, 1,   1, 2, 3,  //
                                   7,    7, -1,  7,    7, -1,  1, 2, 3});
  const Table outside = rows_of(9, {2.25, 0, -6, 2.25, 0, -1, 1, 2, 3,  //
                                    3.75, 0, 1,  3.75, 0, 6,  1, 2, 3,  //
                                    8,    0, 1,  8,    0, 6,  1, 2, 3});
  EXPECT_LE(error_over_peak(cut.inside, inside), TypeParam::limit(1e-7, 1e-15));
  EXPECT_LE(error_over_peak(cut.outside, outside), TypeParam::limit(1e-7, 1e-15));
  EXPECT_EQ(cut_of<TypeParam>(Table(0, 9), 5).outside.rows, 0);
}

TEST(CutToFilm, ARandomLoopIsLeftWithNoLooseEndInTheFilm) {
  for (int seed = 0; seed < 20; ++seed) {
    Table nodes = random_matrix<double>(12, 3, seed, -2, 2);
    for (int i = 0; i < nodes.rows; ++i) {
      if ((i + seed) % 5 < 2) nodes(i, 2) = nodes(i, 2) > 0 ? 1 : -1;
    }
    const Cut cut = cut_of(loop_through(nodes, {1, 0, 0}), 5);
    EXPECT_LE(reference::worse(peak_of(cut.inside.column_range(2, 1)),
                               peak_of(cut.inside.column_range(5, 1))),
              1);
    const Table all = stacked(cut.inside, cut.outside);
    for (int end = 0; end < 2 * cut.inside.rows; ++end) {
      const Point x = point_at(all, end / 2, end % 2 * 3);
      int leaving = 0;
      for (int j = 0; j < all.rows; ++j) {
        leaving += (norm2(point_at(all, j) - x) == 0 ? 1 : 0) -
                   (norm2(point_at(all, j, 3) - x) == 0 ? 1 : 0);
      }
      EXPECT_EQ(leaving, 0) << "seed " << seed << ", end " << end;
    }
  }
}

TEST(CutToFilm, BadInputIsNamed) {
  EXPECT_THAT(refusal([] { cut_of(Table(1, 9), 0); }), testing::HasSubstr("length is 0"));
  const auto one = upload(Table(1, 9));
  EXPECT_THAT(refusal([&] {
                cut_to_film(Device{}, {1, 1, 1}, one, 1, one, one);
              }),
              testing::HasSubstr("virtual_segments has shape 1 x 9 but must have shape 2 x 9"));
}

// Continued straight, these lines would end just outside the film, and far to its sides.
TEST(CutToFilmShallowLines, GiveAStressThatDoesNotDependOnTheirContinuationsLength) {
  const Film film{400, 400, 20, 4};
  const auto vee = upload(rows_of(9, {50, 200, 20, 200, 200, 0, 1, 0, 0.3,  //
                                      200, 200, 0, 350, 200, 20, 1, 0, 0.3}));
  const auto points = upload(rows_of(3, {200, 230, -5, 120, 100, 0}));
  const Kokkos::View<double**> inside("inside", 2, 9);
  const Kokkos::View<double**> outside("outside", 4, 9);
  const Kokkos::View<double**> stress("stress", 2, 6);
  FreeFilm free_film(Device{}, film, {1, 0.3, 2}, {32, 32});
  const auto stress_with = [&](double length) {
    const std::int64_t count = cut_to_film(Device{}, film, vee, length, inside, outside);
    free_film.solve(
        inside,
        Kokkos::subview(outside, std::pair<std::int64_t, std::int64_t>(0, count), Kokkos::ALL));
    free_film.stress(FilmStress::total, points, stress);
    return download(stress);
  };
  const auto longer = stress_with(600);
  EXPECT_LT(error_over_peak(stress_with(400), longer), 2e-3);
}

}  // namespace
}  // namespace pairfold::test
