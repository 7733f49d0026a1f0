// Formulas that need not visit every pair: with a cut-off, and with a tolerance.
#include "pairs.hpp"

namespace pairfold::test {
namespace {

using Method = Approximation::Method;

template <class Real>
class FormulaCutoff : public testing::Test {};
TYPED_TEST_SUITE(FormulaCutoff, Reals, );

// The larger sets go through the tree of boxes. On a lattice, rounding decides no pair.
TYPED_TEST(FormulaCutoff, LeavesOutExactlyTheFarPairs) {
  for (const auto& [count, dimensions] : {std::pair{100, 2}, {2100, 1}, {2100, 3}, {2100, 4}}) {
    SCOPED_TRACE(std::to_string(count) + " in " + std::to_string(dimensions) + " dimensions");
    Pairs<TypeParam> p(count, count + 7, dimensions);
    for (auto* points : {&p.x, &p.y}) {
      for (double& value : points->values) value = std::floor(64 * value);
    }
    FormulaOptions options;
    options.cutoff = 5;
    const auto sums = p.plain_sums(3, [&](int i, int j, int c) {
      if (p.square(i, j) > 25) return 0.0;
      return c == 0 ? 1 : c == 1 ? p.b(j) * (p.x(i) - p.y(j)) : std::exp(p.b(j));
    });
    const Matrix<double> found = p.reduce("[1, b * (x - y)[0], exp(b)]", options).values;
    EXPECT_EQ(found.column_range(0, 1).values, sums.column_range(0, 1).values);
    EXPECT_LE(error_over_peak(found, sums), limit_in<TypeParam>(1e-6, 1e-14));

    options.positions = {"x", "y"};
    options.reduction = Reduction::logsumexp;
    Matrix<double> exponentials = p.reduce("b", options).values;
    for (double& value : exponentials.values) value = std::exp(value);
    EXPECT_LE(error_over_peak(exponentials, sums.column_range(2, 1)),
              limit_in<TypeParam>(2e-6, 1e-14));

    options.reduction = Reduction::max;
    const auto last_near = Matrix<Index>::from(count, 1, [&](int i, int) {
      int j = p.y.rows - 1;
      while (j >= 0 && p.square(i, j) > 25) --j;
      return j;
    });
    EXPECT_EQ(p.reduce("j", options).indices.values, last_near.values);
  }
}

TYPED_TEST(FormulaCutoff, KeepsOutWhatIsNotFiniteAtTheFarPairs) {
  Pairs<TypeParam> p(2, 3, 1);
  p.x.values = {1, 0};
  p.y.values = {2, 900, inf};
  p.b.values = {4, 0, 0};
  FormulaOptions options;
  options.cutoff = 1;
  const Reduced sums =
      p.reduce("d = y - x; [d / b, d * d / b, d / x, exp(y - 2), log(b / 4) * d]", options);
  EXPECT_THAT(sums.values.values, testing::ElementsAre(0.25, 0, 0.25, 0, 1, 0, 1, 0, 0, 0));
  options.reduction = Reduction::softmax_sum;
  EXPECT_THAT(p.reduce("[-sqdist(x, y), 1 / b]", options).values.values,
              testing::ElementsAre(0.25, 0));
}

class FormulaTolerance : public testing::Test {
 protected:
  FormulaTolerance() { options.tolerance = 1e-4; }

  /// Beside the sum over all pairs, for every 50th target.
  Approximation expect_within_tolerance(const std::string& text) const {
    const Reduced far = pairs.reduce(text, options);
    Pairs<double> some = pairs;
    some.x = pairs.x.every(50);
    EXPECT_LE(error_over_peak(far.values.every(50), some.reduce(text).values), options.tolerance)
        << text;
    return far.approximation;
  }

  Pairs<double> pairs{6000, 7000, 2, 2};
  FormulaOptions options;
};

TEST_F(FormulaTolerance, TakesTheFarFieldOfSumsThatAreSmoothInThePositions) {
  for (const char* text :
       {"rsqrt(sqdist(x, y)) * b", "grad(log(sqdist(x, y) + 0.01) * (b[0] - 0.4), x)",
        "exp(-sqdist(x, y)) * sin(b[0]) + rsqrt(sqdist(x, y)) * b[1]",
        "1000 * x[0] * exp(-norm(x - y))"}) {
    const Approximation approximation = expect_within_tolerance(text);
    EXPECT_EQ(approximation.method, Method::far_field) << text;
    EXPECT_LT(approximation.work, 0.6) << text;
  }
}

TEST_F(FormulaTolerance, HoldsWhereTheFarFieldCannotHelp) {
  expect_within_tolerance("exp(-b[0] * sqdist(x, y))");
  expect_within_tolerance("sin(300 * norm(x - y))");
  expect_within_tolerance("(norm(x - y) < 0.3) * b");
  expect_within_tolerance("mod(j, 3) * norm(x - y)");
}

TEST_F(FormulaTolerance, KeepsTheIndicesOfNearPairs) {
  pairs.y = pairs.x;
  pairs.b = pairs.b.block(0, pairs.x.rows, 0, 1);
  const Reduced far = pairs.reduce("where(i == j, 0, b / norm(x - y))", options);
  EXPECT_EQ(far.approximation.method, Method::far_field);
  for (int i = 0; i < pairs.x.rows; i += 500) {
    double sum = 0;
    for (int j = 0; j < pairs.y.rows; ++j)
      sum += i == j ? 0 : pairs.b(j) / std::sqrt(pairs.square(i, j));
    EXPECT_NEAR(far.values(i), sum, 2 * options.tolerance * sum);
  }
  EXPECT_EQ(pairs.reduce("(i != j + 1) * norm(x - y)", options).approximation.method,
            Method::direct);
  pairs.y(17) += 0.5;
  EXPECT_EQ(pairs.reduce("where(i == j, 0, b / norm(x - y))", options).approximation.method,
            Method::direct);
}

TEST_F(FormulaTolerance, APlanServesNewWeightsAndNewPositions) {
  FarFieldPlan plan;
  options.plan = &plan;
  for (Matrix<double>* changed : {&pairs.b, &pairs.b, &pairs.y}) {
    for (double& value : changed->values) value *= value;
    EXPECT_EQ(expect_within_tolerance("rsqrt(sqdist(x, y)) * b").method, Method::far_field);
  }
}

TEST_F(FormulaTolerance, AppliesToComplexSumsOverTheTargets) {
  const Formula formula(
      "r = norm(x - y); exp(3i * r) / r * q",
      {{"x", Role::target, 2}, {"y", Role::source, 2}, {"q", Role::target, 1, true}});
  const auto q = reference::random_complex_matrix<float>(pairs.x.rows, 1, 4);
  const Pairs<float> p(pairs.x.rows, pairs.y.rows, 2);
  const auto sums = poisoned<Kokkos::View<Kokkos::complex<float>*>>(p.y.rows);
  options.over = FormulaOptions::Over::i;
  const Approximation approximation = reduce_formula(
      Device{}, formula, {upload(Matrix<float>(p.x)), upload(Matrix<float>(p.y)), upload(q)}, sums,
      {}, options);
  EXPECT_EQ(approximation.method, Method::far_field);
  const auto expected = Matrix<std::complex<double>>::from(p.y.rows / 50, 1, [&](int row, int) {
    std::complex<double> sum;
    for (int i = 0; i < p.x.rows; ++i) {
      const double r = std::sqrt(p.square(i, 50 * row));
      sum += std::polar(1 / r, 3 * r) * std::complex<double>(q(i));
    }
    return sum;
  });
  EXPECT_LE(error_over_peak(download(sums).every(50), expected), options.tolerance);
}

}  // namespace
}  // namespace pairfold::test
