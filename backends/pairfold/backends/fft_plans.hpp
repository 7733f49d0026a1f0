// The two FFT libraries' plans, for float and double, without their headers. Use <fft.hpp>.
#pragma once

#include <cstdint>

namespace pairfold::backends {

/// `batch` row-major transforms of `rows` x `columns`. One row makes them 1-D. The batch may be
/// empty; a transform may not.
struct FftShape {
  std::int64_t batch = 1;
  std::int64_t rows = 1;
  std::int64_t columns = 1;
};

enum class FftDirection { forward, backward };

/// The smallest length from `least` up that both libraries transform quickly.
std::int64_t fast_fft_length(std::int64_t least);

/// Transforms one member of a batch. Any number of threads may run it at once.
template <class Real>
class FftwPlan {
 public:
  explicit FftwPlan(const FftShape& shape);
  ~FftwPlan();
  FftwPlan(const FftwPlan&) = delete;
  FftwPlan& operator=(const FftwPlan&) = delete;

  void run(FftDirection direction, const void* in, void* out) const;

 private:
  void* forward_ = nullptr;
  void* backward_ = nullptr;
};

/// Transforms a whole batch on a CUDA stream.
template <class Real>
class CufftPlan {
 public:
  CufftPlan(const FftShape& shape, void* stream);
  ~CufftPlan();
  CufftPlan(const CufftPlan&) = delete;
  CufftPlan& operator=(const CufftPlan&) = delete;

  void run(FftDirection direction, const void* in, void* out) const;

 private:
  int handle_ = 0;
  bool empty_;
};

}  // namespace pairfold::backends
