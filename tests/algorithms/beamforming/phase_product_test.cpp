#include <pairfold/beamforming.hpp>

#include "support/common.hpp"

namespace pairfold::test {
namespace {

using Shape = std::array<int, 3>;  // samples, channels, pixels
using Order = std::array<int, 3>;  // the axes from fastest to slowest

const Order every_order[] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

/// Checks the product, and that nothing around it or between its elements is touched.
template <class Real>
void expect_product(const Shape& shape, const Order& order, int gap, PhaseFactor factor,
                    bool multiply_into) {
  using Value = std::complex<Real>;
  const auto frame = reference::random_complex_matrix<Real>(shape[0], shape[1], 1);
  const auto frequencies = random_matrix<Real>(shape[0], 1, 2, -3, 3);
  const auto delays = random_matrix<Real>(shape[2], shape[1], 3);
  std::array<std::int64_t, 3> strides{};
  int size = gap;
  for (const int axis : order) {
    strides[axis] = size;
    size *= shape[axis];
  }
  // One spare element at each end, which also takes the product off the allocation's alignment.
  auto expected = Matrix<Value>::from(size + 2, 1, [](int i, int) { return Value(1, i % 7 - 3); });
  const auto memory = upload_column(expected);
  PhaseProductOptions options;
  options.factor = factor;
  options.multiply_into = multiply_into;
  phase_product(
      Device{}, upload<Kokkos::LayoutLeft>(frame), upload_column(frequencies), upload(delays),
      {memory.data() + 1, {shape[0], shape[1], shape[2]}, strides, Span(memory).reach()}, options);

  for (int k = 0; k < shape[0]; ++k) {
    for (int e = 0; e < shape[1]; ++e) {
      for (int p = 0; p < shape[2]; ++p) {
        Value& element = expected(1 + k * strides[0] + e * strides[1] + p * strides[2]);
        const Value product(reference::phase_product(frame(k, e), frequencies(k), delays(p, e),
                                                     factor == PhaseFactor::exponential));
        element = multiply_into ? element * product : product;
      }
    }
  }
  EXPECT_LE(error_over_peak(download(memory), expected), 30 * std::numeric_limits<Real>::epsilon())
      << testing::PrintToString(shape) << " in order " << testing::PrintToString(order) << ", gap "
      << gap << ", factor " << static_cast<int>(factor) << ", multiplying " << multiply_into;
}

template <class Real>
class PhaseProduct : public testing::Test {};
TYPED_TEST_SUITE(PhaseProduct, Reals, );

TYPED_TEST(PhaseProduct, MatchesAPlainLoopInEveryFormAndLayout) {
  const Shape shapes[] = {{0, 2, 3},   {2, 3, 0},     {1, 1, 1},    {1, 1, 37},
                          {37, 1, 1},  {1, 37, 1},    {5, 3, 2},    {33, 2, 65},
                          {7, 97, 11}, {16385, 1, 2}, {2, 1, 16385}};
  for (const Shape& shape : shapes) {
    for (const Order& order : every_order) {
      for (const PhaseFactor factor : {PhaseFactor::linear, PhaseFactor::exponential}) {
        for (const bool multiply_into : {false, true}) {
          expect_product<TypeParam>(shape, order, 1, factor, multiply_into);
        }
      }
      expect_product<TypeParam>(shape, order, 2, PhaseFactor::exponential, true);
    }
  }
}

TYPED_TEST(PhaseProduct, MatchesAPlainLoopWhenLargeEnoughToBypassTheCaches) {
  const int channels = 168 / sizeof(TypeParam);  // for 34 MB
  expect_product<TypeParam>({331, channels, 307}, {0, 1, 2}, 1, PhaseFactor::linear, false);
  expect_product<TypeParam>({331, channels, 307}, {2, 1, 0}, 1, PhaseFactor::exponential, false);
  expect_product<TypeParam>({2, 17000 * channels, 3}, {0, 1, 2}, 1, PhaseFactor::linear, false);
}

TYPED_TEST(PhaseProduct, TakesARealFrame) {
  using Real = TypeParam;
  const auto constant = [](double value) {
    return Matrix<Real>::from(1, 1, [=](int, int) { return value; });
  };
  const Kokkos::View<Complex<Real>***> product("product", 1, 1, 1);
  phase_product(Device{}, upload(constant(3)), upload_column(constant(0.5)), upload(constant(4)),
                product);
  EXPECT_EQ(download(product)(0).real(), 0);
  EXPECT_NEAR(download(product)(0).imag(), 12 * pi, 1e-5);
}

TEST(PhaseProduct, AWrongShapeIsNamed) {
  const Kokkos::View<float**> frame("frame", 4, 2);
  const Kokkos::View<float*> frequencies("frequencies", 4);
  const Kokkos::View<float**> delays("delays", 3, 2);
  const Kokkos::View<Complex<float>***> product("product", 4, 3, 2);
  EXPECT_EQ(refusal([&] { phase_product(Device{}, frame, frequencies, delays, product); }),
            "pairfold::phase_product: product has shape 4 x 3 x 2 but must have shape 4 x 2 x 3");
}

}  // namespace
}  // namespace pairfold::test
