#include "signal.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include <pairfold/detail/constants.hpp>

namespace pairfold::bf {

std::string rounded(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.3g", value);
  return text;
}

void check_sampling(const detail::Call& call, const Sampling& sampling) {
  const double rate = sampling.sampling_frequency;
  call.require("sampling_frequency", rate, rate > 0, "above 0");
  call.require("centre_frequency", sampling.centre_frequency,
               sampling.centre_frequency >= 0 && sampling.centre_frequency <= 1000 * rate,
               "from 0 to 1000 times the sampling frequency");
  call.require("start_time", sampling.start_time, true, "finite");
  call.require("bandwidth", sampling.bandwidth,
               sampling.bandwidth == 0 || sampling.bandwidth >= sampling.centre_frequency / 1000,
               "0, or in hertz and at least a thousandth of the centre frequency");
}

void check_record(const detail::Call& call, std::int64_t samples, std::int64_t channels) {
  call.require("the number of samples", static_cast<double>(samples),
               samples >= 0 && samples <= most_record_samples, "from 0 to 4194304");
  call.require("the number of channels", static_cast<double>(channels),
               channels <= most_probe_elements, "at most 65536");
  call.require("samples times channels", static_cast<double>(samples * channels),
               samples * channels <= most_record_values, "at most 134217728");
}

void check_folding(const detail::Call& call, const Sampling& sampling, bool band_is_named) {
  const double centre = sampling.centre_frequency;
  if (centre == 0) return;
  const double nyquist = sampling.sampling_frequency / 2;
  const double fold = nyquist * std::rint(centre / nyquist);
  const double room = 2 * std::abs(centre - fold) * (1 + 1e-6);  // the widest band that is whole
  // A pulse is rarely narrower than half its frequency, unless the rate was chosen to suit it, and
  // such a rate puts it well between two folds.
  const bool folds = sampling.bandwidth > 0
                         ? room < sampling.bandwidth
                         : !band_is_named && room < centre / 2 && room < nyquist / 2;
  if (!folds) return;
  const std::string cause = "sampling at " + rounded(2 * nyquist) +
                            " Hz folds the RF's band onto itself at " + rounded(fold) +
                            " Hz: about a centre_frequency of " + rounded(centre) +
                            " Hz there is room for a bandwidth of " + rounded(room) + " Hz";
  call.fail(sampling.bandwidth > 0 ? cause + ", but it is " + rounded(sampling.bandwidth) + " Hz"
                                   : cause + "; give the bandwidth if the pulse is that narrow");
}

Interpolation quickest_interpolation(const Sampling& sampling, bool iq, bool complex_image) {
  // Demodulation's filter would cut into a wide band, and with cubic taps it saves no time.
  if (!iq && (complex_image || sampling.centre_frequency == 0)) return Interpolation::fourier;
  // A stated bandwidth is often that of a filter, and narrower than the echoes.
  const double half_band = std::max(sampling.bandwidth, sampling.centre_frequency) / 2;
  const double highest =
      ((iq ? 0 : sampling.centre_frequency) + half_band) / sampling.sampling_frequency;
  // A Gaussian pulse of that width loses up to 2% of its peak at these limits.
  if (highest <= 0.07) return Interpolation::linear;
  return highest <= 0.135 ? Interpolation::cubic : Interpolation::fourier;
}

double demodulation_cutoff(const detail::Call& call, const Sampling& sampling, int decimation) {
  const double carrier = sampling.centre_frequency / sampling.sampling_frequency;
  // Mixing moves the negative frequencies to -2 fc, which sampling folds to this far from 0.
  const double mirror = std::abs(2 * carrier - std::rint(2 * carrier));
  call.require("centre_frequency", sampling.centre_frequency, mirror > 1e-6,
               "clear of 0 and the other multiples of half the sampling frequency, to demodulate");
  if (sampling.bandwidth == 0) return std::min(mirror / 2, 0.5 / decimation);
  call.require("bandwidth", sampling.bandwidth,
               sampling.bandwidth * decimation < sampling.sampling_frequency,
               "below the sampling frequency of the demodulated data");
  return sampling.bandwidth / 2 / sampling.sampling_frequency;
}

double negligible_offset(const Sampling& sampling, double cutoff) {
  // Mixing moves an offset to -fc.
  const double tone = detail::pi * sampling.centre_frequency / sampling.sampling_frequency;
  const double gain = 1 / (1 + std::pow(std::tan(tone) / std::tan(detail::pi * cutoff), 10));
  // A narrow filter stops it, but for a ripple at the ends. A small offset's is lost in that of the
  // echoes, and leaving it keeps the result that of MUST and SciPy.
  return gain < 1e-6 ? 0.125 : 0;
}

BinRange bins_in_band(const detail::Call& call, const Sampling& sampling, std::int64_t samples,
                      const std::optional<Band>& band, bool iq) {
  constexpr double slack = 1e-6;  // of a bin, so that rounding drops none at a band's end
  const double rate = sampling.sampling_frequency;
  const auto count = static_cast<double>(samples);
  double first = -std::floor(count / 2);
  double last = first + count - 1;
  if (!iq) {
    const double middle = band ? (band->low + band->high) / 2 : sampling.centre_frequency;
    const double zone = std::floor(2 * middle / rate);
    first = std::floor(zone * count / 2) + 1;
    last = std::ceil((zone + 1) * count / 2) - 1;
  }
  if (band) {
    const double origin = iq ? sampling.centre_frequency : 0;
    const double low = std::ceil((band->low - origin) / rate * count - slack);
    const double high = std::floor((band->high - origin) / rate * count + slack);
    if (!iq && (low < first - 1 || high > last + 1)) {
      call.fail("the band crosses a multiple of half the sampling frequency, where RF folds over");
    }
    first = std::max(first, low);
    last = std::min(last, high);
    if (last < first) call.fail("the band holds none of the record's frequencies");
  }
  return {static_cast<std::int64_t>(first),
          static_cast<std::int64_t>(std::max(last - first + 1, 0.0))};
}

}  // namespace pairfold::bf
