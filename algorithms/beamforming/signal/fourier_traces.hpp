// Turns records into traces that hold the Fourier sum over a band, on a finer grid.
#pragma once

#include <optional>

#include "oversampler.hpp"
#include "signal.hpp"
#include "traces.hpp"

namespace pairfold::bf {

/// The rows that taps reach beyond both ends of a signal, and before them as many zeros as taps.
inline constexpr int wrapped_rows = most_taps / 2;
inline constexpr int fourier_margin = wrapped_rows + most_taps;

/// Calls body(record, first row, end) for blocks of records that are neighbours in the traces. A
/// pass's records are counted with the lane fastest, then the channel, then the wave.
template <int Records, int Rows, class Body>
struct RecordBlocks {
  Body body;
  std::int64_t records;
  int rows;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const int blocks = divide_up(rows, Rows);
    const int row = static_cast<int>(item % blocks) * Rows;
    const std::int64_t first = item / blocks * Records;
    for (std::int64_t member = first; member < smaller(first + Records, records); ++member) {
      body(member, row, smaller(row + Rows, rows));
    }
  }
};

template <class ExecutionSpace, class Body>
void for_each_record(const char* label, const ExecutionSpace& space, std::int64_t records, int rows,
                     const Body& body) {
  constexpr int across = backends::run_length<ExecutionSpace, 32>;
  constexpr int down = backends::run_length<ExecutionSpace, 64>;
  detail::for_each(label, space, divide_up(records, across) * divide_up(rows, down),
                   RecordBlocks<across, down, Body>{body, records, rows});
}

/// A batch holds the records from `first` on.
template <class ExecutionSpace, class Sample, class Real>
void gather_records(const ExecutionSpace& space, Span<const Sample, 4> data, int lanes,
                    std::int64_t first, std::int64_t batch, Complex<Real>* records) {
  const auto samples = static_cast<int>(data.extent(0));
  for_each_record(
      "pairfold::beamform::records", space, batch, samples,
      KOKKOS_LAMBDA(std::int64_t member, int begin, int end) {
        const std::int64_t frame = (first + member) % lanes;
        const std::int64_t e = (first + member) / lanes % data.extent(1);
        const std::int64_t wave = (first + member) / lanes / data.extent(1);
        const bool recorded = wave < data.extent(2) && frame < data.extent(3);
        const Sample* const from = recorded ? &data(0, e, wave, frame) : nullptr;
        const std::int64_t step = data.stride(0);
        Complex<Real>* const to = records + member * samples;
        for (int n = begin; n < end; ++n) to[n] = recorded ? Complex<Real>(from[n * step]) : 0;
      });
}

/// The signals are periodic, which gives the rows that taps reach beyond both ends.
template <class ExecutionSpace, class Real>
void scatter_signals(const ExecutionSpace& space, const Complex<Real>* signals, std::int64_t first,
                     std::int64_t count, const Traces<Real>& traces) {
  for_each_record(
      "pairfold::beamform::signals", space, count, traces.rows(),
      KOKKOS_LAMBDA(std::int64_t member, int begin, int end) {
        const int length = traces.samples;
        const std::int64_t lanes = traces.lanes;
        const Complex<Real>* const signal = signals + member * length;
        Real* const to = traces.at(0, (first + member) / lanes, 0) + (first + member) % lanes;
        for (int n = begin - fourier_margin; n < end - fourier_margin; ++n) {
          const bool reached = n >= -wrapped_rows;
          const Complex<Real>& value = signal[n < 0 ? n + length : (n < length ? n : n - length)];
          to[2 * n * lanes] = reached ? value.real() : 0;
          to[2 * n * lanes + lanes] = reached ? value.imag() : 0;
        }
      });
}

template <class ExecutionSpace, class Real>
class FourierTraces {
 public:
  FourierTraces(const ExecutionSpace& space, std::int64_t samples, const BinRange& bins, bool iq,
                double tolerance)
      : space_(space),
        samples_(samples),
        first_bin_(bins.first),
        gridding_(
            design_gridding(bins.count, std::max(tolerance, tightest_tolerance<Real>), false)) {
    for (double& factor : gridding_.correction) factor *= (iq ? 1.0 : 2.0) / samples;
  }

  ~FourierTraces() { backends::wait(space_); }
  FourierTraces(const FourierTraces&) = delete;
  FourierTraces& operator=(const FourierTraces&) = delete;

  std::int64_t length() const { return gridding_.length; }

  /// The bin that the traces have at frequency 0.
  std::int64_t carrier_bin() const { return first_bin_ + gridding_.centre; }

  /// Readies the transforms and their buffers for passes as large as this one.
  const Taps<Real>& prepare(Arena& arena, const Traces<Real>& largest) {
    const std::int64_t row = std::max(samples_, length());
    const std::int64_t bytes = 2 * row * sizeof(Complex<Real>);
    const std::int64_t batch =
        even_batch(records_of(largest), backends::batch_bytes<ExecutionSpace> / 4 / bytes);
    if (!fft_ || sampler_->batch() != batch) {
      sampler_.reset();  // which waits for the last transforms
      fft_.reset();
      sampler_.emplace(space_, gridding_, batch);
      fft_.emplace(space_, backends::FftShape{batch, 1, samples_});
    }
    spare_ = arena.take<Complex<Real>>(batch, row).data();
    results_ = arena.take<Complex<Real>>(batch, row).data();
    return sampler_->taps();
  }

  template <class Sample>
  void run(const Span<const Sample, 4>& data, const Traces<Real>& traces) const {
    const std::int64_t batch = sampler_->batch();
    const std::int64_t records = records_of(traces);
    const Bins<Real> bins{{results_, {samples_, batch}, {1, samples_}},
                          (first_bin_ % samples_ + samples_) % samples_};
    for (std::int64_t first = 0; first < records; first += batch) {
      gather_records(space_, data, traces.lanes, first, batch, spare_);
      fft_->forward(spare_, results_);
      sampler_->run(bins, spare_, results_);
      scatter_signals(space_, results_, first, std::min(batch, records - first), traces);
    }
  }

 private:
  static std::int64_t records_of(const Traces<Real>& traces) {
    return std::int64_t{traces.waves} * traces.channels * traces.lanes;
  }

  ExecutionSpace space_;
  std::int64_t samples_;
  std::int64_t first_bin_;
  Gridding gridding_;
  std::optional<Oversampler<ExecutionSpace, Real>> sampler_;
  std::optional<backends::Fft<ExecutionSpace, Real>> fft_;
  Complex<Real>* spare_ = nullptr;
  Complex<Real>* results_ = nullptr;
};

}  // namespace pairfold::bf
