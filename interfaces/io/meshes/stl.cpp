// STL, binary or text. A facet's normal follows from its corners, so it is not read.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "word_lines.hpp"

#include <array>
#include <cmath>
#include <unordered_map>

namespace pairfold::io::detail {
namespace {

using Vertex = std::array<double, 3>;

constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t facet_bytes = 50;
/// The last two bytes of a binary facet, where some programs keep a colour.
constexpr const char* stl_attribute = "stl_attribute";

/// STL repeats a vertex in each of its facets. The points are the distinct ones, as they first
/// come.
Mesh welded(const std::vector<double>& corners, const std::filesystem::path& path) {
  std::unordered_map<std::string_view, std::size_t> rows;
  std::vector<double> points;
  Property faces = Property::list("vertex_indices", int32);
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const std::string_view bits(reinterpret_cast<const char*>(&corners[i]), sizeof(Vertex));
    const auto [found, is_new] = rows.try_emplace(bits, rows.size());
    if (is_new) points.insert(points.end(), &corners[i], &corners[i] + 3);
    faces.push_back(static_cast<double>(found->second));
    if (i % 9 == 6) faces.end_row();
  }
  return {points_from(std::move(points), 3, path), {}, std::move(faces)};
}

/// Makes -0 the same vertex as 0.
double unsigned_zero(double value) { return value == 0 ? 0 : value; }

Mesh parse_text_stl(const std::string& text, const std::filesystem::path& path) {
  WordLines lines(text, path, false);
  const auto next_keyword = [&] {
    if (!lines.next()) fail(path, "the file is truncated: it ends before \"endsolid\"");
    return lower_case(lines.words[0]);
  };
  const auto require = [&](const std::string& keyword, const std::string& expected) {
    if (keyword != expected)
      lines.refuse("expected \"" + expected + "\", not " + in_quotes(keyword));
  };
  std::vector<double> corners;
  std::size_t solids = 0;
  for (; lines.next(); ++solids) {
    require(lower_case(lines.words[0]).substr(0, 5), "solid");
    for (std::string key = next_keyword(); !starts_with(key, "endsolid"); key = next_keyword()) {
      require(key, "facet");
      require(next_keyword(), "outer");
      for (int corner = 0; corner < 3; ++corner) {
        require(next_keyword(), "vertex");
        if (lines.words.size() > 4) lines.refuse(in_quotes(lines.text()) + " has too many values");
        for (std::size_t d = 1; d <= 3; ++d) corners.push_back(unsigned_zero(lines.coordinate(d)));
      }
      require(next_keyword(), "endloop");
      require(next_keyword(), "endfacet");
    }
  }
  Mesh mesh = welded(corners, path);
  if (solids > 1) mesh.unread.push_back("the division into " + counted(solids, "solid"));
  return mesh;
}

Mesh parse_binary_stl(const std::string& bytes, const std::filesystem::path& path) {
  std::vector<double> corners;
  Property attributes{stl_attribute, uint16};
  for (std::size_t at = stl_header_bytes; at < bytes.size(); at += facet_bytes) {
    for (std::size_t k = 3; k < 12; ++k) {
      corners.push_back(unsigned_zero(float32.decode(&bytes[at + 4 * k])));
    }
    attributes.bytes.append(bytes, at + 48, 2);
  }
  Mesh mesh = welded(corners, path);
  if (attributes.bytes.find_first_not_of('\0') != npos) {
    mesh.face_properties.push_back(std::move(attributes));
    // The title says how to read the colours.
    mesh.extras = {".stl", bytes.substr(0, stl_title_bytes), {}, {}};
  }
  return mesh;
}

/// The normal, and then the corners.
std::array<Vertex, 4> facet_of(const Table& points, const std::array<std::size_t, 3>& rows) {
  std::array<Vertex, 4> facet{};
  for (std::size_t k = 0; k < 3; ++k) {
    facet[k + 1] = {points(rows[k], 0), points(rows[k], 1), points(rows[k], 2)};
  }
  auto& [normal, a, b, c] = facet;
  for (std::size_t d = 0; d < 3; ++d) {
    const std::size_t i = (d + 1) % 3;
    const std::size_t j = (d + 2) % 3;
    normal[d] = (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
  }
  const double length = std::hypot(normal[0], normal[1], normal[2]);
  for (double& component : normal) component = std::isnormal(length) ? component / length : 0;
  return facet;
}

void print_facet(MeshOutput& out, const std::array<Vertex, 4>& facet) {
  for (std::size_t k = 0; k < facet.size(); ++k) {
    out.bytes += k == 0 ? "facet normal" : "vertex";
    for (const double value : facet[k]) out.print(value);
    out.bytes += k == 0 ? "\nouter loop\n" : "\n";
  }
  out.bytes += "endloop\nendfacet\n";
}

}  // namespace

Mesh parse_stl(std::string bytes, const std::filesystem::path& path) {
  // Only the size tells the two kinds apart, since a binary title may start with "solid" too.
  const bool has_header = bytes.size() >= stl_header_bytes;
  const auto facets =
      has_header ? static_cast<std::size_t>(uint32.decode(&bytes[stl_title_bytes])) : 0;
  const std::size_t size = stl_header_bytes + facet_bytes * facets;
  if (bytes.size() == size) return parse_binary_stl(bytes, path);
  // The count of any binary file that is not too large to read has a byte that text lacks.
  if (has_utf16_mark(bytes) || !has_header || static_cast<unsigned char>(bytes[83]) >= '\t') {
    return parse_text_stl(decode_text(std::move(bytes), path), path);
  }
  if (bytes.size() > size) fail(path, "there is more data than the header announces");
  fail(path, "the file is truncated: it ends in facet " +
                 std::to_string((bytes.size() - stl_header_bytes) / facet_bytes + 1) + " of " +
                 std::to_string(facets));
}

void format_stl(MeshOutput& out) {
  const Property& faces = out.mesh.faces;
  // Binary STL has only floats.
  const bool binary = out.fits_float();
  const Property* attributes = find_property(out.mesh.face_properties, stl_attribute);
  if (attributes != nullptr && !(binary && attributes->type == uint16)) attributes = nullptr;
  out.hold({&faces, attributes});
  out.bytes = binary ? out.extras().head : "solid mesh\n";
  if (binary) out.bytes.resize(stl_header_bytes, ' ');

  std::vector<bool> used(out.mesh.points.rows());
  std::size_t count = 0;
  bool all_triangles = true;
  for (std::size_t face = 0; face < faces.rows(); ++face) {
    const auto corner = [&](std::size_t k) {
      return static_cast<std::size_t>(faces[faces.start(face) + k]);
    };
    all_triangles = all_triangles && faces.length(face) == 3;
    for (std::size_t k = 2; k < faces.length(face); ++k, ++count) {
      const std::array rows{corner(0), corner(k - 1), corner(k)};
      for (const std::size_t row : rows) used[row] = true;
      const auto facet = facet_of(out.mesh.points, rows);
      if (!binary) {
        print_facet(out, facet);
        continue;
      }
      for (const Vertex& vertex : facet) {
        for (const double value : vertex) out.put(float32, value);
      }
      out.put(uint16, attributes != nullptr ? (*attributes)[face] : 0);
    }
  }
  if (binary) uint32.encode(static_cast<double>(count), &out.bytes[stl_title_bytes]);
  if (!binary) out.bytes += "endsolid mesh\n";

  if (!all_triangles) out.notes.emplace_back("has each face as a fan of triangles");
  if (const std::size_t unused = std::count(used.begin(), used.end(), false)) {
    out.notes.push_back("leaves out " + counted(unused, "point") + " that no triangle has");
  }
}

}  // namespace pairfold::io::detail
