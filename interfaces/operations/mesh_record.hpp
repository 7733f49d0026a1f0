// A mesh as Python and MATLAB have it: `points`, and those of `faces`, `normals`, `colours`,
// `properties`, `face_properties` and `extras` that it has.
#pragma once

#include <pairfold/io/mesh.hpp>

#include "value.hpp"

namespace pairfold::operations {

class Arguments;

/// Faces are rows, padded to the longest. Python counts from 0 and pads with -1. MATLAB counts from
/// 1 and pads with NaN, as `patch` takes them.
Record record_of(const io::Mesh& mesh, Language language);
io::Mesh mesh_in(Arguments& given);

}  // namespace pairfold::operations
