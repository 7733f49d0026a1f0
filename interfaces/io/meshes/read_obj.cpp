// Wavefront OBJ. It is read here because tinyobjloader takes NaN, or a damaged number, for 0.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "word_lines.hpp"

#include <array>
#include <charconv>
#include <cstdint>

namespace pairfold::io::detail {
namespace {

class ObjReader {
 public:
  ObjReader(std::string_view text, const std::filesystem::path& path) : lines_(text, path, true) {}

  Mesh read() && {
    while (lines_.next()) {
      while (lines_.words.size() > 1 && lines_.words.back() == "\\") lines_.join_next();
      read_statement(lower_case(lines_.words[0]));
    }
    for (const Kind kind : {vertex, texture, normal}) {
      if (highest_[kind].index <= count(kind)) continue;
      fail(lines_.path, highest_[kind].line,
           "there is no \"" + std::string(keywords[kind]) + "\" number " +
               std::to_string(highest_[kind].index) + "; the file has " +
               std::to_string(count(kind)));
    }
    Mesh mesh{points_from(std::move(values_[vertex]), 3, lines_.path, std::move(numbers_))};
    mesh.faces = std::move(faces_);
    add_normals(mesh);
    colours_.add_to(mesh.properties, mesh.points.rows());
    if (is_used(texture))
      mesh.face_properties.push_back(by_corner(texture, "texcoord", mesh.faces));
    if (!is_used(texture) && count(texture) > 0)
      unread_.insert("the \"vt\" lines that no face uses");
    mesh.extras = {".obj", statements_, {}, {}};
    for (const std::string& keyword : kept_) {
      mesh.extras.description += mesh.extras.description.empty() ? "the OBJ lines " : ", ";
      mesh.extras.description += in_quotes(keyword);
    }
    mesh.unread.assign(unread_.begin(), unread_.end());
    return mesh;
  }

 private:
  enum Kind { vertex, texture, normal };
  static constexpr const char* keywords[] = {"v", "vt", "vn"};
  /// Of each kind, from 1; 0 for none.
  using Corner = std::array<std::size_t, 3>;

  struct Use {
    std::size_t index = 0;
    std::size_t line = 0;
  };

  static std::size_t width(Kind kind) { return kind == texture ? 2 : 3; }
  std::size_t count(Kind kind) const { return values_[kind].size() / width(kind); }
  bool is_used(Kind kind) const {
    return std::any_of(corners_.begin(), corners_.end(),
                       [=](const Corner& c) { return c[kind] > 0; });
  }

  void read_statement(const std::string& keyword) {
    const std::size_t size = lines_.words.size();
    if (keyword == "v") return read_vertex();
    if (keyword == "f") return read_face();
    if (keyword == "vn") {
      for (std::size_t d = 1; d <= 3; ++d) values_[normal].push_back(lines_.number(d));
    } else if (keyword == "vt") {
      values_[texture].insert(values_[texture].end(),
                              {lines_.number(1), size > 2 ? lines_.number(2) : 0});
      if (size > 3 && lines_.number(3) != 0) unread_.insert("the texture's third coordinate");
    } else if (keyword == "l" || keyword == "p") {
      std::string indices;
      for (std::size_t k = 1; k < size; ++k) indices += ' ' + std::to_string(corner_in(k)[vertex]);
      keep(keyword, indices);
    } else if (is_one_of(keyword,
                         {"mtllib", "usemtl", "o", "g", "s", "mg", "maplib", "usemap", "lod",
                          "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj"})) {
      keep(keyword, size > 1 ? ' ' + lines_.text(1) : "");
    } else if (is_one_of(keyword,
                         {"vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm",
                          "trim", "hole", "scrv", "sp", "end", "con", "ctech", "stech"})) {
      unread_.insert("the free-form curves and surfaces");
    } else {
      lines_.refuse(in_quotes(lines_.words[0]) + " does not start a line of an OBJ file");
    }
  }

  /// Each goes after the number of faces above it, so that the writer can put it back.
  void keep(const std::string& keyword, const std::string& rest) {
    statements_ += std::to_string(faces_.rows()) + ' ' + keyword + rest + '\n';
    kept_.insert(keyword);
  }

  void read_vertex() {
    const std::size_t row = count(vertex);
    for (std::size_t d = 1; d <= 3; ++d) values_[vertex].push_back(lines_.coordinate(d));
    numbers_.push_back(lines_.line);
    const std::size_t more = lines_.words.size() - 4;
    if (more == 2 || more > 4) {
      lines_.refuse(in_quotes(lines_.text()) +
                    " is not x y z, with a weight or a colour or neither");
    }
    if (more == 1 && lines_.number(4) != 1) unread_.insert("the vertices' weights");
    for (std::size_t c = 0; c < more && more > 1; ++c) colours_.set(row, c, lines_.number(4 + c));
  }

  void read_face() {
    if (lines_.words.size() < 4) lines_.refuse(in_quotes(lines_.text()) + " has too few corners");
    for (std::size_t k = 1; k < lines_.words.size(); ++k) {
      corners_.push_back(corner_in(k));
      faces_.push_back(static_cast<double>(corners_.back()[vertex] - 1));
    }
    faces_.end_row();
  }

  /// v, v/vt, v//vn or v/vt/vn. A negative number counts back from the latest.
  Corner corner_in(std::size_t word) {
    Corner corner{};
    std::string_view rest = lines_.words[word];
    for (const Kind kind : {vertex, texture, normal}) {
      const std::string_view part = rest.substr(0, kind == normal ? npos : rest.find('/'));
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
      if (part.empty() && kind != vertex) continue;
      std::int64_t index = 0;
      const char* end = part.data() + part.size();
      const bool whole = std::from_chars(part.data(), end, index).ptr == end;
      if (index < 0) index += static_cast<std::int64_t>(count(kind)) + 1;
      if (!whole || index <= 0) {
        lines_.refuse(in_quotes(lines_.words[word]) + " is not a vertex; they are numbered from 1");
      }
      corner[kind] = static_cast<std::size_t>(index);
      if (corner[kind] > highest_[kind].index) highest_[kind] = {corner[kind], lines_.line};
    }
    return corner;
  }

  /// A face that lacks the values at any corner gets none.
  Property by_corner(Kind kind, const std::string& name, const Property& faces) const {
    Property list = Property::list(name, float32);
    for (std::size_t face = 0; face < faces.rows(); ++face) {
      const Corner* first = &corners_[faces.start(face)];
      const Corner* end = first + faces.length(face);
      const bool complete = std::all_of(first, end, [=](const Corner& c) { return c[kind] > 0; });
      for (const Corner* corner = first; complete && corner != end; ++corner) {
        for (std::size_t d = 0; d < width(kind); ++d) {
          list.push_back(values_[kind][((*corner)[kind] - 1) * width(kind) + d]);
        }
      }
      list.end_row();
    }
    return list;
  }

  /// They belong to the points, unless a point has two, as on a sharp edge.
  void add_normals(Mesh& mesh) {
    const std::size_t rows = mesh.points.rows();
    if (!is_used(normal) && count(normal) != rows) {
      if (count(normal) > 0) unread_.insert("the \"vn\" lines that no face uses");
      return;
    }
    const auto vector = [&](std::size_t index) { return &values_[normal][3 * (index - 1)]; };
    std::vector<std::size_t> chosen(rows);
    for (std::size_t i = 0; i < corners_.size() && highest_[normal].index > 0; ++i) {
      const std::size_t index = corners_[i][normal];
      std::size_t& earlier = chosen[corners_[i][vertex] - 1];
      if (index == 0 || (earlier != 0 && earlier != index &&
                         !std::equal(vector(index), vector(index) + 3, vector(earlier)))) {
        mesh.face_properties.push_back(by_corner(normal, "normals", mesh.faces));
        return;
      }
      earlier = index;
    }
    mesh.properties = {{"nx"}, {"ny"}, {"nz"}};
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t index = chosen[row] == 0 && count(normal) == rows ? row + 1 : chosen[row];
      for (std::size_t d = 0; d < 3; ++d)
        mesh.properties[d].push_back(index == 0 ? 0 : vector(index)[d]);
    }
  }

  WordLines lines_;
  std::array<std::vector<double>, 3> values_;
  std::array<Use, 3> highest_;
  std::vector<std::size_t> numbers_;
  TextColours colours_;
  Property faces_ = Property::list("vertex_indices", int32);
  std::vector<Corner> corners_;
  std::string statements_;
  std::set<std::string> kept_;
  std::set<std::string> unread_;
};

}  // namespace

Mesh parse_obj(std::string bytes, const std::filesystem::path& path) {
  const std::string text = decode_text(std::move(bytes), path);
  return ObjReader(text, path).read();
}

}  // namespace pairfold::io::detail
