// Ensembles: failures stay with their member, and launches and memory stay bounded.
#include "equations.hpp"

namespace pairfold::test {
namespace {

TEST(Members, ThatFailSaySoAndChangeNoOthersBits) {
  const Matrix<double> good = reference::low_orbits(2);
  const Matrix<double> start = states_of({{7000, 0, 0, 0, 0, 0},
                                          row_of(good, 0).values,
                                          {7000, nan, 0, 0, 7, 0},
                                          {0, 0, 0, 1, 0, 0},
                                          row_of(good, 1).values,
                                          {7000, 0, 0, 0, inf, 0}});
  Flight<> flight(start);
  flight.orbit(two_body_earth(), {0, 2000});
  EXPECT_EQ(flight.outcome(0).status, Status::step_too_small);
  EXPECT_NEAR(flight.outcome(0).time, pi / 2 * std::sqrt(7000.0 * 7000 * 7000 / (2 * earth_mu)),
              1e-7);
  EXPECT_TRUE(std::isfinite(flight.end()(0, 3)));
  for (const int member : {2, 3, 5}) {
    EXPECT_EQ(flight.outcome(member).status, Status::not_finite);
    EXPECT_EQ(flight.outcome(member).time, 0);
  }
  for (const int member : {1, 4}) {
    Flight<> alone(row_of(start, member));
    EXPECT_EQ(row_of(flight.end(), member).values,
              alone.orbit(two_body_earth(), {0, 2000}).end().values);
    EXPECT_EQ(flight.outcome(member).iterations, alone.outcome().iterations);
  }
}

/// Enough members for them to share teams, and for lanes to be refilled. Few of them do much.
int crowd() { return slow_teams ? 2 * backends::concurrency(Device{}) / 128 + 3 : 301; }

template <class Real>
class Crowds : public testing::Test {};
TYPED_TEST_SUITE(Crowds, Reals, );

TYPED_TEST(Crowds, GiveEachOrbitTheBitsThatItHasAlone) {
  const auto draws = random_matrix<double>(crowd(), 6, 7, -1, 1);
  const auto start = Matrix<double>::from(draws.rows, 6, [&](int i, int c) {
    constexpr double centre[] = {9000, 0, 0, 0, 6, 0};
    if (i % 11 == 5 || (slow_teams && i > 11)) return nan;
    return centre[c] + (c < 3 ? 2000 : 3) * draws(i, c);
  });
  OrbitOptions options = with_tolerance(1e-10);
  options.event_radius = 9000;
  const Interval interval{0, slow_teams ? 2000.0 : 20000.0};
  const auto fly = [&](const Matrix<double>& states) {
    Flight<TypeParam> flight(states);
    return flight.sample_at({1000}).watch(1).orbit(bumpy_earth(3), interval, options);
  };
  const auto all = fly(start);
  for (int i = 0; i < (slow_teams ? 4 : start.rows); ++i) {
    const auto alone = fly(row_of(start, i));
    const auto same = [](const Matrix<double>& a) {
      return testing::Pointwise(testing::NanSensitiveDoubleNear(0), a.values);
    };
    ASSERT_THAT(row_of(all.end(), i).values, same(alone.end())) << i;
    ASSERT_THAT(all.rows_in(all.samples, i).values, same(alone.rows_in(alone.samples))) << i;
    ASSERT_EQ(all.outcome(i).iterations, alone.outcome().iterations) << i;
    ASSERT_EQ(all.crossing(0, i).time, alone.crossing(0).time) << i;
  }
}

TYPED_TEST(Crowds, GiveEachMemberOfAUsersEquationTheBitsThatItHasAlone) {
  using Real = TypeParam;
  const int members = crowd();
  const auto omega = random_exact<Real>(members, 1, 1, 0.1, 9);
  auto start = random_exact<Real>(members, 2, 2, -1, 1);
  for (int i = 8; i < members && slow_teams; ++i) start(i, 0) = nan;
  PicardOptions options;
  const auto fly = [&](int first, int count) {
    const auto own = upload_column(Matrix<Real>(omega.block(first, count, 0, 1)));
    const Flight<Real> flight(start.block(first, count, 0, 2));
    swing(flight, Spring<Real>{own, 0.125, 0.3F, 2, slow_teams ? 0 : 1.234},
          {0, slow_teams ? 0.3 : 3}, options);
    return flight.end();
  };
  for (const int degree : {23, 7, 38}) {
    options.degree = degree;
    const Matrix<double> all = fly(0, members);
    for (int i = 0; i < (slow_teams ? 2 : 40); ++i)
      ASSERT_EQ(row_of(all, i).values, fly(i, 1).values) << i << " at degree " << degree;
    if (slow_teams) break;
  }
}

/// Whether a node lands next to the centre depends on rounding, so many falls are tried.
template <class Real>
void expect_collisions(double tolerance) {
  const auto height = [](int member) { return 7000 + 0.1 * member; };
  const auto start =
      Matrix<double>::from(20, 6, [&](int i, int c) { return c == 0 ? height(i) : 0; });
  Flight<Real> flight(start);
  flight.orbit(two_body_earth(), {0, 2000}, with_tolerance(tolerance));
  for (int i = 0; i < start.rows; ++i) {
    EXPECT_EQ(flight.outcome(i).status, Status::step_too_small) << i << " at " << tolerance;
    EXPECT_NEAR(flight.outcome(i).time, 1030.346 * std::pow(height(i) / 7000, 1.5), 5);
  }
}

TEST(Members, ACollisionIsReportedAtAnyToleranceAndInFloat) {
  for (const double tolerance : {1e-2, 1e-3, 1e-12}) {
    expect_collisions<double>(tolerance);
    expect_collisions<float>(tolerance);
  }
}

TEST(Members, ThatRunOutOfSegmentsGiveTheStateAtTheTimeReached) {
  OrbitOptions options;
  options.max_segments = 3;
  Flight<> flight(transfer_orbit());
  const Outcome outcome = flight.orbit(two_body_earth(), {0, 86400}, options).outcome();
  EXPECT_EQ(outcome.status, Status::out_of_segments);
  EXPECT_EQ(outcome.segments, 3);
  EXPECT_LT(state_error(flight.end(), kepler_state(transfer_orbit(), outcome.time)), 1e-11);
}

TEST(Members, StartAlikeHoweverFarOffTheEndIs) {
  OrbitOptions options;
  options.max_segments = 5;
  for (const double end : {1e6, 1e15, 1e300}) {
    const Outcome outcome =
        Flight<>(transfer_orbit()).orbit(two_body_earth(), {0, end}, options).outcome();
    EXPECT_EQ(outcome.status, Status::out_of_segments);
    EXPECT_GT(outcome.time, 1000);
  }
}

TEST(Members, NoneIsValid) {
  EXPECT_EQ(Flight<>(Matrix<double>(0, 6)).orbit(j2_earth(), {0, 1}).end().rows, 0);
}

int launches_during(const std::function<void()>& work) {
  namespace tools = Kokkos::Tools::Experimental;
  static int launches = 0;
  launches = 0;
  tools::set_begin_parallel_for_callback([](const char* name, std::uint32_t, std::uint64_t*) {
    launches += std::string(name).find("pairfold::") == 0 ? 1 : 0;
  });
  work();
  tools::set_callbacks({});
  return launches;
}

TEST(Launches, AThousandSegmentsTakeOneWithOrWithoutProgress) {
  Flight<> flight(reference::low_orbits(1));
  OrbitOptions options = with_fixed(1000, 8, 1e-3);
  const auto run = [&] { flight.orbit(j2_earth(), {0, 20000}, options); };
  EXPECT_EQ(launches_during(run), 1);
  options.progress = [](double) { return true; };
  EXPECT_EQ(launches_during(run), 1);
  EXPECT_EQ(flight.outcome().segments, 1000);
}

TEST(Launches, InChunksGiveTheSameBitsAndCanBeCancelled) {
  // A field of a high degree, though with one tiny term, has short launches.
  Gravity gravity = j2_earth();
  gravity.c.resize(slow_teams ? 321 * 322 / 2 : 101 * 102 / 2);
  gravity.s.resize(gravity.c.size());
  gravity.c.back() = 1e-20;
  OrbitOptions options = with_tolerance(1e-4);
  options.degree = 5;
  options.max_step = 100;
  options.event_radius = 7000;
  const Interval interval{0, slow_teams ? 5000.0 : 40000.0};
  const auto fly = [&] {
    Flight<> flight(reference::low_orbits(slow_teams ? 2 : 3));
    return flight.sample_at({-300, 10, interval.to - 1})
        .watch(20)
        .orbit(gravity, interval, options);
  };
  const Flight<> whole = fly();
  std::vector<double> fractions;
  options.progress = [&](double done) { return fractions.push_back(done), true; };
  const Flight<> chunked = fly();
  EXPECT_GE(fractions.size(), 3);
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_EQ(fractions.back(), 1);
  EXPECT_EQ(chunked.end().values, whole.end().values);
  EXPECT_EQ(download(chunked.samples).values, download(whole.samples).values);
  EXPECT_GT(whole.outcome().crossings, 0);
  EXPECT_EQ(download(chunked.crossing_states).values, download(whole.crossing_states).values);

  options.progress = [](double done) { return done < 0.2; };
  EXPECT_THROW(fly(), Cancelled);
}

TEST(Launches, CoverMoreMembersThanOneHolds) {
  const Matrix<double> start = reference::low_orbits(slow_teams ? 300 : 20'000);
  OrbitOptions options;
  options.progress = [](double) { return true; };
  EXPECT_EQ(Flight<>(start).orbit(j2_earth(), {0, 60}, options).end().values,
            Flight<>(start).orbit(j2_earth(), {0, 60}).end().values);
}

TEST(Launches, NeedNoMoreMemoryForALongerRun) {
  const auto bytes = [](double span) {
    Workspace workspace;
    OrbitOptions options;
    options.workspace = &workspace;
    options.progress = [](double) { return true; };
    Flight<>(reference::low_orbits(1)).sample_at({-1, 1}).orbit(j2_earth(), {0, span}, options);
    return workspace.bytes();
  };
  EXPECT_EQ(bytes(slow_teams ? 3e4 : 3e7), bytes(100));
}

TEST(Members, BadArgumentsAreRefusedBeforeAnyOutput) {
  using testing::HasSubstr;
  Flight<> flight(transfer_orbit());
  const auto refused = [&](const std::function<void(OrbitOptions&)>& spoil,
                           Interval interval = {0, 10}) {
    OrbitOptions options;
    spoil(options);
    return refusal([&] { flight.orbit(j2_earth(), interval, options); });
  };
  const auto keep = [](OrbitOptions&) {};
  EXPECT_THAT(refused(keep, {0, inf}), HasSubstr("interval.to is inf but must be finite"));
  EXPECT_THAT(refused([](OrbitOptions& o) { o.tolerance = 0; }), HasSubstr("tolerance is 0"));
  EXPECT_THAT(refused([](OrbitOptions& o) { o.degree = 1025; }), HasSubstr("from 4 to 1024"));
  EXPECT_THAT(refused([](OrbitOptions& o) { o.max_step = -1; }), HasSubstr("max_step is -1"));
  EXPECT_THAT(refused([](OrbitOptions& o) {
                o.fixed = FixedSegments{0, 1};
              }),
              HasSubstr("fixed.count is 0"));
  EXPECT_THAT(refused([](OrbitOptions& o) { o.stop_at_event = true; }),
              HasSubstr("event_radius is 0"));
  flight.sample_at({1, 11});
  EXPECT_THAT(refused(keep),
              HasSubstr("sample_times[1] is 11 but must be no further than interval.to"));
  flight.times = {1};
  EXPECT_THAT(refused(keep),
              HasSubstr("samples has shape 1 x 2 x 6 but must have shape 1 x 1 x 6"));
  flight.sample_at({}).save(4, 20);
  EXPECT_THAT(refused(keep), HasSubstr("must have shape 1 x N x 6 x 24"));
  EXPECT_THAT(flight.end().values, testing::Each(testing::IsNan()));

  flight = Flight<>(states_of({{7000, nan, 0, 0, 7, 0}}));
  EXPECT_THAT(refused([](OrbitOptions& o) { o.check_finite = true; }),
              HasSubstr("start(0, 1) is not finite"));
}

}  // namespace
}  // namespace pairfold::test
