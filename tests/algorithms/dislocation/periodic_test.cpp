#include "networks.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

template <class S>
class PeriodicImages : public testing::Test {};
TYPED_TEST_SUITE(PeriodicImages, Precisions, );

TYPED_TEST(PeriodicImages, OneRingIsTheEightNeighbours) {
  const Table cell = random_exact<typename TypeParam::Real>(5, 9, 1);
  const Table points = random_exact<typename TypeParam::Real>(20, 3, 2);
  Table tiled(0, 9);
  for (const double i : {-1, 0, 1}) {
    for (const double j : {-1, 0, 1}) tiled = stacked(tiled, shifted(cell, {i, 1.5 * j, 0}));
  }
  EXPECT_LE(error_over_peak(stress_of<TypeParam>(points, cell, {1, 0.3, 0.05}, {1, 1.5, 1}),
                            segment_stress(points, tiled, {1, 0.3, 0.05}, reference::Loop::serial)),
            TypeParam::limit(1e-5, 1e-12));
}

TYPED_TEST(PeriodicImages, ARowOfScrewLinesConvergesToItsCotangent) {
  const Table points = Table::from(40, 3, [](int i, int axis) {
    return std::array<double, 3>{(i + 0.5) / 40, 0.1, i % 2 == 0 ? 0.125 : -0.25}[axis];
  });
  const Table expected = Table::from(points.rows, 6, [&](int i, int c) {
    const auto cotangent = 1.0 / std::tan(pi * std::complex(points(i, 0) - 0.25, points(i, 2)));
    return c == xy ? -cotangent.imag() / 2 : c == yz ? -cotangent.real() / 2 : 0;
  });
  const std::pair<int, double> limits[] = {{1, 0.1},  {2, 1e-2}, {3, 3e-4},
                                           {4, 2e-5}, {6, 2e-8}, {8, 1e-9}};
  // However narrow the cell is along the lines.
  for (const double size_y : {1.0, 0.2}) {
    const Table screw = row_of({0.25, 0, 0, 0.25, size_y, 0, 0, 1, 0});
    for (const auto& [images, limit] : limits) {
      const Table stress = stress_of<TypeParam>(points, screw, {1, 0.3, 0}, {1, size_y, images});
      expect_within((size_y < 1 ? "narrow_" : "square_") + std::to_string(images),
                    error_over_peak(stress, expected), std::max(limit, TypeParam::limit(2e-5, 0)));
    }
  }
}

TEST(PeriodicImages, ConvergeAsDocumented) {
  for (const double thickness : {0.25, 1.0}) {
    Table network(0, 9);
    const Table centres = random_matrix<double>(4, 3, 3);
    for (int i = 0; i < centres.rows; ++i) {
      const Point centre{centres(i, 0), centres(i, 1), thickness * (0.2 + 0.6 * centres(i, 2))};
      network = stacked(network, tilted_loop(5, centre, 0.1));
    }
    Table points = random_matrix<double>(32, 3, 4);
    for (int i = 0; i < points.rows; ++i) points(i, 2) = i % 2 * thickness;
    const auto with = [&](int images) {
      return stress_of(points, network, {1, 0.3, 1e-3}, {1, 1, images});
    };
    const Table endless = with(24);
    const std::tuple<int, double, double> limits[] = {{1, 1e-2, 0.2},  {2, 2e-3, 7e-2},
                                                      {3, 5e-5, 7e-3}, {4, 5e-6, 7e-4},
                                                      {6, 2e-8, 2e-6}, {8, 1e-10, 6e-8}};
    for (const auto& [images, thin, thick] : limits) {
      expect_within((thickness < 1 ? "thin_" : "thick_") + std::to_string(images),
                    error_over_peak(with(images), endless), thickness < 1 ? thin : thick);
    }
  }
}

TEST(PeriodicImages, TheCellThatHoldsASegmentOrAPointDoesNotMatter) {
  const Table loop = tilted_loop(5, {0.1, 0.5, 0}, 0.2);
  const Table points = random_matrix<double>(9, 3, 1);
  const ElasticMedium medium{1, 0.3, 0.02};
  const Periodicity lattice{1, 1.5, 2};
  const Table elsewhere = shifted(loop, {-7, 30, 0});
  EXPECT_LE(error_over_peak(stress_of(shifted(points, {40, -3, 0}), elsewhere, medium, lattice),
                            stress_of(points, loop, medium, lattice)),
            1e-11);
  EXPECT_LE(error_over_peak(forces_of(elsewhere, medium, {}, lattice),
                            forces_of(loop, medium, {}, lattice)),
            1e-11);
}

TEST(PeriodicImages, BadInputIsNamed) {
  const auto problem = [](const Periodicity& periodic) {
    return refusal([&] { stress_of(Table(1, 3), Table(2, 9), {1, 0.3, 1}, periodic); });
  };
  EXPECT_THAT(problem({1, 1, -2}), HasSubstr("images is -2 but must be from 0 to 32"));
  EXPECT_THAT(problem({1, 1, 33}), HasSubstr("images is 33"));
  EXPECT_THAT(problem({0, 0, 1}), HasSubstr("size_x is 0"));
  EXPECT_THAT(problem({1, -1}), HasSubstr("size_y is -1"));
  EXPECT_THAT(problem({1, 1, 1, 1}), HasSubstr("rings would give the cell a mean stress"));
  EXPECT_THAT(problem({1, 1e12, 1}), HasSubstr("must be at most 10,000"));
}

}  // namespace
}  // namespace pairfold::test
