// A formula's values at chosen differences of positions, with each weight in turn set to 1.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "far_field/problem.hpp"

namespace pairfold::detail::far_field {

using Points = std::vector<Point>;

/// On the host.
struct Samples {
  std::vector<double> values;  // weight, channel, point
  std::int64_t channels = 0;
  std::int64_t stride = 0;

  const double* of(int channel, int weight) const {
    return &values[(weight * channels + channel) * stride];
  }
};

class Sampler {
 public:
  /// Receives the samples for `count` shifts from `first` on.
  using Consumer = std::function<void(std::int64_t first, std::int64_t count, const Samples&)>;

  Sampler(const Problem& problem, const Options& options) : problem_(problem), options_(options) {}

  /// At targets that are dealt in equal parts of whole tiles to the sources.
  Samples between(const Points& targets, const Points& sources, int weights);

  /// At each inner[i] + outer[j] + shifts[k], with i fastest, from a source at the origin. It takes
  /// as many shifts at a time as stay in cache, but at least `together`.
  void over(const Points& inner, const Points& outer, const Points& shifts, int weights,
            const Consumer& consume, std::int64_t together = 1);

  double pairs() const { return pairs_; }

 private:
  struct Sources;
  Sources unit_sources(Arena& arena, const Points& points, int weights) const;
  void evaluate(Arena& arena, const Sources& sources, Span<Point, 1> targets, Samples& samples);

  const Problem& problem_;
  const Options& options_;
  double pairs_ = 0;
};

}  // namespace pairfold::detail::far_field
