// Geomview's Object File Format, as text.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/normals.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "word_lines.hpp"

namespace pairfold::io::detail {
namespace {

struct OffHeader {
  bool texture = false;
  bool normals = false;
  std::size_t vertices = 0;
  std::size_t faces = 0;
};

OffHeader parse_off_header(WordLines& lines) {
  OffHeader header;
  if (!lines.next()) fail(lines.path, "there are no vertices");
  const std::string first = lower_case(lines.words[0]);
  // The keyword is optional.
  if (!is_whole_number(first)) {
    const std::size_t stem = first.find("off");
    if (stem == npos) lines.refuse("this is not an OFF file: it does not start with \"OFF\"");
    const std::string prefix = first.substr(0, stem);
    if (!is_one_of(prefix, {"", "c", "n", "cn", "nc", "st", "stc", "stn", "stcn"})) {
      lines.refuse(in_quotes(lines.words[0]) + " is not read; only OFF in 3 dimensions is");
    }
    header.texture = starts_with(prefix, "st");
    header.normals = prefix.find('n') != npos;
    // In ModelNet's files the first count follows the keyword without a space.
    lines.words[0].remove_prefix(stem + 3);
    if (lines.words[0].empty()) lines.words.erase(lines.words.begin());
    if (lower_case(lines.text()) == "binary")
      lines.refuse("binary OFF is not read; save it as text");
    if (lines.words.empty() && !lines.next()) {
      fail(lines.path, "the file is truncated: it ends before the counts");
    }
  }
  header.vertices = lines.count(0);
  header.faces = lines.count(1);
  return header;
}

void next_off_record(WordLines& lines, const char* kind, std::size_t row, std::size_t count) {
  if (lines.next()) return;
  fail(lines.path, "the file is truncated: it ends before " + std::string(kind) + ' ' +
                       std::to_string(row + 1) + " of " + std::to_string(count));
}

/// Between `first` and `end` is a colour, a place in a map of colours, or nothing.
void read_off_colour(const WordLines& lines, std::size_t first, std::size_t end, std::size_t row,
                     TextColours& colours, bool& has_map) {
  const std::size_t count = end - first;
  if (end < first || count == 2 || count > 4) {
    lines.refuse(in_quotes(lines.text()) + " has too " + (end < first ? "few" : "many") +
                 " values");
  }
  has_map = has_map || count == 1;
  for (std::size_t c = 0; c < count && count > 1; ++c) colours.set(row, c, lines.number(first + c));
}

void print_off_colour(MeshOutput& out, const Colours& colours, std::size_t row) {
  const std::size_t count = colours.channels.size();
  for (std::size_t c = 0; c < count; ++c) out.print(colours.values[row * count + c]);
}

}  // namespace

Mesh parse_off(std::string bytes, const std::filesystem::path& path) {
  if (bytes.rfind("BINARY", 16) == npos) bytes = decode_text(std::move(bytes), path);
  WordLines lines(bytes, path, true);
  const OffHeader header = parse_off_header(lines);

  std::vector<double> coordinates;
  std::vector<std::size_t> numbers;
  Properties properties;
  if (header.normals) properties = {{"nx"}, {"ny"}, {"nz"}};
  if (header.texture) properties.insert(properties.end(), {Property{"s"}, Property{"t"}});
  const std::size_t before = header.normals ? 6 : 3;
  const std::size_t after = header.texture ? 2 : 0;
  TextColours colours;
  bool has_map = false;
  for (std::size_t row = 0; row < header.vertices; ++row) {
    next_off_record(lines, "vertex", row, header.vertices);
    for (std::size_t d = 0; d < 3; ++d) coordinates.push_back(lines.coordinate(d));
    const std::size_t end = lines.words.size() - after;
    read_off_colour(lines, before, end, row, colours, has_map);
    for (std::size_t k = 0; k < properties.size(); ++k) {
      lines.copy(3 + k < before ? 3 + k : end + 3 + k - before, properties[k]);
    }
    numbers.push_back(lines.line);
  }
  colours.add_to(properties, header.vertices);
  Mesh mesh{points_from(std::move(coordinates), 3, path, std::move(numbers)),
            std::move(properties)};

  TextColours face_colours;
  for (std::size_t face = 0; face < header.faces; ++face) {
    next_off_record(lines, "face", face, header.faces);
    const std::size_t corners = lines.count(0);
    for (std::size_t k = 0; k < corners; ++k) lines.copy(k + 1, mesh.faces);
    mesh.faces.end_row();
    read_off_colour(lines, corners + 1, lines.words.size(), face, face_colours, has_map);
  }
  face_colours.add_to(mesh.face_properties, header.faces);
  if (lines.next()) lines.refuse("there is more data than the header announces");
  if (has_map) mesh.unread.emplace_back("the places in a map of colours");
  return mesh;
}

void format_off(MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  const auto normals = normal_axes(mesh.properties, 3);
  const Colours colours = out.colours_in_bits(mesh.properties, 8, 4);
  const Colours face_colours = out.colours_in_bits(mesh.face_properties, 8, 4);
  std::vector<const Property*> texture{find_property(mesh.properties, "s"),
                                       find_property(mesh.properties, "t")};
  if (texture[0] == nullptr || texture[1] == nullptr) texture.clear();
  out.hold(normals);
  out.hold(texture);
  out.hold({&mesh.faces});

  out.bytes = std::string(texture.empty() ? "" : "ST") + (colours.channels.empty() ? "" : "C") +
              (normals.empty() ? "" : "N") + "OFF\n" + std::to_string(mesh.points.rows()) + ' ' +
              std::to_string(mesh.faces.rows()) + " 0\n";
  for (std::size_t row = 0; row < mesh.points.rows(); ++row) {
    out.print_point(row);
    for (const Property* axis : normals) out.print(*axis, row);
    print_off_colour(out, colours, row);
    for (const Property* axis : texture) out.print(*axis, row);
    out.bytes += '\n';
  }
  for (std::size_t face = 0; face < mesh.faces.rows(); ++face) {
    out.bytes += std::to_string(mesh.faces.length(face));
    for (std::size_t i = mesh.faces.start(face); i < mesh.faces.start(face + 1); ++i) {
      out.print(mesh.faces, i);
    }
    print_off_colour(out, face_colours, face);
    out.bytes += '\n';
  }
}

}  // namespace pairfold::io::detail
