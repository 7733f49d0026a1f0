#include <set>

#include "networks.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

double largest_traction(const Table& stress) {
  return reference::worse(peak_of(stress.column_range(zz, 1)), peak_of(stress.column_range(yz, 2)));
}

template <class S = Double>
struct SolvedFilm {
  Film shape;
  FreeFilmSettings grid;
  FreeFilm plan;
  int count;
  FilmReport report;

  SolvedFilm(const Film& slab, const ElasticMedium& medium, const FreeFilmSettings& settings,
             const Table& segments, const Table& virtual_segments = Table(0, 9))
      : shape(slab),
        grid(settings),
        plan(Device{}, slab, medium, settings),
        count(segments.rows),
        report(plan.solve(on_device<S>(segments), on_device<S>(virtual_segments), checking())) {}

  Table at(const Table& points, FilmStress part = FilmStress::total) {
    return output_of<S>(points.rows, 6,
                        [&](const auto& out) { plan.stress(part, on_device<S>(points), out); });
  }
  Table plane(double z, FilmStress part = FilmStress::total) {
    const auto out =
        poisoned<Kokkos::View<typename S::Real***, typename S::Layout>>(grid.nx, grid.ny, 6);
    plan.stress_on_plane(part, z, out);
    return Table(download(out));
  }
  Table forces() {
    return output_of<S>(count, 6, [&](const auto& out) { plan.forces({}, out); });
  }

  /// A third of them on each face.
  Table scattered_points(int number) const {
    Table points = random_exact<float>(number, 3, 9);
    for (int i = 0; i < number; ++i) {
      points(i, 0) *= shape.size_x;
      points(i, 1) *= shape.size_y;
      points(i, 2) = shape.half_thickness * (i % 3 == 0 ? 2 * points(i, 2) - 1 : 2 * (i % 3) - 3);
    }
    return points;
  }

  /// The largest traction at scattered points of the faces.
  double traction_left(int number) {
    Table points = scattered_points(number);
    for (int i = 0; i < number; ++i) points(i, 2) = shape.half_thickness * (i % 2 * 2 - 1);
    return largest_traction(at(points));
  }
};

/// One period of a line along y.
Table line_along_y(const Film& slab, double x, double z, const Point& b) {
  return row_of({x, 0, z, x, slab.size_y, z, b[0], b[1], b[2]});
}

constexpr ElasticMedium fine_core{1, 0.3, 1e-4};

template <class S>
class FreeFilms : public testing::Test {};
TYPED_TEST_SUITE(FreeFilms, Precisions, );

TYPED_TEST(FreeFilms, TheFacesAreFreeBetweenTheNodes) {
  SolvedFilm<TypeParam> solved({6, 5, 1, 4}, {1, 0.3, 0.02}, {48, 41},
                               tilted_loop(6, {2.5, 2.75, 0.125}, 0.5));
  const FilmReport& report = solved.report;
  const double left = solved.traction_left(600);
  expect_within("left", left / report.uncorrected_traction, 1e-5);
  expect_within("reported", report.residual_traction / report.uncorrected_traction, 1e-5);
  EXPECT_FALSE(report.grid_too_coarse);
  EXPECT_LT(report.mean_traction, 1e-5 * report.uncorrected_traction);
}

TYPED_TEST(FreeFilms, AScrewLineFeelsTheForceOfItsImageSeries) {
  for (const double period : {8, 20}) {
    for (const double z : {-0.75, 0.125, 0.5}) {
      const Film slab{period, period, 1, 4};
      SolvedFilm<TypeParam> solved(slab, fine_core, {static_cast<int>(16 * period), 1},
                                   line_along_y(slab, 0.375 * period, z, {0, 1, 0}));
      double series = 0;  // of images at 2n - z for odd n, and at 2n + z, which cancel
      for (int n = 1; n < 2'000'000; n += 2) series += 1 / (2 * n - 2 * z) - 1 / (2 * n + 2 * z);
      const double half = period * series / (4 * pi);
      expect_within("period_" + testing::PrintToString(period) + "_z_" + testing::PrintToString(z),
                    error_over_peak(solved.forces(), row_of({0, 0, half, 0, 0, half})), 1e-4);
      EXPECT_FALSE(solved.report.grid_too_coarse) << "steps along a line do not count";
    }
  }
}

TYPED_TEST(FreeFilms, PlanesAgreeWithPointsOnEveryKindOfGrid) {
  const Film slab{4, 3, 1, 1};
  for (const auto& grid : {std::pair{1, 1}, {1, 6}, {7, 1}, {2, 2}, {8, 5}, {9, 12}}) {
    const int nx = grid.first;
    const int ny = grid.second;
    SolvedFilm<TypeParam> solved(slab, fine_core, {nx, ny}, tilted_loop(4, {2, 1, 0}, 0.5));
    for (const double z : {-1.0, 0.375}) {
      const Table nodes = Table::from(nx * ny, 3, [&](int node, int axis) {
        const int j = node / nx;
        return std::array<double, 3>{node % nx * slab.size_x / nx, j * slab.size_y / ny, z}[axis];
      });
      for (const FilmStress part : {FilmStress::total, FilmStress::image}) {
        EXPECT_LE(error_over_peak(solved.plane(z, part), solved.at(nodes, part)),
                  TypeParam::limit(1e-5, 1e-12))
            << nx << " x " << ny;
      }
    }
  }
}

TYPED_TEST(FreeFilms, TheUnitOfLengthDoesNotMatter) {
  const auto results = [](double unit) {
    SolvedFilm<TypeParam> solved({4 * unit, 3 * unit, unit, 1}, {5e10, 0.3, 0.01 * unit}, {9, 8},
                                 times(tilted_loop(4, {2, 1, 0}, 0.5), unit));
    return std::pair(solved.plane(0.5 * unit), times(solved.forces(), 1 / (unit * unit)));
  };
  const auto [stress, forces] = results(1);
  const auto [stress_in_metres, forces_in_metres] = results(1e-9);
  EXPECT_LE(error_over_peak(stress_in_metres, stress), TypeParam::limit(1e-4, 1e-12));
  EXPECT_LE(error_over_peak(forces_in_metres, forces), TypeParam::limit(1e-4, 1e-12));
}

TEST(FreeFilms, TheImageStressIsAnElasticField) {
  constexpr double nu = 0.3;
  SolvedFilm solved({4, 3, 0.5, 1}, {1, nu, 0.01}, {9, 8, true}, tilted_loop(4, {2, 1, 0}, 0.5));
  const auto image = [&](const Table& points) { return solved.at(points, FilmStress::image); };
  const Point x{1.7, 1.4, 0.2};
  EXPECT_LT(relative_divergence(x, 1e-3, image), 1e-9);

  // Beltrami's conditions: (1 + nu) laplacian(sigma_ij) + trace,ij = 0.
  constexpr double step = 2e-4;
  const auto second_derivative = [&](int i, int j) {
    const Table s = image(Table::from(4, 3, [&](int corner, int axis) {
      return x[axis] + (axis == i ? (corner < 2 ? step : -step) : 0) +
             (axis == j ? (corner % 2 == 0 ? step : -step) : 0);
    }));
    return Table::from(1, 6, [&](int, int c) { return s(0, c) - s(1, c) - s(2, c) + s(3, c); });
  };
  const Table laplacian =
      plus(plus(second_derivative(0, 0), second_derivative(1, 1)), second_derivative(2, 2));
  const Table trace = Table::from(1, 6, [&](int, int c) {
    const Table s = second_derivative(c % 3, c < 3 ? c : (c + 1) % 3);
    return s(0, xx) + s(0, yy) + s(0, zz);
  });
  EXPECT_LT(error_over_peak(times(laplacian, -1 - nu), trace), 1e-5);
}

TEST(FreeFilms, AFilmThatMayTwistCarriesNoNetForceOrMoment) {
  // The core is wide, so that the grid's mean is the plane's.
  constexpr int steps = 32;
  const Film slab{3, 3, 1, 6};
  SolvedFilm solved(slab, {1, 0.3, 0.6}, {16, 16, true}, tilted_loop(3, {1.5, 1.5, 0.3}, 0.6));
  const auto net_load = [&](FilmStress part) {
    Table load(2, 3);
    for (int i = 0; i <= steps; ++i) {
      const double z = 2.0 * i / steps - 1;
      const Table s = solved.plane(z, part);
      for (int at = 0; at < 3 * s.rows; ++at) {
        const double term =
            boole_weight(i, steps) * s(at / 3, std::array<int, 3>{xx, yy, xy}[at % 3]);
        load(0, at % 3) += term;
        load(1, at % 3) += z * term;
      }
    }
    return load;
  };
  const Table image = net_load(FilmStress::image);
  const Table total = net_load(FilmStress::total);
  for (int at = 0; at < 6; ++at) {
    expect_within("load_" + std::to_string(at), std::abs(total.values[at] / image.values[at]),
                  1e-6);
  }
}

TEST(FreeFilms, TwistingAddsItsOwnForceOnAScrewLine) {
  constexpr double z = 0.5;
  const Film slab{10, 10, 1, 4};
  const auto force = [&](bool may_twist) {
    return SolvedFilm(slab, fine_core, {16, 1, may_twist}, line_along_y(slab, 5, z, {0, 1, 0}))
        .forces()(0, 2);
  };
  EXPECT_NEAR(force(true) - force(false), -3 * z * (1 - z * z) / 8, 1e-8);
}

TEST(FreeFilms, AnEdgeLineNearAFaceOfAThickFilmFeelsAHalfSpace) {
  // mu b^2 / (4 pi (1 - nu) depth) for either direction of b. Here k h reaches 3,200.
  constexpr double depth = 1.0 / 128;
  const Film slab{2, 2, 1, 6};
  for (const Point& b : {Point{1, 0, 0}, Point{0, 0, 1}}) {
    SolvedFilm solved(slab, {1, 0.3, 1e-6}, {2048, 1}, line_along_y(slab, 1, 1 - depth, b));
    expect_within(b[0] > 0 ? "gliding_along" : "gliding_out",
                  std::abs(solved.forces()(0, 2) * 4 * pi * 0.7 * depth - 1), 1e-3);
  }
}

TEST(FreeFilms, AVeryThinFilmKeepsItsDigits) {
  // The core is wide, so that the grid resolves the line.
  const Film slab{1e4, 1e4, 1, 8};
  SolvedFilm solved(slab, {1, 0.3, 1000}, {64, 1}, line_along_y(slab, 5000, 0.5, {1, 0, 1}));
  expect_within("left", solved.traction_left(50) / solved.report.uncorrected_traction, 1e-6);
}

TEST(FreeFilms, ForcesAreTheIntegralOfTheStress) {
  const Table segments =
      stacked(tilted_loop(3, {2, 1, 0.25}, 1), row_of({1, 2, -1, 2, 2.5, 1, 1, 0, 1}));
  const Table outside = rows_of(9, {1, 2, -3, 1, 2, -1, 1, 0, 1, 2, 2.5, 1, 2, 2.5, 3, 1, 0, 1});
  SolvedFilm solved({4, 3, 1, 1}, {1, 0.3, 0.1}, {16, 12}, segments, outside);
  Table expected(0, 6);
  for (int i = 0; i < segments.rows; ++i) {
    expected = stacked(expected, integrated_forces(row(segments, i), 600,
                                                   [&](const Table& x) { return solved.at(x); }));
  }
  expect_within("forces", error_over_peak(solved.forces(), expected), 1e-7);
}

TEST(FreeFilms, HowLinesContinueOutsideDoesNotMatter) {
  // A half loop under the top face, closed by a low arch or by a tall and leaning one.
  const Table half = rows_of(9, {1.5, 2, 1, 2, 2, 0, 1, 0.5, 0, 2, 2, 0, 2.5, 2, 1, 1, 0.5, 0});
  const auto stress = [&](const Point& top) {
    const Table arch = loop_through(
        rows_of(3, {2.5, 2, 1, 2.75, 2, 1.5, top[0], top[1], top[2], 1.25, 2, 1.5, 1.5, 2, 1}),
        {1, 0.5, 0});
    SolvedFilm solved({4, 4, 1, 4}, {1, 0.3, 1e-3}, {33, 33, true}, half, arch.block(0, 4, 0, 9));
    EXPECT_TRUE(solved.report.grid_too_coarse);
    return solved.at(rows_of(3, {2, 2.5, 0.5, 1, 1, -0.5, 3, 2, 0.75}));
  };
  expect_within("arch", error_over_peak(stress({2, 2, 1.5}), stress({2.5, 3, 2.5})), 1e-4);
}

TEST(FreeFilms, ANodeBesideAPiercingLineDoesNotSpoilTheInterior) {
  // Two opposite screw lines through the film. One passes 0.002 from a node of every grid here.
  const Table pair =
      rows_of(9, {1.002, 2, -1, 1.002, 2, 1, 0, 0, 1, 2.6, 2.1, 1, 2.6, 2.1, -1, 0, 0, 1});
  const Table outside = stacked(shifted(pair, {0, 0, 2}), shifted(pair, {0, 0, -2}));
  const Table points = rows_of(3, {2, 2.5, 0.5, 1, 1, -0.5, 3, 2, 0.25});
  const auto image = [&](double core, int side) {
    return SolvedFilm({4, 4, 1, 2}, {1, 0.3, core}, {side, side}, pair, outside)
        .at(points, FilmStress::image);
  };
  const Table resolved = image(0.03, 128);
  expect_within("coarse", error_over_peak(image(1e-4, 16), resolved), 0.05);
  expect_within("fine", error_over_peak(image(1e-4, 64), resolved), 0.004);
}

TEST(FreeFilms, TheResidualFallsWithEachStepFromAFace) {
  for (const int steps : {2, 3, 4}) {
    const Table loop =
        loop_through(rows_of(3, {1.5, 1.5, 0, 2.5, 1.6, 0, 2, 2.5, 0}), {0.5, -0.25, 0.75});
    const FilmReport report =
        SolvedFilm({4, 4, 0.5, 6}, fine_core, {32, 32}, shifted(loop, {0, 0, 0.5 - steps / 8.0}))
            .report;
    expect_within("steps_" + std::to_string(steps),
                  report.residual_traction / report.uncorrected_traction, 2 * std::pow(0.1, steps));
  }
}

TEST(FreeFilms, TheReportFindsALineThatTheGridMisses) {
  const Table deep = tilted_loop(4, {2, 2, 0}, 0.5);
  const Table shallow = tilted_loop(4, {4.1, 1.3, -0.85}, 0.1);
  const Film slab{6, 6, 1, 2};
  SolvedFilm solved(slab, fine_core, {48, 48}, deep, shallow);
  const FilmReport& report = solved.report;
  EXPECT_TRUE(report.grid_too_coarse);
  EXPECT_GE(report.least_resolved, deep.rows);
  EXPECT_NEAR(report.steps_to_face, 8 * (1 - peak_of(shallow.column_range(2, 1))), 0.35);

  const Table centres = Table::from(48 * 48, 3, [](int node, int axis) {
    const int j = node / 48;
    return std::array<double, 3>{(node % 48 + 0.5) / 8, (j + 0.5) / 8, -1.0}[axis];
  });
  EXPECT_NEAR(report.residual_traction / largest_traction(solved.at(centres)), 1, 0.3);
  // The peak is between the nodes.
  const Table bare = stress_of(centres, stacked(deep, shallow), fine_core, {6, 6, 2});
  EXPECT_NEAR(report.uncorrected_traction / largest_traction(bare), 1, 0.01);
}

TEST(FreeFilms, ALooseEndLeavesAMeanTraction) {
  // Between the ends, the mean xz is mu b_y / (2 S); the faces see half of that step each.
  const SolvedFilm solved({2, 2, 1, 6}, fine_core, {16, 16},
                          row_of({1, 1, -0.5, 1, 1, 0.5, 0, 1, 0}));
  EXPECT_NEAR(solved.report.mean_traction, 1.0 / 8, 1e-4);
}

TEST(FreeFilms, NoSegmentsGiveNoStressAndAPlanServesAgain) {
  const Table loop = tilted_loop(4, {2, 1, 0}, 0.5);
  SolvedFilm solved({4, 3, 1, 1}, fine_core, {5, 4}, Table(0, 9));
  EXPECT_EQ(solved.report.least_resolved, -1);
  EXPECT_FALSE(solved.report.grid_too_coarse);
  EXPECT_THAT(solved.at(solved.scattered_points(5)).values, testing::Each(0));
  EXPECT_EQ(solved.forces().rows, 0);
  EXPECT_EQ(solved.at(Table(0, 3)).rows, 0);

  solved.plan.solve(upload(stacked(loop, loop)));
  solved.plan.solve(upload(stacked(loop, row_of({1, 1, 1, 1, 1, 1, 1, 0, 0}))));
  EXPECT_LE(error_over_peak(solved.plane(0.5),
                            SolvedFilm(solved.shape, fine_core, {5, 4}, loop).plane(0.5)),
            1e-13);
}

TEST(FreeFilms, BadInputIsNamed) {
  const auto making = [](const Film& slab, const FreeFilmSettings& settings) {
    return refusal([&] { return FreeFilm(Device{}, slab, fine_core, settings); });
  };
  EXPECT_THAT(making({1, 1, 1}, {0, 4}), HasSubstr("FreeFilm: nx is 0"));
  EXPECT_THAT(making({1, 1, 1}, {1 << 30, 1 << 30}), HasSubstr("must be at most 16777216"));
  EXPECT_THAT(making({1, 1, 1e-5}, {4, 4}), HasSubstr("must be at most 10,000"));
  EXPECT_THAT(making({1, 1, 1, 99}, {4, 4}), HasSubstr("images is 99"));

  SolvedFilm solved({1, 1, 1}, fine_core, {4, 4}, row_of({0, 0, 0, 0, 0, 2, 1, 0, 0}));
  EXPECT_THAT(refusal([&] {
                solved.at(rows_of(3, {0, 0, 1, 0, 0, 1.01}));
              }),
              HasSubstr("points(1) is outside the film"));
  EXPECT_THAT(refusal([&] { solved.plane(-2); }), HasSubstr("z is -2 but must be within the film"));
  EXPECT_THAT(refusal([&] { solved.forces(); }), HasSubstr("segments(0) leaves the film"));
  const auto segment = upload(Table(1, 9));
  EXPECT_THAT(refusal([&] {
                solved.plan.solve(segment, {}, checking({1, 1, 2}));
              }),
              HasSubstr("periodic must be left out"));

  DislocationOptions cancelling;
  cancelling.progress = [](double) { return false; };
  EXPECT_THROW(solved.plan.solve(segment, {}, cancelling), Cancelled);
  EXPECT_THAT(refusal([&] { solved.plane(0); }), HasSubstr("no call of solve has finished"));
}

TEST(FilmVerdict, TheDefaultsFreeTheFaces) {
  SolvedFilm<> solved({6, 5, 1}, {1, 0.3, 0.02}, {32, 27}, tilted_loop(4, {2.5, 2.75, 0}, 0.5));
  EXPECT_TRUE(solved.report.verdict.is_sound()) << solved.report.verdict.reason;
  EXPECT_LT(solved.traction_left(60), 1e-3 * solved.report.uncorrected_traction);
}

TEST(FilmVerdict, FollowsTheTractionThatIsLeft) {
  std::set<Verdict::Level> levels;
  for (const int nodes : {2, 4, 8, 12, 16, 32}) {
    SolvedFilm<> solved({6, 5, 1}, {1, 0.3, 0.02}, {nodes, nodes},
                        tilted_loop(4, {2.5, 2.75, 0}, 0.5));
    const Verdict& verdict = solved.report.verdict;
    const double left = solved.traction_left(100) / solved.report.uncorrected_traction;
    EXPECT_LT(left, verdict.is_sound() ? 2e-3 : verdict.is_wrong() ? inf : 0.2) << nodes;
    levels.insert(verdict.level);
  }
  EXPECT_EQ(levels.size(), 3U);
}

TEST(FilmVerdict, ALineThatStopsAtAFaceIsContinued) {
  const Film slab{6, 5, 1};
  const Table half_loop = rows_of(9, {2, 2, 1, 3, 2, 0, 1, 0, 0.5, 3, 2, 0, 4, 3, 1, 1, 0, 0.5});
  const Table outside = rows_of(9, {2, 2, 7, 2, 2, 1, 1, 0, 0.5, 4, 3, 1, 4, 3, 7, 1, 0, 0.5});
  SolvedFilm<> bare(slab, {1, 0.3, 0.05}, {16, 16}, half_loop);
  SolvedFilm<> continued(slab, {1, 0.3, 0.05}, {16, 16}, half_loop, outside);
  const Table points = rows_of(3, {1, 1, 0, 5, 4, -0.5});
  EXPECT_LT(error_over_peak(bare.at(points), continued.at(points)), 1e-10);
  EXPECT_EQ(bare.report.verdict.level, Verdict::Level::uncertain);
}

}  // namespace
}  // namespace pairfold::test
