#include <pairfold/io/normals.hpp>

namespace pairfold::io {
namespace {

/// Calls `visit(property, index, coordinate)` for each component of each normal.
template <class AnyMesh, class Visit>
void for_each_component(AnyMesh& mesh, const Visit& visit) {
  const std::size_t dimensions = mesh.points.columns();
  const Property& faces = mesh.faces;
  const auto corner = [&](std::size_t i, std::size_t d) {
    return mesh.points(static_cast<std::size_t>(faces[i]), d);
  };
  const auto centre = [&](std::size_t face, std::size_t d) {
    double sum = 0;
    for (std::size_t i = faces.start(face); i < faces.start(face + 1); ++i) sum += corner(i, d);
    return faces.length(face) == 0 ? 0 : sum / static_cast<double>(faces.length(face));
  };
  const auto visit_rows = [&](auto& properties, const auto& coordinate) {
    const auto axes = normal_axes(properties, dimensions);
    for (std::size_t row = 0; !axes.empty() && row < axes[0]->size(); ++row) {
      for (std::size_t d = 0; d < dimensions; ++d) {
        visit(properties[axes[d] - properties.data()], row, coordinate(row, d));
      }
    }
  };
  visit_rows(mesh.properties, mesh.points);
  visit_rows(mesh.face_properties, centre);

  for (auto& list : mesh.face_properties) {
    if (list.name != "normals" || !list.is_list() || dimensions != 3) continue;
    for (std::size_t face = 0; face < faces.rows(); ++face) {
      if (list.length(face) != 3 * faces.length(face)) continue;
      for (std::size_t k = 0; k < list.length(face); ++k) {
        visit(list, list.start(face) + k, corner(faces.start(face) + k / 3, k % 3));
      }
    }
  }
}

}  // namespace

std::vector<const Property*> normal_axes(const Properties& properties, std::size_t dimensions) {
  if (dimensions != 2 && dimensions != 3) return {};
  std::vector<const Property*> axes;
  for (const std::string& axis : coordinate_names(dimensions)) {
    axes.push_back(find_property(properties, 'n' + axis));
    if (axes.back() == nullptr) return {};
  }
  return axes;
}

Normals normals_of(const Mesh& mesh) {
  Normals normals;
  for_each_component(mesh, [&](const Property& property, std::size_t i, double coordinate) {
    normals.points.push_back(coordinate);
    normals.vectors.push_back(property[i]);
  });
  return normals;
}

void set_normals(Mesh& mesh, const std::vector<double>& vectors) {
  std::size_t next = 0;
  for_each_component(mesh, [&](Property& property, std::size_t i, double /*coordinate*/) {
    property.set(i, vectors.at(next++));
  });
}

}  // namespace pairfold::io
