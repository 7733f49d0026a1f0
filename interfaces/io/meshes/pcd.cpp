// The Point Cloud Library's format, up to version 0.7.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/normals.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "mesh_formats.hpp"
#include "word_lines.hpp"

#include <lzf.h>

#include <map>

namespace pairfold::io::detail {
namespace {

struct PcdField {
  Property values;
  std::size_t count = 1;

  std::size_t bytes() const { return count * values.type.bytes; }
};

struct PcdHeader {
  std::vector<PcdField> fields;
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t points = 0;
  std::string viewpoint = "0 0 0 1 0 0 0";
  std::string data = {};
};

char pcd_letter(NumberType type) {
  using Kind = NumberType::Kind;
  return type.kind == Kind::real ? 'F' : type.kind == Kind::signed_integer ? 'I' : 'U';
}

using PcdEntries = std::map<std::string, WordLines>;

PcdEntries read_entries(WordLines& lines) {
  PcdEntries entries;
  while (entries.count("data") == 0) {
    if (!lines.next()) fail(lines.path, "the file is truncated: it ends before \"DATA\"");
    const std::string key = lower_case(lines.words[0]);
    if (!is_one_of(key, {"version", "fields", "columns", "size", "type", "count", "width", "height",
                         "viewpoint", "points", "data"})) {
      lines.refuse(in_quotes(lines.words[0]) + " does not belong in a PCD header");
    }
    if (!entries.emplace(key == "columns" ? "fields" : key, lines).second) {
      lines.refuse(in_quotes(lines.words[0]) + " is given twice");
    }
  }
  return entries;
}

const WordLines* find_entry(const PcdEntries& entries, const std::string& key) {
  const auto found = entries.find(key);
  return found == entries.end() ? nullptr : &found->second;
}

std::vector<PcdField> fields_in(const PcdEntries& entries, const std::filesystem::path& path) {
  const WordLines* names = find_entry(entries, "fields");
  const WordLines* sizes = find_entry(entries, "size");
  const WordLines* types = find_entry(entries, "type");
  const WordLines* counts = find_entry(entries, "count");
  if (names == nullptr) fail(path, "the header has no \"FIELDS\"");
  for (const WordLines* entry : {sizes, types, counts}) {
    if (entry == nullptr || entry->words.size() == names->words.size()) continue;
    entry->refuse("expected a value for each of the " + counted(names->words.size() - 1, "field"));
  }
  std::vector<PcdField> fields;
  for (std::size_t k = 1; k < names->words.size(); ++k) {
    const std::string name(names->words[k]);
    const std::string letter = types != nullptr ? lower_case(types->words[k]) : "f";
    const std::size_t size = sizes != nullptr ? sizes->count(k) : 4;
    const std::size_t count = counts != nullptr ? counts->count(k) : 1;
    const auto* type = std::find_if(std::begin(number_types), std::end(number_types), [&](auto t) {
      return t.bytes == size && lower_case(std::string(1, pcd_letter(t))) == letter;
    });
    if (type == std::end(number_types) || count == 0 || count > max_line_bytes) {
      fail(path, "the field " + in_quotes(name) + " has no valid SIZE, TYPE and COUNT");
    }
    fields.push_back({count == 1 ? Property{name, *type} : Property::list(name, *type), count});
  }
  return fields;
}

PcdHeader parse_pcd_header(WordLines& lines) {
  const PcdEntries entries = read_entries(lines);
  const auto count = [&](const std::string& key, std::size_t otherwise) {
    const WordLines* entry = find_entry(entries, key);
    if (entry == nullptr) return otherwise;
    if (entry->count(1) <= max_values / 3) return entry->count(1);
    entry->refuse("the points are over the limit of " + counted(max_values, "value"));
  };
  PcdHeader header{fields_in(entries, lines.path)};
  header.height = count("height", 1);
  header.width = count("width", count("points", 0));
  header.points = count("points", header.width * header.height);
  if (header.points != header.width * header.height) {
    fail(lines.path, "\"POINTS\" is not \"WIDTH\" times \"HEIGHT\"");
  }
  if (header.points == 0) fail(lines.path, "there are no points");
  if (const WordLines* entry = find_entry(entries, "viewpoint")) {
    header.viewpoint = format_number(entry->number(1), 15);
    for (std::size_t k = 2; k <= 7; ++k)
      header.viewpoint += ' ' + format_number(entry->number(k), 15);
  }
  header.data = lower_case(lines.text(1));
  return header;
}

[[noreturn]] void refuse_short_pcd(const std::filesystem::path& path, std::size_t whole,
                                   const PcdHeader& header) {
  fail(path, "the file is truncated: it ends in point " + std::to_string(whole + 1) + " of " +
                 std::to_string(header.points));
}

bool is_packed_colour(const PcdField& field) {
  return is_one_of(field.values.name, {"rgb", "rgba"}) && field.count == 1 && field.bytes() == 4;
}

std::vector<std::size_t> read_ascii_points(WordLines& lines, PcdHeader& header) {
  std::size_t width = 0;
  for (const PcdField& field : header.fields) width += field.count;
  std::vector<std::size_t> numbers;
  while (lines.next()) {
    if (numbers.size() == header.points)
      lines.refuse("there is more data than the header announces");
    if (lines.words.size() != width) {
      lines.refuse(counted(lines.words.size(), "value") + ", but the header gives a point " +
                   std::to_string(width));
    }
    std::size_t word = 0;
    for (PcdField& field : header.fields) {
      Property& values = field.values;
      // PCL has written a packed colour as an integer even under the type F.
      if (is_packed_colour(field) && uint32.holds(lines.number(word))) {
        values.bytes.append(4, '\0');
        uint32.encode(lines.number(word++), &values.bytes[values.bytes.size() - 4]);
        continue;
      }
      for (std::size_t i = 0; i < field.count; ++i) lines.copy(word++, values);
      values.end_row();
    }
    numbers.push_back(lines.line);
  }
  if (numbers.size() < header.points) refuse_short_pcd(lines.path, numbers.size(), header);
  return numbers;
}

/// Takes the block from the front of `data`.
std::string decompress(std::string_view& data, std::size_t expected,
                       const std::filesystem::path& path) {
  const auto size_at = [&](std::size_t at) {
    return static_cast<unsigned>(uint32.decode(&data[at]));
  };
  if (data.size() < 8 || size_at(0) > data.size() - 8) {
    fail(path, "the file is truncated: it ends in the compressed points");
  }
  const unsigned packed = size_at(0);
  const unsigned size = size_at(4);
  constexpr std::size_t most_expansion = 88;  // LZF's three bytes stand for up to 264.
  if (size != expected || size > most_expansion * packed) {
    fail(path, "the size of the compressed points does not fit the header");
  }
  std::string bytes(size, '\0');
  if (lzf_decompress(&data[8], packed, bytes.data(), size) != size) {
    fail(path, "the compressed points are damaged");
  }
  data.remove_prefix(8 + std::size_t{packed});
  return bytes;
}

void read_binary_points(std::string_view data, PcdHeader& header,
                        const std::filesystem::path& path) {
  std::size_t record = 0;
  for (const PcdField& field : header.fields) record += field.bytes();
  if (record > max_file_bytes) fail(path, "a point is larger than any file");
  // Compressed data has one field of all the points, and then the next.
  const bool by_field = header.data == "binary_compressed";
  const std::string unpacked = by_field ? decompress(data, record * header.points, path) : "";
  const std::string_view points = by_field ? unpacked : data;
  if (points.size() / record < header.points)
    refuse_short_pcd(path, points.size() / record, header);
  // PCL pads some files with zeros.
  if (data.find_first_not_of(std::string_view("\0\r\n", 3),
                             by_field ? 0 : record * header.points) != npos) {
    fail(path, "there is more data than the header announces");
  }
  std::size_t offset = 0;
  for (PcdField& field : header.fields) {
    for (std::size_t row = 0; row < header.points; ++row) {
      const std::size_t at =
          by_field ? offset * header.points + row * field.bytes() : row * record + offset;
      field.values.bytes += points.substr(at, field.bytes());
      field.values.end_row();
    }
    offset += field.bytes();
  }
}

void unpack_colours(const Property& packed, Properties& properties) {
  constexpr std::pair<const char*, std::size_t> places[] = {
      {"red", 2}, {"green", 1}, {"blue", 0}, {"alpha", 3}};
  for (std::size_t c = 0; c < packed.name.size(); ++c) {
    Property channel{places[c].first, uint8};
    for (std::size_t at = places[c].second; at < packed.bytes.size(); at += 4) {
      channel.bytes += packed.bytes[at];
    }
    properties.push_back(std::move(channel));
  }
}

Property packed_colours(const Colours& colours) {
  const std::size_t channels = colours.channels.size();
  // PCL's point types declare rgb as a float, and rgba as an integer.
  Property packed{channels == 3 ? "rgb" : "rgba", channels == 3 ? float32 : uint32};
  for (std::size_t i = 0; i < colours.values.size(); i += channels) {
    const double* rgba = &colours.values[i];
    for (const double value : {rgba[2], rgba[1], rgba[0], channels == 3 ? 0 : rgba[3]}) {
      packed.bytes += static_cast<char>(static_cast<int>(value));
    }
  }
  return packed;
}

std::vector<std::size_t> coordinate_fields(const Properties& properties,
                                           const std::filesystem::path& path) {
  std::vector<std::size_t> axes;
  for (const std::string& name : coordinate_names(3)) {
    const auto found = std::find_if(properties.begin(), properties.end(), [&](const auto& one) {
      return !one.is_list() && lower_case(one.name) == name;
    });
    if (found != properties.end()) axes.push_back(found - properties.begin());
    if (found == properties.end() && name != "z") fail(path, "the points have no field " + name);
  }
  return axes;
}

/// The lines from WIDTH to VIEWPOINT. A cloud stays organised while it keeps its number of points.
std::string pcd_layout(const MeshOutput& out) {
  const std::string points = std::to_string(out.mesh.points.rows());
  if (out.extras().tail == points) return out.extras().head;
  return "WIDTH " + points + "\nHEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\n";
}

}  // namespace

Mesh parse_pcd(std::string bytes, const std::filesystem::path& path) {
  if (has_utf16_mark(bytes)) bytes = decode_text(std::move(bytes), path);
  WordLines lines(bytes, path, true);
  PcdHeader header = parse_pcd_header(lines);
  std::vector<std::size_t> numbers;
  if (header.data == "ascii") {
    for (PcdField& field : header.fields) {
      if (is_one_of(lower_case(field.values.name), {"x", "y", "z"})) field.values.type = float64;
    }
    const std::string text = decode_text(std::string(lines.rest), path);
    lines.rest = text;
    numbers = read_ascii_points(lines, header);
  } else if (is_one_of(header.data, {"binary", "binary_compressed"})) {
    if (header.fields.empty()) fail(path, "the points have no field x");
    read_binary_points(lines.rest, header, path);
  } else {
    lines.refuse("expected \"DATA\" and ascii, binary or binary_compressed");
  }

  Properties properties;
  for (PcdField& field : header.fields) {
    if (is_packed_colour(field)) {
      unpack_colours(field.values, properties);
    } else if (field.values.name != "_") {  // padding
      properties.push_back(std::move(field.values));
    }
  }
  Mesh mesh{take_points(properties, coordinate_fields(properties, path), path, std::move(numbers))};
  mesh.properties = std::move(properties);
  const bool has_viewpoint = header.viewpoint != PcdHeader().viewpoint;
  mesh.extras = {".pcd",
                 "WIDTH " + std::to_string(header.width) + "\nHEIGHT " +
                     std::to_string(header.height) + "\nVIEWPOINT " + header.viewpoint + '\n',
                 std::to_string(header.points),
                 header.height > 1 ? "the cloud's width and height" : ""};
  if (has_viewpoint)
    mesh.extras.description += header.height > 1 ? ", and its viewpoint" : "the viewpoint";
  return mesh;
}

void format_pcd(MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  // PCL's point types take only floats, for coordinates and normals alike.
  Properties made = coordinates_as(mesh.points, out.fits_float() ? float32 : float64);
  const auto normals = normal_axes(mesh.properties, 3);
  for (std::size_t d = 0; d < normals.size(); ++d) {
    made.push_back({"normal_" + coordinate_names(3)[d], float32});
    for (std::size_t row = 0; row < mesh.points.rows(); ++row)
      made.back().push_back((*normals[d])[row]);
  }
  out.hold(normals);
  if (const Colours colours = out.colours_in_bits(mesh.properties, 8, 4);
      !colours.channels.empty()) {
    made.push_back(packed_colours(colours));
  }
  std::vector<const Property*> fields = pointers_to(made);
  for (const Property& property : mesh.properties) {
    const bool even =
        property.size() > 0 && property.size() == property.longest() * property.rows();
    if (even && out.held.insert(&property).second) fields.push_back(&property);
  }

  std::string names = "FIELDS";
  std::string sizes = "SIZE";
  std::string types = "TYPE";
  std::string counts = "COUNT";
  for (const Property* field : fields) {
    names += ' ' + as_word(field->name);
    sizes += ' ' + std::to_string(field->type.bytes);
    types += {' ', pcd_letter(field->type)};
    counts += ' ' + std::to_string(field->length(0));
  }
  out.bytes = "# .PCD v0.7\nVERSION 0.7\n" + names + '\n' + sizes + '\n' + types + '\n' + counts +
              '\n' + pcd_layout(out) + "POINTS " + std::to_string(mesh.points.rows()) +
              "\nDATA binary\n";
  for (std::size_t row = 0; row < mesh.points.rows(); ++row) {
    for (const Property* field : fields) out.bytes += field->bytes_in(row);
  }
}

}  // namespace pairfold::io::detail
