// What the direct Fourier sum and the one by FFT share.
#pragma once

#include <algorithm>

#include <pairfold/beamforming.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/launch.hpp>

namespace pairfold::bf {

template <class Real>
struct DelayedSum {
  Span<const Complex<Real>, 2> spectra;
  Span<const Real, 2> delays;
  Span<const Real, 2> weights;
  Span<Complex<Real>, 1> image;

  template <class ExecutionSpace>
  void check(const detail::Call& call, const ExecutionSpace& space, std::int64_t bins,
             const DelayAndSumOptions& options) const {
    constexpr std::int64_t any = detail::Call::any;
    const std::int64_t channels = spectra.extent(1);
    const std::int64_t pixels = delays.extent(0);
    call.require("start_time", options.start_time, true, "finite");
    detail::require_input(call, space, "spectra", spectra, {bins, any}, options);
    detail::require_input(call, space, "delays", delays, {any, channels}, options);
    if (!detail::left_out(weights)) {
      detail::require_input(call, space, "weights", weights, {pixels, channels}, options);
    }
    call.require_array(space, "image", image, {pixels});
  }
};

/// The channels' sums are kept for about a million pairs of a pixel and a channel at a time. The
/// result is a multiple of every backend's tile of targets.
inline std::int64_t pixels_per_strip(std::int64_t channels) {
  return 512 * detail::divide_up(2048, std::max<std::int64_t>(channels, 1));
}

/// Adds echoes(channel, pixel), which start at the two given, to what earlier channels have left.
template <class ExecutionSpace, class Real>
void add_channels(const ExecutionSpace& space, const DelayedSum<Real>& arrays,
                  Span<Complex<Real>, 2> echoes, std::int64_t first_channel,
                  std::int64_t first_pixel) {
  detail::for_each(
      "pairfold::delay_and_sum::channels", space, echoes.extent(1), KOKKOS_LAMBDA(std::int64_t at) {
        const std::int64_t p = first_pixel + at;
        auto pixel = first_channel > 0 ? Complex<double>(arrays.image(p)) : Complex<double>();
        for (std::int64_t e = 0; e < echoes.extent(0); ++e) {
          const Real weight = arrays.weights.size() > 0 ? arrays.weights(p, first_channel + e) : 1;
          pixel += Complex<double>(weight * echoes(e, at));
        }
        arrays.image(p) = Complex<Real>(pixel);
      });
}

}  // namespace pairfold::bf
