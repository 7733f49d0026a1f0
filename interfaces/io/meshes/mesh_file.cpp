#include <pairfold/io/mesh.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/text.hpp>
#include <pairfold/io/write_table.hpp>
#include "io/output/output_file.hpp"
#include "mesh_formats.hpp"

#include <map>

namespace pairfold::io {
namespace {

struct MeshFormat {
  std::string_view extension;
  const char* title;
  Mesh (*parse)(std::string, const std::filesystem::path&);
  void (*format)(detail::MeshOutput&);
};

constexpr MeshFormat mesh_formats[] = {
    {".ply", "a PLY", detail::parse_ply, detail::format_ply},
    {".pcd", "a PCD", detail::parse_pcd, detail::format_pcd},
    {".obj", "an OBJ", detail::parse_obj, detail::format_obj},
    {".stl", "an STL", detail::parse_stl, detail::format_stl},
    {".off", "an OFF", detail::parse_off, detail::format_off},
    {".las", "a LAS", detail::parse_las, detail::format_las},
    {".pts", "a PTS", detail::parse_point_table, detail::format_pts},
    {".xyz", "an XYZ", detail::parse_point_table, detail::format_xyz}};

const MeshFormat* find_format(const std::filesystem::path& path) {
  for (const MeshFormat& format : mesh_formats) {
    if (format.extension == detail::format_of(path)) return &format;
  }
  return nullptr;
}

/// Gives the three parts of a vector their usual names and one type, if all are there.
void tidy_vector(Properties& properties, const std::vector<std::string>& names, bool real,
                 const std::vector<std::vector<std::string>>& spellings) {
  for (const std::vector<std::string>& keys : spellings) {
    std::vector<Property*> parts;
    for (const std::string& key : keys) {
      const auto found = std::find_if(properties.begin(), properties.end(), [&](const auto& one) {
        return !one.is_list() && name_key(one.name) == key;
      });
      if (found != properties.end()) parts.push_back(&*found);
    }
    if (parts.size() < keys.size()) continue;
    const NumberType type = parts[0]->type;
    const bool fitting = parts[1]->type == type && parts[2]->type == type &&
                         (!real || type.kind == NumberType::Kind::real);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i]->name = names[i];
      if (!fitting) parts[i]->widen();
    }
    return;
  }
}

void tidy_names(Properties& properties, std::vector<std::string> reserved) {
  tidy_vector(properties, {"nx", "ny", "nz"}, /*real=*/true,
              {{"nx", "ny", "nz"},
               {"normalx", "normaly", "normalz"},
               {"normals:0", "normals:1", "normals:2"}});
  tidy_vector(
      properties, {"red", "green", "blue"}, /*real=*/false,
      {{"red", "green", "blue"}, {"r", "g", "b"}, {"diffusered", "diffusegreen", "diffuseblue"}});
  std::map<std::string, std::size_t> uses;
  for (std::string& name : reserved) uses[std::move(name)] = 1;
  for (Property& property : properties) {
    for (std::size_t use = 0; (use = ++uses[property.name]) > 1;) {
      property.name += '_' + std::to_string(use);
    }
  }
}

void check_corners(const Mesh& mesh, const std::filesystem::path& path) {
  const Property& faces = mesh.faces;
  for (std::size_t face = 0; face < faces.rows(); ++face) {
    for (std::size_t i = faces.start(face); i < faces.start(face + 1); ++i) {
      if (uint32.holds(faces[i]) && faces[i] < static_cast<double>(mesh.points.rows())) continue;
      fail(path, "face " + std::to_string(face + 1) + " has the vertex " + format_number(faces[i]) +
                     ", but they are numbered from 0 to " + std::to_string(mesh.points.rows() - 1));
    }
  }
}

std::string in_a_list(const std::vector<std::string>& items, const std::string& last_link) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    text += (i == 0 ? "" : i + 1 < items.size() ? ", " : last_link) + items[i];
  }
  return text;
}

std::vector<std::string> losses_of(const detail::MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  std::vector<std::string> lost = mesh.unread;
  const auto add = [&](const Properties& properties, const std::string& whose) {
    constexpr std::size_t most_shown = 16;
    std::vector<std::string> names;
    for (const Property& property : properties) {
      if (out.held.count(&property) == 0) names.push_back(in_quotes(property.name));
    }
    if (names.size() > most_shown) {
      names.resize(most_shown);
      names.back() = "more";
    }
    if (!names.empty()) lost.push_back(whose + in_a_list(names, " and "));
  };
  add(mesh.properties, "the points' ");
  if (out.held.count(&mesh.faces) > 0) {
    add(mesh.face_properties, "the faces' ");
  } else if (mesh.faces.rows() > 0) {
    lost.emplace_back("the faces");
  }
  if (&out.extras() != &mesh.extras && !mesh.extras.description.empty()) {
    lost.push_back(mesh.extras.description);
  }
  return lost;
}

}  // namespace

std::vector<std::string> coordinate_names(std::size_t dimensions) {
  std::vector<std::string> names;
  for (std::size_t d = 0; d < dimensions; ++d) {
    names.push_back(dimensions <= 3 ? std::string(1, "xyz"[d]) : 'x' + std::to_string(d + 1));
  }
  return names;
}

std::string mesh_extensions() {
  std::vector<std::string> extensions{".csv", ".npy", ".mat"};
  for (const MeshFormat& format : mesh_formats) extensions.emplace_back(format.extension);
  return in_a_list(extensions, " or ");
}

Mesh read_mesh(const std::filesystem::path& path) {
  std::string bytes = read_bytes(path);
  const MeshFormat* format = find_format(path);
  // A .laz file is known by this mark too, and the reader of LAS says why it is refused.
  const auto parse = format != nullptr            ? format->parse
                     : starts_with(bytes, "LASF") ? detail::parse_las
                                                  : detail::parse_point_table;
  Mesh mesh = parse(std::move(bytes), path);
  check_corners(mesh, path);
  tidy_names(mesh.properties, coordinate_names(mesh.points.columns()));
  tidy_names(mesh.face_properties, {mesh.faces.name});
  return mesh;
}

void check_mesh_path(const std::filesystem::path& path, const Mesh& mesh) {
  if (path.empty()) return;
  const MeshFormat* format = find_format(path);
  if (format == nullptr && !is_table_path(path)) {
    fail(path, "the name of the output file must end in " + mesh_extensions());
  }
  if (format != nullptr && mesh.points.columns() != 3) {
    fail(path, format->title + std::string(" file takes 3 coordinates, but the points have ") +
                   std::to_string(mesh.points.columns()));
  }
  if (detail::format_of(path) == ".stl" && mesh.faces.longest() < 3) {
    fail(path, "an STL file holds only triangles, but the points have no faces");
  }
  check_output_path(path);
}

std::vector<std::string> write_mesh(const std::filesystem::path& path, const Mesh& mesh) {
  check_mesh_path(path, mesh);
  detail::MeshOutput out{path, mesh};
  if (const MeshFormat* format = find_format(path)) {
    format->format(out);
    detail::OutputFile file(path);
    file.write(out.bytes);
    file.commit();
  } else {
    write_table(path, {coordinate_names(mesh.points.columns()), mesh.points.values()});
  }
  if (const auto lost = losses_of(out); !lost.empty()) {
    std::string note = "leaves out " + lost[0];
    for (std::size_t i = 1; i < lost.size(); ++i) note += "; " + lost[i];
    out.notes.push_back(note);
  }
  for (std::string& note : out.notes) {
    note.insert(0, (path.empty() ? "the output" : path.string()) + ' ');
  }
  return std::move(out.notes);
}

}  // namespace pairfold::io
