// The layout in which the kernels read channel data, whatever the caller's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/backends/pack.hpp>
#include <pairfold/math.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

/// Several frames are padded to a multiple of this on a CPU.
inline constexpr int frame_run_bytes = 32;

/// A few frames of one wave, as [sample][channel][real or imaginary][frame], so that one delay
/// serves a contiguous run of values. Spare rows lie before and after the samples.
template <class Real>
struct Traces {
  static constexpr int spare_rows = 32;

  int samples = 0;
  int channels = 0;
  int parts = 1;
  int frames = 0;
  int lanes = 0;  ///< The frames, padded to whole packs if there are several.
  int row_stride = 0;
  Real* data = nullptr;  ///< At sample 0.

  KOKKOS_FUNCTION int columns() const { return channels * parts * lanes; }
  KOKKOS_FUNCTION Real* at(std::int64_t sample, std::int64_t channel) const {
    return data + sample * row_stride + channel * parts * lanes;
  }
};

/// Of a pass, so that their sums fit a team's scratch memory.
template <class Real>
inline constexpr std::int64_t most_frames = 256 / sizeof(Real);

/// Divides the frames into passes, and holds the traces of one.
template <class ExecutionSpace, class Real>
class Passes {
 public:
  Passes(Arena& arena, std::int64_t samples, std::int64_t channels, int parts, std::int64_t frames)
      : shape_{static_cast<int>(samples), static_cast<int>(channels), parts}, frames_(frames) {
    const std::int64_t rows = samples + 2 * Traces<Real>::spare_rows;
    const std::int64_t fit = most_bytes / (rows * std::max<std::int64_t>(channels, 1) * parts *
                                           std::int64_t{sizeof(Real)});
    per_pass_ = fit >= pack ? std::min(fit / pack * pack, most_frames<Real>) : 1;
    memory_ = arena.take<Real>(rows * (*this)[0].row_stride).data();
  }

  std::int64_t count() const { return divide_up(frames_, per_pass_); }
  std::int64_t first_frame(std::int64_t pass) const { return pass * per_pass_; }

  Traces<Real> operator[](std::int64_t pass) const {
    Traces<Real> traces = shape_;
    traces.frames = static_cast<int>(std::min(per_pass_, frames_ - first_frame(pass)));
    traces.lanes = traces.frames == 1 ? 1 : divide_up(traces.frames, pack) * pack;
    // An odd number of cache lines, or the rows of a channel would compete for one set.
    constexpr int line = 64 / sizeof(Real);
    traces.row_stride = traces.columns() < 4 * line
                            ? traces.columns()
                            : (divide_up(traces.columns(), line) | 1) * line;
    if (memory_ != nullptr) traces.data = memory_ + traces.spare_rows * traces.row_stride;
    return traces;
  }

 private:
  static constexpr std::int64_t most_bytes = std::int64_t{64} << 20;
  static constexpr int pack = backends::run_length<ExecutionSpace, frame_run_bytes / sizeof(Real)>;

  Traces<Real> shape_;
  std::int64_t frames_;
  std::int64_t per_pass_ = 1;
  Real* memory_ = nullptr;
};

/// [sample, channel, frame] of one wave and pass.
template <class Sample>
Span<Sample, 3> slice(const Span<Sample, 4>& data, std::int64_t wave, std::int64_t first_frame,
                      std::int64_t frames) {
  return data.layer(2, wave).slice(2, first_frame, frames);
}

template <class Sample>
inline constexpr bool is_iq = !std::is_arithmetic_v<Sample>;

/// Copies a run of samples or of frames. RF loses its offsets if there are any, and is then
/// multiplied by the mixer if there is one.
template <class Sample, class Real, int Run>
struct CopyToTraces {
  Span<const Sample, 3> from;
  const Real* offsets;  ///< [channel][frame]
  const Complex<Real>* mixer;
  Traces<Real> traces;
  bool along_frames;

  KOKKOS_FUNCTION std::int64_t lane_items() const { return along_frames ? 1 : traces.lanes; }
  KOKKOS_FUNCTION std::int64_t rows_per_item() const { return along_frames ? 1 : Run; }
  std::int64_t items() const {
    return divide_up(traces.samples, rows_per_item()) * traces.channels * lane_items();
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t lane = item % lane_items();
    const std::int64_t e = item / lane_items() % traces.channels;
    const std::int64_t n = item / lane_items() / traces.channels * rows_per_item();
    Real* const to = traces.at(n, e) + lane;
    const std::int64_t record = e * traces.frames + lane;
    if (along_frames) {
      const Sample* const first = &from(n, e, 0);
      if (from.stride(2) == 1) {
        copy(traces.frames, first, 1, record, n, 0, to, 1);
      } else {
        copy(traces.frames, first, from.stride(2), record, n, 0, to, 1);
      }
      clear(traces.lanes - traces.frames, to + traces.frames, 1);
    } else if (const auto count = smaller<std::int64_t>(Run, traces.samples - n);
               lane < traces.frames) {
      copy(count, &from(n, e, lane), from.stride(0), record, n, 1, to, traces.row_stride);
    } else {
      clear(count, to, traces.row_stride);
    }
  }

  PAIRFOLD_INLINE void copy(std::int64_t count, const Sample* first, std::int64_t step,
                            [[maybe_unused]] std::int64_t record, [[maybe_unused]] std::int64_t n,
                            [[maybe_unused]] std::int64_t n_step, Real* to,
                            std::int64_t to_step) const {
    Real* const imaginary = to + traces.lanes;
    if constexpr (is_iq<Sample>) {
      backends::for_each_independent(0, count, [&](std::int64_t i) {
        to[i * to_step] = first[i * step].real();
        imaginary[i * to_step] = first[i * step].imag();
      });
    } else if (mixer != nullptr) {
      backends::for_each_independent(0, count, [&](std::int64_t i) {
        const Real value = first[i * step] - offsets[record + i * (1 - n_step)];
        to[i * to_step] = value * mixer[n + i * n_step].real();
        imaginary[i * to_step] = value * mixer[n + i * n_step].imag();
      });
    } else if (offsets != nullptr) {
      backends::for_each_independent(0, count, [&](std::int64_t i) {
        to[i * to_step] = first[i * step] - offsets[record + i * (1 - n_step)];
      });
    } else {
      backends::for_each_independent(0, count,
                                     [&](std::int64_t i) { to[i * to_step] = first[i * step]; });
    }
  }

  PAIRFOLD_INLINE void clear(std::int64_t count, Real* to, std::int64_t step) const {
    for (std::int64_t i = 0; i < count; ++i) {
      to[i * step] = 0;
      to[i * step + (traces.parts - 1) * traces.lanes] = 0;
    }
  }
};

template <class ExecutionSpace, class Sample, class Real>
void copy_to_traces(const ExecutionSpace& space, const Span<const Sample, 3>& from,
                    const Traces<Real>& traces, const Real* offsets = nullptr,
                    const Complex<Real>* mixer = nullptr) {
  constexpr int run = backends::run_length<ExecutionSpace, 32>;
  const CopyToTraces<Sample, Real, run> copy{from, offsets, mixer, traces,
                                             run > 1 && is_faster(from, 2, 0)};
  detail::for_each("pairfold::beamform::copy", space, copy.items(), copy);
}

template <class ExecutionSpace, class Real>
void clear_rows(const ExecutionSpace& space, const Traces<Real>& traces, int first, int count) {
  detail::for_each_cell<32>(
      "pairfold::beamform::clear", space, count, traces.columns(),
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t column) {
        traces.at(first + row, 0)[column] = 0;
      });
}

}  // namespace pairfold::bf
