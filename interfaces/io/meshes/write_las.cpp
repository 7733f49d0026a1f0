#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "las.hpp"
#include "mesh_formats.hpp"

#include <cmath>
#include <limits>
#include <map>

namespace pairfold::io::detail {
namespace {

using Rows = std::vector<std::size_t>;

/// Version 1.2, which all programs read, in the shortest format that has the mesh's fields.
std::string new_las_header(const Mesh& mesh) {
  const bool timed = find_property(mesh.properties, "gps_time") != nullptr;
  const bool coloured = find_property(mesh.properties, "red") != nullptr;
  std::string head(las::shortest_header, '\0');
  head.replace(0, 4, "LASF");
  head.replace(las::version, 2, "\1\2");
  uint16.encode(las::shortest_header, &head[las::header_size]);
  uint32.encode(las::shortest_header, &head[las::points_start]);
  uint8.encode((timed ? 1 : 0) + (coloured ? 2 : 0), &head[las::point_format]);
  uint16.encode(20 + (timed ? 8 : 0) + (coloured ? 6 : 0), &head[las::record_length]);
  for (std::size_t d = 0; d < 3; ++d) float64.encode(1, &head[las::scales + 8 * d]);
  return head;
}

/// The scale and offset stay as the file had them for as long as the points fit 32 bits.
void put_las_axis(MeshOutput& out, const LasHeader& header, const Rows& rows, std::size_t d) {
  const Table& points = out.mesh.points;
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const std::size_t row : rows) {
    low = std::min(low, points(row, d));
    high = std::max(high, points(row, d));
  }
  double scale = header.scales[d];
  double offset = header.offsets[d];
  const auto steps = [&](double value) { return std::round((value - offset) / scale); };
  const auto fits = [&] { return int32.holds(steps(low)) && int32.holds(steps(high)); };
  const bool is_new = out.extras().head.empty();
  // A whole number of steps keeps the grid where it was.
  if (!is_new && !fits()) offset += scale * steps(low / 2 + high / 2);
  if (is_new || !fits()) {
    scale = high > low ? std::pow(10, std::ceil(std::log10(high / 2e9 - low / 2e9))) : 1;
    offset = low / 2 + high / 2;
    if (!std::isnormal(scale) || !fits())
      fail(out.path, "the coordinates are beyond the range of LAS");
    if (!is_new) {
      out.notes.push_back(std::string("has ") + "xyz"[d] + " in steps of " + format_number(scale) +
                          ", since the points no longer fit those of " +
                          format_number(header.scales[d]));
    }
  }
  float64.encode(scale, &out.bytes[las::scales + 8 * d]);
  float64.encode(offset, &out.bytes[las::offsets + 8 * d]);
  float64.encode(steps(high) * scale + offset, &out.bytes[las::bounds + 16 * d]);
  float64.encode(steps(low) * scale + offset, &out.bytes[las::bounds + 16 * d + 8]);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    int32.encode(steps(points(rows[i], d)),
                 &out.bytes[header.points_start + i * header.record_length + 4 * d]);
  }
}

/// Returns false, and writes nothing, unless the field holds all the values.
bool put_las_field(MeshOutput& out, const LasHeader& header, const Rows& rows,
                   const LasField& field, const Property& values) {
  const auto fits = [&](std::size_t row) {
    return field.type.holds(values[row]) && (field.bits == 0 || values[row] < (1 << field.bits));
  };
  const bool same = field.bits == 0 && field.type == values.type;
  if (!same && !std::all_of(rows.begin(), rows.end(), fits)) return false;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    char* place = &out.bytes[header.points_start + i * header.record_length + field.offset];
    if (same) {
      values.bytes_in(rows[i]).copy(place, field.type.bytes);
    } else {
      const double beside = field.bits == 0 ? 0 : uint8.decode(place);
      field.type.encode(beside + values[rows[i]] * (1 << field.shift), place);
    }
  }
  return true;
}

/// The colours in LAS's 16 bits, unless they have those already or the records have no place.
Properties las_colours(MeshOutput& out, const LasHeader& header) {
  const Property* red = find_property(out.mesh.properties, "red");
  const auto is_red = [](const LasField& field) { return field.name == "red"; };
  if (red == nullptr || red->type == uint16 ||
      std::none_of(header.fields.begin(), header.fields.end(), is_red)) {
    return {};
  }
  const Colours colours = out.colours_in_bits(out.mesh.properties, 16, 3);
  Properties channels;
  for (const Property* channel : colours.channels) channels.push_back({channel->name, uint16});
  for (std::size_t i = 0; i < colours.values.size(); ++i)
    channels[i % 3].push_back(colours.values[i]);
  return channels;
}

void put_las_counts(MeshOutput& out, const LasHeader& header, const Rows& rows) {
  std::array<double, 16> counts{};  // of all points, and then of each return
  for (std::size_t at = header.points_start + 14; at < out.bytes.size();
       at += header.record_length) {
    ++counts[out.bytes[at] & (header.point_format < 6 ? 7 : 15)];
  }
  counts[0] = static_cast<double>(rows.size());
  const bool legacy = header.point_format < 6 || header.minor_version < 4;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    if (k <= 5) uint32.encode(legacy ? counts[k] : 0, &out.bytes[las::legacy_count + 4 * k]);
    if (header.minor_version == 4) uint64.encode(counts[k], &out.bytes[las::count + 8 * k]);
  }
  // What follows the points moves with their end.
  const double shift = (counts[0] - header.count) * static_cast<double>(header.record_length);
  for (const auto& [field, version] :
       {std::pair{las::waveforms_start, 3}, {las::extended_records_start, 4}}) {
    if (header.minor_version < version || header.points_start < field + 8) continue;
    const double start = uint64.decode(&out.bytes[field]);
    if (start > 0 && uint64.holds(start + shift)) uint64.encode(start + shift, &out.bytes[field]);
  }
}

}  // namespace

void format_las(MeshOutput& out) {
  const Mesh& mesh = out.mesh;
  Rows rows;
  for (std::size_t row = 0; row < mesh.points.rows(); ++row) {
    const auto is_number = [&](std::size_t d) { return !std::isnan(mesh.points(row, d)); };
    if (is_number(0) && is_number(1) && is_number(2)) rows.push_back(row);
  }
  if (rows.empty()) fail(out.path, "LAS cannot hold NaN, and there are no other points");
  if (const std::size_t holes = mesh.points.rows() - rows.size()) {
    out.notes.push_back("leaves out " + counted(holes, "row") + " of NaN");
  }

  out.bytes = out.extras().head.empty() ? new_las_header(mesh) : out.extras().head;
  const LasHeader header = parse_las_header(out.bytes, out.path);
  out.bytes.resize(header.points_start + rows.size() * header.record_length);
  for (std::size_t d = 0; d < 3; ++d) put_las_axis(out, header, rows, d);

  const Properties colours = las_colours(out, header);
  std::map<std::string, const Property*> named;
  for (const Properties* some : {&colours, &mesh.properties}) {
    for (const Property& property : *some) {
      if (!property.is_list()) named.emplace(lower_case(property.name), &property);
    }
  }
  for (const LasField& field : header.fields) {
    const auto found = named.find(field.name);
    if (found != named.end() && put_las_field(out, header, rows, field, *found->second)) {
      out.hold({found->second});
    }
  }
  put_las_counts(out, header, rows);
  out.bytes += out.extras().tail;
}

}  // namespace pairfold::io::detail
