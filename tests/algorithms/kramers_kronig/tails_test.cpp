// The closed forms of the unmeasured range, and the estimate of what it could change.
#include "spectra.hpp"

namespace pairfold::test {
namespace {

/// The transform with each tail drawn out as thousands of short lines. `beyond(high, ratio)` is the
/// spectrum at `ratio` times an end's frequency.
template <class Beyond>
Column drawn_out(const Column& x, const Column& f, const Column& at, Want want, Beyond beyond) {
  std::vector<double> nodes;
  std::vector<double> values;
  const auto add_tail = [&](bool high) {
    for (double t = 2e-4; t < (high ? 30 : 8); t += 2e-4 + 6e-4 * t) {
      const double ratio = std::exp(high ? t : -t);
      nodes.push_back(ratio * x(high ? x.rows - 1 : 0));
      values.push_back(beyond(high, ratio));
    }
  };
  add_tail(false);
  std::reverse(nodes.begin(), nodes.end());
  std::reverse(values.begin(), values.end());
  nodes.insert(nodes.end(), x.values.begin(), x.values.end());
  values.insert(values.end(), f.values.begin(), f.values.end());
  add_tail(true);
  // Nearer zero the two poles' terms would cancel, so the midpoint rule takes them together.
  const auto near_zero = [&](double pole) {
    constexpr double step = 0.002;
    double sum = 0;
    for (int i = 0; i < 15000; ++i) {
      const double v = nodes.front() * std::exp(-(i + 0.5) * step);
      const double kernel = 2 * (want == Want::real_part ? v : -pole) / (v * v - pole * pole);
      sum += beyond(false, v / x(0)) * kernel * v * step;
    }
    return sum / pi;
  };
  return map(
      at, [&](double pole) { return straight_lines(nodes, values, pole, want) + near_zero(pole); });
}

class KkTails : public testing::Test {
 protected:
  Request request(Want want, Tail low, Tail high) const {
    Request made(want);
    made.settings.output_points = points_of(at_);
    made.options.low_tail = low;
    made.options.high_tail = high;
    return made;
  }

  const Column x_ = geometric_points(2, 8, 5);
  const Column f_ = random_matrix<double>(5, 1, 1, 0.2, 0.9);
  const Column at_ = Column::from(11, 1, [](int i, int) {
    return std::array<double, 11>{0.1, 1.9, 2.0, 2.1, 3.9, 4.1, 7.9, 8.0, 8.1, 17.0, 90.0}[i];
  });
};

TEST_F(KkTails, PowersMatchTheirSums) {
  for (const Want want : {Want::real_part, Want::imaginary_part}) {
    const double shift = want == Want::real_part ? 0 : 1;
    for (const double step : {0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 4.5, 7.5}) {
      const double low = -1.5 + shift + step;
      const double high = -0.5 + shift - step;
      const Column expected = drawn_out(x_, f_, at_, want, [&](bool above, double ratio) {
        return above ? f_(4) * std::pow(ratio, high) : f_(0) * std::pow(ratio, low);
      });
      EXPECT_LE(
          error_over_peak(transform(x_, f_, request(want, Tail::power(low), Tail::power(high))),
                          expected),
          2e-5)
          << low << ' ' << high;
    }
  }
}

TEST_F(KkTails, AReflectanceFollowsItsPowers) {
  const Column logarithm = map(f_, [](double r) { return std::log(r) / 2; });
  const Column expected = drawn_out(x_, logarithm, at_, Want::phase, [&](bool above, double ratio) {
    return std::log(above ? f_(4) * std::pow(ratio, -4) : f_(0) * std::pow(ratio, 0.5)) / 2;
  });
  EXPECT_LE(
      error_over_peak(transform(x_, f_, request(Want::phase, Tail::power(0.5), Tail::power(-4))),
                      expected),
      2e-5);
}

TEST_F(KkTails, AResultAtZeroFrequencyIsTheLimit) {
  const Column at = even_points(0, 1e-9, 2);
  for (const Want want : {Want::real_part, Want::imaginary_part, Want::phase}) {
    Request near_zero = request(want, Tail::power(1), Tail::power(-3));
    near_zero.settings.output_points = points_of(at);
    const Answer found = answer(x_, f_, near_zero);
    // A reflectance that vanishes at 0 has a jump in its phase there.
    if (want != Want::phase) {
      EXPECT_NEAR(found.values(0), found.values(1), 1e-7);
    }
    EXPECT_TRUE(std::isfinite(found.values(0) + found.uncertainty(0)));
  }
}

TEST_F(KkTails, OnePlanFollowsAChangeOfTailsAndDirection) {
  const Column x = even_points(2, 1, 5);
  KramersKronigPlan plan(Device{}, points_of(x));
  for (const Want want : {Want::real_part, Want::imaginary_part}) {
    for (const Tail tail : {Tail::power(-0.5), Tail::taper(), Tail{}, Tail::power(-0.5)}) {
      Request changed(want);
      changed.options.low_tail = changed.options.high_tail = tail;
      EXPECT_EQ(answer(plan, f_, changed).values.values, transform(x, f_, changed).values);
    }
  }
}

/// A band at 1, of which only `from` to `to` is measured.
void expect_the_estimate_to_cover_the_error(Want want, double from, double to, bool anchored) {
  const auto band = [](double w) { return 0.3 / std::complex<double>(1 - w * w, -0.3 * w); };
  const auto real = [&](double w) { return band(w).real(); };
  const auto imaginary = [&](double w) { return band(w).imag(); };
  const bool forward = want == Want::real_part;
  const Column x = geometric_points(from, to, 801);
  const Column truth = forward ? map(x, real) : map(x, imaginary);
  Request request(want);
  if (anchored) request.options.anchor = Anchor{x(400), truth(400)};
  const Answer found = answer(x, forward ? map(x, imaginary) : map(x, real), request);

  double worst = 0;
  double largest_estimate = 0;
  for (int i = 0; i < x.rows; ++i) {
    const double error = std::abs(found.values(i) - truth(i));
    ASSERT_LE(error, found.uncertainty(i) + 3e-4) << from << " to " << to << ", point " << i;
    worst = reference::worse(worst, error);
    largest_estimate = std::max(largest_estimate, found.uncertainty(i));
  }
  EXPECT_LE(largest_estimate, 5 * worst);
  if (anchored) {
    EXPECT_NEAR(found.uncertainty(400), 0, 1e-15);
  }
}

TEST(KkUncertainty, CoversTheErrorOfAShortRangeWithoutDwarfingIt) {
  for (const auto& [from, to] : {std::pair{0.8, 1.25}, std::pair{0.5, 2.0}, std::pair{0.2, 1.5}}) {
    expect_the_estimate_to_cover_the_error(Want::real_part, from, to, false);
  }
  expect_the_estimate_to_cover_the_error(Want::real_part, 0.8, 1.25, true);
  expect_the_estimate_to_cover_the_error(Want::imaginary_part, 0.5, 2, false);
  expect_the_estimate_to_cover_the_error(Want::imaginary_part, 0.2, 5, false);
}

TEST(KkUncertainty, IsZeroForABandThatEndsInsideTheRange) {
  const Column x = even_points(1, 1, 9);
  const Column k = map(x, [](double v) { return std::max(0.0, 2 - std::abs(v - 5)); });
  EXPECT_THAT(answer(x, k, Request()).uncertainty.values, testing::Each(0));
}

}  // namespace
}  // namespace pairfold::test
