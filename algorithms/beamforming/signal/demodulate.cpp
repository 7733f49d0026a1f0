#include <pairfold/beamforming.hpp>

#include "channel_checks.hpp"
#include "demodulator.hpp"
#include "signal.hpp"

namespace pairfold {
namespace bf {
namespace {

template <class ExecutionSpace, class Real>
void copy_from_traces(const ExecutionSpace& space, const Traces<Real>& traces, int decimation,
                      Span<Complex<Real>, 3> iq, std::int64_t first_frame) {
  detail::for_each_cell<32>(
      "pairfold::demodulate::copy", space, iq.extent(0) * traces.channels, traces.frames,
      KOKKOS_LAMBDA(std::int64_t row, std::int64_t frame) {
        const std::int64_t n = row / traces.channels;
        const std::int64_t e = row % traces.channels;
        const Real* const value = traces.at(0, e, n * decimation) + frame;
        iq(n, e, first_frame + frame) = Complex<Real>(value[0], value[traces.lanes]);
      });
}

template <class ExecutionSpace, class Sample, class Real>
void demodulate_on(const ExecutionSpace& space, const Span<const Sample, 4>& given,
                   const Sampling& sampling, Span<Complex<Real>, 3> iq,
                   const DemodulationOptions& options) {
  const detail::Call call("pairfold::demodulate");
  if constexpr (is_iq<Sample>) {
    call.fail("rf is complex but must be real");
  } else {
    constexpr std::int64_t any = detail::Call::any;
    require_channel_data(call, space, "rf", given, {any, any, any, 1}, options);
    const auto rf = given.transposed(2, 3);
    check_sampling(call, sampling);
    check_record(call, rf.extent(0), rf.extent(1));
    call.require("decimation", options.decimation, options.decimation >= 1, "1 or more");
    check_folding(call, sampling);
    const double cutoff = demodulation_cutoff(call, sampling, options.decimation);
    call.require_array(space, "iq", iq,
                       {divide_up(rf.extent(0), options.decimation), rf.extent(1), rf.extent(3)});

    Arena arena(space, options);
    const Passes<ExecutionSpace, Real> passes(
        arena,
        {static_cast<int>(rf.extent(0)), reflected_samples, static_cast<int>(rf.extent(1)), 2}, 1,
        rf.extent(3));
    const Demodulator<ExecutionSpace, Real> demodulator(space, arena, sampling, cutoff,
                                                        rf.extent(0));
    for (std::int64_t number = 0; number < passes.count(); ++number) {
      const auto pass = passes[number];
      demodulator.run(call, pass.of(rf), pass.traces);
      copy_from_traces(space, pass.traces, options.decimation, iq, pass.first_frame);
      call.report_after(space, options.progress, number + 1, passes.count());
    }
  }
}

template <class Real>
void demodulate_any(const Space& space, const ChannelData<Real>& rf, const Sampling& sampling,
                    const Span<Complex<Real>, 3>& iq, const DemodulationOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    std::visit([&](const auto& values) { demodulate_on(on, values, sampling, iq, options); },
               rf.values());
  });
}

}  // namespace
}  // namespace bf

void demodulate(const Space& space, const ChannelData<double>& rf, const Sampling& sampling,
                Frames<Complex<double>, 3> iq, const DemodulationOptions& options) {
  bf::demodulate_any(space, rf, sampling, iq, options);
}

void demodulate(const Space& space, const ChannelData<float>& rf, const Sampling& sampling,
                Frames<Complex<float>, 3> iq, const DemodulationOptions& options) {
  bf::demodulate_any(space, rf, sampling, iq, options);
}

}  // namespace pairfold
