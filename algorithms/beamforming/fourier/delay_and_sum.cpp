// Each channel is one problem of a batch, with pixels as targets and frequencies as sources.
#include <pairfold/beamforming.hpp>

#include <algorithm>

#include <pairfold/reduce.hpp>

#include "delayed_sum.hpp"

namespace pairfold {
namespace {

template <class Real>
struct Tone {
  Real frequency;
  Real real;
  Real imaginary;
};

template <class Real>
struct DelayedTone {
  PAIRFOLD_INLINE Complex<Real> operator()(Real delay, const Tone<Real>& tone) const {
    const SinCos<Real> phase = sincos_turns(tone.frequency * delay);
    return Complex<Real>(tone.real, tone.imaginary) * Complex<Real>(phase.cos, phase.sin);
  }
};

template <class ExecutionSpace, class Real>
void sum_strip(const detail::Call& call, const ExecutionSpace& space,
               const bf::DelayedSum<Real>& arrays, Span<Tone<Real>, 2> tones, double start_time,
               std::int64_t first, std::int64_t count, const Options& options) {
  const std::int64_t channels = tones.extent(0);
  Arena arena(space, options);
  const auto echoes = arena.take<Complex<Real>>(channels, count);
  const auto delay = KOKKOS_LAMBDA(Index e, Index p) {
    return static_cast<Real>(arrays.delays(first + p, e) - start_time);
  };
  detail::reduce_within(call, space, DelayedTone<Real>{}, computed(channels, count, delay),
                        batched(tones), batched(echoes), Sum{}, arena.stage(0, 1));
  bf::add_channels(space, arrays, echoes, 0, first);
}

template <class ExecutionSpace, class Real>
void sum_directly(const ExecutionSpace& space, const bf::DelayedSum<Real>& arrays,
                  Span<const Real, 1> frequencies, const DelayAndSumOptions& options) {
  const detail::Call call("pairfold::delay_and_sum");
  const std::int64_t bins = arrays.spectra.extent(0);
  const std::int64_t channels = arrays.spectra.extent(1);
  const std::int64_t pixels = arrays.delays.extent(0);
  arrays.check(call, space, detail::Call::any, options);
  detail::require_input(call, space, "frequencies", frequencies, {bins}, options);

  Arena arena(space, options);
  const auto tones = arena.take<Tone<Real>>(channels, bins);
  detail::for_each(
      "pairfold::delay_and_sum::prepare", space, tones.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t e = at / bins;
        const std::int64_t k = at % bins;
        tones(e, k) = {frequencies(k), arrays.spectra(k, e).real(), arrays.spectra(k, e).imag()};
      });

  const std::int64_t strip = bf::pixels_per_strip(channels);
  const std::int64_t strips = detail::divide_up(pixels, strip);
  for (std::int64_t number = 0; number < strips; ++number) {
    const std::int64_t first = number * strip;
    sum_strip(call, space, arrays, tones, options.start_time, first,
              std::min(strip, pixels - first), arena.part(number, strips));
  }
}

}  // namespace

void delay_and_sum(const Space& space, Span<const Complex<double>, 2> spectra,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<const double, 2> weights, Span<Complex<double>, 1> image,
                   const DelayAndSumOptions& options) {
  const bf::DelayedSum<double> arrays{spectra, delays, weights, image};
  detail::together(space, options, [&](const auto& instance) {
    sum_directly(instance, arrays, frequencies, options);
  });
}

void delay_and_sum(const Space& space, Span<const Complex<float>, 2> spectra,
                   Span<const float, 1> frequencies, Span<const float, 2> delays,
                   Span<const float, 2> weights, Span<Complex<float>, 1> image,
                   const DelayAndSumOptions& options) {
  const bf::DelayedSum<float> arrays{spectra, delays, weights, image};
  detail::together(space, options, [&](const auto& instance) {
    sum_directly(instance, arrays, frequencies, options);
  });
}

}  // namespace pairfold
