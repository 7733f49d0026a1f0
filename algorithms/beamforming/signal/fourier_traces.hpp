// Turns records into traces that hold the Fourier sum over a band, on a finer grid.
#pragma once

#include "oversampler.hpp"
#include "signal.hpp"
#include "traces.hpp"

namespace pairfold::bf {

/// A batch holds the records from `first` on, counted with the lane fastest and then the channel.
template <class ExecutionSpace, class Sample, class Real>
void gather_records(const ExecutionSpace& space, Span<const Sample, 3> data, int lanes,
                    std::int64_t first, std::int64_t batch, Complex<Real>* records) {
  const std::int64_t samples = data.extent(0);
  detail::for_each_cell<32>(
      "pairfold::beamform::records", space, batch, samples,
      KOKKOS_LAMBDA(std::int64_t member, std::int64_t n) {
        const std::int64_t e = (first + member) / lanes;
        const std::int64_t frame = (first + member) % lanes;
        const bool recorded = e < data.extent(1) && frame < data.extent(2);
        records[member * samples + n] = recorded ? Complex<Real>(data(n, e, frame)) : 0;
      },
      is_faster(data, 1, 0) || is_faster(data, 2, 0));
}

/// The signals are periodic, which gives the rows that taps reach beyond both ends.
template <class ExecutionSpace, class Real>
void scatter_signals(const ExecutionSpace& space, const Complex<Real>* signals, std::int64_t first,
                     std::int64_t count, const Traces<Real>& traces) {
  constexpr int reach = most_taps / 2;
  detail::for_each_cell<32>(
      "pairfold::beamform::signals", space, traces.samples + 2 * reach, count,
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t member) {
        const auto record = static_cast<int>(first + member);
        const std::int64_t n = row - reach;
        const std::int64_t wrap = n < 0 ? 1 : (n < traces.samples ? 0 : -1);
        const Complex<Real>& value = signals[(member + wrap) * traces.samples + n];
        Real* const to = traces.at(n, record / traces.lanes) + record % traces.lanes;
        to[0] = value.real();
        to[traces.lanes] = value.imag();
      },
      true);
}

template <class ExecutionSpace, class Real>
class FourierTraces {
 public:
  FourierTraces(const ExecutionSpace& space, std::int64_t samples, std::int64_t channels,
                const BinRange& bins, bool iq, double tolerance)
      : space_(space),
        samples_(samples),
        first_bin_(bins.first),
        sampler_(space, scaled_gridding(bins, (iq ? 1.0 : 2.0) / samples, tolerance), channels,
                 samples),
        fft_(space, {sampler_.batch(), 1, samples}) {}

  ~FourierTraces() { backends::wait(space_); }
  FourierTraces(const FourierTraces&) = delete;
  FourierTraces& operator=(const FourierTraces&) = delete;

  const Oversampler<ExecutionSpace, Real>& sampler() const { return sampler_; }

  /// The bin that the traces have at frequency 0.
  std::int64_t carrier_bin() const { return first_bin_ + sampler_.centre(); }

  template <class Sample>
  void run(const Span<const Sample, 3>& data, Span<Complex<Real>, 1> spare,
           Span<Complex<Real>, 1> results, const Traces<Real>& traces) const {
    const std::int64_t batch = sampler_.batch();
    const std::int64_t records = std::int64_t{traces.channels} * traces.lanes;
    const Bins<Real> bins{{results.data(), {samples_, batch}, {1, samples_}},
                          (first_bin_ % samples_ + samples_) % samples_};
    for (std::int64_t first = 0; first < records; first += batch) {
      gather_records(space_, data, traces.lanes, first, batch, spare.data());
      fft_.forward(spare.data(), results.data());
      sampler_.run(bins, spare.data(), results.data());
      scatter_signals(space_, results.data(), first, std::min(batch, records - first), traces);
    }
  }

 private:
  static Gridding scaled_gridding(const BinRange& bins, double scale, double tolerance) {
    Gridding gridding =
        design_gridding(bins.count, std::max(tolerance, tightest_tolerance<Real>), false);
    for (double& factor : gridding.correction) factor *= scale;
    return gridding;
  }

  ExecutionSpace space_;
  std::int64_t samples_;
  std::int64_t first_bin_;
  Oversampler<ExecutionSpace, Real> sampler_;
  backends::Fft<ExecutionSpace, Real> fft_;
};

}  // namespace pairfold::bf
