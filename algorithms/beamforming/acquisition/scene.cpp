#include "scene.hpp"

#include <algorithm>
#include <string>

#include "focus.hpp"

namespace pairfold::bf {
namespace {

/// By the polynomial through the nearest four emitters, or all if there are fewer.
Emitter between(const std::vector<Emitter>& row, double place) {
  const int count = static_cast<int>(row.size());
  const int nodes = std::min(count, 4);
  const int first = std::clamp(static_cast<int>(place) - 1, 0, count - nodes);
  Emitter result{};
  for (int i = first; i < first + nodes; ++i) {
    double weight = 1;
    for (int j = first; j < first + nodes; ++j) weight *= j == i ? 1 : (place - j) / (i - j);
    result.position += weight * row[i].position;
    result.head_start += weight * row[i].head_start;
  }
  return result;
}

/// A plane or diverging wave, which leaves the first element at time 0.
Wavefront unfocused_front(const Wave& wave, const Probe& probe) {
  Wavefront front{wave.kind, as_position(wave.point), unit(as_position(wave.direction))};
  double first = backends::infinity<double>;
  for (const Point3& element : probe.positions) {
    first = std::min(first, front.path_to(as_position(element)));
  }
  front.head_start = -first;
  return front;
}

}  // namespace

std::vector<Element<double>> elements_of(const Probe& probe) {
  std::vector<Element<double>> elements(probe.positions.size());
  for (std::size_t e = 0; e < elements.size(); ++e) {
    elements[e] = {as_position(probe.positions[e]),
                   probe.normals.empty() ? Position{0, 0, 1} : unit(as_position(probe.normals[e]))};
  }
  return elements;
}

std::vector<int> channels_of(const Acquisition& acquisition) {
  const std::vector<Wave>& waves = acquisition.waves;
  const auto names_none = [](const Wave& wave) { return wave.receivers.empty(); };
  if (std::all_of(waves.begin(), waves.end(), names_none)) return {};
  const std::size_t elements = acquisition.probe.positions.size();
  std::vector<int> channels(waves.size() * elements, -1);
  for (std::size_t v = 0; v < waves.size(); ++v) {
    for (int channel = 0; channel < acquisition.channels(); ++channel) {
      const std::int64_t e = names_none(waves[v]) ? channel : waves[v].receivers[channel];
      if (e >= 0) channels[v * elements + e] = channel;
    }
  }
  return channels;
}

double element_spacing(const Probe& probe) {
  const std::vector<Point3>& positions = probe.positions;
  std::vector<double> gaps;
  for (std::size_t e = 0; e < positions.size(); e += positions.size() / 16 + 1) {
    double nearest = backends::infinity<double>;
    for (const Point3& other : positions) {
      const double square = norm2(as_position(other) - as_position(positions[e]));
      if (square > 0) nearest = std::min(nearest, square);
    }
    if (std::isfinite(nearest)) gaps.push_back(std::sqrt(nearest));
  }
  std::sort(gaps.begin(), gaps.end());
  return gaps.empty() ? 0 : gaps[gaps.size() / 2];
}

Transmits transmits_of(const Acquisition& acquisition) {
  Transmits transmits;
  for (const Wave& wave : acquisition.waves) {
    Wavefront front{wave.kind};
    if (wave.kind == Wave::Kind::focused) {
      front = focused_front(wave, acquisition);
    } else if (wave.kind == Wave::Kind::element_delays) {
      const DelayPattern pattern = recognise(wave, acquisition);
      front = pattern.focused.value_or(front);
      if (pattern.irregular && transmits.verdict.is_sound()) {
        transmits.verdict = Verdict::uncertain(
            "the delays of wave " + std::to_string(transmits.fronts.size()) +
            ", counted from 0, fit no plane, diverging or focused wave, so the image takes the "
            "first arrival, which is too early beyond a focus; mark the elements that do not fire "
            "with NaN, or give the wave as arrival times");
      }
    } else if (wave.kind != Wave::Kind::arrival_times) {
      front = unfocused_front(wave, acquisition.probe);
    }
    front.head_start += (wave.delay + acquisition.pulse_delay) * acquisition.sound_speed;
    transmits.fronts.push_back(front);
  }
  return transmits;
}

std::vector<Emitter> emitters_of(const Wave& wave, const Acquisition& acquisition) {
  const std::vector<Element<double>> elements = elements_of(acquisition.probe);
  const auto step_to = [&](std::size_t e) {
    return distance(elements[e - 1].position, elements[e].position);
  };
  double pitch = backends::infinity<double>;
  for (std::size_t e = 1; e < elements.size(); ++e) pitch = std::min(pitch, step_to(e));

  std::vector<Emitter> emitters;
  std::vector<Emitter> row;
  for (std::size_t e = 0; e < elements.size(); ++e) {
    if (std::isnan(wave.times[e])) continue;
    row.push_back({elements[e].position, wave.times[e] * acquisition.sound_speed});
    const std::size_t next = e + 1;
    if (next < elements.size() && !std::isnan(wave.times[next]) && step_to(next) < 1.25 * pitch) {
      continue;
    }
    const auto count = static_cast<int>(row.size());
    for (int q = 0; q < (count == 1 ? 1 : 4 * count); ++q) {
      emitters.push_back(between(row, q * (count - 1.0) / (4 * count - 1)));
    }
    row.clear();
  }
  return emitters;
}

}  // namespace pairfold::bf
