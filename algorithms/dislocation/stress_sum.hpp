// The one place where the stress of segments is summed at points.
#pragma once

#include <pairfold/dislocation.hpp>
#include <pairfold/reduce.hpp>

#include "segment_field.hpp"

namespace pairfold::dislocation {

/// out[i] = the sum over j of field(points[i], segments[j]), in a Network's unit of length.
///
/// @param field     a SegmentField or a FieldOnFace
/// @param points    items of Vec<Real, 3>, not a batch
/// @param segments  with their periodic images among them
template <class ExecutionSpace, class Field, class Points, class Real, class Output>
void sum_stress(const detail::Call& call, const ExecutionSpace& space, const Field& field,
                const Points& points, Span<Segment<Real>, 1> segments, const Output& out,
                const DislocationOptions& options) {
  detail::reduce_within(call, space, field, points, segments, out, Sum{}, options);
}

/// A call's options, with the workspace and progress of one of its stages.
inline DislocationOptions in_stage(DislocationOptions options, const Options& stage) {
  static_cast<Options&>(options) = stage;
  return options;
}

}  // namespace pairfold::dislocation
