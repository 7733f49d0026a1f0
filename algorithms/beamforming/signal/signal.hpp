// What follows from the way in which a channel was sampled.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pairfold/beamforming.hpp>
#include <pairfold/detail/call.hpp>

namespace pairfold::bf {

/// To three digits, for a message.
std::string rounded(double value);

void check_sampling(const detail::Call& call, const Sampling& sampling);
void check_record(const detail::Call& call, std::int64_t samples, std::int64_t channels);

/// Refuses RF whose band reaches across a multiple of half the sampling frequency. A caller who
/// names the band to keep has thereby said where the pulse is.
void check_folding(const detail::Call& call, const Sampling& sampling, bool band_is_named = false);

/// What `automatic` stands for, and the tolerance of its Fourier sum.
Interpolation quickest_interpolation(const Sampling& sampling, bool iq, bool complex_image);
inline constexpr double automatic_tolerance = 0.01;

/// The cut-off of demodulation's filter, in cycles per sample.
double demodulation_cutoff(const detail::Call& call, const Sampling& sampling, int decimation = 1);

/// The offset that demodulation may leave to its filter, as a share of a record's mean size.
double negligible_offset(const Sampling& sampling, double cutoff);

/// Bin k of a record of N samples stands for the frequency k fs / N: in IQ data, above the mixer's.
struct BinRange {
  std::int64_t first;
  std::int64_t count;
};

/// The bins in the band. Of RF they lie strictly between two neighbouring multiples of fs / 2.
BinRange bins_in_band(const detail::Call& call, const Sampling& sampling, std::int64_t samples,
                      const std::optional<Band>& band, bool iq);

}  // namespace pairfold::bf
