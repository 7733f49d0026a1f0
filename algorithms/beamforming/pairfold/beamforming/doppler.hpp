// Flow, from an ensemble of beamformed frames.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>

namespace pairfold {

/// What is taken off each pixel's frames as the echo of tissue.
enum class ClutterFilter {
  polynomial,  ///< Its fit by a polynomial in time.
  svd,         ///< Its part along the strongest singular vectors of all the pixels' frames.
  none,
};

inline constexpr std::int64_t most_ensemble_frames = 1024;

/// The options of `doppler`.
struct DopplerOptions : SolverOptions {
  ClutterFilter clutter_filter = ClutterFilter::polynomial;
  /// How many polynomials, from degree 0 up, or singular vectors are taken off. `svd` needs it. A
  /// polynomial otherwise has a term for every 16 frames, and at least 2.
  std::optional<int> clutter_rank = {};
  /// The frames between the two that are correlated.
  int lag = 1;
  /// The width in pixels, which is odd, of a Hamming window that averages the correlation.
  int smoothing = 1;
  /// For `smoothing`: the extents of the pixels' grid, with the last one fastest.
  std::array<std::int64_t, 3> grid = {1, 1, 1};
};

/// With y a pixel's F frames after the clutter filter, and c the speed of sound,
///
///     velocity = c frame_rate / (4 pi fc lag) arg sum_f y[f + lag] conj(y[f])
///     power = sum_f |y[f]|^2 / F
///
/// The velocity is in m/s, and positive towards the probe. It is Kasai's estimate, and wraps around
/// at `nyquist_velocity`. Either output may be `{}`, and `power` needs nothing of the acquisition.
///
/// @param image  P x F, from delay-and-sum with `Fold::sum`
void doppler(const Space& space, Span<const Complex<double>, 2> image,
             const Acquisition& acquisition, Span<double, 1> velocity, Span<double, 1> power,
             const DopplerOptions& options = {});
void doppler(const Space& space, Span<const Complex<float>, 2> image,
             const Acquisition& acquisition, Span<float, 1> velocity, Span<float, 1> power,
             const DopplerOptions& options = {});

/// The greatest speed that `doppler` can tell: c frame_rate / (4 fc lag).
double nyquist_velocity(const Acquisition& acquisition, int lag = 1);

}  // namespace pairfold
