// The options of the ultrasound operations.
#pragma once

#include <pairfold/beamforming.hpp>

#include "operations/option_table.hpp"

namespace pairfold::operations {

inline const OptionTable<BeamformingSettings>& beamforming_table() {
  using S = BeamformingSettings;
  const auto is_fourier = [](const S& s) { return s.interpolation == Interpolation::fourier; };
  static const auto table =
      OptionTable<S>()
          .add("f_number", &S::f_number, {0, 100},
               "Depth over the receiving aperture; 0 takes every element")
          .otherwise("the acquisition's, or from the elements' width and the wavelength")
          .choice("interpolation", &S::interpolation,
                  {"nearest", "linear", "cubic", "fourier", "automatic"},
                  "Between samples; automatic stays within 3% of the exact Fourier sum")
          .flag("--method")
          .choice("window", &S::window, {"boxcar", "hann", "tukey"},
                  "The weights across the aperture")
          .add("taper", &S::taper, {0, 1}, "The share of a Tukey window that slopes")
          .only("with `window` tukey", [](const S& s) { return s.window == Window::tukey; })
          .custom({"band",
                   Option::Type::numbers,
                   "The lowest and the highest frequency to keep, in hertz",
                   non_negative,
                   {},
                   2},
                  [](Arguments& given, const auto& name, S& s) {
                    const std::vector<double> ends = given.numbers(name);
                    s.band = Band{ends[0], ends[1]};
                  })
          .form("LOW:HIGH")
          .otherwise("all around the centre frequency")
          .only("with `interpolation` fourier", is_fourier)
          .add("tolerance", &S::tolerance, share, "The relative error allowed in each term")
          .only("with `interpolation` fourier",
                [=](const S& s) { return is_fourier(s) || s.tolerance == 0; })
          .choice("fold", &S::fold, {"sum", "coherence_factor", "multiply_and_sum"},
                  "How a pixel's echoes become its value");
  return table;
}

struct ImageOptions {
  enum class Result { image, envelope, db, velocity, power };

  bool analytic = true;
  Result result = Result::image;

  bool is_flow() const { return result == Result::velocity || result == Result::power; }
};

inline const OptionTable<ImageOptions>& image_table() {
  using O = ImageOptions;
  static const auto table =
      OptionTable<O>()
          .add("analytic", &O::analytic,
               "Give the complex analytic image; otherwise the real one of RF")
          .flag("--demodulate")
          .only("on the `result` image",
                [](const O& o) { return o.analytic || o.result == O::Result::image; })
          .choice("result", &O::result, {"image", "envelope", "db", "velocity", "power"},
                  "The image, its modulus, that in decibels, or Doppler's velocity or power");
  return table;
}

inline const OptionTable<CompressionOptions>& compression_table() {
  using O = CompressionOptions;
  static const auto table =
      OptionTable<O>()
          .add("dynamic_range", &O::dynamic_range, positive,
               "The decibels from the brightest level to the darkest")
          .add("reference", &O::reference, non_negative, "The amplitude of 0 dB")
          .otherwise("each frame's peak");
  return table;
}

inline const OptionTable<DemodulationOptions>& demodulation_table() {
  static const auto table = OptionTable<DemodulationOptions>().add(
      "decimation", &DemodulationOptions::decimation, {1, most_record_samples},
      "Keep one sample in this many");
  return table;
}

inline const OptionTable<DelayAndSumOptions>& fourier_sum_table() {
  static const auto table = OptionTable<DelayAndSumOptions>().add(
      "start_time", &DelayAndSumOptions::start_time, any_number,
      "Of the record's first sample, in the unit of the delays");
  return table;
}

}  // namespace pairfold::operations
