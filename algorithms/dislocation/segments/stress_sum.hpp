// The one place where the stress of segments is summed at points.
#pragma once

#include <pairfold/dislocation.hpp>
#include <pairfold/far_field.hpp>

#include "segment_field.hpp"

namespace pairfold::dislocation {

template <class Field>
struct AwayFromSegments : Field {
  template <class Real>
  PAIRFOLD_INLINE static Capsule<Real, 3> source_extent(const Segment<Real>& line) {
    return {line.start, line.start + line.length * line.tangent, 0};
  }
};

/// Whether the caller goes on to remove the result's mean.
enum class Mean { kept, removed };

/// out[i] = the sum over j of field(points[i], segments[j]), in a Network's unit of length.
///
/// @param field     a SegmentField or a FieldOnFace
/// @param points    items of Vec<Real, 3>, not a batch
/// @param segments  with their periodic images among them
template <class ExecutionSpace, class Field, class Points, class Real, class Output>
Approximation sum_stress(const detail::Call& call, const ExecutionSpace& space, const Field& field,
                         const Points& points, Span<Segment<Real>, 1> segments, const Output& out,
                         double tolerance, Mean mean, const Options& options) {
  detail::far_field::Terms terms{tolerance};
  terms.pair_cycles = sizeof(Real) == sizeof(float) ? 11 : 22;
  terms.steepness = 5;
  terms.against_range = mean == Mean::removed;
  return detail::approximate_within(call, space, AwayFromSegments<Field>{field}, points, segments,
                                    out, terms, nullptr, options);
}

/// A call's options, with the common ones of one of its stages.
inline DislocationOptions in_stage(DislocationOptions options, const Options& stage) {
  static_cast<Options&>(options) = stage;
  return options;
}

}  // namespace pairfold::dislocation
