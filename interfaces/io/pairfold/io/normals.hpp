#pragma once

#include <pairfold/io/mesh.hpp>

#include <vector>

namespace pairfold::io {

/// nx, ny and, in 3-D, nz; or none if one is missing.
std::vector<const Property*> normal_axes(const Properties& properties, std::size_t dimensions);

/// Those of a mesh's points, faces and corners, and where each stands. Both are row-major.
struct Normals {
  std::vector<double> points;
  std::vector<double> vectors;
};

Normals normals_of(const Mesh& mesh);

/// Replaces the vectors that `normals_of` gives.
void set_normals(Mesh& mesh, const std::vector<double>& vectors);

}  // namespace pairfold::io
