// The spectrum comes from the records' autocorrelation, as in Blackman and Tukey's method.
#include "channel_store.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pairfold::io {
namespace {

/// Of some channels of the first wave, without their offsets.
std::vector<double> autocorrelation_of(const FrameBlock& rf) {
  std::vector<double> record(std::min<std::size_t>(rf.extents[0], 16384));
  std::vector<double> sums(std::min<std::size_t>(record.size(), 128));
  for (std::size_t e = 0; e < rf.extents[1]; e += rf.extents[1] / 16 + 1) {
    rf.visit([&](const auto* numbers) {
      for (std::size_t n = 0; n < record.size(); ++n) {
        record[n] = numbers[n * rf.strides[0] + e * rf.strides[1]];
      }
    });
    const double offset = std::accumulate(record.begin(), record.end(), 0.0) / record.size();
    for (double& sample : record) sample -= offset;
    for (std::size_t lag = 0; lag < sums.size(); ++lag) {
      sums[lag] = std::inner_product(record.begin() + lag, record.end(), record.begin(), sums[lag]);
    }
  }
  return sums;
}

}  // namespace

double centre_of_band(const FrameBlock& rf) {
  const std::vector<double> sums = autocorrelation_of(rf);
  const std::size_t lags = sums.size();
  std::vector<double> power(2 * lags, sums[0]);
  const double step = 0.5 / static_cast<double>(power.size());
  for (std::size_t k = 0; k < power.size(); ++k) {
    for (std::size_t lag = 1; lag < lags; ++lag) {
      const double window = 1 + std::cos(M_PI * lag / lags);
      power[k] += window * sums[lag] * std::cos(2 * M_PI * step * k * lag);
    }
  }
  const double least = *std::max_element(power.begin(), power.end()) / 4;
  double total = 0;
  double moment = 0;
  for (std::size_t k = 0; k < power.size(); ++k) {
    total += std::max(power[k] - least, 0.0);
    moment += std::max(power[k] - least, 0.0) * step * k;
  }
  return total > 0 && std::isfinite(total) ? moment / total : 0;
}

}  // namespace pairfold::io
