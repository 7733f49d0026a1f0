#include <pairfold/kramers_kronig.hpp>

#include <algorithm>

#include "support/cases.hpp"
#include "support/common.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

/// n - n_inf, with k and n as columns of one table.
template <class S>
Matrix<typename S::Real> transform(UniformGrid grid, const Matrix<double>& k) {
  using Real = typename S::Real;
  const auto table = upload<typename S::Layout>(
      Matrix<Real>::from(k.rows, 2, [&](int i, int column) { return column == 0 ? k(i) : nan; }));
  KramersKronigOptions options;
  options.n_inf = 0;
  options.check_finite = true;
  kramers_kronig(Device{}, grid, Kokkos::subview(table, Kokkos::ALL, 0),
                 Kokkos::subview(table, Kokkos::ALL, 1), options);
  return download(table).column_range(1, 1);
}

template <class T>
Matrix<T> reversed(Matrix<T> column) {
  std::reverse(column.values.begin(), column.values.end());
  return column;
}

template <class S>
class KramersKronig : public testing::Test {};
TYPED_TEST_SUITE(KramersKronig, Settings, );

template <class S>
void expect_the_stored_lorentzian() {
  const UniformGrid grid{2450, 0.01};
  const auto k = Matrix<double>::from(90001, 1, [&](int i, int) {
    const double x = grid.start + i * grid.step;
    return 6.25 / (std::pow(x - 2800, 2) + 625) - 6.25 / (std::pow(x + 2800, 2) + 625);
  });
  const auto n = transform<S>(grid, k);
  const Matrix<double> stored = stored_case("kramers_kronig/lorentzian_90001.csv");
  const auto sampled = Matrix<double>::from(
      stored.rows, 1, [&](int row, int) { return n(static_cast<int>(stored(row, 0))); });
  EXPECT_LE(error_over_peak(sampled, stored.column_range(3, 1)), S::limit(1e-4, 1e-9));
}

TEST(KramersKronig, MatchesTheStoredLorentzianInDouble) {
  expect_the_stored_lorentzian<Setting<double, Kokkos::LayoutLeft>>();
}

TEST(KramersKronig, MatchesTheStoredLorentzianInFloat) {
  expect_the_stored_lorentzian<Setting<float, Kokkos::LayoutRight>>();
}

TYPED_TEST(KramersKronig, MatchesAPlainLoopAtEveryEdge) {
  for (const int count : {0, 2, 3, 4, 5, 6, 17, 33, 65, 97, 129, 257, 513, 2049, 2053}) {
    const auto k = random_exact<typename TypeParam::Real>(count, 1, count);
    EXPECT_LE(error_over_peak(transform<TypeParam>({3.25, 0.5}, k),
                              reference::kramers_kronig(3.25, 0.5, k)),
              TypeParam::limit(1e-5, 1e-13))
        << count;
  }
}

TYPED_TEST(KramersKronig, AGridFromZeroMatchesTheClosedForm) {
  // The Hilbert transform of x / (1 + x^2)^2, which falls fast enough to be cut off.
  constexpr int count = 4001;
  constexpr double step = 0.025;
  const auto x = [&](int i) { return i * step; };
  const auto k = Matrix<double>::from(
      count, 1, [&](int i, int) { return x(i) / std::pow(1 + x(i) * x(i), 2); });
  auto n = Matrix<double>::from(
      count, 1, [&](int i, int) { return (1 - x(i) * x(i)) / (2 * std::pow(1 + x(i) * x(i), 2)); });
  n(0) += step / (2 * pi);  // at zero itself the rule is of first order: too high by h k' / 2 pi
  EXPECT_LE(error_over_peak(transform<TypeParam>({0, step}, k), n), 1e-4);
}

TYPED_TEST(KramersKronig, NeitherTheOrderNorTheUnitOfTheAxisMatters) {
  auto k = random_exact<typename TypeParam::Real>(301, 1, 1);
  k(0) = 0;
  for (const double start : {0.0, 700.0}) {
    const auto rising = transform<TypeParam>({start, 0.1}, k);
    const double limit = TypeParam::limit(1e-5, 1e-12);
    EXPECT_LE(
        error_over_peak(reversed(transform<TypeParam>({start + 30, -0.1}, reversed(k))), rising),
        limit);
    EXPECT_LE(error_over_peak(transform<TypeParam>({start * 3e20, 3e19}, k), rising), limit);
  }
}

TEST(KramersKronig, WorksInPlaceAndAddsNInfinity) {
  const auto k = random_matrix<double>(100, 1, 1);
  const auto both = upload_column(k);
  kramers_kronig(Device{}, {5, 1}, both, both);
  auto expected = reference::kramers_kronig(5, 1, k);
  for (double& n : expected.values) n += 1;
  EXPECT_LE(error_over_peak(download(both), expected), 1e-14);
}

TEST(KramersKronig, BadInputIsNamed) {
  using Plain = Setting<double, Kokkos::LayoutRight>;
  auto k = random_matrix<double>(5, 1, 1);
  const auto problem = [&](UniformGrid grid) {
    return refusal([&] { transform<Plain>(grid, k); });
  };
  EXPECT_EQ(problem({1, 0}), "pairfold::kramers_kronig: grid.step is 0 but must be other than 0");
  EXPECT_THAT(problem({-1, 1}), HasSubstr("grid.start is -1"));
  EXPECT_THAT(problem({3, -1}), HasSubstr("the lowest frequency is -1"));
  EXPECT_THAT(problem({0, 1}), HasSubstr("zero frequency"));
  EXPECT_THAT(problem({4, -1}), HasSubstr("zero frequency"));
  k(3) = nan;
  EXPECT_THAT(problem({1, 1}), HasSubstr("k(3) is not finite"));
  EXPECT_THAT(refusal([&] {
                kramers_kronig(Device{}, {1, 1}, upload_column(k), Kokkos::View<double*>("n", 4));
              }),
              HasSubstr("n has shape 4 but must have shape 5"));
  k = k.block(0, 1, 0, 1);
  EXPECT_THAT(problem({1, 1}), HasSubstr("the number of samples is 1"));
}

}  // namespace
}  // namespace pairfold::test
