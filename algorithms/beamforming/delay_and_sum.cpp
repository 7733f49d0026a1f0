// Each channel is one problem of a batch, with pixels as targets and frequencies as sources.
#include <pairfold/beamforming.hpp>

#include <algorithm>

#include <pairfold/detail/scan.hpp>
#include <pairfold/reduce.hpp>

namespace pairfold {
namespace {

/// The channels' sums are kept for this many pairs of a pixel and a channel at a time.
constexpr std::int64_t echoes_per_strip = std::int64_t{1} << 20;

template <class Real>
struct Arrays {
  Span<const Complex<Real>, 2> spectra;
  Span<const Real, 1> frequencies;
  Span<const Real, 2> delays;
  Span<const Real, 2> weights;
  Span<Complex<Real>, 1> image;
};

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
void sum_strip(const detail::Call& call, const ExecutionSpace& space, const Arrays<Real>& arrays,
               Span<Tone<Real>, 2> tones, double start_time, std::int64_t first, std::int64_t count,
               const Options& options) {
  const std::int64_t channels = tones.extent(0);
  detail::Scratch<ExecutionSpace> scratch(space, options);
  const auto echoes = scratch.template take<Complex<Real>>(channels, count);
  const auto delay = KOKKOS_LAMBDA(Index e, Index p) {
    return static_cast<Real>(arrays.delays(first + p, e) - start_time);
  };
  detail::reduce_within(call, space, DelayedTone<Real>{}, computed(channels, count, delay),
                        batched(tones), batched(echoes), Sum{}, scratch.stage(0, 1));

  detail::for_each(
      "pairfold::delay_and_sum::channels", space, count, KOKKOS_LAMBDA(std::int64_t p) {
        detail::Compensated<Complex<Real>> pixel{};
        for (std::int64_t e = 0; e < channels; ++e) {
          const Real weight = arrays.weights.size() > 0 ? arrays.weights(first + p, e) : 1;
          pixel.add(weight * echoes(e, p));
        }
        arrays.image(first + p) = pixel.sum;
      });
}

template <class ExecutionSpace, class Real>
void beamform(const ExecutionSpace& space, const Arrays<Real>& arrays,
              const DelayAndSumOptions& options) {
  const detail::Call call("pairfold::delay_and_sum");
  constexpr std::int64_t any = detail::Call::any;
  const std::int64_t bins = arrays.spectra.extent(0);
  const std::int64_t channels = arrays.spectra.extent(1);
  const std::int64_t pixels = arrays.delays.extent(0);
  call.require("start_time", options.start_time, true, "finite");
  detail::require_input(call, space, "spectra", arrays.spectra, {any, any}, options);
  detail::require_input(call, space, "frequencies", arrays.frequencies, {bins}, options);
  detail::require_input(call, space, "delays", arrays.delays, {any, channels}, options);
  if (!detail::left_out(arrays.weights)) {
    detail::require_input(call, space, "weights", arrays.weights, {pixels, channels}, options);
  }
  call.require_array(space, "image", arrays.image, {pixels});

  detail::Scratch<ExecutionSpace> scratch(space, options);
  const auto tones = scratch.template take<Tone<Real>>(channels, bins);
  detail::for_each(
      "pairfold::delay_and_sum::prepare", space, tones.size(), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t e = at / bins;
        const std::int64_t k = at % bins;
        tones(e, k) = {arrays.frequencies(k), arrays.spectra(k, e).real(),
                       arrays.spectra(k, e).imag()};
      });

  // A multiple of every backend's tile of targets.
  const std::int64_t strip =
      512 * detail::divide_up(echoes_per_strip / 512, std::max<std::int64_t>(channels, 1));
  const std::int64_t strips = detail::divide_up(pixels, strip);
  for (std::int64_t number = 0; number < strips; ++number) {
    const std::int64_t first = number * strip;
    sum_strip(call, space, arrays, tones, options.start_time, first,
              std::min(strip, pixels - first), scratch.part(number, strips));
  }
}

}  // namespace

void delay_and_sum(const Space& space, Span<const Complex<double>, 2> spectra,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<const double, 2> weights, Span<Complex<double>, 1> image,
                   const DelayAndSumOptions& options) {
  const Arrays<double> arrays{spectra, frequencies, delays, weights, image};
  space.visit([&](const auto& instance) { beamform(instance, arrays, options); });
}

void delay_and_sum(const Space& space, Span<const Complex<float>, 2> spectra,
                   Span<const float, 1> frequencies, Span<const float, 2> delays,
                   Span<const float, 2> weights, Span<Complex<float>, 1> image,
                   const DelayAndSumOptions& options) {
  const Arrays<float> arrays{spectra, frequencies, delays, weights, image};
  space.visit([&](const auto& instance) { beamform(instance, arrays, options); });
}

}  // namespace pairfold
