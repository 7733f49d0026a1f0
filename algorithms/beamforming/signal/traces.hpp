// The layout in which the kernels read channel data, whatever the caller's.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include <pairfold/arena.hpp>
#include <pairfold/backends/batch.hpp>
#include <pairfold/backends/pack.hpp>
#include <pairfold/math.hpp>

#include "beamforming/names.hpp"

namespace pairfold::bf {

/// How many frames lie side by side. On a CPU they fill one narrow pack, or up to four wide ones.
template <class Shape, class Real>
struct FrameLanes {
  static constexpr int wide = backends::pack_width<Shape, Real>;
  static constexpr int narrow = smaller<int>(wide, 32 / sizeof(Real));
  /// Their sums must fit a team's scratch memory.
  static constexpr int most = wide > 1 ? 4 * wide : 256 / sizeof(Real);
  /// For the folds that keep more sums.
  static constexpr int few = wide > 1 ? narrow : most / 4;

  static constexpr int padded(int frames) {
    if (frames == 1) return 1;
    return frames <= narrow ? narrow : divide_up(frames, wide) * wide;
  }
};

/// Some frames of some waves, as [wave][channel][sample][real or imaginary][frame]. One delay then
/// serves a contiguous run of values, and the next sample's run follows it.
template <class Real>
struct Traces {
  int samples = 0;
  /// The rows before and after the samples. The first few are zeros, for echoes that are not heard.
  int margin = 0;
  int channels = 0;
  int parts = 1;
  int waves = 0;
  int frames = 0;
  int lanes = 0;         ///< The frames, padded to whole packs if there are several.
  int channel_rows = 0;  ///< From one channel to the next.
  Real* data = nullptr;

  KOKKOS_FUNCTION int rows() const { return samples + 2 * margin; }
  KOKKOS_FUNCTION int row_stride() const { return parts * lanes; }
  KOKKOS_FUNCTION int channel_stride() const { return channel_rows * row_stride(); }
  KOKKOS_FUNCTION Real* at(std::int64_t wave, std::int64_t channel, std::int64_t sample) const {
    return data + ((wave * channels + channel) * channel_rows + margin + sample) * row_stride();
  }
};

/// Divides the frames and the waves into passes, and holds the traces of one.
template <class ExecutionSpace, class Real>
class Passes {
 public:
  using Lanes = FrameLanes<backends::ShapeFor<ExecutionSpace>, Real>;
  struct Pass {
    std::int64_t first_wave;
    std::int64_t first_frame;
    Traces<Real> traces;

    /// Its part of [sample, channel, wave, frame].
    template <class Sample>
    Span<Sample, 4> of(const Span<Sample, 4>& data) const {
      return data.slice(2, first_wave, traces.waves).slice(3, first_frame, traces.frames);
    }
  };

  /// `shape` has its first four members. A pass has up to `most` frames, and at least
  /// `fewest_waves`.
  Passes(Arena& arena, const Traces<Real>& shape, std::int64_t waves, std::int64_t frames,
         std::int64_t most = Lanes::most, std::int64_t fewest_waves = 1)
      : shape_(shape), waves_(waves), frames_(frames) {
    const std::int64_t record_bytes = sizeof(Real) * shape.rows() * shape.parts;
    const std::int64_t wave_bytes = record_bytes * std::max(shape.channels, 1);
    const std::int64_t wanted = std::clamp<std::int64_t>(frames, 1, most);
    pass_waves_ = std::clamp(backends::batch_bytes<ExecutionSpace> / (wave_bytes * wanted),
                             fewest_waves, waves);
    const std::int64_t fit = std::min(most_bytes / (wave_bytes * pass_waves_), most);
    // A pack that is mostly padding is slower than its frames one by one.
    const int pack = fit >= Lanes::wide ? Lanes::wide : Lanes::narrow;
    pass_frames_ = fit >= pack && 4 * frames > Lanes::narrow ? fit / pack * pack : 1;
    const Traces<Real> largest = (*this)[0].traces;
    shape_.data =
        arena.take<Real>(largest.waves, largest.channels, largest.channel_stride()).data();
  }

  std::int64_t count() const { return divide_up(frames_, pass_frames_) * wave_groups(); }

  Pass operator[](std::int64_t number) const {
    Pass pass{number % wave_groups() * pass_waves_, number / wave_groups() * pass_frames_, shape_};
    Traces<Real>& traces = pass.traces;
    traces.waves = static_cast<int>(std::min(pass_waves_, waves_ - pass.first_wave));
    traces.frames = static_cast<int>(std::min(pass_frames_, frames_ - pass.first_frame));
    traces.lanes = Lanes::padded(traces.frames);
    // An odd number of lines or rows, or one sample of all channels would compete for one cache
    // set.
    const int unit = std::max<int>(64 / sizeof(Real) / traces.row_stride(), 1);
    traces.channel_rows = (divide_up(traces.rows(), unit) | 1) * unit;
    return pass;
  }

 private:
  static constexpr std::int64_t most_bytes = std::int64_t{64} << 20;

  std::int64_t wave_groups() const { return divide_up(waves_, pass_waves_); }

  Traces<Real> shape_;
  std::int64_t waves_;
  std::int64_t frames_;
  std::int64_t pass_waves_ = 1;
  std::int64_t pass_frames_ = 1;
};

template <class Sample>
inline constexpr bool is_iq = !std::is_arithmetic_v<Sample>;

/// Copies a block of rows of one channel, and fills its margins and its padding with zeros. RF
/// leaves the imaginary parts as they are.
template <class Sample, class Real, int Rows, int Lanes>
struct CopyToTraces {
  Span<const Sample, 4> from;
  Traces<Real> traces;
  bool along_frames;

  KOKKOS_FUNCTION int lane_blocks() const { return divide_up(traces.lanes, Lanes); }
  KOKKOS_FUNCTION std::int64_t row_blocks() const { return divide_up(traces.rows(), Rows); }
  std::int64_t items() const {
    return traces.waves * row_blocks() * traces.channels * lane_blocks();
  }

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto lane = static_cast<int>(item % lane_blocks()) * Lanes;
    const std::int64_t e = item / lane_blocks() % traces.channels;
    const std::int64_t block = item / lane_blocks() / traces.channels;
    const std::int64_t wave = block / row_blocks();
    const int first = static_cast<int>(block % row_blocks()) * Rows - traces.margin;
    const int rows = smaller(Rows, traces.samples + traces.margin - first);
    const int lanes = smaller(Lanes, traces.lanes - lane);
    const int begin = larger(first, 0);
    const int count = smaller(first + rows, traces.samples) - begin;
    const int frames = smaller(lanes, traces.frames - lane);
    for (int row = 0; (count < rows || frames < lanes) && row < rows * traces.parts; ++row) {
      Real* const to = traces.at(wave, e, first) + row * traces.lanes + lane;
      for (int i = 0; i < lanes; ++i) to[i] = 0;
    }
    if (count <= 0 || frames <= 0) return;

    const Sample* const samples = &from(begin, e, wave, lane);
    Real* const to = traces.at(wave, e, begin) + lane;
    const std::int64_t down = from.stride(0);
    const std::int64_t across = from.stride(3);
    const std::int64_t row = traces.row_stride();
    if (!along_frames) {
      for (int i = 0; i < frames; ++i) copy(count, samples + i * across, down, to + i, row);
    } else if (across == 1) {  // which vectorises
      for (int n = 0; n < count; ++n) copy(frames, samples + n * down, 1, to + n * row, 1);
    } else {
      for (int n = 0; n < count; ++n) copy(frames, samples + n * down, across, to + n * row, 1);
    }
  }

  PAIRFOLD_INLINE void copy(int count, const Sample* samples, std::int64_t step, Real* to,
                            std::int64_t to_step) const {
    backends::for_each_independent(0, count, [&](std::int64_t i) {
      if constexpr (is_iq<Sample>) {
        to[i * to_step] = samples[i * step].real();
        to[i * to_step + traces.lanes] = samples[i * step].imag();
      } else {
        to[i * to_step] = samples[i * step];
      }
    });
  }
};

template <class ExecutionSpace, class Sample, class Real>
void copy_to_traces(const ExecutionSpace& space, const Span<const Sample, 4>& from,
                    const Traces<Real>& traces) {
  using Copy = CopyToTraces<Sample, Real, backends::run_length<ExecutionSpace, 16>,
                            backends::run_length<ExecutionSpace, 64>>;
  const Copy copy{from, traces, is_faster(from, 3, 0)};
  detail::for_each("pairfold::beamform::copy", space, copy.items(), copy);
}

}  // namespace pairfold::bf
