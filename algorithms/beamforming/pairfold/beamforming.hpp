// Ultrasound, from channel data to images of B-mode and of flow.
#pragma once

#include <memory>
#include <optional>

#include <pairfold/beamforming/acquisition.hpp>
#include <pairfold/beamforming/arrays.hpp>
#include <pairfold/beamforming/doppler.hpp>
#include <pairfold/beamforming/fourier_sum.hpp>
#include <pairfold/verdict.hpp>

namespace pairfold {

/// How a record is read between its samples.
enum class Interpolation {
  nearest,
  linear,
  cubic,      ///< Catmull-Rom
  fourier,    ///< The sum over the record's spectrum, which is exact for a band-limited signal.
  automatic,  ///< The quickest way to stay within 3% of the peak of the `fourier` image.
};

/// The weights across the receiving aperture.
enum class Window { boxcar, hann, tukey };

/// How a pixel's terms s, with their weights w, become its value.
enum class Fold {
  sum,               ///< S = sum w s
  coherence_factor,  ///< S |S|^2 / (sum w  sum w |s|^2)
  multiply_and_sum,  ///< The sum over all pairs of the products of w s / sqrt|s|.
};

/// In hertz, with both ends.
struct Band {
  double low = 0;
  double high = 0;
};

/// Stands for the acquisition's f-number, or without one for the cone in which the elements hear
/// well, which follows from their width and the wavelength.
inline constexpr double automatic_f_number = -1;

/// What is fixed for the life of a plan.
struct BeamformingSettings {
  /// An element serves the pixels in a cone about its normal, of width depth / f_number. With 0,
  /// it serves all.
  double f_number = automatic_f_number;
  Interpolation interpolation = Interpolation::automatic;

  Window window = Window::boxcar;
  /// The share of the aperture in a Tukey window's two slopes.
  double taper = 0.5;

  /// For `fourier`: the true frequencies to keep, and a bound on the relative error of each term.
  std::optional<Band> band = {};
  double tolerance = 0;

  /// Any but `sum` needs a complex image.
  Fold fold = Fold::sum;
};

/// Delay-and-sum with coherent compounding. For waves v, elements e and records s,
///
///     tau = arrival[v](pixel) + |pixel - element[e]| / c + pulse_delay
///     image[pixel] = sum_v sum_e weight(pixel, e) s[e, v](tau)
///
/// where IQ data is multiplied by exp(2 pi i fc tau). A complex image is the analytic signal, and a
/// real image needs RF. A focused wave's terms are also weighted by its beam, so that it serves
/// only the pixels that it insonifies and overlapping beams give an even image.
///
/// A plan keeps its tables and temporary memory, so a repeated call allocates nothing. Use it from
/// one thread at a time, and destroy it before Kokkos stops.
class BeamformingPlan {
 public:
  /// `pixels` has rows (x, z) or (x, y, z), in any order. It is in host memory, and is copied.
  BeamformingPlan(const Space& space, const Acquisition& acquisition, Span<const double, 2> pixels,
                  const BeamformingSettings& settings = {});

  ~BeamformingPlan();
  BeamformingPlan(BeamformingPlan&&) noexcept;
  BeamformingPlan& operator=(BeamformingPlan&&) noexcept;

  /// The f-number in use, which is never `automatic_f_number`.
  double f_number() const;

  /// The verdict is `wrong` if no recorded echo reaches the image. It follows from the plan alone,
  /// so the call does not wait for the device.
  Verdict beamform(const ChannelData<double>& data, Images<Complex<double>> image,
                   const SolverOptions& options = {});
  Verdict beamform(const ChannelData<float>& data, Images<Complex<float>> image,
                   const SolverOptions& options = {});
  Verdict beamform(const ChannelData<double>& data, Images<double> image,
                   const SolverOptions& options = {});
  Verdict beamform(const ChannelData<float>& data, Images<float> image,
                   const SolverOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The options of `demodulate`.
struct DemodulationOptions : SolverOptions {
  /// Keep samples 0, decimation, 2 decimation and so on. The start time stays as it is.
  int decimation = 1;
};

/// iq = 2 lowpass(rf exp(-2 pi i fc t)), with a Butterworth filter of order 5 that runs forwards
/// and backwards, and so delays nothing. Each record first loses its offset.
///
/// @param rf  N x E, or N x E x F
/// @param iq  ceil(N / decimation) x E, or the same x F
void demodulate(const Space& space, const ChannelData<double>& rf, const Sampling& sampling,
                Frames<Complex<double>, 3> iq, const DemodulationOptions& options = {});
void demodulate(const Space& space, const ChannelData<float>& rf, const Sampling& sampling,
                Frames<Complex<float>, 3> iq, const DemodulationOptions& options = {});

/// amplitude = |image|
void envelope(const Space& space, Images<const Complex<double>> image, Images<double> amplitude,
              const SolverOptions& options = {});
void envelope(const Space& space, Images<const Complex<float>> image, Images<float> amplitude,
              const SolverOptions& options = {});

/// The options of `log_compress`.
struct CompressionOptions : SolverOptions {
  /// In decibels.
  double dynamic_range = 60;
  /// The amplitude of 0 dB. With 0, it is each frame's own peak.
  double reference = 0;
};

/// decibels = 20 log10(|amplitude| / reference), held between -dynamic_range and 0. The two may be
/// one array.
void log_compress(const Space& space, Images<const double> amplitude, Images<double> decibels,
                  const CompressionOptions& options = {});
void log_compress(const Space& space, Images<const float> amplitude, Images<float> decibels,
                  const CompressionOptions& options = {});

}  // namespace pairfold
