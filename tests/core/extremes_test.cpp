#include <pairfold/reducers.hpp>

#include <algorithm>
#include <numeric>

#include "formulas.hpp"

namespace pairfold::test {
namespace {

constexpr int k = 4;

/// The sources in rising order of x y, the first of equals first.
std::vector<int> ranking(double x, const Matrix<double>& y) {
  std::vector<int> order(y.rows);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return x * y(a) < x * y(b); });
  return order;
}

template <class Real>
class Extremes : public testing::Test {};
TYPED_TEST_SUITE(Extremes, Reals, );

TYPED_TEST(Extremes, MatchAStableSortAtEveryEdge) {
  using Real = TypeParam;
  for (const auto& [n, m] : edge_sizes) {
    SCOPED_TRACE(sized(n, m));
    // Small whole numbers, so that there are ties.
    const Matrix<double> x(Matrix<int>(random_matrix<double>(n, 1, 1, -9, 9)));
    const Matrix<double> y(Matrix<int>(random_matrix<double>(m, 1, 2, -300, 300)));
    const auto targets = upload_column(Matrix<Real>(x));
    const auto sources = upload_column(Matrix<Real>(y));
    const auto expect_ranked = [&](const auto& values, const auto& indices, double sign) {
      const int places = values.columns;
      const auto index = Matrix<Index>::from(x.rows, places, [&](int i, int place) {
        return place < y.rows ? ranking(sign * x(i), y)[place] : -1;
      });
      const auto value = Matrix<Real>::from(x.rows, places, [&](int i, int place) {
        return place < y.rows ? x(i) * y(index(i, place)) : sign * inf;
      });
      EXPECT_EQ(values.values, value.values);
      EXPECT_EQ(indices.values, index.values);
    };

    const Kokkos::View<Real*> value("value", n);
    const Kokkos::View<Real*> bare("bare", n);
    const Kokkos::View<Index*> index("index", n);
    reduce(Device{}, Product{}, targets, sources, unzip(value, index), ArgMin{});
    reduce(Device{}, Product{}, targets, sources, bare, Min{});
    expect_ranked(download(value), download(index), 1);
    EXPECT_EQ(download(bare).values, download(value).values);

    reduce(Device{}, Product{}, targets, sources, unzip(value, index), ArgMax{});
    reduce(Device{}, Product{}, targets, sources, bare, Max{});
    expect_ranked(download(value), download(index), -1);
    EXPECT_EQ(download(bare).values, download(value).values);

    const Kokkos::View<Real* [k]> values("values", n);
    const Kokkos::View<Index* [k]> indices("indices", n);
    reduce(Device{}, Product{}, targets, sources, unzip(values, indices), KSmallest<k>{});
    expect_ranked(download(values), download(indices), 1);
  }
}

TEST(Extremes, PassOverNaN) {
  const auto values = column_of<float>({nan, 3, nan, 2, 5, nan});
  EXPECT_EQ(fold_values<float>(values, Min{}), 2);
  EXPECT_EQ(fold_values<float>(values, Max{}), 5);
  EXPECT_EQ(fold_values<Indexed<float>>(values, ArgMin{}).index, 3);
  EXPECT_EQ(fold_values<Indexed<float>>(column_of<float>({nan, inf}), ArgMin{}).index, -1);
}

TEST(Extremes, OrderIntegers) {
  EXPECT_EQ(fold_values<int>(column_of<int>({-4, -7, -5}), Max{}), -4);
}

}  // namespace
}  // namespace pairfold::test
