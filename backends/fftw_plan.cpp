#include <pairfold/backends/fft_plans.hpp>

#include <fftw3.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <mutex>
#include <new>

namespace pairfold::backends {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Value = fftw_complex;
  static constexpr auto make = fftw_plan_guru64_dft;
  static constexpr auto execute = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Value = fftwf_complex;
  static constexpr auto make = fftwf_plan_guru64_dft;
  static constexpr auto execute = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
};

// FFTW lets only one thread at a time make or destroy a plan.
std::mutex planner;

// Timing the candidates would take seconds and make the last bits vary from run to run, so the plan
// is estimated. It then looks at the arrays' addresses only, and their pages are never touched.
template <class Real>
void* make_plan(const FftShape& shape, int sign) {
  using Value = typename Fftw<Real>::Value;
  const std::size_t bytes = sizeof(Value) * shape.rows * shape.columns;
  const std::unique_ptr<void, decltype(&fftw_free)> in(fftw_malloc(bytes), fftw_free);
  const std::unique_ptr<void, decltype(&fftw_free)> out(fftw_malloc(bytes), fftw_free);
  if (!in || !out) return nullptr;

  const std::array<fftw_iodim64, 2> axes{
      {{shape.rows, shape.columns, shape.columns}, {shape.columns, 1, 1}}};
  const bool members_stay_aligned = bytes % 16 == 0;
  const unsigned flags = FFTW_ESTIMATE | (members_stay_aligned ? 0 : FFTW_UNALIGNED);
  const std::lock_guard lock(planner);
  return Fftw<Real>::make(2, axes.data(), 0, nullptr, static_cast<Value*>(in.get()),
                          static_cast<Value*>(out.get()), sign, flags);
}

template <class Real>
void destroy_plans(void* first, void* second) {
  const std::lock_guard lock(planner);
  for (void* plan : {first, second}) {
    if (plan != nullptr) Fftw<Real>::destroy(static_cast<typename Fftw<Real>::Plan>(plan));
  }
}

}  // namespace

std::int64_t fast_fft_length(std::int64_t least) {
  std::int64_t best = std::numeric_limits<std::int64_t>::max();
  // FFTW's estimated plans are slower with factors of 3 than with 5 and 7.
  for (std::int64_t length : {1, 5, 7, 25, 35, 125, 175, 375, 625}) {
    while (length < least) length *= 2;
    best = std::min(best, length);
  }
  return best;
}

template <class Real>
FftwPlan<Real>::FftwPlan(const FftShape& shape)
    : forward_(make_plan<Real>(shape, FFTW_FORWARD)),
      backward_(make_plan<Real>(shape, FFTW_BACKWARD)) {
  if (forward_ != nullptr && backward_ != nullptr) return;
  destroy_plans<Real>(forward_, backward_);
  throw std::bad_alloc();  // FFTW has a plan for every complex transform
}

template <class Real>
FftwPlan<Real>::~FftwPlan() {
  destroy_plans<Real>(forward_, backward_);
}

template <class Real>
void FftwPlan<Real>::run(FftDirection direction, const void* in, void* out) const {
  using Value = typename Fftw<Real>::Value;
  void* const plan = direction == FftDirection::forward ? forward_ : backward_;
  Fftw<Real>::execute(static_cast<typename Fftw<Real>::Plan>(plan),
                      static_cast<Value*>(const_cast<void*>(in)), static_cast<Value*>(out));
}

template class FftwPlan<float>;
template class FftwPlan<double>;

}  // namespace pairfold::backends
