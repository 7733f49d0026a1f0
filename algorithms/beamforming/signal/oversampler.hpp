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

/// Writes a run of one signal's longer spectrum: the corrected bins, with the centre one at
/// frequency 0, and zeros between the band's two ends.
template <class Real, int Run>
struct SpreadBins {
  Bins<Real> bins;
  Span<const Real, 1> correction;
  std::int64_t centre;
  Span<Complex<Real>, 2> spectra;  ///< [signal, frequency]
  bool signals_first;

  KOKKOS_FUNCTION std::int64_t runs() const { return divide_up(spectra.extent(1), Run); }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t signals = spectra.extent(0);
    const std::int64_t length = spectra.extent(1);
    const std::int64_t signal = signals_first ? item % signals : item / runs();
    std::int64_t at = Run * (signals_first ? item / signals : item % runs());
    const std::int64_t end = smaller(at + Run, length);
    const std::int64_t count = signal < bins.array.extent(1) ? correction.size() : 0;
    while (at < end) {  // A piece ends where the band does, or where its source wraps.
      const std::int64_t k = at + centre - (at + centre < length ? 0 : length);
      Real* const to = reinterpret_cast<Real*>(&spectra(signal, at));
      if (k >= count) {
        const std::int64_t piece = smaller(end - at, length - k);
        for (std::int64_t i = 0; i < 2 * piece; ++i) to[i] = 0;
        at += piece;
        continue;
      }
      const std::int64_t rows = bins.array.extent(0);
      const std::int64_t row = bins.start + k - (bins.start + k < rows ? 0 : rows);
      const std::int64_t piece = smaller(end - at, smaller(count - k, rows - row));
      const Complex<Real>* const from = &bins.array(row, signal);
      const Real* const factors = &correction(k);
      const std::int64_t step = bins.array.stride(0);
      backends::for_each_independent(0, piece, [&](std::int64_t i) {
        to[2 * i] = factors[i] * from[i * step].real();
        to[2 * i + 1] = factors[i] * from[i * step].imag();
      });
      at += piece;
    }
  }
};

/// The size of equal batches of at most `most`.
inline std::int64_t even_batch(std::int64_t count, std::int64_t most) {
  return count == 0 ? 1 : divide_up(count, divide_up(count, std::max<std::int64_t>(most, 1)));
}

template <class ExecutionSpace, class Real>
class Oversampler {
 public:
  Oversampler(const ExecutionSpace& space, const Gridding& gridding, std::int64_t batch)
      : space_(space),
        tables_(space),
        length_(gridding.length),
        centre_(gridding.centre),
        batch_(batch),
        correction_(tables_.upload_as<Real>(gridding.correction)),
        taps_(gridding.taps.at(tables_.upload_as<Real>(gridding.taps.coefficients).data())),
        fft_(space, {batch_, 1, length_}) {}

  ~Oversampler() { backends::wait(space_); }
  Oversampler(const Oversampler&) = delete;
  Oversampler& operator=(const Oversampler&) = delete;

  std::int64_t length() const { return length_; }
  std::int64_t centre() const { return centre_; }
  std::int64_t batch() const { return batch_; }
  std::int64_t buffer_size() const { return batch_ * length_; }
  const Taps<Real>& taps() const { return taps_; }

  /// Leaves a batch of signals in `signals`, one after another. The bins may lie there too.
  void run(const Bins<Real>& bins, Complex<Real>* spare, Complex<Real>* signals) const {
    const SpreadBins<Real, backends::run_length<ExecutionSpace, 64>> spread{
        bins,
        correction_,
        centre_,
        {spare, {batch_, length_}, correction_.reach()},
        is_faster(bins.array, 1, 0)};
    detail::for_each("pairfold::oversample::bins", space_, batch_ * spread.runs(), spread);
    fft_.backward(spare, signals);
  }

 private:
  ExecutionSpace space_;
  Arena tables_;
  std::int64_t length_;
  std::int64_t centre_;
  std::int64_t batch_;
  Span<Real, 1> correction_;
  Taps<Real> taps_;
  backends::Fft<ExecutionSpace, Real> fft_;
};

}  // namespace pairfold::bf
