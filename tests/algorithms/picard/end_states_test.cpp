// End states that were computed to 14 digits or more without Picard iteration.
#include <fstream>
#include <map>
#include <sstream>

#include <pairfold/io/gravity_field.hpp>
#include <pairfold/picard.hpp>

#include "run.hpp"
#include "support/cases.hpp"

namespace pairfold::test {
namespace {

struct RestrictedThreeBody {
  double mu;

  KOKKOS_FUNCTION Vec<double, 2> operator()(double /*t*/, Vec<double, 2> x,
                                            Vec<double, 2> v) const {
    const auto pull = [&](double mass, double place) {
      const Vec<double, 2> apart{x[0] - place, x[1]};
      return mass * rsqrt(norm2(apart)) / norm2(apart) * apart;
    };
    return x + Vec<double, 2>{2 * v[1], -2 * v[0]} - pull(1 - mu, -mu) - pull(mu, 1 - mu);
  }
};

struct Pleiades {
  KOKKOS_FUNCTION Vec<double, 14> operator()(double /*t*/, const Vec<double, 14>& x) const {
    Vec<double, 14> force{};
    for (int i = 0; i < 7; ++i) {
      for (int j = 0; j < 7; ++j) {
        const Vec<double, 2> apart{x[j] - x[i], x[7 + j] - x[7 + i]};
        const double pull = i == j ? 0 : (j + 1) * rsqrt(norm2(apart)) / norm2(apart);
        force[i] += pull * apart[0];
        force[7 + i] += pull * apart[1];
      }
    }
    return force;
  }
};

struct EndState {
  std::string name;
  std::string model;
  std::map<std::string, double> constants;
  Interval interval;
  Matrix<double> start;
  Matrix<double> end;
  double limit = 0;
};

std::vector<std::string> split_at(char mark, const std::string& text) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, mark);) parts.push_back(part);
  return parts;
}

std::vector<EndState> end_states() {
  std::ifstream file(PAIRFOLD_ORBIT_CASES "/end_states.csv");
  std::vector<EndState> cases;
  std::string line;
  for (std::getline(file, line); std::getline(file, line);) {
    const std::vector<std::string> cells = split_at(',', line);
    const auto state = [&](int x) {
      std::vector<double> values;
      for (const std::string& word : split_at(' ', cells[x] + ' ' + cells[x + 1]))
        values.push_back(std::stod(word));
      return states_of({values});
    };
    cases.push_back({cells[0],
                     cells[1],
                     {},
                     {std::stod(cells[4]), std::stod(cells[5])},
                     state(6),
                     state(8),
                     std::max(1e-11, 1000 * std::stod(cells[14]))});
    for (const std::string& constant : split_at(' ', cells[3])) {
      cases.back().constants[split_at('=', constant)[0]] = std::stod(split_at('=', constant)[1]);
    }
  }
  return cases;
}

Gravity gravity_for(const EndState& row) {
  const auto& constants = row.constants;
  if (row.model == "kepler") return Gravity::two_body(constants.at("mu"));
  if (row.model == "zonal") {
    std::vector<double> j;
    for (const auto& [name, value] : constants) {
      if (name[0] == 'J') j.push_back(value);
    }
    return Gravity::zonal(constants.at("mu"), constants.at("R"), j);
  }
  const io::GravityField field = io::read_gravity_field(
      *public_cases("picard") / "EGM2008_70.gfc", static_cast<int>(constants.at("degree")), 70);
  return Gravity::harmonics(field.mu, field.radius, field.c, field.s, constants.at("omega"));
}

void expect_end_state(const EndState& row) {
  const OrbitOptions tightest = with_tolerance(1e-16);
  Flight<> flight(row.start);
  if (row.model == "cr3bp") {
    integrate_second_order<2>(Device{}, RestrictedThreeBody{row.constants.at("mu")}, row.interval,
                              flight.start, flight.out(), tightest);
  } else if (row.model == "pleiades") {
    integrate_second_order<14>(Device{}, Pleiades{}, row.interval, flight.start, flight.out(),
                               tightest);
  } else {
    flight.orbit(gravity_for(row), row.interval, tightest);
  }
  const double error = state_error(flight.end(), row.end);
  testing::Test::RecordProperty(row.name, testing::PrintToString(error));
  EXPECT_EQ(flight.outcome().status, Status::finished) << row.name;
  EXPECT_EQ(flight.outcome().time, row.interval.to) << row.name;
  EXPECT_LE(error, row.limit) << row.name;
}

int expect_end_states(bool of_the_earths_field) {
  int checked = 0;
  for (const EndState& row : end_states()) {
    if ((row.model == "sh") != of_the_earths_field) continue;
    expect_end_state(row);
    ++checked;
  }
  return checked;
}

TEST(EndStates, MeetTheirLimits) { EXPECT_EQ(expect_end_states(false), 14); }

TEST(EndStates, MeetTheirLimitsInTheEarthsField) {
  if (!public_cases("picard")) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  EXPECT_EQ(expect_end_states(true), 3);
}

TEST(EndStates, OfTheJ2EnsembleAtTheDefaultTolerance) {
  const int step = slow_teams ? 500 : 1;
  Flight<double, Kokkos::LayoutLeft> flight(
      stored_case("picard/j2_ensemble_start.csv").every(step));
  flight.orbit(j2_earth(), {0, 58285});
  EXPECT_LT(state_error(flight.end(), stored_case("picard/j2_ensemble_end.csv").every(step)),
            1e-11);
}

TEST(EndStates, OfRandomEllipsesFollowTheToleranceAtAnyDegree) {
  const auto draws = random_matrix<double>(slow_teams ? 2 : 60, 6, 11, -1, 1);
  const auto start = Matrix<double>::from(draws.rows, 6, [&](int i, int c) {
    constexpr double centre[] = {9000, 0, 0, 0, 5, 0};
    return centre[c] + (c < 3 ? 2000 : 2) * draws(i, c);
  });
  for (const auto& [degree, tolerance] : {std::pair(4, 1e-5),
                                          {9, 1e-7},
                                          {16, 1e-9},
                                          {23, 1e-6},
                                          {23, 1e-12},
                                          {38, 1e-11},
                                          {71, 1e-10},
                                          {200, 1e-10}}) {
    OrbitOptions options = with_tolerance(tolerance);
    options.degree = degree;
    const double span = degree % 2 == 0 ? -9000 : 9000;
    EXPECT_LT(state_error(Flight<>(start).orbit(two_body_earth(), {100, 100 + span}, options).end(),
                          kepler_state(start, span)),
              50 * tolerance)
        << "degree " << degree;
  }
}

TEST(EndStates, InFloatKeepFiveDigitsThroughARevolution) {
  const Matrix<double> start(Matrix<float>(reference::low_orbits(3)));
  for (const Gravity& gravity : {two_body_earth(), bumpy_earth(8)}) {
    Flight<float> flight(start);
    flight.orbit(gravity, {0, 5829});
    EXPECT_EQ(flight.outcome().status, Status::finished);
    EXPECT_LT(state_error(flight.end(), Flight<>(start).orbit(gravity, {0, 5829}).end()), 1e-5);
  }
}

}  // namespace
}  // namespace pairfold::test
