#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "ply.hpp"

#include <cmath>
#include <utility>

namespace pairfold::io::detail {
namespace {

/// The values after the header, a record at a time. In ASCII, a record is a line.
class Records {
 public:
  Records(PlyHeader::Format format, WordLines& body) : format_(format), body_(body) {}

  /// A property for each of the element's. Those in `exact` keep all the digits of their text.
  Properties read(const PlyElement& element, std::vector<std::size_t>* lines = nullptr,
                  const std::vector<std::size_t>& exact = {}) {
    Properties read;
    for (const PlyProperty& property : element.properties) {
      read.push_back(property.length_type ? Property::list(property.name, property.type)
                                          : Property{property.name, property.type});
    }
    for (const std::size_t k : exact) {
      if (ascii()) read[k].type = float64;
    }
    element_ = &element;
    for (record_ = 0; record_ < element.count && !read.empty(); ++record_) {
      used_ = 0;
      if (ascii()) body_.next();
      if (ascii() && lines != nullptr) lines->push_back(body_.line);
      for (std::size_t k = 0; k < read.size(); ++k) {
        const auto& length_type = element.properties[k].length_type;
        copy(length_type ? length(*length_type) : 1, read[k]);
        read[k].end_row();
      }
      if (ascii() && used_ < body_.words.size()) refuse("has more values than the header gives it");
    }
    return read;
  }

  /// Data that the header does not account for means that its counts or types are wrong.
  void require_end() {
    if (!body_.next()) return;
    const std::string cause = "there is more data than the header announces";
    if (ascii()) body_.refuse(cause);
    fail(body_.path, cause);
  }

 private:
  bool ascii() const { return format_ == PlyHeader::Format::ascii; }

  double length(NumberType type) {
    Property length{{}, type};
    copy(1, length);
    if (!uint64.holds(length[0])) refuse("has a list of length " + format_number(length[0]));
    return length[0];
  }

  void copy(double count, Property& to) {
    const std::size_t width = to.type.bytes;
    const std::size_t left = ascii() ? body_.words.size() - used_ : body_.rest.size() / width;
    if (count > static_cast<double>(left)) {
      if (ascii() && !body_.rest.empty()) refuse("has fewer values than the header gives it");
      fail(body_.path, "the file is truncated: it ends in " + place());
    }
    for (auto i = static_cast<std::size_t>(count); i > 0; --i) {
      if (ascii()) {
        body_.copy(used_++, to);
        continue;
      }
      const std::string_view value = body_.rest.substr(0, width);
      format_ == PlyHeader::Format::big_endian ? to.bytes.append(value.rbegin(), value.rend())
                                               : to.bytes.append(value);
      body_.rest.remove_prefix(width);
    }
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    if (ascii()) body_.refuse(place() + ' ' + cause);
    fail(body_.path, place() + ' ' + cause);
  }

  std::string place() const {
    return in_quotes(element_->name) + ' ' + std::to_string(record_ + 1) + " of " +
           std::to_string(element_->count);
  }

  PlyHeader::Format format_;
  WordLines& body_;
  const PlyElement* element_ = nullptr;
  std::size_t record_ = 0;
  std::size_t used_ = 0;
};

/// The properties that hold x, y and perhaps z.
std::vector<std::size_t> coordinates_of(const PlyElement& vertices,
                                        const std::filesystem::path& path) {
  std::vector<std::size_t> found;
  for (const std::string name : {"x", "y", "z"}) {
    const std::size_t before = found.size();
    for (std::size_t k = 0; k < vertices.properties.size(); ++k) {
      const PlyProperty& property = vertices.properties[k];
      if (!property.length_type && lower_case(property.name) == name) found.push_back(k);
    }
    if (found.size() > before + 1) fail(path, "the vertices have two properties named " + name);
    if (found.size() == before && name != "z") fail(path, "the vertices have no property " + name);
  }
  return found;
}

bool is_corner_list(const Property& property) {
  return property.is_list() &&
         is_one_of(lower_case(property.name), {"vertex_indices", "vertex_index"});
}

void keep_element(const std::string& name, const Properties& properties, Mesh::Extras& extras) {
  append_ply_element(name, pointers_to(properties), extras.head, extras.tail);
  extras.description += extras.description.empty() ? "the PLY element " : " and ";
  extras.description += in_quotes(name);
}

}  // namespace

Mesh parse_ply(std::string bytes, const std::filesystem::path& path) {
  if (has_utf16_mark(bytes) || bytes.rfind("format ascii", 16) != npos) {
    bytes = decode_text(std::move(bytes), path);
  }
  WordLines body(bytes, path, false);
  const PlyHeader header = parse_ply_header(body);
  const auto vertices =
      std::find_if(header.elements.begin(), header.elements.end(),
                   [](const PlyElement& element) { return lower_case(element.name) == "vertex"; });
  if (vertices == header.elements.end() || vertices->count == 0)
    fail(path, "there are no vertices");
  const std::vector<std::size_t> axes = coordinates_of(*vertices, path);
  if (vertices->count > max_values / axes.size()) {
    fail(path, "the vertices are over the limit of " + counted(max_values, "value"));
  }

  Records records(header.format, body);
  Mesh mesh{Table({""}, {})};
  mesh.extras = {".ply", {}, {}, {}};
  for (const PlyElement& element : header.elements) {
    if (&element == &*vertices) {
      std::vector<std::size_t> lines;
      mesh.properties = records.read(element, &lines, axes);
      mesh.points = take_points(mesh.properties, axes, path, std::move(lines));
      continue;
    }
    Properties read = records.read(element);
    if (read.empty() || element.count == 0) continue;
    const auto corners = std::find_if(read.begin(), read.end(), is_corner_list);
    if (lower_case(element.name) != "face" || corners == read.end() || mesh.faces.rows() > 0) {
      keep_element(element.name, read, mesh.extras);
      continue;
    }
    corners->name = mesh.faces.name;
    mesh.faces = std::move(*corners);
    read.erase(corners);
    mesh.face_properties = std::move(read);
  }
  records.require_end();

  mesh.extras.head.insert(0, header.comments);
  if (header.comments.find("TextureFile") != npos) {
    mesh.extras.description += mesh.extras.description.empty() ? "" : ", and ";
    mesh.extras.description += "the name of the texture's file";
  }
  return mesh;
}

}  // namespace pairfold::io::detail
