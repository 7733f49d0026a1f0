#include "structure.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::detail::far_field {
namespace {

/// A whole tile on any processor.
constexpr int probes_per_source = 128;
constexpr int probes_per_level = 16;

Point times(const Point& a, const Point& b) {
  return Point::from([&](int d) { return a[d] * b[d]; });
}

double largest_in(const double* values, int count) {
  double largest = 0;
  for (int i = 0; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
  return largest;
}

/// Probes come in groups of eight at about one distance, and each is measured by its group.
bool agree(const double* a, const double* b, int count, double slack) {
  for (int first = 0; first < count; first += 8) {
    const double size = largest_in(a + first, 8);
    for (int i = first; i < first + 8; ++i) {
      if (!(std::abs(a[i] - b[i]) <= slack * size + 1e-300)) return false;
    }
  }
  return true;
}

/// The channels of each weight, if each has its own and they are the same for all.
std::vector<int> channels_by_column(const Form& form, const Samples& samples, double slack) {
  const auto count = static_cast<int>(samples.stride);
  std::vector<int> channels;
  for (int w = 0; w < form.weights; ++w) {
    for (int c = 0; c < form.channels; ++c) {
      if (largest_in(samples.of(c, w), count) > 0) channels.push_back(c);
    }
    if (channels.size() * form.weights != (w + std::size_t{1}) * form.channels) return {};
  }
  const int each = form.channels / form.weights;
  std::vector<bool> taken(form.channels);
  for (int at = 0; at < form.channels; ++at) {
    const double* first = samples.of(channels[at % each], 0);
    if (taken[channels[at]] || !agree(first, samples.of(channels[at], at / each), count, slack))
      return {};
    taken[channels[at]] = true;
  }
  return channels;
}

}  // namespace

Point on_faces(int number, const Point& sides) {
  // Roberts' steps, the powers of the plastic number, leave no two points close.
  const double across[2] = {std::fmod(0.5 + 0.7548776662466927 * number, 1.0),
                            std::fmod(0.5 + 0.5698402909980532 * number, 1.0)};
  const int axes = int{sides[0] > 0} + int{sides[1] > 0} + int{sides[2] > 0};
  Point point{};
  for (int d = 0, axis = 0, along = 0; d < 3; ++d) {
    if (sides[d] == 0) continue;
    const bool is_normal = axis++ == number / 2 % axes;
    point[d] = is_normal ? 1 - 2 * (number % 2) : 2 * across[along++] - 1;
  }
  return point;
}

std::optional<Structure> find_structure(const Problem& problem, Sampler& sampler,
                                        const Points& sources, const Point& size) {
  const Form& form = problem.form;
  Points targets;
  Points differences;
  for (const Point& source : sources) {
    for (int i = 0; i < probes_per_source; ++i) {
      const Point step = std::ldexp(0.7, -i / 8) * times(on_faces(i, size), size);
      // Rounded as the formula will see it, so that the difference is exact.
      const Point target = Point::from([&](int d) {
        const double x = source[d] + step[d];
        const double unit = std::ldexp(form.resolution, std::ilogb(std::abs(x) + 1e-200));
        return unit * std::nearbyint(x / unit);
      });
      const bool apart = norm2(target - source) > 0;
      targets.push_back(apart || targets.empty() ? target : source + differences.back());
      differences.push_back(targets.back() - source);
    }
  }
  const auto count = static_cast<int>(targets.size());
  const Samples in_place = sampler.between(targets, sources, form.weights);
  for (int i = 0; i < count; ++i) differences.push_back(-differences[i]);
  const Samples at_origin = sampler.between(differences, {Point{}}, form.weights);

  const double slack = std::max(problem.terms.tolerance / 100, 100 * form.rounding);
  for (int w = 0; w < form.weights; ++w) {
    for (int c = 0; c < form.channels; ++c) {
      if (!agree(in_place.of(c, w), at_origin.of(c, w), count, slack)) return std::nullopt;
    }
  }

  Structure structure{form.weights, 1, channels_by_column(form, at_origin, slack)};
  if (structure.channels.empty()) {
    structure = {1, form.weights, {}};
    for (int c = 0; c < form.channels; ++c) structure.channels.push_back(c);
  }
  const double* first = at_origin.of(structure.channels[0], 0);
  structure.even = structure.weights * structure.channel_count() == 1 &&
                   agree(first, first + count, count, slack);
  return structure;
}

std::optional<std::vector<Scales>> find_scales(Sampler& sampler, const Structure& structure,
                                               const Cells& cells, int depth) {
  // Two more levels stand for the near field.
  const int levels = depth + 3;
  Points probes;
  for (int level = 0; level < levels; ++level) {
    for (int i = 0; i < probes_per_level; ++i) {
      const double distance = std::ldexp(i < probes_per_level - 4 ? 1 + i / 8.0 : i - 9, -level);
      probes.push_back(distance * times(on_faces(i, cells.side), cells.side));
    }
  }
  Samples samples;
  sampler.over(probes, {Point{}}, {Point{}}, structure.weights,
               [&](std::int64_t, std::int64_t, const Samples& all) { samples = all; });

  const int channels = structure.channel_count();
  const int weights = structure.weights;
  std::vector<Scales> all(levels);
  std::vector<double> sizes(static_cast<std::size_t>(channels) * weights);
  for (int level = levels - 1; level >= cells.first_far_level(); --level) {
    const auto probed = [&](int c, int w) {
      return samples.of(structure.channels[c], w) + std::ptrdiff_t{level} * probes_per_level;
    };
    Scales& scales = all[level];
    scales = {std::vector<double>(channels, 1e-150), std::vector<double>(weights, 1e-150), {}};
    // A box has at most eight times the weight of a child. Where the kernel fades faster than that,
    // the level needs fewer digits.
    for (int at = 0; at < channels * weights; ++at) {
      const double own = largest_in(probed(at / weights, at % weights), probes_per_level);
      sizes[at] = std::max(sizes[at] / 8, own);
      scales.weights[at % weights] = std::max(scales.weights[at % weights], sizes[at]);
    }
    for (int at = 0; at < channels * weights; ++at) {
      double& scale = scales.channels[at / weights];
      scale = std::max(scale, sizes[at] / scales.weights[at % weights]);
    }
    for (int at = 0; at < channels * weights * probes_per_level; ++at) {
      const int c = at / probes_per_level / weights;
      const int w = at / probes_per_level % weights;
      const double value = probed(c, w)[at % probes_per_level];
      scales.signature.push_back(value / scales.channels[c] / scales.weights[w]);
      if (!std::isfinite(scales.signature.back())) return std::nullopt;
    }
  }
  all.resize(depth + 1);
  return all;
}

}  // namespace pairfold::detail::far_field
