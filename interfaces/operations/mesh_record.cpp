#include "mesh_record.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/colours.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/normals.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <set>

#include "arguments.hpp"
#include "arrays.hpp"

namespace pairfold::operations {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// Row-major, with NaN after the end of a short list.
std::vector<double> padded_rows(const io::Property& property, std::size_t width) {
  if (property.rows() * width > io::max_values) {
    throw Error("pairfold: the lists " + io::in_quotes(property.name) + " are over the limit of " +
                io::counted(io::max_values, "value"));
  }
  std::vector<double> values(property.rows() * width, no_value);
  for (std::size_t row = 0; row < property.rows(); ++row) {
    for (std::size_t k = 0; k < property.length(row); ++k) {
      values[row * width + k] = property[property.start(row) + k];
    }
  }
  return values;
}

Array faces_array(const io::Property& faces, Language language) {
  const std::size_t width = std::max<std::size_t>(faces.longest(), 1);
  std::vector<double> corners = padded_rows(faces, width);
  if (language == Language::matlab) {
    for (double& corner : corners) ++corner;
    return rows_of(std::move(corners), width);
  }
  std::vector<std::int64_t> whole(corners.size());
  std::transform(corners.begin(), corners.end(), whole.begin(), [](double corner) {
    return std::isnan(corner) ? -1 : static_cast<std::int64_t>(corner);
  });
  return array_of(std::move(whole), view_of_rows(corners, width).extents);
}

Record property_record(const io::Property& property, std::vector<std::string>& unread) {
  const std::size_t width = std::max<std::size_t>(property.longest(), 1);
  std::vector<double> values = padded_rows(property, width);
  const auto is_rounded = [](double value) { return std::abs(value) > 0x1p53; };
  const bool rounded = property.type.kind != io::NumberType::Kind::real &&
                       std::any_of(values.begin(), values.end(), is_rounded);
  if (rounded) unread.push_back("the last digits of " + io::in_quotes(property.name));
  const bool real = property.type.kind == io::NumberType::Kind::real;
  const bool in_doubles = rounded || (!real && values.size() > property.size());
  return {{"name", property.name},
          {"type", (in_doubles ? io::float64 : property.type).name()},
          {"values",
           property.is_list() ? rows_of(std::move(values), width) : array_of(std::move(values))}};
}

/// A front end may change what is not valid in its own encoding of text.
Array bytes_array(const std::string& bytes) {
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  return array_of(std::vector<std::int16_t>(first, first + bytes.size()));
}

std::string bytes_in(Arguments& given, const std::string& name) {
  std::string bytes;
  for (const double value : given.numbers(name)) {
    if (!io::uint8.holds(value)) given.refuse(name, "must be as it was read");
    bytes += static_cast<char>(static_cast<int>(value));
  }
  return bytes;
}

struct Matrix {
  std::vector<double> values;
  std::size_t columns;
};

/// A row for each of `rows` things. A vector is a column.
Matrix matrix_in(Arguments& given, const std::string& name, std::size_t rows, const char* thing) {
  const Array& array = given.array(name);
  given.require_real_on_host(name, array);
  const auto count = static_cast<std::int64_t>(rows);
  if (array.extents.empty() || array.extents.size() > 2 || array.extents[0] != count) {
    given.refuse(name, "is " + shape_text(array) + " but must have a row for each of the " +
                           io::counted(rows, thing));
  }
  return {doubles_of(array),
          static_cast<std::size_t>(array.extents.size() == 2 ? array.extents[1] : 1)};
}

io::Table points_in(Arguments& given) {
  const Array array = given.array("points", 2);
  if (array.size() == 0) given.refuse("points", "is empty");
  const std::int64_t columns = array.extents[1];
  std::vector<double> values = given.rows("points", columns);
  const auto found =
      std::find_if(values.begin(), values.end(), [](double x) { return std::isinf(x); });
  if (found != values.end()) {
    given.refuse_row("points", (found - values.begin()) / columns, "a coordinate is infinite");
  }
  return {io::coordinate_names(columns), std::move(values)};
}

void read_faces(Arguments& given, io::Mesh& mesh) {
  const Array array = given.array("faces", 2);
  const std::vector<double> corners = given.rows("faces", array.extents[1]);
  const std::size_t first = given.language() == Language::matlab ? 1 : 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double row = corners[i] - static_cast<double>(first);
    const bool is_padding = first == 1 ? std::isnan(row) : row == -1;
    if (!is_padding && !(io::uint32.holds(row) && row < static_cast<double>(mesh.points.rows()))) {
      given.refuse("faces", "has " + io::format_number(corners[i]) +
                                ", but the points are numbered from " + std::to_string(first) +
                                " to " + std::to_string(mesh.points.rows() - 1 + first));
    }
    if (!is_padding) mesh.faces.push_back(row);
    if ((i + 1) % array.extents[1] == 0) mesh.faces.end_row();
  }
}

void read_normals_and_colours(Arguments& given, io::Mesh& mesh) {
  const std::size_t dimensions = mesh.points.columns();
  if (given.has("normals")) {
    const Matrix normals = matrix_in(given, "normals", mesh.points.rows(), "point");
    if (normals.columns != dimensions || dimensions < 2 || dimensions > 3) {
      given.refuse("normals", "must have as many columns as the points, and those 2 or 3");
    }
    for (const std::string& axis : mesh.points.names()) mesh.properties.push_back({'n' + axis});
    for (std::size_t i = 0; i < normals.values.size(); ++i) {
      mesh.properties[i % dimensions].push_back(normals.values[i]);
    }
  }
  if (given.has("colours")) {
    const Matrix colours = matrix_in(given, "colours", mesh.points.rows(), "point");
    const auto is_outside = [](double value) { return value < 0 || value >= 2; };
    if (colours.columns < 3 || colours.columns > 4 ||
        std::any_of(colours.values.begin(), colours.values.end(), is_outside)) {
      given.refuse("colours", "must have 3 or 4 columns of values from 0 to 1");
    }
    io::add_colours(mesh.properties, colours.values, colours.columns);
  }
}

io::Property property_in(Arguments& given, std::size_t rows, bool of_faces) {
  io::Property property{given.text("name")};
  const std::string type = given.has("type") ? given.text("type") : "";
  for (const io::NumberType known : io::number_types) {
    if (known.name() == type) property.type = known;
  }
  const auto [values, columns] = matrix_in(given, "values", rows, of_faces ? "face" : "point");
  if (columns != 1) property.starts = {0};
  for (std::size_t row = 0; row < rows; ++row) {
    const double* first = values.data() + row * columns;
    std::size_t length = columns;
    // A face's list is as long as its corners need.
    while (of_faces && columns > 1 && length > 0 && std::isnan(first[length - 1])) --length;
    for (std::size_t k = 0; k < length; ++k) property.push_back(first[k]);
    property.end_row();
  }
  return property;
}

void read_properties(Arguments& given, bool of_faces, io::Mesh& mesh) {
  const std::string name = of_faces ? "face_properties" : "properties";
  if (!given.has(name)) return;
  io::Properties& properties = of_faces ? mesh.face_properties : mesh.properties;
  std::set<std::string> taken{"", mesh.faces.name};
  if (!of_faces) taken.insert(mesh.points.names().begin(), mesh.points.names().end());
  for (const io::Property& property : properties) taken.insert(property.name);
  for (Arguments* one : given.records(name)) {
    properties.push_back(
        property_in(*one, of_faces ? mesh.faces.rows() : mesh.points.rows(), of_faces));
    if (taken.insert(properties.back().name).second) continue;
    given.refuse(name, "needs another name than " + io::in_quotes(properties.back().name));
  }
}

}  // namespace

Record record_of(const io::Mesh& mesh, Language language) {
  const std::size_t dimensions = mesh.points.columns();
  Record record{{"points", rows_of(mesh.points.values(), dimensions)}};
  if (mesh.faces.rows() > 0) record.push_back({"faces", faces_array(mesh.faces, language)});

  const auto axes = io::normal_axes(mesh.properties, dimensions);
  if (!axes.empty()) {
    std::vector<double> normals(mesh.points.values().size());
    for (std::size_t i = 0; i < normals.size(); ++i)
      normals[i] = (*axes[i % dimensions])[i / dimensions];
    record.push_back({"normals", rows_of(std::move(normals), dimensions)});
  }
  io::Colours colours = io::colours_in(mesh.properties);
  if (!colours.channels.empty()) {
    record.push_back({"colours", rows_of(std::move(colours.values), colours.channels.size())});
  }

  std::set<const io::Property*> given(axes.begin(), axes.end());
  given.insert(colours.channels.begin(), colours.channels.end());
  std::vector<std::string> unread = mesh.unread;
  const auto add = [&](const char* name, const io::Properties& properties) {
    std::vector<Record> records;
    for (const io::Property& property : properties) {
      if (given.count(&property) == 0) records.push_back(property_record(property, unread));
    }
    if (!records.empty()) record.push_back({name, std::move(records)});
  };
  add("properties", mesh.properties);
  add("face_properties", mesh.face_properties);

  Record extras{{"format", mesh.extras.format},
                {"head", bytes_array(mesh.extras.head)},
                {"tail", bytes_array(mesh.extras.tail)},
                {"description", mesh.extras.description}};
  if (!unread.empty()) extras.push_back({"unread", std::move(unread)});
  record.push_back({"extras", std::vector<Record>{std::move(extras)}});
  return record;
}

io::Mesh mesh_in(Arguments& given) {
  io::Mesh mesh{points_in(given)};
  if (given.has("faces")) read_faces(given, mesh);
  read_normals_and_colours(given, mesh);
  read_properties(given, false, mesh);
  read_properties(given, true, mesh);
  if (given.has("extras")) {
    Arguments& extras = given.record("extras");
    mesh.extras = {extras.text("format"), bytes_in(extras, "head"), bytes_in(extras, "tail"),
                   extras.text("description")};
    if (extras.has("unread")) mesh.unread = extras.texts("unread");
  }
  return mesh;
}

}  // namespace pairfold::operations
