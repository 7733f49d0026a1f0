// The first half of a non-uniform FFT: from spectra to signals that a few taps can interpolate.
#pragma once

#include <algorithm>

#include <pairfold/backends/fft.hpp>

#include "interpolation.hpp"
#include "loops.hpp"
#include "resident.hpp"

namespace pairfold::bf {

/// Bin k of signal j is array(start + k, j), wrapping past the array's last row.
template <class Real>
struct Bins {
  Span<const Complex<Real>, 2> array;
  std::int64_t start = 0;
};

/// Puts the centre bin at frequency 0, with zeros beyond the band and for a batch's spare members.
template <class Real>
struct SpreadBins {
  Bins<Real> bins;
  const Real* correction;
  std::int64_t count;
  std::int64_t centre;
  std::int64_t length;
  Real* spread;

  PAIRFOLD_INLINE void operator()(std::int64_t signal, std::int64_t at) const {
    const std::int64_t k = at + centre - (at + centre < length ? 0 : length);
    Real real = 0;
    Real imaginary = 0;
    if (k < count && signal < bins.array.extent(1)) {
      const std::int64_t row = bins.start + k;
      const Complex<Real>& bin =
          bins.array(row < bins.array.extent(0) ? row : row - bins.array.extent(0), signal);
      real = correction[k] * bin.real();
      imaginary = correction[k] * bin.imag();
    }
    spread[2 * (signal * length + at)] = real;
    spread[2 * (signal * length + at) + 1] = imaginary;
  }
};

template <class ExecutionSpace, class Real>
class Oversampler {
 public:
  /// A batch is the `channels`, or as many as fit in 8 MiB at `longest` values or the transform's.
  Oversampler(const ExecutionSpace& space, const Gridding& gridding, std::int64_t channels,
              std::int64_t longest = 0)
      : space_(space),
        resident_(space),
        length_(gridding.length),
        centre_(gridding.centre),
        row_(std::max(longest, length_)),
        batch_(even_batch(channels, (std::int64_t{8} << 20) / (row_ * sizeof(Complex<Real>)))),
        correction_(resident_.template send<Real>(gridding.correction)),
        taps_(gridding.taps.at(resident_.template send<Real>(gridding.taps.coefficients).data())),
        fft_(space, {batch_, 1, length_}) {}

  ~Oversampler() { space_.fence(); }
  Oversampler(const Oversampler&) = delete;
  Oversampler& operator=(const Oversampler&) = delete;

  std::int64_t length() const { return length_; }
  std::int64_t centre() const { return centre_; }
  std::int64_t batch() const { return batch_; }
  std::int64_t buffer_size() const { return batch_ * row_; }
  const Taps<Real>& taps() const { return taps_; }

  /// Leaves a batch of signals in `signals`, one after another. The bins may lie there too.
  void run(const Bins<Real>& bins, Complex<Real>* spare, Complex<Real>* signals) const {
    for_each_in_table("pairfold::oversample", space_, batch_, length_, is_faster(bins.array, 1, 0),
                      SpreadBins<Real>{bins, correction_.data(), correction_.size(), centre_,
                                       length_, reinterpret_cast<Real*>(spare)});
    fft_.backward(spare, signals);
  }

 private:
  static std::int64_t even_batch(std::int64_t count, std::int64_t most) {
    return count == 0 ? 1 : divide_up(count, divide_up(count, std::max<std::int64_t>(most, 1)));
  }

  ExecutionSpace space_;
  Resident<ExecutionSpace> resident_;
  std::int64_t length_;
  std::int64_t centre_;
  std::int64_t row_;
  std::int64_t batch_;
  Span<Real, 1> correction_;
  Taps<Real> taps_;
  backends::Fft<ExecutionSpace, Real> fft_;
};

}  // namespace pairfold::bf
