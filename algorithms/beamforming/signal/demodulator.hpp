// From RF to IQ traces, in place: each record loses its offset, is mixed down, and is filtered
// forwards and backwards.
#pragma once

#include <pairfold/beamforming/acquisition.hpp>

#include "butterworth.hpp"
#include "record_team.hpp"
#include "signal.hpp"

namespace pairfold::bf {

/// A record is continued by so many samples of its point reflection at both ends, as in SciPy's
/// filtfilt.
inline constexpr int reflected_samples = 18;

template <class Real, class Shape>
struct Demodulate {
  using Records = RecordTeam<Real, Shape>;
  using Filter = Butterworth<Real>;
  static constexpr int order = Filter::order;
  static constexpr int lanes = Records::lanes;
  using State = typename Filter::template State<2 * lanes>;  // of the real parts, then the others

  struct Shared {
    Real ends[2][order][Shape::threads];
    Real transition[order][order];
  };
  static constexpr std::size_t scratch_bytes = sizeof(Shared) + 2 * sizeof(Real);

  Records all;
  Filter filter;
  const Complex<Real>* mixer;
  Real negligible_offset;

  template <class Team>
  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(const Team& team, std::int64_t number) const {
    const Records records = all.share(number, Shape::rank(team));
    Shared& shared =
        *static_cast<Shared*>(team.team_scratch(0).get_shmem_aligned(sizeof(Shared), sizeof(Real)));
    const int imaginary = records.traces.lanes;
    const int last = records.traces.samples - 1;
    const int extra = smaller(reflected_samples, last);

    Real offsets[lanes];
    find_offsets(team, records, negligible_offset, &shared.ends[0][0][0], offsets);
    const auto own = records.own(last + 1);
    for (int n = own.begin; n < own.end; ++n) {
      const Real cos = mixer[n].real();
      const Real sin = mixer[n].imag();
      records.across(n, [&](std::int64_t lane, Real* value) {
        const Real rf = value[0] - offsets[lane];
        value[0] = rf * cos;
        value[imaginary] = rf * sin;
      });
    }
    Shape::barrier(team);

    fill_margins(records, extra, [](Real end, Real inside) { return 2 * end - inside; });
    Shape::barrier(team);
    for (int way = 1; way >= -1; way -= 2) {
      sweep(team, records, shared, way > 0 ? -extra : last + extra, way, last + 2 * extra + 1);
      Shape::barrier(team);
    }
    fill_margins(records, extra, [](Real, Real) { return Real{0}; });
  }

  /// With value(the record's end, the sample as far inside it).
  template <class Value>
  PAIRFOLD_INLINE static void fill_margins(const Records& records, int rows, const Value& value) {
    const int imaginary = records.traces.lanes;
    const auto own = records.own(2 * rows);
    for (int i = own.begin; i < own.end; ++i) {
      const int outwards = i < rows ? -1 - i : 1 + i - rows;
      const int step = outwards * records.traces.row_stride();
      records.across(i < rows ? 0 : records.traces.samples - 1, [&](std::int64_t, Real* end) {
        end[step] = value(end[0], end[-step]);
        end[step + imaginary] = value(end[imaginary], end[imaginary - step]);
      });
    }
  }

  /// Filters so many steps one way.
  template <class Team>
  PAIRFOLD_INLINE void sweep(const Team& team, const Records& records, Shared& shared, int start,
                             int way, int steps) const {
    const Filter local = filter;  // which no store can change
    const int imaginary = records.traces.lanes;
    const auto own = records.own(steps);
    State state = {};
    const auto settle = [&] {
      records.across(start, [&](std::int64_t lane, const Real* value) {
        Filter::settle(state, lane, value[0]);
        Filter::settle(state, lanes + lane, value[imaginary]);
      });
    };
    const auto run = [&](bool stores) {
      for (int i = own.begin; i < own.end; ++i) {
        records.across(start + way * i, [&](std::int64_t lane, Real* value) {
          const Real re = local.step(state, lane, value[0]);
          const Real im = local.step(state, lanes + lane, value[imaginary]);
          if (!stores) return;
          value[0] = re;
          value[imaginary] = im;
        });
      }
    };
    if (records.segment() == 0) settle();
    if constexpr (Shape::threads > 1) {
      run(false);
      carry_states(team, records, shared, records.segment_length(steps), state);
      if (records.segment() == 0) settle();
    }
    run(true);
  }

  /// From the state in which each segment would end if it began at rest, to that in which it truly
  /// begins. The filter is linear, so this is a prefix sum with powers of a segment's transition.
  template <class Team>
  PAIRFOLD_INLINE void carry_states(const Team& team, const Records& records, Shared& shared,
                                    int length, State& state) const {
    const int rank = records.rank;
    const auto each = [](const auto& body) {
      detail::unroll<2 * order>([&](int i) { body(i / order, i % order); });
    };
    const auto publish = [&] {
      each([&](int part, int k) { shared.ends[part][k][rank] = state[k][part]; });
      Shape::barrier(team);
    };
    if (rank < order) {
      typename Filter::template State<1> unit;
      detail::unroll<order>([&](int k) { unit[k][0] = static_cast<Real>(k == rank); });
      for (int i = 0; i < length; ++i) filter.step(unit, 0, 0);
      detail::unroll<order>([&](int k) { shared.transition[k][rank] = unit[k][0]; });
    }
    publish();
    for (int reach = records.width(); reach < Shape::threads; reach *= 2) {
      Real squared = 0;
      for (int j = 0; j < order; ++j) {
        squared += shared.transition[rank / order % order][j] * shared.transition[j][rank % order];
        if (rank < reach) continue;
        each([&](int part, int k) {
          state[k][part] += shared.transition[k][j] * shared.ends[part][j][rank - reach];
        });
      }
      Shape::barrier(team);
      if (rank < order * order) shared.transition[rank / order][rank % order] = squared;
      publish();
    }
    const int before = larger(rank - records.width(), 0);
    each([&](int part, int k) { state[k][part] = shared.ends[part][k][before]; });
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
class Demodulator {
 public:
  Demodulator(const ExecutionSpace& space, Arena& tables, const Sampling& sampling, double cutoff,
              std::int64_t samples)
      : space_(space),
        kernel_{{},
                Butterworth<Real>::at(cutoff),
                make_mixer<Real>(space, tables, sampling, samples),
                static_cast<Real>(negligible_offset(sampling, cutoff))} {}

  /// The traces have two parts, and a margin of `reflected_samples`.
  template <class Sample>
  void run(const detail::Call& call, const Span<const Sample, 4>& rf,
           const Traces<Real>& traces) const {
    copy_to_traces(space_, rf, traces);
    auto kernel = kernel_;
    kernel.all.traces = traces;
    launch_on_records<Shape>(call, space_, kernel);
  }

 private:
  using Shape = backends::ShapeFor<ExecutionSpace>;

  ExecutionSpace space_;
  Demodulate<Real, Shape> kernel_;
};

}  // namespace pairfold::bf
