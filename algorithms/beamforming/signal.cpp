#include "signal.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace pairfold::bf {

void check_sampling(const detail::Call& call, const Sampling& sampling) {
  const double rate = sampling.sampling_frequency;
  call.require("sampling_frequency", rate, rate > 0, "above 0");
  call.require("centre_frequency", sampling.centre_frequency,
               sampling.centre_frequency >= 0 && sampling.centre_frequency <= 1000 * rate,
               "from 0 to 1000 times the sampling frequency");
  call.require("start_time", sampling.start_time, true, "finite");
  call.require("bandwidth", sampling.bandwidth, sampling.bandwidth >= 0, "0 or more");
}

void check_record(const detail::Call& call, std::int64_t samples, std::int64_t channels) {
  call.require("the number of samples", static_cast<double>(samples),
               samples >= 0 && samples <= most_record_samples, "from 0 to 4194304");
  call.require("the number of channels", static_cast<double>(channels),
               channels <= most_probe_elements, "at most 65536");
  call.require("samples times channels", static_cast<double>(samples * channels),
               samples * channels <= most_record_values, "at most 134217728");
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
