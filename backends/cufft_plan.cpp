#include <pairfold/backends/fft_plans.hpp>

// Tools that read every source file also meet this one where there is no CUDA.
#if defined(PAIRFOLD_CUFFT)

#include <cufft.h>

#include <array>
#include <new>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace pairfold::backends {
namespace {

void check(cufftResult result) {
  if (result == CUFFT_ALLOC_FAILED) throw std::bad_alloc();
  if (result != CUFFT_SUCCESS) {
    throw std::runtime_error("cuFFT failed with code " + std::to_string(result));
  }
}

}  // namespace

template <class Real>
CufftPlan<Real>::CufftPlan(const FftShape& shape, void* stream) : empty_(shape.batch == 0) {
  if (empty_) return;
  std::array<long long, 2> extents{shape.rows, shape.columns};
  const int rank = shape.rows == 1 ? 1 : 2;
  const long long size = shape.rows * shape.columns;
  const cufftType type = std::is_same_v<Real, float> ? CUFFT_C2C : CUFFT_Z2Z;
  std::size_t work_bytes = 0;
  check(cufftCreate(&handle_));
  cufftResult result = cufftMakePlanMany64(handle_, rank, &extents[2 - rank], nullptr, 1, size,
                                           nullptr, 1, size, type, shape.batch, &work_bytes);
  if (result == CUFFT_SUCCESS) result = cufftSetStream(handle_, static_cast<cudaStream_t>(stream));
  if (result != CUFFT_SUCCESS) cufftDestroy(handle_);
  check(result);
}

template <class Real>
CufftPlan<Real>::~CufftPlan() {
  if (!empty_) cufftDestroy(handle_);
}

template <class Real>
void CufftPlan<Real>::run(FftDirection direction, const void* in, void* out) const {
  if (empty_) return;
  const int sign = direction == FftDirection::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
  void* const source = const_cast<void*>(in);
  if constexpr (std::is_same_v<Real, float>) {
    check(cufftExecC2C(handle_, static_cast<cufftComplex*>(source), static_cast<cufftComplex*>(out),
                       sign));
  } else {
    check(cufftExecZ2Z(handle_, static_cast<cufftDoubleComplex*>(source),
                       static_cast<cufftDoubleComplex*>(out), sign));
  }
}

template class CufftPlan<float>;
template class CufftPlan<double>;

}  // namespace pairfold::backends

#endif
