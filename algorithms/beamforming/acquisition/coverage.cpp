#include "coverage.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "beamforming/imaging/aperture.hpp"
#include "beamforming/signal/signal.hpp"

namespace pairfold::bf {
namespace {

/// Lengths, or times as the distance that sound covers.
struct Interval {
  double low = backends::infinity<double>;
  double high = -backends::infinity<double>;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  std::string text() const { return "from " + rounded(low) + " to " + rounded(high) + " m"; }
};

/// Counts of pixels.
struct Tally {
  std::int64_t heard = 0;       ///< In some element's aperture.
  std::int64_t recorded = 0;    ///< Heard while the records last.
  std::int64_t ahead = 0;       ///< Recorded, and not just on the probe's face.
  std::int64_t insonified = 0;  ///< Recorded, from a wave that serves them.
  double longest_range = 0;
};

class Survey {
 public:
  Survey(const Acquisition& acquisition, const std::vector<Wavefront>& fronts,
         const BeamformingSettings& settings)
      : acquisition_(acquisition),
        fronts_(fronts),
        elements_(elements_of(acquisition.probe)),
        aperture_(settings) {
    const double start = acquisition.sampling.start_time * acquisition.sound_speed;
    record_ = {start, start + static_cast<double>(acquisition.samples - 2) * sample_length()};
  }

  double sample_length() const {
    return acquisition_.sound_speed / acquisition_.sampling.sampling_frequency;
  }

  /// Straight ahead of the probe, for the first wave.
  Interval depths() const {
    const double delay =
        (acquisition_.pulse_delay + acquisition_.waves[0].delay) * acquisition_.sound_speed;
    return {(record_.low - delay) / 2, (std::max(record_.high, record_.low) - delay) / 2};
  }

  /// By ten times the depth that the records reach.
  bool is_far_beyond(const Position& x) const {
    const double probe_size = distance(elements_.front().position, elements_.back().position);
    return distance(x, elements_.front().position) > probe_size + 10 * depths().high;
  }

  void count(const Position& x, std::int64_t pixel, Tally& tally) const {
    const Hearing all = hearing_of(x, {});
    bool heard = false;
    bool recorded = false;
    bool ahead = false;
    bool insonified = false;
    for (std::size_t v = 0; v < fronts_.size() && all.any() && !insonified; ++v) {
      const auto& receivers = acquisition_.waves[v].receivers;
      const Hearing own = receivers.empty() ? all : hearing_of(x, receivers);
      if (!own.any()) continue;
      heard = true;
      const double path = path_to(x, pixel, v);
      if (std::max(path + own.ranges.low, record_.low) >
          std::min(path + own.ranges.high, record_.high)) {
        continue;
      }
      recorded = true;
      ahead = ahead || own.ahead;
      insonified = fronts_[v].kind != Wave::Kind::focused || fronts_[v].weight(x) > 0;
    }
    if (!heard) return;
    tally.heard += 1;
    tally.recorded += recorded ? 1 : 0;
    tally.ahead += ahead ? 1 : 0;
    tally.insonified += insonified ? 1 : 0;
    tally.longest_range = std::max(tally.longest_range, all.ranges.high);
  }

 private:
  /// Of the elements that have a point in their aperture.
  struct Hearing {
    Interval ranges;
    bool ahead = false;

    bool any() const { return ranges.low <= ranges.high; }
  };

  /// No receivers stand for all.
  Hearing hearing_of(const Position& x, const std::vector<std::int64_t>& receivers) const {
    Hearing hearing;
    const auto listen = [&](const Element<double>& element) {
      const double range = distance(x, element.position);
      const double depth = dot(x - element.position, element.normal);
      if (!aperture_.holds(depth, range)) return;
      hearing.ranges.include(range);
      hearing.ahead = hearing.ahead || depth > 1e-6 * range;
    };
    if (receivers.empty()) std::for_each(elements_.begin(), elements_.end(), listen);
    for (const std::int64_t e : receivers) {
      if (e >= 0) listen(elements_[e]);
    }
    return hearing;
  }
  double path_to(const Position& x, std::int64_t pixel, std::size_t v) const {
    const Wavefront& front = fronts_[v];
    const std::vector<double>& times = acquisition_.waves[v].times;
    const double speed = acquisition_.sound_speed;
    if (front.kind == Wave::Kind::arrival_times) return front.head_start + speed * times[pixel];
    if (front.kind != Wave::Kind::element_delays) return front.path_to(x);
    Interval paths;
    for (std::size_t e = 0; e < elements_.size(); ++e) {
      if (!std::isnan(times[e]))
        paths.include(speed * times[e] + distance(x, elements_[e].position));
    }
    return front.head_start + paths.low;
  }

  const Acquisition& acquisition_;
  const std::vector<Wavefront>& fronts_;
  std::vector<Element<double>> elements_;
  Aperture<double> aperture_;
  Interval record_;
};

std::string extent_of(Span<const double, 2> pixels) {
  Interval x;
  Interval z;
  for (std::int64_t p = 0; p < pixels.extent(0); ++p) {
    x.include(pixel_position(pixels, p)[0]);
    z.include(pixel_position(pixels, p)[2]);
  }
  return "x " + x.text() + " and z " + z.text();
}

}  // namespace

Verdict judge_coverage(const Acquisition& acquisition, const std::vector<Wavefront>& fronts,
                       Span<const double, 2> pixels, const BeamformingSettings& settings) {
  const std::int64_t count = pixels.extent(0);
  if (count == 0) return {};
  const Survey survey(acquisition, fronts, settings);
  const auto wrong = [&](const std::string& cause, const std::string& remedy) {
    return Verdict::wrong(cause + ": the records cover depths " + survey.depths().text() +
                          ", and the pixels have " + extent_of(pixels) + "; " + remedy);
  };
  const char* const units = "lengths are in metres, times in seconds and frequencies in hertz";

  const Sampling& sampling = acquisition.sampling;
  if (const double periods = static_cast<double>(acquisition.samples) * sampling.centre_frequency /
                             sampling.sampling_frequency;
      periods > 0 && periods < 1) {
    return wrong("a record is shorter than one period of the centre frequency, " +
                     rounded(sampling.centre_frequency) + " Hz",
                 units);
  }

  // A hundredth of the pixels is more than the corner that a grid in the wrong unit leaves.
  const std::int64_t tried = std::min<std::int64_t>(count, 4096);
  const auto tried_pixel = [&](std::int64_t i) {
    // Steps of the golden ratio fall in with no grid's rows.
    const double share = std::fmod(0.6180339887498949 * static_cast<double>(i), 1);
    return tried == count ? i : static_cast<std::int64_t>(share * static_cast<double>(count));
  };
  // With only one axis in the wrong unit, a whole column may be reached.
  const std::int64_t glanced = std::min<std::int64_t>(tried, 256);
  std::int64_t beyond = 0;
  for (std::int64_t i = 0; i < glanced; ++i) {
    beyond +=
        survey.is_far_beyond(pixel_position(pixels, tried_pixel(i * tried / glanced))) ? 1 : 0;
  }
  if (2 * beyond > glanced) return wrong("no echo reaches the image in most of its pixels", units);

  Tally tally;
  const auto is_reached = [&] { return 100 * tally.ahead >= tried || 2 * tally.recorded > tried; };
  const auto is_resolved = [&] { return tally.longest_range > 2 * survey.sample_length(); };
  for (std::int64_t i = 0; i < tried; ++i) {
    const std::int64_t p = tried_pixel(i);
    survey.count(pixel_position(pixels, p), p, tally);
    if (is_reached() && is_resolved() && tally.insonified > 0) return {};
  }

  if (tally.heard == 0) {
    return wrong("no echo reaches the image, since no element's aperture covers a pixel",
                 "put the pixels in front of the probe, in metres, or lower `f_number` from " +
                     rounded(settings.f_number));
  }
  if (!is_reached()) {
    return wrong(tally.recorded == 0 ? "no echo reaches the image"
                                     : "no echo reaches the image, but for a corner",
                 units);
  }
  if (!is_resolved()) return wrong("every echo of the image lies within two samples", units);
  return wrong("no echo reaches the image, since it lies outside every focused beam",
               "put the pixels where the waves were sent");
}

}  // namespace pairfold::bf
