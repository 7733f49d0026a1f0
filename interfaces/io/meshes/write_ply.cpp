#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "ply.hpp"

namespace pairfold::io::detail {

void append_ply_element(const std::string& name, const std::vector<const Property*>& properties,
                        std::string& header, std::string& body) {
  const std::size_t rows = properties[0]->rows();
  header += "element " + name + ' ' + std::to_string(rows) + '\n';
  std::vector<NumberType> length_types;
  for (const Property* property : properties) {
    length_types.push_back(property->longest() <= 255 ? uint8 : uint32);
    header +=
        ply_declaration({as_word(property->name), property->type,
                         property->is_list() ? std::optional(length_types.back()) : std::nullopt});
  }
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t k = 0; k < properties.size(); ++k) {
      if (properties[k]->is_list()) {
        char length[4];
        length_types[k].encode(static_cast<double>(properties[k]->length(row)), length);
        body.append(length, length_types[k].bytes);
      }
      body += properties[k]->bytes_in(row);
    }
  }
}

void format_ply(MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  // The extras are the comments, and then the declarations of the other elements.
  const std::string& head = out.extras().head;
  const std::size_t elements = std::min(('\n' + head).find("\nelement "), head.size());
  std::string header = "ply\nformat binary_little_endian 1.0\n" + head.substr(0, elements);
  const auto append = [&](const char* name, std::vector<const Property*> first,
                          const Properties& others) {
    for (const Property& property : others) first.push_back(&property);
    out.hold(first);
    append_ply_element(name, first, header, out.bytes);
  };
  const Properties coordinates = coordinates_as(mesh.points, float64);
  append("vertex", pointers_to(coordinates), mesh.properties);
  if (mesh.faces.rows() > 0) append("face", {&mesh.faces}, mesh.face_properties);
  out.bytes.insert(0, header + head.substr(elements) + "end_header\n");
  out.bytes += out.extras().tail;
}

}  // namespace pairfold::io::detail
