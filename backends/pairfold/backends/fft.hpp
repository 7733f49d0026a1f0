// Batches of complex Fourier transforms: FFTW on the host, cuFFT on CUDA, and Stockham's algorithm
// on any other device.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include <pairfold/backends/fft_plans.hpp>
#include <pairfold/backends/shape.hpp>
#include <pairfold/backends/stockham_fft.hpp>

namespace pairfold::backends {

/// out[k] = sum over j of in[j] exp(-+ 2 pi i j k / n) along each axis, with the minus for
/// `forward`. Neither direction divides by n.
///
/// Both arrays hold `shape.batch` transforms one after another, start on a multiple of 16 bytes and
/// do not overlap. `in` is left as it is. A transform runs on the instance without a fence, and on
/// the host each member of a batch goes to one thread, so their number cannot change a result.
///
/// `filter(data, spectrum, change)` goes forward into `spectrum`, calls change(member, k) for each
/// of its values, and goes back into `data`. That takes as few launches as the library allows.
///
/// A plan that is given `storage_size(shape)` values of storage allocates no Kokkos memory.
template <class ExecutionSpace, class Real, bool OnHost = runs_on_host<ExecutionSpace>>
class Fft : public StockhamFft<ExecutionSpace, Real> {
 public:
  using StockhamFft<ExecutionSpace, Real>::StockhamFft;
};

template <class ExecutionSpace, class Real>
class Fft<ExecutionSpace, Real, true> {
 public:
  using Value = Kokkos::complex<Real>;

  static std::int64_t storage_size(const FftShape& /*shape*/) { return 0; }

  Fft(const ExecutionSpace& space, const FftShape& shape, Value* /*storage*/ = nullptr)
      : space_(space), shape_(shape), plan_(shape) {}

  void forward(const Value* in, Value* out) const { run(FftDirection::forward, in, out); }
  void backward(const Value* in, Value* out) const { run(FftDirection::backward, in, out); }

  /// A member stays in its thread's cache for all three stages.
  template <class Change>
  void filter(Value* data, Value* spectrum, const Change& change) const {
    const std::int64_t size = shape_.rows * shape_.columns;
    const auto one = [=, &plan = plan_](std::int64_t member) {
      const Change local = change;  // no store can alter a copy, so it stays in registers
      plan.run(FftDirection::forward, data + member * size, spectrum + member * size);
      for_each_independent(0, size, [&](std::int64_t k) { local(member, k); });
      plan.run(FftDirection::backward, spectrum + member * size, data + member * size);
    };
    Kokkos::parallel_for("pairfold::fft::filter", range(space_, shape_.batch), one);
  }

 private:
  void run(FftDirection direction, const Value* in, Value* out) const {
    const std::int64_t size = shape_.rows * shape_.columns;
    const auto one = [=, &plan = plan_](std::int64_t member) {
      plan.run(direction, in + member * size, out + member * size);
    };
    Kokkos::parallel_for("pairfold::fft", range(space_, shape_.batch), one);
  }

  ExecutionSpace space_;
  FftShape shape_;
  FftwPlan<Real> plan_;
};

#if defined(KOKKOS_ENABLE_CUDA)
template <class Real>
class Fft<Kokkos::Cuda, Real, false> {
 public:
  using Value = Kokkos::complex<Real>;

  static std::int64_t storage_size(const FftShape& /*shape*/) { return 0; }

  Fft(const Kokkos::Cuda& space, const FftShape& shape, Value* /*storage*/ = nullptr)
      : space_(space), shape_(shape), plan_(shape, space.cuda_stream()) {}

  void forward(const Value* in, Value* out) const { run(FftDirection::forward, in, out); }
  void backward(const Value* in, Value* out) const { run(FftDirection::backward, in, out); }

  template <class Change>
  void filter(Value* data, Value* spectrum, const Change& change) const {
    const std::int64_t size = shape_.rows * shape_.columns;
    forward(data, spectrum);
    Kokkos::parallel_for("pairfold::fft::filter", range(space_, shape_.batch * size),
                         InMembers<Change>{change, size});
    backward(spectrum, data);
  }

 private:
  /// Profilers see it as one kernel.
  void run(FftDirection direction, const Value* in, Value* out) const {
    std::uint64_t launch = 0;
    Kokkos::Profiling::beginParallelFor("pairfold::fft", 0, &launch);
    plan_.run(direction, in, out);
    Kokkos::Profiling::endParallelFor(launch);
  }

  Kokkos::Cuda space_;
  FftShape shape_;
  CufftPlan<Real> plan_;
};
#endif

}  // namespace pairfold::backends
