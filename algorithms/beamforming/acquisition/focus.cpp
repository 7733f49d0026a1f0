#include "focus.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sphere_fit.hpp"

namespace pairfold::bf {
namespace {

/// What a beam's shape is measured against.
struct Scales {
  double spacing;
  double wavelength;

  /// Without a centre frequency, the longest wavelength that such an array is made for.
  explicit Scales(const Acquisition& acquisition)
      : spacing(element_spacing(acquisition.probe)),
        wavelength(acquisition.sampling.centre_frequency > 0
                       ? acquisition.sound_speed / acquisition.sampling.centre_frequency
                       : 2 * spacing) {}
};

Position without(const Position& vector, const Position& axis) {
  return vector - dot(vector, axis) * axis;
}

/// Unit vectors across a direction, along the emitters' rows and columns. One in which the
/// emitters have no extent is zero.
std::array<Position, 2> lateral_axes(const std::vector<Emitter>& emitters,
                                     const Position& direction, double spacing) {
  std::vector<Position> offsets;
  for (const Emitter& emitter : emitters) {
    const Position offset = without(emitter.position - emitters[0].position, direction);
    if (distance(offset, {}) > spacing / 4) offsets.push_back(offset);
  }
  if (offsets.empty()) return {};
  const Position chord = unit(offsets.back());
  const auto on_chord = [&](const Position& offset) {
    return distance(without(offset, chord), {}) <= spacing / 4;
  };
  if (std::all_of(offsets.begin(), offsets.end(), on_chord)) return {chord, Position{}};
  const Position row = unit(offsets.front());
  return {row, cross(direction, row)};
}

/// Its edges are the rays from the outermost emitters through the focus.
BeamSection section_along(const Position& axis, const Wavefront& front,
                          const std::vector<Emitter>& emitters, const Scales& scales) {
  if (norm2(axis) == 0) return {};
  double low = backends::infinity<double>;
  double high = -low;
  for (const Emitter& emitter : emitters) {
    const Position ray = front.point - emitter.position;
    const double along =
        std::max({dot(ray, front.direction), distance(ray, {}) / 10, scales.spacing});
    low = std::min(low, (dot(ray, axis) - scales.spacing / 2) / along);
    high = std::max(high, (dot(ray, axis) + scales.spacing / 2) / along);
  }
  // The main lobe is 6 dB down at 0.6 wavelengths times the f-number.
  return {axis - (low + high) / 2 * front.direction, (high - low) / 2,
          0.6 * scales.wavelength / (high - low)};
}

void shape_beam(Wavefront& front, const std::vector<Emitter>& emitters, const Scales& scales) {
  const auto axes = lateral_axes(emitters, front.direction, scales.spacing);
  for (int i = 0; i < 2; ++i) front.beam[i] = section_along(axes[i], front, emitters, scales);
}

/// One reading of the delays.
struct Candidate {
  std::vector<Emitter> emitters;
  Position line = {};  ///< The direction of a focal line, along which the emitters are collapsed.
  SphereFit fit = {};

  /// False if too few emitters are left to tell.
  bool fit_to(const Position& normal, const Scales& scales) {
    for (Emitter& emitter : emitters) emitter.position = without(emitter.position, line);
    const auto axes = lateral_axes(emitters, normal, scales.spacing);
    if (emitters.size() <= 4 || norm2(axes[0]) == 0) return false;
    fit = fit_sphere(emitters, normal, axes);
    return true;
  }

  /// The greatest distance from the centroid, in all or across the wave.
  double radius(const Position& ignored = {}) const {
    double most = 0;
    for (const Emitter& emitter : emitters) {
      most = std::max(most, norm2(without(emitter.position - fit.centroid, ignored)));
    }
    return std::sqrt(most);
  }

  /// The front must bend by more than noise or rounding in a plane wave's delays could make it.
  bool converges(const Scales& scales) const {
    const double sagitta = fit.curvature * std::pow(radius(fit.direction), 2) / 2;
    return sagitta > std::max(4 * fit.misfit, scales.wavelength / 32) &&
           fit.misfit < scales.wavelength / 2;
  }

  Wavefront front(const Scales& scales) const {
    const double focal_length = 1 / fit.curvature;
    Wavefront result{Wave::Kind::focused, fit.centroid + focal_length * fit.direction,
                     fit.direction, std::hypot(1, (radius() + scales.spacing / 2) / focal_length),
                     fit.head_start + focal_length};
    result.line = line;
    shape_beam(result, emitters, scales);
    return result;
  }
};

}  // namespace

std::vector<Element<double>> elements_within_aperture(const Wave& wave, const Probe& probe) {
  const Position origin =
      as_position(wave.point) - wave.f_number * wave.aperture * unit(as_position(wave.direction));
  std::vector<Element<double>> firing;
  for (const Element<double>& element : elements_of(probe)) {
    // The slack keeps an element that is on the aperture's edge.
    if (wave.aperture == 0 || distance(element.position, origin) <= 0.500001 * wave.aperture) {
      firing.push_back(element);
    }
  }
  return firing;
}

Wavefront focused_front(const Wave& wave, const Acquisition& acquisition) {
  Wavefront front{wave.kind, as_position(wave.point), unit(as_position(wave.direction)),
                  std::hypot(1, 0.5 / wave.f_number)};
  std::vector<Emitter> emitters;
  for (const Element<double>& element : elements_within_aperture(wave, acquisition.probe)) {
    emitters.push_back({element.position, 0});
    front.head_start = std::max(front.head_start, distance(element.position, front.point));
  }
  shape_beam(front, emitters, Scales(acquisition));
  return front;
}

DelayPattern recognise(const Wave& wave, const Acquisition& acquisition) {
  const Scales scales(acquisition);
  const std::vector<Element<double>> elements = elements_of(acquisition.probe);
  Candidate all;
  Candidate delayed;  // Scanners often write 0 for an element that does not fire.
  Position normal{};
  for (std::size_t e = 0; e < elements.size(); ++e) {
    if (std::isnan(wave.times[e])) continue;
    all.emitters.push_back({elements[e].position, wave.times[e] * acquisition.sound_speed});
    if (wave.times[e] != 0) delayed.emitters.push_back(all.emitters.back());
    normal += elements[e].normal;
  }
  if (norm2(normal) < 1e-6) return {};  // a whole ring has no forward direction
  normal = unit(normal);
  if (!all.fit_to(normal, scales)) return {};

  Candidate best = all;
  double least_misfit = all.fit.misfit;
  const auto consider = [&](Candidate other) {
    if (least_misfit < scales.wavelength / 100 || !other.fit_to(normal, scales)) return;
    least_misfit = std::min(least_misfit, other.fit.misfit);
    if (other.fit.misfit < best.fit.misfit / 2 && other.converges(scales)) best = other;
  };
  if (const auto axes = lateral_axes(all.emitters, normal, scales.spacing); norm2(axes[1]) > 0) {
    for (const Position& axis : axes) consider({all.emitters, axis});
  }
  const bool regular = least_misfit < scales.wavelength / 2;
  if (delayed.emitters.size() + 4 < all.emitters.size()) consider(delayed);
  if (best.converges(scales)) return {best.front(scales)};
  return {{}, !regular};
}

}  // namespace pairfold::bf
