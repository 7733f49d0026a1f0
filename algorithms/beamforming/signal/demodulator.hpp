// From RF to IQ traces: a mixer, and a Butterworth filter of order 5 run both ways.
#pragma once

#include <cmath>

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/detail/constants.hpp>

#include "offsets.hpp"
#include "signal.hpp"
#include "traces.hpp"

namespace pairfold::bf {

/// The bilinear transform as trapezoidal integrators: one pole and two state-variable sections.
/// Unlike the direct form, it keeps its accuracy in float at a low cut-off.
template <class Real>
struct Butterworth {
  Real gain;  ///< Of an integrator.
  Real pole_gain;
  Real section_gain[2];

  /// In cycles per sample.
  static Butterworth at(double cutoff) {
    const double g = std::tan(detail::pi * cutoff);
    const auto section = [&](int k) {
      return static_cast<Real>(1 / (1 + g * (g + 2 * std::cos(k * detail::pi / 5))));
    };
    return {static_cast<Real>(g), static_cast<Real>(g / (1 + g)), {section(1), section(2)}};
  }

  /// Filters side by side.
  template <int Lanes>
  struct State {
    Real pole[Lanes];
    Real band[2][Lanes];
    Real low[2][Lanes];

    /// As after a constant input of x.
    PAIRFOLD_INLINE void settle(std::int64_t lane, Real x) {
      pole[lane] = low[0][lane] = low[1][lane] = x;
      band[0][lane] = band[1][lane] = 0;
    }
  };

  template <int Lanes>
  PAIRFOLD_INLINE Real step(State<Lanes>& state, std::int64_t lane, Real x) const {
    Real y = state.pole[lane] + pole_gain * (x - state.pole[lane]);
    state.pole[lane] = 2 * y - state.pole[lane];
    detail::unroll<2>([&](int k) {
      const Real band = section_gain[k] * (state.band[k][lane] + gain * (y - state.low[k][lane]));
      y = state.low[k][lane] + gain * band;
      state.band[k][lane] = 2 * band - state.band[k][lane];
      state.low[k][lane] = 2 * y - state.low[k][lane];
    });
    return y;
  }
};

/// Filters a few columns of the traces in place. Each is first continued by 18 samples of its point
/// reflection at both ends, as SciPy's filtfilt does.
template <class Real, int Lanes>
struct FilterBothWays {
  Traces<Real> traces;
  Butterworth<Real> given;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Butterworth<Real> filter = given;  // which no store can change
    const std::int64_t count =
        Lanes == 1 ? 1 : smaller<std::int64_t>(Lanes, traces.columns() - item * Lanes);
    const auto row = [&](int n) { return traces.at(n, 0) + item * Lanes; };
    const int last = traces.samples - 1;
    const int extra = smaller(18, last);
    for (int n = 1; n <= extra; ++n) {
      backends::for_each_independent(0, count, [&](std::int64_t lane) {
        row(-n)[lane] = 2 * row(0)[lane] - row(n)[lane];
        row(last + n)[lane] = 2 * row(last)[lane] - row(last - n)[lane];
      });
    }

    typename Butterworth<Real>::template State<Lanes> state;
    for (int way = 1; way >= -1; way -= 2) {
      const int start = way > 0 ? -extra : last + extra;
      for (std::int64_t lane = 0; lane < count; ++lane) state.settle(lane, row(start)[lane]);
      for (int n = 0; n <= last + 2 * extra; ++n) {
        Real* const values = row(start + way * n);
        backends::for_each_independent(0, count, [&](std::int64_t lane) {
          values[lane] = filter.step(state, lane, values[lane]);
        });
      }
    }
  }
};

/// 2 exp(-2 pi i fc t) at each sample.
template <class Real, class ExecutionSpace>
static const Complex<Real>* make_mixer(const ExecutionSpace& space, Arena& arena,
                                       const Sampling& sampling, std::int64_t samples) {
  const auto mixer = arena.take<Complex<Real>>(samples);
  const double start = sampling.centre_frequency * sampling.start_time;
  const double step = sampling.centre_frequency / sampling.sampling_frequency;
  detail::for_each(
      "pairfold::demodulate::mixer", space, samples, KOKKOS_LAMBDA(std::int64_t n) {
        const SinCos<double> phase = sincos_turns(start + step * static_cast<double>(n));
        mixer(n) = Complex<Real>(2 * phase.cos, -2 * phase.sin);
      });
  return mixer.data();
}

template <class ExecutionSpace, class Real>
void low_pass(const ExecutionSpace& space, const Traces<Real>& traces, double cutoff) {
  // Rows are far apart, so a CPU takes enough of each for its prefetcher to follow.
  constexpr int lanes = backends::run_length<ExecutionSpace, 128>;
  if (traces.samples == 0) return;
  detail::for_each("pairfold::demodulate::filter", space, divide_up(traces.columns(), lanes),
                   FilterBothWays<Real, lanes>{traces, Butterworth<Real>::at(cutoff)});
}

/// One call's tables, in its scratch memory.
template <class ExecutionSpace, class Real>
class Demodulator {
 public:
  Demodulator(const ExecutionSpace& space, Arena& arena, const Sampling& sampling, double cutoff,
              std::int64_t samples, std::int64_t channels)
      : space_(space),
        cutoff_(cutoff),
        negligible_(negligible_offset(sampling, cutoff)),
        mixer_(make_mixer<Real>(space, arena, sampling, samples)),
        offsets_(arena.take<Real>(channels, most_frames<Real>).data()) {}

  template <class Sample>
  void run(const Span<const Sample, 3>& rf, const Traces<Real>& traces) const {
    find_offsets(space_, rf, negligible_, offsets_);
    copy_to_traces(space_, rf, traces, offsets_, mixer_);
    low_pass(space_, traces, cutoff_);
  }

 private:
  ExecutionSpace space_;
  double cutoff_;
  double negligible_;
  const Complex<Real>* mixer_;
  Real* offsets_;
};

}  // namespace pairfold::bf
