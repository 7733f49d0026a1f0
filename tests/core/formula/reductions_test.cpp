#include <numeric>

#include "pairs.hpp"

namespace pairfold::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

template <class S>
class FormulaSums : public testing::Test {};
TYPED_TEST_SUITE(FormulaSums, Settings, );

TYPED_TEST(FormulaSums, MatchAPlainLoopAtEveryEdgeOfATile) {
  for (const auto& [targets, sources] : edge_sizes) {
    const Pairs<typename TypeParam::Real, typename TypeParam::Layout> p(targets, sources, 3, 7);
    const auto expected = p.plain_sums(10, [&](int i, int j, int c) {
      const double factor = c < 7 ? p.b(j, c) : p.x(i, c - 7) - p.y(j, c - 7);
      return std::exp(-3 * p.square(i, j)) * factor;
    });
    EXPECT_LE(error_over_peak(p.reduce("exp(-3 * sqdist(x, y)) * [b, x - y]").values, expected),
              TypeParam::limit(1e-6, 1e-14))
        << sized(targets, sources);
  }
}

template <class Real>
class FormulaReductions : public testing::Test {};
TYPED_TEST_SUITE(FormulaReductions, Reals, );

TYPED_TEST(FormulaReductions, OverTheTargetsGiveARowForEachSource) {
  const Pairs<TypeParam> p(70, 45);
  FormulaOptions options;
  options.over = FormulaOptions::Over::i;
  const auto expected = Matrix<double>::from(45, 1, [&](int j, int) {
    double sum = 0;
    for (int i = 0; i < 70; ++i) sum += p.b(j) * std::sqrt(p.square(i, j)) + (i > j ? 1 : 0);
    return sum;
  });
  EXPECT_LE(error_over_peak(p.reduce("b * norm(x - y) + (i > j)", options).values, expected),
            limit_in<TypeParam>(1e-6, 1e-14));
}

// Rising scores raise the shift in every block, and steep ones leave the range of exp.
TYPED_TEST(FormulaReductions, ExponentialsStayInRange) {
  const Pairs<TypeParam> p(37, 1500);
  const std::pair<std::string, std::function<double(int, int)>> scores[] = {
      {"b - 8 * sqdist(x, y)", [&](int i, int j) { return p.b(j) - 8 * p.square(i, j); }},
      {"x[0] * y[0]", [&](int i, int j) { return p.x(i) * p.y(j); }},
      {"j / 128", [](int, int j) { return j / 128.0; }},
      {"i * j - 4096", [](int i, int j) { return i * j - 4096; }},
      {"-i * j + 4096", [](int i, int j) { return 4096 - i * j; }}};
  for (const auto& named : scores) {
    SCOPED_TRACE(named.first);
    const auto& score = named.second;
    const auto top = Matrix<double>::from(37, 1, [&](int i, int) {
      double highest = -inf;
      for (int j = 0; j < p.y.rows; ++j) highest = std::max(highest, score(i, j));
      return highest;
    });
    const auto sums = p.plain_sums(4, [&](int i, int j, int c) {
      return std::exp(score(i, j) - top(i)) * (c < 3 ? p.y(j, c) : 1);
    });
    const auto expect = [&](const std::string& text, Reduction reduction, int columns, auto value) {
      EXPECT_LE(error_over_peak(p.reduce(text, reducing(reduction)).values,
                                Matrix<double>::from(37, columns, value)),
                limit_in<TypeParam>(1e-6, 1e-14));
    };
    expect(named.first, Reduction::logsumexp, 1,
           [&](int i, int) { return top(i) + std::log(sums(i, 3)); });
    expect('[' + named.first + ", y]", Reduction::logsumexp, 3,
           [&](int i, int c) { return top(i) + std::log(sums(i, c)); });
    expect('[' + named.first + ", y]", Reduction::softmax_sum, 3,
           [&](int i, int c) { return sums(i, c) / sums(i, 3); });
  }
}

TYPED_TEST(FormulaReductions, InfiniteScoresHaveTheirLimits) {
  const Pairs<TypeParam> p(4, 200);
  const std::string score = "where(i == 0, -inf, where(j == 70, [0, inf], -inf))";
  const auto logs = [&](int c) {
    return p.reduce('(' + score + ")[" + std::to_string(c) + ']', reducing(Reduction::logsumexp))
        .values.values;
  };
  EXPECT_THAT(logs(0), ElementsAre(-inf, 0, 0, 0));
  EXPECT_THAT(logs(1), ElementsAre(-inf, inf, inf, inf));
  EXPECT_TRUE(
      std::isnan(p.reduce("log(b - 0.5 * x[0])", reducing(Reduction::logsumexp)).values(1)));
  EXPECT_THAT(p.reduce("[(" + score + ")[1], j]", reducing(Reduction::softmax_sum)).values.values,
              ElementsAre(0, 70, 70, 70));
}

TYPED_TEST(FormulaReductions, APairOfNoWeightHidesNoOther) {
  const Reduced logs = Pairs<TypeParam>(1, 3).reduce("[-1000 * j, j == [0, 1, 2, 3]]",
                                                     reducing(Reduction::logsumexp));
  EXPECT_THAT(logs.values.values, ElementsAre(0, -1000, -2000, -inf));
  Pairs<TypeParam> p(1, 2);
  p.b.values = {1e-35, 1e5};
  EXPECT_NEAR(p.reduce("[-90 * j, b]", reducing(Reduction::logsumexp)).values(0),
              std::log(1e-35 + 1e5 * std::exp(-90.0)), 1e-4);
}

// The larger sets go through the tree of boxes. Points of a lattice tie often.
TYPED_TEST(FormulaReductions, SelectionsComeInTheOrderOfAStableSort) {
  for (const auto& [count, dimensions, k] :
       {std::tuple{90, 2, 33}, {2300, 1, 1}, {2300, 3, 20}, {2300, 5, 3}, {90, 40, 5}}) {
    SCOPED_TRACE(std::to_string(count) + " in " + std::to_string(dimensions) + " dimensions");
    Pairs<TypeParam> p(count, count + 11, dimensions);
    for (auto* points : {&p.x, &p.y}) {
      for (double& value : points->values) value = std::floor(16 * value);
    }
    if (dimensions == 3) p.x(1) = p.y(1) = 1e12;  // strays, which must not upset the sorting
    const Reduced least = p.reduce("sqdist(x, y)", reducing(Reduction::k_smallest, k));
    const Reduced nearest = p.reduce("norm(x - y)", reducing(Reduction::min));
    const Reduced greatest = p.reduce("-sqdist(x, y)", reducing(Reduction::max));
    for (int i = 0; i < count; i += 1 + count / 200) {
      std::vector<std::pair<double, int>> order(p.y.rows);
      for (int j = 0; j < p.y.rows; ++j) order[j] = {p.square(i, j), j};
      std::partial_sort(order.begin(), order.begin() + k, order.end());
      for (int n = 0; n < k; ++n) {
        ASSERT_EQ(least.values(i, n), order[n].first);
        ASSERT_EQ(least.indices(i, n), order[n].second);
      }
      ASSERT_EQ(nearest.indices(i), least.indices(i));
      ASSERT_EQ(greatest.indices(i), least.indices(i));
      ASSERT_EQ(greatest.values(i), -least.values(i));
    }
  }
}

TYPED_TEST(FormulaReductions, WhatIsNotFoundHasNoIndex) {
  const Reduced few =
      Pairs<TypeParam>(1, 3).reduce("sqrt(1 - j)", reducing(Reduction::k_smallest, 3));
  EXPECT_THAT(few.values.values, ElementsAre(0, 1, inf));
  EXPECT_THAT(few.indices.values, ElementsAre(1, 0, -1));
  const Reduced none = Pairs<TypeParam>(2, 0).reduce("b", reducing(Reduction::max));
  EXPECT_THAT(none.values.values, Each(-inf));
  EXPECT_THAT(none.indices.values, Each(-1));
}

// Far from the origin, a plain expansion would lose every digit of the near pairs.
TYPED_TEST(FormulaReductions, DistancesInManyDimensionsKeepTheirDigits) {
  Pairs<TypeParam> p(41, 53, 300, 40, 1000);
  for (int i = 0; i < 20; ++i) {
    for (int d = 0; d < 300; ++d) p.y(i, d) = p.x(i, d) + (d < i ? 1.0 / 1024 : 0);
  }
  const Reduced nearest = p.reduce("sqdist(x, y)", reducing(Reduction::min));
  for (int i = 0; i < 20; ++i) EXPECT_EQ(nearest.values(i), p.square(i, i));
  const auto expected = p.plain_sums(
      40, [&](int i, int j, int c) { return std::exp(-p.square(i, j) / 16) * p.b(j, c); });
  EXPECT_LE(error_over_peak(p.reduce("exp(-sqdist(x, y) / 16) * b").values, expected),
            limit_in<TypeParam>(2e-6, 1e-14));
}

// Each sine waits for the norm, so that more are alive than scratch memory holds.
TYPED_TEST(FormulaReductions, ALongProgramKeepsItsOperands) {
  const Pairs<TypeParam> p(70, 29, 300);
  const auto expected = p.plain_sums(300, [&](int i, int j, int c) {
    double square = 0;
    for (int d = 0; d < 300; ++d) square += std::pow(std::sin(p.x(i, d) * p.y(j, d)), 2);
    return std::sin(p.x(i, c) * p.y(j, c)) / std::sqrt(square);
  });
  EXPECT_LE(error_over_peak(p.reduce("s = sin(x * y); s / norm(s)").values, expected),
            limit_in<TypeParam>(2e-6, 1e-14));
}

// Each target has 2,000 columns, so that their table is made in two parts.
TEST(FormulaTables, ThatWouldBeLargeAreMadeInParts) {
  const Pairs<double> p(9000, 2, 1, 2000);
  const Formula formula("sum(abs(x * a - y)) + i",
                        {{"x", Role::target}, {"y", Role::source}, {"a", Role::parameter, 2000}});
  const auto sums = poisoned<Kokkos::View<double*>>(9000);
  reduce_formula(Device{}, formula, {upload(p.x), upload(p.y), upload(p.b.every(2))}, sums);
  const auto expected = p.plain_sums(1, [&](int i, int j, int) {
    double sum = i;
    for (int c = 0; c < 2000; ++c) sum += std::abs(p.x(i) * p.b(0, c) - p.y(j));
    return sum;
  });
  EXPECT_LE(error_over_peak(download(sums), expected), 1e-13);
}

TEST(FormulaBatches, ShareWhatIsNotABatch) {
  const auto x = random_matrix<double>(3 * 40, 1, 1);
  const auto y = reference::random_complex_matrix<double>(50, 1, 2);
  const auto rates = random_matrix<double>(3, 1, 3);
  const auto targets = upload(x);
  const auto parameters = upload(rates);
  using Batch = Kokkos::View<double***, Kokkos::LayoutRight>;
  const auto sums = poisoned<Kokkos::View<Kokkos::complex<double>***>>(3, 40, 1);
  const Formula formula("exp(1i * k * x) * y",
                        {{"x", Role::target}, {"y", Role::source, 1, true}, {"k"}});
  reduce_formula(Device{}, formula,
                 {Batch(targets.data(), 3, 40, 1), upload(y), Batch(parameters.data(), 3, 1, 1)},
                 sums);
  const auto total = std::accumulate(y.values.begin(), y.values.end(), std::complex<double>{});
  const auto expected = Matrix<std::complex<double>>::from(3 * 40, 1, [&](int row, int) {
    return std::polar(1.0, rates(row % 3) * x(row % 3 * 40 + row / 3)) * total;
  });
  EXPECT_LE(error_over_peak(download(sums), expected), 1e-14);
}

TEST(FormulaCalls, RefuseWhatDoesNotFit) {
  Pairs<float> p(4, 5);
  const auto reducing_with = [&](const char* text, const FormulaOptions& options = {}) {
    return refusal([&] { p.reduce(text, options); });
  };
  EXPECT_THAT(reducing_with("1i * b"), HasSubstr("values must be complex"));
  EXPECT_THAT(reducing_with("1i * b", reducing(Reduction::min)), HasSubstr("only real numbers"));
  EXPECT_THAT(reducing_with("b", reducing(Reduction::softmax_sum)), HasSubstr("[score, b]"));
  EXPECT_THAT(reducing_with("b", reducing(Reduction::k_smallest, 0)), HasSubstr("k is 0"));
  EXPECT_THAT(reducing_with("1e60 * b"), HasSubstr("too large for float"));
  FormulaOptions near;
  near.cutoff = 1;
  EXPECT_THAT(reducing_with("dot(x, y)", near), HasSubstr("name them"));
  p.y(3, 1) = nan;
  FormulaOptions checking;
  checking.check_finite = true;
  EXPECT_THAT(reducing_with("b", checking), HasSubstr("y has a NaN in row 3"));
  p.y = Matrix<double>(6, 3);
  EXPECT_THAT(reducing_with("b"), HasSubstr("b has shape 5 x 1 but must have shape 6 x 1"));
}

}  // namespace
}  // namespace pairfold::test
