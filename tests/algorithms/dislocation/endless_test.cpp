// Endless lattices, against closed forms and against many rings of copies.
#include <complex>

#include <pairfold/arena.hpp>

#include "networks.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

/// The axes x, y, z become y, z, x, so many times.
Table turned(const Table& table, int turns) {
  return Table::from(table.rows, table.columns,
                     [&](int i, int c) { return table(i, c / 3 * 3 + (c + 3 - turns) % 3); });
}

Periodicity turned(const Point& sizes, int turns, int images = automatic_images) {
  return {sizes[(3 - turns) % 3], sizes[(4 - turns) % 3], images, sizes[(5 - turns) % 3]};
}

Table some_loops(int count, const Point& cell, double radius) {
  Table network(0, 9);
  const Table centres = random_matrix<double>(count, 3, 3);
  for (int i = 0; i < count; ++i) {
    const Point centre = Point::from([&](int d) { return centres(i, d) * cell[d]; });
    network = stacked(network, shifted(turned(tilted_loop(5 + i % 3, {}, radius), i % 3), centre));
  }
  return network;
}

Table points_in(const Point& cell, int count) {
  const Table u = random_matrix<double>(count, 3, 4);
  return Table::from(count, 3, [&](int i, int d) { return u(i, d) * cell[d]; });
}

template <class S>
class EndlessLattice : public testing::Test {};
TYPED_TEST_SUITE(EndlessLattice, Precisions, );

// Rows of screw lines along x are cotangents, which tend to a constant above and below. A cell's
// mean of zero turns the sum of those constants into a sawtooth.
TYPED_TEST(EndlessLattice, OfScrewLinesIsItsCotangentsWithNoMean) {
  const Point cell{1, 1.5, 0.75};
  const Table points = random_exact<typename TypeParam::Real>(40, 3, 1);
  for (const double second : {-1, 1}) {
    const Table lines = rows_of(
        9, {0.25, 0.5, 0, 0.25, 0.5, 0.75, 0, 0, 1, 0.75, 1.25, 0, 0.75, 1.25, 0.75, 0, 0, second});
    const Table expected = Table::from(points.rows, 6, [&](int i, int c) {
      std::complex<double> sum = 0;
      for (int j = 0; j < 2; ++j) {
        const double y = points(i, 1) - lines(j, 1);
        for (int n = -8; n <= 8; ++n)
          sum += lines(j, 8) /
                 std::tan(pi * std::complex(points(i, 0) - lines(j, 0), y - n * cell[1])) / 2.0;
        sum += std::complex(0.0, lines(j, 8) * y / cell[1]);
      }
      return c == yz ? sum.real() : c == xz ? sum.imag() : 0;
    });
    for (int turns = 0; turns < 3; ++turns) {
      const Table stress = stress_of<TypeParam>(turned(points, turns), turned(lines, turns),
                                                {1, 0.3, 0}, turned(cell, turns));
      expect_within("screws", error_over_peak(stress, turned(expected, turns)),
                    TypeParam::limit(1e-6, 1e-9));
    }
  }
}

TEST(EndlessLattice, InAPlaneOrOnALineIsTheLimitOfItsRings) {
  const ElasticMedium medium{1, 0.3, 0.01};
  for (const double height : {0.1, 2.0}) {
    // With a loose segment, so that there is a net Burgers vector.
    const Table network = stacked(some_loops(3, {1, 0.75, height}, 0.2),
                                  row_of({0.1, 0.2, 0, 1.9, 0.5, height, 1, 2, 3}));
    const Table points = points_in({1, 0.75, height}, 12);
    const Table in_plane = stress_of(points, network, medium, {1, 0.75, 32});
    for (int turns = 0; turns < 3; ++turns) {
      const Table stress = stress_of(turned(points, turns), turned(network, turns), medium,
                                     turned(Point{1, 0.75, 0}, turns));
      expect_within("plane", error_over_peak(stress, turned(in_plane, turns)), 1e-9);
    }
    // The plain sum errs as 1 / n^2.
    const auto plain_sum = [&](int last) {
      const Table copies = Table::from((2 * last + 1) * network.rows, 9, [&](int j, int c) {
        const int copy = j / network.rows - last;
        return network(j % network.rows, c) + (c == 1 || c == 4 ? 0.75 * copy : 0);
      });
      return stress_of(points, copies, medium);
    };
    expect_within("row",
                  error_over_peak(stress_of(points, network, medium, {0, 0.75}), plain_sum(10'000)),
                  5e-8);
  }
}

TEST(EndlessLattice, InThreeDirectionsIsAStackOfPlanesWithNoMean) {
  const Point cell{1, 0.75, 1.25};
  const ElasticMedium medium{2, 0.4, 0.2};
  const Table loops = some_loops(2, cell, 0.3);
  const Table grid = Table::from(24 * 24 * 24, 3, [&](int i, int d) {
    return cell[d] * ((d == 0 ? i : d == 1 ? i / 24 : i / 576) % 24) / 24;
  });
  const Table stress = stress_of(grid, loops, medium, Periodicity::of_cell(1, 0.75, 1.25));
  for (int c = 0; c < 6; ++c) {
    double mean = 0;
    for (int i = 0; i < grid.rows; ++i) mean += stress(i, c) / grid.rows;
    EXPECT_LT(std::abs(mean), 1e-9 * peak_of(stress));
  }

  // A plane of closed loops has no stress far from it but that of the cores' tails.
  const ElasticMedium thin{2, 0.4, 1e-3};
  const Table points = points_in(cell, 10);
  Table stack(0, 9);
  for (int n = -5; n <= 5; ++n) stack = stacked(stack, shifted(loops, {0, 0, n * cell[2]}));
  const auto differences = [](const Table& s) {
    return Table::from(s.rows, 6, [&](int i, int c) { return s(i, c) - s(0, c); });
  };
  expect_within("stack",
                error_over_peak(differences(stress_of(points, loops, thin,
                                                      Periodicity::of_cell(1, 0.75, 1.25))),
                                differences(stress_of(points, stack, thin, {1, 0.75}))),
                1e-9);
}

TEST(EndlessLattice, ItsForcesAreThoseOfItsStress) {
  const ElasticMedium medium{1, 0.3, 0.05};
  const Table loops = some_loops(2, {1, 1, 1}, 0.3);
  for (const Periodicity& periodic : {Periodicity::of_cell(1, 1.5, 1), Periodicity{1, 1.5},
                                      Periodicity{0, 0, automatic_images, 1}}) {
    const Table expected = integrated_forces(
        row(loops, 3), 800, [&](const Table& x) { return stress_of(x, loops, medium, periodic); });
    expect_within("forces",
                  error_over_peak(row(forces_of(loops, medium, {}, periodic), 3), expected), 1e-8);
  }
}

TEST(EndlessLattice, AnyCellMayHoldASegmentOrAPointAndAnyUnitServes) {
  const Table loops = some_loops(2, {1, 1, 1}, 0.3);
  const Table points = points_in({1, 1, 1}, 9);
  const Table stress = stress_of(points, loops, {1, 0.3, 0.02}, Periodicity::of_cell(1, 1.5, 1));
  const double nm = 1e-9;
  EXPECT_LE(error_over_peak(stress_of(times(shifted(points, {40, -3, 2}), nm),
                                      times(shifted(loops, {-7, 30, 1}), nm), {1, 0.3, 0.02 * nm},
                                      Periodicity::of_cell(nm, 1.5 * nm, nm)),
                            stress),
            1e-9);
  EXPECT_EQ(peak_of(stress_of(points, Table(0, 9), {1, 0.3, 0.02}, Periodicity::of_cell(1, 1, 1))),
            0);
  EXPECT_THAT(refusal([&] {
                stress_of(row_of({0, 0, 1e9}), loops, {1, 0.3, 0.02}, {1, 1});
              }),
              HasSubstr("too much for a periodic sum"));
}

template <class Call>
void expect_tolerances(const Table& exact, const Call& call) {
  for (const double tolerance : {1e-2, 1e-4, 1e-6}) {
    Approximation report;
    const Table found =
        output_of<Double>(exact.rows, 6, [&](const auto& out) { report = call(tolerance, out); });
    EXPECT_LE(report.error, tolerance);
    expect_within("tolerance", error_over_peak(found, exact), tolerance);
    EXPECT_GT(error_over_peak(found, exact), 0);
  }
}

TEST(EndlessLattice, StressAndForcesMeetATolerance) {
  const ElasticMedium medium{1, 0.3, 1e-3};
  const auto loops = some_loops(60, {1, 1, 0.5}, 0.08);
  const Table points = points_in({1, 1, 0.5}, 500);
  for (const Periodicity& periodic :
       {Periodicity::of_cell(1, 1, 0.5), Periodicity{1, 1}, Periodicity{}}) {
    expect_tolerances(forces_of(loops, medium, {}, periodic),
                      [&](double tolerance, const auto& out) {
                        return segment_forces(Device{}, on_device<Double>(loops), medium, {}, out,
                                              {{}, periodic, tolerance});
                      });
    if (periodic.size_x == 0) continue;
    expect_tolerances(
        stress_of(points, loops, medium, periodic), [&](double tolerance, const auto& out) {
          return segment_stress(Device{}, on_device<Double>(points), on_device<Double>(loops),
                                medium, out, {{}, periodic, tolerance});
        });
  }
}

TEST(Forces, OfASubsetAreItsRowsOfAll) {
  const ElasticMedium medium{1, 0.3, 0.01};
  const Table loops = some_loops(4, {1, 1, 1}, 0.2);
  Arena arena(Device{});
  for (const Periodicity& periodic :
       {Periodicity{}, Periodicity{1, 1, 1}, Periodicity::of_cell(1, 1, 1)}) {
    const Table all = forces_of(loops, medium, {1, 2, 3, 4, 5, 6}, periodic);
    DislocationOptions options = checking(periodic);
    const auto of = [&](const std::vector<Index>& rows) {
      options.subset = arena.upload(rows);
      return output_of<Double>(static_cast<int>(rows.size()), 6, [&](const auto& out) {
        segment_forces(Device{}, on_device<Double>(loops), medium, {1, 2, 3, 4, 5, 6}, out,
                       options);
      });
    };
    EXPECT_LE(
        error_over_peak(of({17, 2, 17}), stacked(stacked(row(all, 17), row(all, 2)), row(all, 17))),
        1e-9);
    EXPECT_EQ(of({}).rows, 0);
    EXPECT_THAT(refusal([&] { of({0, loops.rows}); }), HasSubstr("subset(1) is not a row"));
  }
}

TEST(Forces, OfTheCoreAreTheSlopeOfItsEnergy) {
  const ElasticMedium medium{1, 0.3, 0.01};
  const Table segment = row_of({0.1, 0.2, 0.3, 0.9, -0.4, 0.5, 0.5, 1, -0.25});
  const auto energy = [&](int column, double step) {
    Table moved = segment;
    moved(0, column) += step;
    const Point chord = point_at(moved, 0, 3) - point_at(moved, 0);
    const double screw2 = std::pow(dot(point_at(moved, 0, 6), chord), 2) / norm2(chord);
    return 0.7 * std::sqrt(norm2(chord)) *
           (screw2 + (norm2(point_at(moved, 0, 6)) - screw2) / (1 - medium.nu));
  };
  DislocationOptions options;
  options.core_energy = 0.7;
  const Table with = output_of<Double>(1, 6, [&](const auto& out) {
    segment_forces(Device{}, on_device<Double>(segment), medium, {}, out, options);
  });
  const Table slope =
      Table::from(1, 6, [&](int, int c) { return (energy(c, -1e-5) - energy(c, 1e-5)) / 2e-5; });
  EXPECT_LE(error_over_peak(with, plus(forces_of(segment, medium), slope)), 1e-9);
}

TYPED_TEST(EndlessLattice, NodeForcesAddUpTheEndsThatMeet) {
  const Table forces = random_exact<typename TypeParam::Real>(700, 6, 1, -1, 1);
  const Table u = random_matrix<double>(700, 2, 2, 0, 299);
  const Matrix<Index> links =
      Matrix<Index>::from(700, 2, [&](int j, int end) { return static_cast<Index>(u(j, end)); });
  Table expected(300, 3);
  for (int at = 0; at < 700 * 6; ++at)
    expected(links(at / 6, at / 3 % 2), at % 3) += forces(at / 6, at % 6);
  const auto sum = [&](int nodes) {
    return output_of<TypeParam>(nodes, 3, [&](const auto& out) {
      node_forces(Device{}, upload(links), on_device<TypeParam>(forces), out);
    });
  };
  EXPECT_LE(error_over_peak(sum(300), expected), TypeParam::limit(1e-7, 1e-15));
  EXPECT_THAT(refusal([&] { sum(200); }), HasSubstr("is not the number of a node"));
}

}  // namespace
}  // namespace pairfold::test
