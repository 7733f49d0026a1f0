// What the readers return, as the records that operations take. A command needs the readers' own
// tables too, for the line of each row.
#pragma once

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/spectrum.hpp>
#include <pairfold/registration_types.hpp>

#include "value.hpp"

namespace pairfold::operations {

class Arguments;

/// Those of `unit`, `quantity` and `anchor` that the file gives.
Record statement_of(const io::Spectrum& spectrum);

/// `box`, with two corners as its rows, and `periodic`.
Record cell_of(const io::Box& box, const io::PeriodicAxes& periodic);

Record record_of(const Transform& transform);
/// From those fields, or from `homogeneous`, the matrix [A t; 0 1].
Transform transform_in(Arguments& given);
Transform transform_in(const Record& record);

}  // namespace pairfold::operations
