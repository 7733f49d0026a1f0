#include <pairfold/io/normals.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "word_lines.hpp"

#include <unordered_map>

namespace pairfold::io::detail {
namespace {

/// Prints each distinct vector of a list with `width` values for each corner. Returns each corner's
/// number among them, from 1, or 0 for none.
std::vector<std::size_t> print_corner_values(MeshOutput& out, const std::string& name,
                                             std::size_t width, const char* keyword) {
  const Property& faces = out.mesh.faces;
  const Property* list = find_list(out.mesh.face_properties, name);
  std::vector<std::size_t> numbers(faces.size());
  if (list == nullptr) return numbers;
  for (std::size_t face = 0; face < faces.rows(); ++face) {
    if (list->length(face) != 0 && list->length(face) != width * faces.length(face)) return numbers;
  }
  out.hold({list});
  const std::size_t bytes = width * list->type.bytes;
  std::unordered_map<std::string_view, std::size_t> known;
  for (std::size_t face = 0; face < faces.rows(); ++face) {
    for (std::size_t k = 0; k < list->length(face) / width; ++k) {
      const auto [found, is_new] =
          known.try_emplace(list->bytes_in(face).substr(k * bytes, bytes), known.size() + 1);
      numbers[faces.start(face) + k] = found->second;
      if (!is_new) continue;
      out.bytes += keyword;
      for (std::size_t d = 0; d < width; ++d) out.print(*list, list->start(face) + k * width + d);
      out.bytes += '\n';
    }
  }
  return numbers;
}

void print_obj_vertices(MeshOutput& out) {
  const Colours colours = colours_in(out.mesh.properties);
  const std::size_t channels = colours.channels.size();
  // Few programs read a fourth channel.
  for (std::size_t c = 0; c < channels && c < 3; ++c) out.hold({colours.channels[c]});
  for (std::size_t row = 0; row < out.mesh.points.rows(); ++row) {
    out.bytes += 'v';
    out.print_point(row);
    for (std::size_t c = 0; c < channels && c < 3; ++c) {
      const double value = colours.values[row * channels + c];
      out.print(value, float32.holds(value) ? float32 : float64);
    }
    out.bytes += '\n';
  }
}

/// Prints the normals of the corners, or else those of the points, and returns each corner's
/// number.
std::vector<std::size_t> print_obj_normals(MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  const auto axes = normal_axes(mesh.properties, 3);
  if (axes.empty() || find_list(mesh.face_properties, "normals") != nullptr) {
    return print_corner_values(out, "normals", 3, "vn");
  }
  out.hold(axes);
  for (std::size_t row = 0; row < mesh.points.rows(); ++row) {
    out.bytes += "vn";
    for (const Property* axis : axes) out.print(*axis, row);
    out.bytes += '\n';
  }
  std::vector<std::size_t> numbers(mesh.faces.size());
  for (std::size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = static_cast<std::size_t>(mesh.faces[i]) + 1;
  return numbers;
}

}  // namespace

void format_obj(MeshOutput& out) {
  const Property& faces = out.mesh.faces;
  out.hold({&faces});
  print_obj_vertices(out);
  const std::vector<std::size_t> textures = print_corner_values(out, "texcoord", 2, "vt");
  const std::vector<std::size_t> normals = print_obj_normals(out);

  WordLines statements(out.extras().head, out.path, false);
  statements.next();
  const auto print_statements_before = [&](std::size_t face) {
    for (; !statements.words.empty() && statements.count(0) <= face; statements.next()) {
      out.bytes += statements.text(1) + '\n';
    }
  };
  std::size_t empty = 0;
  for (std::size_t face = 0; face < faces.rows(); ++face) {
    print_statements_before(face);
    if (faces.length(face) == 0) {
      ++empty;
      continue;
    }
    const bool is_face = faces.length(face) > 2;
    out.bytes += is_face ? 'f' : faces.length(face) == 2 ? 'l' : 'p';
    for (std::size_t i = faces.start(face); i < faces.start(face + 1); ++i) {
      out.print(faces[i] + 1);
      if (!is_face) continue;
      if (textures[i] > 0 || normals[i] > 0) out.bytes += '/';
      if (textures[i] > 0) out.bytes += std::to_string(textures[i]);
      if (normals[i] > 0) out.bytes += '/' + std::to_string(normals[i]);
    }
    out.bytes += '\n';
  }
  print_statements_before(npos);
  if (empty > 0) out.notes.push_back("leaves out " + counted(empty, "face") + " with no corners");
}

}  // namespace pairfold::io::detail
