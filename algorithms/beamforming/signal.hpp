// What follows from the way in which a channel was sampled.
#pragma once

#include <cstdint>
#include <optional>

#include <pairfold/beamforming.hpp>
#include <pairfold/detail/call.hpp>

namespace pairfold::bf {

void check_sampling(const detail::Call& call, const Sampling& sampling);
void check_record(const detail::Call& call, std::int64_t samples, std::int64_t channels);

/// The cut-off of demodulation's filter, in cycles per sample.
double demodulation_cutoff(const detail::Call& call, const Sampling& sampling, int decimation = 1);

/// Bin k of a record of N samples stands for the frequency k fs / N: in IQ data, above the mixer's.
struct BinRange {
  std::int64_t first;
  std::int64_t count;
};

/// The bins in the band. Of RF they lie strictly between two neighbouring multiples of fs / 2.
BinRange bins_in_band(const detail::Call& call, const Sampling& sampling, std::int64_t samples,
                      const std::optional<Band>& band, bool iq);

}  // namespace pairfold::bf
