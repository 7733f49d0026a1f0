#include "aperture.hpp"

#include <algorithm>
#include <vector>

#include "beamforming/acquisition/scene.hpp"

namespace pairfold::bf {
namespace {

/// The half angle, of 75 degrees, beyond which even a point-like element hears under a quarter.
constexpr double widest_sine = 0.9659;

}  // namespace

double receive_f_number(const Acquisition& acquisition, const BeamformingSettings& settings) {
  if (settings.f_number != automatic_f_number) return settings.f_number;
  if (acquisition.f_number) return *acquisition.f_number;
  double frequency = acquisition.sampling.centre_frequency;
  if (frequency == 0 && settings.band) frequency = (settings.band->low + settings.band->high) / 2;
  if (!(frequency > 0)) return 0;
  const double wavelength = acquisition.sound_speed / frequency;
  double width = acquisition.probe.element_width;
  // Elements that lie further apart than this belong to a sparse array, and do not fill its gaps.
  if (width == 0) width = std::min(element_spacing(acquisition.probe), 2 * wavelength);
  if (width == 0) return 0;
  // The directivity sinc(width sin(angle) / wavelength) is 4 dB down at this angle.
  const double sine = std::min(wavelength / (2 * width), widest_sine);
  return std::min(std::sqrt(1 - sine * sine) / (2 * sine), largest_f_number);
}

}  // namespace pairfold::bf
