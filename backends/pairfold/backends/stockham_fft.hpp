// Fourier transforms in Kokkos kernels, for a device whose toolchain brings no library for them.
// A transform of n points takes n times the sum of n's prime factors. Use <fft.hpp>.
#pragma once

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include <pairfold/backends/fft_plans.hpp>
#include <pairfold/backends/queue.hpp>

namespace pairfold::backends {

/// Joins `radix` transforms of `done` points into one, along an axis. A thread has one output.
template <class Real>
struct StockhamPass {
  using Value = Kokkos::complex<Real>;

  std::int64_t length;
  std::int64_t stride;
  std::int64_t done;
  std::int64_t radix;
  const Value* roots;  // exp(2 pi i k / length)
  Real sign = 1;
  const Value* in = nullptr;
  Value* out = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    const std::int64_t along = at / stride % length;
    const std::int64_t joined = done * radix;
    const std::int64_t turn = along % joined * (length / joined);
    const Value* term = in + at + (along / joined * done + along % done - along) * stride;
    Value sum = 0;
    for (std::int64_t t = 0, root = 0; t < radix; ++t) {
      sum += term[t * (length / radix) * stride] *
             Value(roots[root].real(), sign * roots[root].imag());
      root += root + turn < length ? turn : turn - length;
    }
    out[at] = sum;
  }
};

/// Calls change(member, k) for a position in a batch whose members have `size` values.
template <class Change>
struct InMembers {
  Change change;
  std::int64_t size;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const { change(at / size, at % size); }
};

/// A pass whose threads go on to work on their own outputs.
template <class Real, class Then>
struct StockhamPassThen {
  StockhamPass<Real> pass;
  Then then;

  KOKKOS_FUNCTION void operator()(std::int64_t at) const {
    pass(at);
    then(at);
  }
};

template <class ExecutionSpace, class Real>
class StockhamFft {
 public:
  using Value = Kokkos::complex<Real>;

  static std::int64_t storage_size(const FftShape& shape) {
    return shape.columns + shape.rows + shape.batch * shape.rows * shape.columns;
  }

  StockhamFft(const ExecutionSpace& space, const FftShape& shape, Value* storage = nullptr)
      : space_(space),
        size_(shape.rows * shape.columns),
        own_(storage != nullptr ? Parts() : allocated(2 * storage_size(shape))),
        storage_(storage != nullptr ? storage : reinterpret_cast<Value*>(own_.data()),
                 storage_size(shape)),
        roots_(storage_.data(), shape.columns + shape.rows),
        spare_(storage_.data() + roots_.size(), storage_.size() - roots_.size()) {
    std::vector<Value> roots;
    add_axis(shape.columns, 1, roots);
    add_axis(shape.rows, shape.columns, roots);
    if (passes_.empty()) passes_.push_back({1, 1, 1, 1, roots_.data()});
    Kokkos::deep_copy(space, roots_,
                      Kokkos::View<Value*, Kokkos::HostSpace>(roots.data(), roots.size()));
    wait(space);
  }

  void forward(const Value* in, Value* out) const { run(-1, in, out); }
  void backward(const Value* in, Value* out) const { run(1, in, out); }

  template <class Change>
  void filter(Value* data, Value* spectrum, const Change& change) const {
    run(-1, data, spectrum, InMembers<Change>{change, size_});
    backward(spectrum, data);
  }

 private:
  using Values = Kokkos::View<Value*, typename ExecutionSpace::memory_space>;

  /// Kokkos 3 launches a kernel to free complex values, but none for real ones.
  using Parts = Kokkos::View<Real*, typename ExecutionSpace::memory_space>;

  static Parts allocated(std::int64_t count) {
    return Parts(Kokkos::view_alloc(Kokkos::WithoutInitializing, "pairfold::fft"), count);
  }

  /// The largest factor up to 8, or else the smallest above.
  static std::int64_t radix_of(std::int64_t length) {
    std::int64_t radix = 8;
    while (length % radix != 0) --radix;
    if (radix > 1) return radix;
    for (radix = 11; length % radix != 0;) radix += 2;
    return radix;
  }

  void add_axis(std::int64_t length, std::int64_t stride, std::vector<Value>& roots) {
    for (std::int64_t done = 1; done < length; done *= passes_.back().radix) {
      passes_.push_back(
          {length, stride, done, radix_of(length / done), roots_.data() + roots.size()});
    }
    for (std::int64_t k = 0; k < length; ++k) {
      const double angle = 2 * M_PI * static_cast<double>(k) / static_cast<double>(length);
      roots.emplace_back(static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle)));
    }
  }

  /// The passes write to `out` and to the spare array by turns, and the last one to `out`.
  template <class Then = std::nullptr_t>
  void run(Real sign, const Value* in, Value* out, const Then& then = nullptr) const {
    const auto count = static_cast<std::int64_t>(spare_.size());
    for (std::size_t number = 0; number < passes_.size() && count > 0; ++number) {
      StockhamPass<Real> pass = passes_[number];
      pass.sign = sign;
      pass.in = in;
      in = pass.out = (passes_.size() - number) % 2 == 1 ? out : spare_.data();
      const char* const label = number == 0 ? "pairfold::fft" : "pairfold::fft::pass";
      if constexpr (!std::is_null_pointer_v<Then>) {
        if (number + 1 == passes_.size()) {
          Kokkos::parallel_for(label, range(space_, count),
                               StockhamPassThen<Real, Then>{pass, then});
          return;
        }
      }
      Kokkos::parallel_for(label, range(space_, count), pass);
    }
  }

  ExecutionSpace space_;
  std::int64_t size_;
  Parts own_;
  Values storage_;
  Values roots_;
  Values spare_;
  std::vector<StockhamPass<Real>> passes_;
};

}  // namespace pairfold::backends
