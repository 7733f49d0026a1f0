#include <pairfold/reduce.hpp>

#include <complex>
#include <cstdint>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

template <class S>
class Reduce : public testing::Test {};
TYPED_TEST_SUITE(Reduce, Settings, );

TYPED_TEST(Reduce, GaussianSumMatchesAPlainLoopAtEveryEdge) {
  using Real = typename TypeParam::Real;
  using Layout = typename TypeParam::Layout;
  for (const auto& [n, m] : edge_sizes) {
    const auto x = random_exact<Real>(n, 3, 1);
    const auto y = random_exact<Real>(m, 3, 2);
    const auto w = random_exact<Real>(m, 1, 3);
    const auto out = poisoned<Kokkos::View<Real*>>(n);
    reduce(Device{}, Gaussian<Real>{7}, rows<3>(upload<Layout>(Matrix<Real>(x))),
           weighted(rows<3>(upload<Layout>(Matrix<Real>(y))), upload_column(Matrix<Real>(w))), out);
    EXPECT_LE(error_over_peak(download(out), gaussian_sum(x, y, w, 7.0, reference::Loop::serial)),
              TypeParam::limit(2e-6, 1e-14))
        << sized(n, m);
  }
}

/// A number that tells which target, source and problem it came from.
struct Address {
  KOKKOS_FUNCTION std::int64_t operator()(int, int, PairIndex pair) const {
    return (pair.target + 1) * std::int64_t{1000003} + pair.source * 7 + pair.problem;
  }
};

TEST(Reduce, AFormulaSeesEachPairOfEachProblemOnce) {
  for (const auto& [n, m] : edge_sizes) {
    const Kokkos::View<std::int64_t**> out("out", 3, n);
    reduce(Device{}, Address{}, Kokkos::View<int*>("x", n), Kokkos::View<int*>("y", m),
           batched(out));
    const std::int64_t terms = m;
    const auto expected = Matrix<std::int64_t>::from(3, n, [terms](int b, int i) {
      return terms * ((i + 1) * 1000003 + b) + 7 * terms * (terms - 1) / 2;
    });
    EXPECT_EQ(download(out).values, expected.values) << sized(n, m);
  }
}

struct Wave {
  KOKKOS_FUNCTION Complex<double> operator()(double x, double turns_per_x) const {
    const SinCos<double> phase = sincos_turns(x * turns_per_x);
    return {phase.cos, phase.sin};
  }
};

TEST(Reduce, ComplexOutputsMatchAGeometricSeries) {
  constexpr int terms = 1100;
  const auto x = random_matrix<double>(37, 1, 1, 0.1, 0.9);
  const Kokkos::View<Complex<double>*> out("out", x.rows);
  reduce(Device{}, Wave{}, upload_column(x),
         upload_column(Matrix<double>::from(terms, 1, [](int j, int) { return j; })), out);
  const auto expected = Matrix<std::complex<double>>::from(x.rows, 1, [&](int i, int) {
    return (std::polar(1.0, 2 * pi * terms * x(i)) - 1.0) / (std::polar(1.0, 2 * pi * x(i)) - 1.0);
  });
  EXPECT_LE(error_over_peak(download(out), expected), 1e-10);
}

struct Moment {
  KOKKOS_FUNCTION Vec<double, 3> operator()(Vec<double, 3> x, Vec<double, 3> y) const {
    return cross(x, y);
  }
};

TEST(Reduce, BatchesOfVectorsEqualTheirProblemsRunAlone) {
  constexpr int problems = 5;
  constexpr int n = 41;
  constexpr int m = 1300;
  const auto x = random_matrix<double>(problems * n, 3, 1);
  const auto y = random_matrix<double>(problems * m, 3, 2);
  const auto x_view = upload(x);
  const auto y_view = upload(y);
  const auto as_batch = [](const auto& view, int count) {
    return Kokkos::View<double***, Kokkos::LayoutRight>(view.data(), problems, count, 3);
  };
  const auto out = poisoned<Kokkos::View<double**, Kokkos::LayoutRight>>(problems * n, 3);
  reduce(Device{}, Moment{}, rows<3>(as_batch(x_view, n)), rows<3>(as_batch(y_view, m)),
         rows<3>(as_batch(out, n)));

  const auto expected = Matrix<double>::from(problems * n, 3, [&](int row, int c) {
    double sum = 0;
    for (int j = row / n * m; j < (row / n + 1) * m; ++j) {
      sum += x(row, (c + 1) % 3) * y(j, (c + 2) % 3) - x(row, (c + 2) % 3) * y(j, (c + 1) % 3);
    }
    return sum;
  });
  EXPECT_LE(error_over_peak(download(out), expected), 1e-14);
}

/// A polynomial hash: associative but not commutative, so any change of order shows.
struct OrderedHash {
  std::uint64_t base;

  struct State {
    std::uint64_t hash;
    std::uint64_t shift;
  };
  KOKKOS_FUNCTION State start() const { return {0, 1}; }
  KOKKOS_FUNCTION void add(State& state, int value, Index source) const {
    merge(state, {static_cast<std::uint64_t>(value + source), base});
  }
  KOKKOS_FUNCTION void merge(State& state, const State& later) const {
    state = {state.hash * later.shift + later.hash, state.shift * later.shift};
  }
  KOKKOS_FUNCTION std::uint64_t finish(const State& state) const { return state.hash; }
};

TEST(Reduce, AUsersReducerFoldsTheSourcesInOrder) {
  for (const auto& [n, m] : edge_sizes) {
    const auto x = Matrix<int>(random_matrix<double>(n, 1, 1, 0, 1000));
    const auto y = Matrix<int>(random_matrix<double>(m, 1, 2, 0, 1000));
    const Kokkos::View<std::uint64_t*> out("out", n);
    reduce(Device{}, Product{}, upload_column(x), upload_column(y), out, OrderedHash{31});
    const auto expected = Matrix<std::uint64_t>::from(n, 1, [&](int i, int) {
      std::uint64_t hash = 0;
      for (int j = 0; j < y.rows; ++j) hash = 31 * hash + x(i) * y(j) + j;
      return hash;
    });
    EXPECT_EQ(download(out).values, expected.values) << sized(n, m);
  }
}

TEST(Reduce, BadShapesAreNamedAndTheOutputIsUntouched) {
  const Kokkos::View<float*> three("three", 3);
  const Kokkos::View<float*> out("out", 4);
  const Kokkos::View<float**> two_by_four("batch", 2, 4);
  const Kokkos::View<float**> five_by_four("batch", 5, 4);
  Kokkos::deep_copy(out, 9);
  EXPECT_EQ(refusal([&] { reduce(Device{}, Product{}, three, three, out); }),
            "pairfold::reduce: out has 4 items but there are 3 targets");
  EXPECT_THAT(refusal([&] { reduce(Device{}, Product{}, batched(two_by_four), three, out); }),
              HasSubstr("targets is a batch of 2 but out is not a batch"));
  EXPECT_THAT(refusal([&] {
                reduce(Device{}, Product{}, out, batched(two_by_four), batched(five_by_four));
              }),
              HasSubstr("sources is a batch of 2 but out is a batch of 5"));
  const Span<float, 1> endless(three.data(), {3'000'000'000}, {0}, Span(three).reach());
  EXPECT_THAT(refusal([&] { reduce(Device{}, Product{}, out, endless, out); }),
              HasSubstr("the number of sources is 3000000000"));
  const Span<float, 1> elsewhere(three.data(), {3}, Reach{false, false});
  EXPECT_THAT(refusal([&] { reduce(Device{}, Product{}, out, elsewhere, out); }),
              HasSubstr("sources is in memory that"));
  EXPECT_THAT(download(out).values, testing::Each(9));
}

TEST(Reduce, ProgressRisesToOneChangesNoBitsAndCanCancel) {
  constexpr int n = 30000;
  const auto x = upload_column(random_matrix<float>(n, 1, 1));
  const Kokkos::View<float*> silent("silent", n);
  const Kokkos::View<float*> reported("reported", n);
  reduce(Device{}, Product{}, x, x, silent);

  std::vector<double> fractions;
  Options options;
  options.progress = [&](double done) {
    fractions.push_back(done);
    return true;
  };
  reduce(Device{}, Product{}, x, x, reported, Sum{}, options);
  EXPECT_EQ(download(reported).values, download(silent).values);
  EXPECT_TRUE(std::is_sorted(fractions.begin(), fractions.end()));
  EXPECT_EQ(fractions.back(), 1);
  if (backends::ShapeFor<Device>::pairs_per_chunk(Device{}) < n * n / 2) {
    EXPECT_LT(fractions.front(), 0.6);
  }

  int calls = 0;
  options.progress = [&](double) { return ++calls < 0; };
  EXPECT_THROW(reduce(Device{}, Product{}, x, x, reported, Sum{}, options), Cancelled);
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace pairfold::test
