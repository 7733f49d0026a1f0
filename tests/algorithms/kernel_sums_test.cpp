#include <pairfold/kernel_sums.hpp>

#include <algorithm>
#include <numeric>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

double distance_between(const Matrix<double>& x, int i, const Matrix<double>& y, int j) {
  double sum = 0;
  for (int d = 0; d < x.columns; ++d) sum += std::pow(x(i, d) - y(j, d), 2);
  return std::sqrt(sum);
}

template <class S>
class KernelSums : public testing::Test {};
TYPED_TEST_SUITE(KernelSums, Settings, );

TYPED_TEST(KernelSums, EachKernelMatchesAPlainLoop) {
  using Real = typename TypeParam::Real;
  using Layout = typename TypeParam::Layout;
  const std::pair<RadialKernel, double (*)(double)> kernels[] = {
      {RadialKernel::gaussian(0.5), [](double r) { return std::exp(-2 * r * r); }},
      {RadialKernel::laplace(0.5), [](double r) { return std::exp(-2 * r); }},
      {RadialKernel::coulomb(), [](double r) { return r > 0 ? 1 / r : 0; }}};
  for (const int dimensions : {1, 3, 4, 17}) {
    const auto x = random_exact<Real>(37, dimensions, 1);
    const auto y = random_exact<Real>(70, dimensions, 1);  // the first are the targets
    const auto w = random_exact<Real>(70, 1, 2);
    for (const auto& kernel : kernels) {
      const auto sums = poisoned<Kokkos::View<Real*>>(37);
      radial_sum(Device{}, kernel.first, upload<Layout>(Matrix<Real>(x)),
                 upload<Layout>(Matrix<Real>(y)), upload_column(Matrix<Real>(w)), sums);
      const auto expected = Matrix<double>::from(37, 1, [&](int i, int) {
        double sum = 0;
        for (int j = 0; j < y.rows; ++j) sum += w(j) * kernel.second(distance_between(x, i, y, j));
        return sum;
      });
      EXPECT_LE(error_over_peak(download(sums), expected), TypeParam::limit(2e-6, 1e-13));
    }
  }
}

// Points of a small lattice tie often.
TYPED_TEST(KernelSums, NeighboursComeInTheOrderOfAStableSort) {
  using Real = typename TypeParam::Real;
  for (const auto& [dimensions, k] : {std::pair{2, 1}, {3, 8}, {2, 21}, {5, 60}}) {
    Matrix<double> x = random_matrix<double>(60, dimensions, 3, 0, 4);
    for (double& value : x.values) value = std::floor(value);
    const auto points = upload<typename TypeParam::Layout>(Matrix<Real>(x));
    const Kokkos::View<Index**> indices("indices", 60, k);
    const auto distances = poisoned<Kokkos::View<Real**>>(60, k);
    nearest_neighbours(Device{}, points, points, indices, distances);
    const auto found = download(indices);
    const auto lengths = download(distances);
    for (int i = 0; i < x.rows; ++i) {
      const auto distance = [&](int j) { return distance_between(x, i, x, j); };
      std::vector<int> order(x.rows);
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(),
                       [&](int a, int b) { return distance(a) < distance(b); });
      for (int n = 0; n < k; ++n) {
        ASSERT_EQ(found(i, n), order[n]);
        ASSERT_NEAR(lengths(i, n), distance(order[n]), 1e-6);
      }
    }
  }
}

TEST(KernelSumsRefuse, BadArguments) {
  const Kokkos::View<double**> points("points", 2, 3);
  const Kokkos::View<double**> wide("wide", 2, 100'001);
  const Kokkos::View<double*> sums("sums", 2);
  const Kokkos::View<Index**> indices("indices", 2, 3);
  EXPECT_THAT(refusal([&] { radial_sum(Device{}, {}, wide, wide, {}, sums); }),
              testing::HasSubstr("from 1 to 100000"));
  EXPECT_THAT(
      refusal([&] { radial_sum(Device{}, RadialKernel::gaussian(0), points, points, {}, sums); }),
      testing::HasSubstr("width is 0"));
  EXPECT_THAT(refusal([&] { nearest_neighbours(Device{}, points, points, indices, points); }),
              testing::HasSubstr("at most the number of sources"));
}

}  // namespace
}  // namespace pairfold::test
