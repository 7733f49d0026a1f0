// The first half of a non-uniform FFT: from spectra to signals that a few taps can interpolate.
#pragma once

#include <algorithm>

#include <pairfold/backends/fft.hpp>

#include <pairfold/arena.hpp>
#include "beamforming/names.hpp"
#include "interpolation.hpp"

namespace pairfold::bf {

/// Bin k of signal j is array(start + k, j), wrapping past the array's last row.
template <class Real>
struct Bins {
  Span<const Complex<Real>, 2> array;
  std::int64_t start = 0;
};

/// to(signal, k) = correction[k] from(k, signal), where `to` has rows of `length`.
template <class ExecutionSpace, class Real>
static void copy_bins(const ExecutionSpace& space, Span<const Complex<Real>, 2> from,
                      const Real* correction, Complex<Real>* to, std::int64_t length) {
  detail::for_each_cell<16>(
      "pairfold::oversample::bins", space, from.extent(1), from.extent(0),
      KOKKOS_LAMBDA(std::int64_t signal, std::int64_t k) {
        to[signal * length + k].real() = correction[k] * from(k, signal).real();
        to[signal * length + k].imag() = correction[k] * from(k, signal).imag();
      },
      is_faster(from, 1, 0));
}

template <class ExecutionSpace, class Real>
static void clear_bins(const ExecutionSpace& space, std::int64_t signals, std::int64_t count,
                       Complex<Real>* to, std::int64_t length) {
  Real* const parts = reinterpret_cast<Real*>(to);
  detail::for_each_cell(
      "pairfold::oversample::gap", space, signals, 2 * count,
      KOKKOS_LAMBDA(std::int64_t signal, std::int64_t at) { parts[2 * signal * length + at] = 0; });
}

template <class ExecutionSpace, class Real>
class Oversampler {
 public:
  /// A batch is the `channels`, or as many as fit in 8 MiB at `longest` values or the transform's.
  Oversampler(const ExecutionSpace& space, const Gridding& gridding, std::int64_t channels,
              std::int64_t longest = 0)
      : space_(space),
        tables_(space),
        length_(gridding.length),
        centre_(gridding.centre),
        row_(std::max(longest, length_)),
        batch_(even_batch(channels, (std::int64_t{8} << 20) / (row_ * sizeof(Complex<Real>)))),
        correction_(tables_.upload_as<Real>(gridding.correction)),
        taps_(gridding.taps.at(tables_.upload_as<Real>(gridding.taps.coefficients).data())),
        fft_(space, {batch_, 1, length_}) {}

  ~Oversampler() { backends::wait(space_); }
  Oversampler(const Oversampler&) = delete;
  Oversampler& operator=(const Oversampler&) = delete;

  std::int64_t length() const { return length_; }
  std::int64_t centre() const { return centre_; }
  std::int64_t batch() const { return batch_; }
  std::int64_t buffer_size() const { return batch_ * row_; }
  const Taps<Real>& taps() const { return taps_; }

  /// Leaves a batch of signals in `signals`, one after another. The bins may lie there too.
  void run(const Bins<Real>& bins, Complex<Real>* spare, Complex<Real>* signals) const {
    const auto& [array, start] = bins;
    const std::int64_t count = correction_.size();
    const std::int64_t used = array.extent(1);
    // The centre bin goes to frequency 0. A piece ends there, or where the source wraps.
    for (std::int64_t k = 0, end = 0; k < count; k = end) {
      const std::int64_t row = (start + k) % array.extent(0);
      end = std::min(k < centre_ ? centre_ : count, k + array.extent(0) - row);
      copy_bins<ExecutionSpace, Real>(space_, array.slice(0, row, end - k), &correction_(k),
                                      spare + (k - centre_ + length_) % length_, length_);
    }
    clear_bins(space_, used, length_ - count, spare + count - centre_, length_);
    clear_bins(space_, batch_ - used, length_, spare + used * length_, length_);
    fft_.backward(spare, signals);
  }

 private:
  static std::int64_t even_batch(std::int64_t count, std::int64_t most) {
    return count == 0 ? 1 : divide_up(count, divide_up(count, std::max<std::int64_t>(most, 1)));
  }

  ExecutionSpace space_;
  Arena tables_;
  std::int64_t length_;
  std::int64_t centre_;
  std::int64_t row_;
  std::int64_t batch_;
  Span<Real, 1> correction_;
  Taps<Real> taps_;
  backends::Fft<ExecutionSpace, Real> fft_;
};

}  // namespace pairfold::bf
