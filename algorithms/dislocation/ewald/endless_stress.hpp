#pragma once

#include <pairfold/dislocation.hpp>

#include <pairfold/detail/call.hpp>

#include "dislocation/segments/lines.hpp"

namespace pairfold::dislocation {

/// Segments that repeat without end along two or three axes.
struct EndlessNetwork {
  Lines lines;
  Vector period;
  ElasticMedium medium;
  /// If there are any, each line's own core, which is at least the medium's. It acts within eight
  /// of the widest, or somewhat more.
  Span<const double, 1> cores = {};
};

/// What a tolerance is relative to.
enum class Measure {
  stress,   ///< the largest component
  traction  ///< half of the widest range of the z column, within either half of the points
};

/// Writes 4 pi sigma / mu with half of the diagonal. With a tolerance of 0, it errs by about
/// `resolution` of the stress that a segment has at the distance between segments.
Approximation endless_stress(const detail::Call& call, const Space& space,
                             const EndlessNetwork& network, Span<const Vector, 1> points,
                             Span<Tensor, 1> fields, double tolerance, double resolution,
                             Measure measure, const Options& options);

template <class Real>
inline constexpr double resolution_of = sizeof(Real) == sizeof(float) ? 4e-8 : 4e-11;

}  // namespace pairfold::dislocation
