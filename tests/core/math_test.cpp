#include <pairfold/detail/launch.hpp>
#include <pairfold/math.hpp>

#include <cmath>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

enum Function { exponential, logarithm, inverse_root, sine, cosine, turn_sine, turn_cosine };
constexpr bool on_gpu = !backends::runs_on_host<Device>;

template <class Real>
struct Evaluate {
  Kokkos::View<Real*> x;
  Kokkos::View<Real**> y;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    y(i, exponential) = pairfold::exp(x(i));
    y(i, logarithm) = pairfold::log(x(i));
    y(i, inverse_root) = pairfold::rsqrt(x(i));
    y(i, sine) = pairfold::sincos(x(i)).sin;
    y(i, cosine) = pairfold::sincos(x(i)).cos;
    y(i, turn_sine) = sincos_turns(x(i)).sin;
    y(i, turn_cosine) = sincos_turns(x(i)).cos;
  }
};

template <class Real>
Matrix<Real> evaluate(const Matrix<Real>& x) {
  const Kokkos::View<Real**> y("y", x.rows, 7);
  detail::for_each("evaluate", Device{}, x.rows, Evaluate<Real>{upload_column(x), y});
  return download(y);
}

template <class Real>
Real at(Function function, double x) {
  return evaluate(Matrix<Real>::from(1, 1, [&](int, int) { return x; }))(0, function);
}

template <class Real>
long double spacing(long double y) {
  using Limits = std::numeric_limits<Real>;
  return std::ldexp(1.0L, std::max(std::ilogb(y), Limits::min_exponent - 1) - Limits::digits + 1);
}

/// The largest error, in the unit that `unit_at` gives for the exact value.
template <class Real, class Exact, class Unit>
double worst_error(Function function, const Matrix<Real>& x, Exact exact, Unit unit_at) {
  const Matrix<Real> y = evaluate(x);
  long double worst = 0;
  for (int i = 0; i < x.rows; ++i) {
    const long double expected = exact(static_cast<long double>(x(i)));
    const long double error = std::abs(y(i, function) - expected) / unit_at(expected);
    if (std::isnan(error)) return inf;
    worst = reference::worse(worst, error);
  }
  return static_cast<double>(worst);
}

template <class Real>
Matrix<Real> spread(double low, double high) {
  return random_matrix<Real>(200000, 1, 5, low, high);
}

/// Positive numbers of every size, subnormal ones too.
template <class Real>
Matrix<Real> all_magnitudes() {
  using Limits = std::numeric_limits<Real>;
  const auto powers =
      spread<double>(Limits::min_exponent - Limits::digits, Limits::max_exponent - 0.001);
  return Matrix<Real>::from(powers.rows, 1, [&](int i, int) { return std::exp2(powers(i)); });
}

template <class Real>
long double epsilon(long double /*value*/) {
  return std::numeric_limits<Real>::epsilon();
}

template <class Real>
class Math : public testing::Test {};
TYPED_TEST_SUITE(Math, Reals, );

TYPED_TEST(Math, ExpIsWithinItsBoundFromUnderflowToOverflow) {
  using Real = TypeParam;
  const auto exact = [](long double x) { return std::exp(x); };
  const double top = std::log(std::numeric_limits<Real>::max()) - 1e-4;
  EXPECT_LE(worst_error(exponential, spread<Real>(-1.3 * top, top), exact, spacing<Real>), 4);
  EXPECT_LE(worst_error(exponential, spread<Real>(-2, 2), exact, spacing<Real>), 4);
}

TYPED_TEST(Math, ExpAtTheEdges) {
  using Real = TypeParam;
  const double top = std::log(std::numeric_limits<Real>::max());
  EXPECT_EQ(at<Real>(exponential, 0), 1);
  for (const double x : {1.2 * top, 1e4, 1e30, inf}) EXPECT_EQ(at<Real>(exponential, -x), 0) << x;
  for (const double x : {top + 0.01, 1e4, 1e30, inf}) EXPECT_EQ(at<Real>(exponential, x), inf) << x;
  EXPECT_EQ(std::fpclassify(at<Real>(exponential, -1.02 * top)), FP_SUBNORMAL);
  EXPECT_TRUE(std::isnan(at<Real>(exponential, nan)));
}

TYPED_TEST(Math, DecayIsWithinItsBoundAndEndsInZero) {
  using Real = TypeParam;
  const backends::Decay<Real> decay(std::log(2.0));
  for (const Real x : spread<Real>(-120, 0).values) {
    ASSERT_NEAR(decay(x) / std::exp2(double{x}), 1, sizeof(Real) == 4 ? 2e-7 : 2e-14) << x;
  }
  EXPECT_EQ(decay(0), 1);
  EXPECT_EQ(decay(-2000), 0);
  EXPECT_EQ(decay(-inf), 0);
  EXPECT_TRUE(std::isnan(decay(nan)));
}

TYPED_TEST(Math, LogIsWithinItsBound) {
  using Real = TypeParam;
  const auto exact = [](long double x) { return std::log(x); };
  // A GPU's float logarithm has an absolute error near 1.
  const auto unit = [](long double y) {
    return spacing<Real>(on_gpu && sizeof(Real) == 4 ? std::max(std::abs(y), 1.0L) : y);
  };
  const double bound = on_gpu ? 4 : 2;
  EXPECT_LE(worst_error(logarithm, all_magnitudes<Real>(), exact, unit), bound);
  EXPECT_LE(worst_error(logarithm, spread<Real>(0.4, 3), exact, unit), bound);
  EXPECT_LE(worst_error(logarithm, spread<Real>(0.999, 1.001), exact, unit), bound);
}

TYPED_TEST(Math, LogAtTheEdges) {
  using Real = TypeParam;
  EXPECT_EQ(at<Real>(logarithm, 1), 0);
  EXPECT_EQ(at<Real>(logarithm, 0.0), -inf);
  EXPECT_EQ(at<Real>(logarithm, -0.0), -inf);
  EXPECT_EQ(at<Real>(logarithm, inf), inf);
  for (const double x : {-1.0, -inf, nan}) EXPECT_TRUE(std::isnan(at<Real>(logarithm, x))) << x;
}

TYPED_TEST(Math, RsqrtIsWithinItsBoundAndRightAtTheEdges) {
  using Real = TypeParam;
  const auto exact = [](long double x) { return 1 / std::sqrt(x); };
  EXPECT_LE(worst_error(inverse_root, all_magnitudes<Real>(), exact, spacing<Real>), 2);
  EXPECT_EQ(at<Real>(inverse_root, 0), inf);
  EXPECT_EQ(at<Real>(inverse_root, inf), 0);
  for (const double x : {-1.0, nan}) EXPECT_TRUE(std::isnan(at<Real>(inverse_root, x))) << x;
}

TYPED_TEST(Math, SincosIsWithinItsBound) {
  using Real = TypeParam;
  const double bound = on_gpu ? 8 : 4;
  for (const double range : {4.0, 1e3, sizeof(Real) == 4 ? 1e6 : 1e14}) {
    const auto x = spread<Real>(-range, range);
    const auto exact_sine = [](long double t) { return std::sin(t); };
    const auto exact_cosine = [](long double t) { return std::cos(t); };
    EXPECT_LE(worst_error(sine, x, exact_sine, epsilon<Real>), bound) << range;
    EXPECT_LE(worst_error(cosine, x, exact_cosine, epsilon<Real>), bound) << range;
  }
}

TYPED_TEST(Math, SincosOfTurnsIsWithinItsBoundAtAnySize) {
  using Real = TypeParam;
  const double bound = on_gpu ? 6 : 2.5;  // 2 if the compiler fuses multiply-adds
  const auto angle = [](long double t) { return 2 * std::acos(-1.0L) * (t - std::round(t)); };
  const auto exact_sine = [&](long double t) { return std::sin(angle(t)); };
  const auto exact_cosine = [&](long double t) { return std::cos(angle(t)); };
  for (const auto& x : {spread<Real>(-1, 1), spread<Real>(-1e3, 1e3), all_magnitudes<Real>()}) {
    EXPECT_LE(worst_error(turn_sine, x, exact_sine, epsilon<Real>), bound);
    EXPECT_LE(worst_error(turn_cosine, x, exact_cosine, epsilon<Real>), bound);
  }
}

TYPED_TEST(Math, SincosAtTheEdges) {
  using Real = TypeParam;
  EXPECT_EQ(at<Real>(sine, 0), 0);
  EXPECT_EQ(at<Real>(cosine, 0), 1);
  EXPECT_NEAR(std::hypot(at<Real>(sine, 1e30), at<Real>(cosine, 1e30)), 1, 1e-6);
  for (const Function function : {sine, cosine, turn_sine, turn_cosine}) {
    for (const double x : {inf, -inf, nan}) EXPECT_TRUE(std::isnan(at<Real>(function, x))) << x;
  }
}

}  // namespace
}  // namespace pairfold::test
