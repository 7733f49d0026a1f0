#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "las.hpp"
#include "mesh_formats.hpp"

#include <cmath>

namespace pairfold::io::detail {
namespace {

/// Adds the fields of a point format, under the names that laspy gives them, and returns their end.
std::size_t add_las_fields(int format, std::vector<LasField>& fields) {
  std::size_t end = 12;
  const auto add = [&](NumberType type, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      fields.push_back({name, end, type});
      end += type.bytes;
    }
  };
  const auto add_byte = [&](std::initializer_list<std::pair<const char*, int>> parts) {
    int shift = 0;
    for (const auto& [name, bits] : parts) {
      fields.push_back({name, end, uint8, bits, shift});
      shift += bits;
    }
    ++end;
  };
  const auto is_among = [=](std::initializer_list<int> formats) {
    return std::find(formats.begin(), formats.end(), format) != formats.end();
  };
  add(uint16, {"intensity"});
  if (format < 6) {
    add_byte({{"return_number", 3},
              {"number_of_returns", 3},
              {"scan_direction_flag", 1},
              {"edge_of_flight_line", 1}});
    add_byte({{"classification", 5}, {"synthetic", 1}, {"key_point", 1}, {"withheld", 1}});
    add(int8, {"scan_angle_rank"});
    add(uint8, {"user_data"});
  } else {
    add_byte({{"return_number", 4}, {"number_of_returns", 4}});
    add_byte({{"synthetic", 1},
              {"key_point", 1},
              {"withheld", 1},
              {"overlap", 1},
              {"scanner_channel", 2},
              {"scan_direction_flag", 1},
              {"edge_of_flight_line", 1}});
    add(uint8, {"classification", "user_data"});
    add(int16, {"scan_angle"});
  }
  add(uint16, {"point_source_id"});
  if (!is_among({0, 2})) add(float64, {"gps_time"});
  if (is_among({2, 3, 5, 7, 8, 10})) add(uint16, {"red", "green", "blue"});
  if (is_among({8, 10})) add(uint16, {"nir"});
  if (is_among({4, 5, 9, 10})) {
    add(uint8, {"wavepacket_index"});
    add(uint64, {"wavepacket_offset"});
    add(uint32, {"wavepacket_size"});
    add(float32, {"return_point_wave_location", "x_t", "y_t", "z_t"});
  }
  return end;
}

Property las_property(const LasField& field, std::string_view records, std::size_t length) {
  Property property{field.name, field.type};
  property.bytes.reserve(records.size() / length * field.type.bytes);
  for (std::size_t at = field.offset; at < records.size(); at += length) {
    if (field.bits == 0) {
      property.bytes += records.substr(at, field.type.bytes);
    } else {
      const int byte = static_cast<unsigned char>(records[at]);
      property.bytes += static_cast<char>(byte >> field.shift & ((1 << field.bits) - 1));
    }
  }
  return property;
}

}  // namespace

LasHeader parse_las_header(std::string_view bytes, const std::filesystem::path& path) {
  if (!starts_with(bytes, "LASF"))
    fail(path, "this is not a LAS file: it does not start with \"LASF\"");
  const auto require_bytes = [&](std::size_t size) {
    if (bytes.size() < size) fail(path, "the file is truncated: it ends before the points");
  };
  const auto whole = [&](NumberType type, std::size_t at) {
    return static_cast<std::size_t>(type.decode(&bytes[at]));
  };
  require_bytes(las::shortest_header);
  LasHeader header{};
  header.minor_version = static_cast<int>(whole(uint8, las::version + 1));
  header.point_format = static_cast<int>(whole(uint8, las::point_format));
  header.points_start = whole(uint32, las::points_start);
  header.record_length = whole(uint16, las::record_length);
  // LASzip sets one of the two highest bits.
  if (header.point_format >= 64) {
    fail(path,
         "the points are compressed as LAZ, which is not read; convert the file to LAS, with "
         "laszip for one");
  }
  if (whole(uint8, las::version) != 1 || header.minor_version > 4) {
    fail(path, "this is LAS " + std::to_string(whole(uint8, las::version)) + '.' +
                   std::to_string(header.minor_version) + ", but only 1.0 to 1.4 are read");
  }
  if (header.point_format > 10)
    fail(path, "LAS has no point format " + std::to_string(header.point_format));
  if (header.points_start < (header.minor_version == 4 ? 375 : las::shortest_header)) {
    fail(path, "the header says that the points start inside it");
  }
  require_bytes(header.points_start);

  header.count = header.minor_version == 4 ? uint64.decode(&bytes[las::count]) : 0;
  if (header.count == 0) header.count = uint32.decode(&bytes[las::legacy_count]);
  for (std::size_t d = 0; d < 3; ++d) {
    header.scales[d] = float64.decode(&bytes[las::scales + 8 * d]);
    header.offsets[d] = float64.decode(&bytes[las::offsets + 8 * d]);
    if (std::isnormal(header.scales[d]) && std::isfinite(header.offsets[d])) continue;
    fail(path, "the header has the scale " + format_number(header.scales[d]) + " and the offset " +
                   format_number(header.offsets[d]) + " for " + "xyz"[d]);
  }
  const std::size_t end = add_las_fields(header.point_format, header.fields);
  if (header.record_length < end) {
    fail(path, "a point has " + counted(header.record_length, "byte") + ", but its format needs " +
                   std::to_string(end));
  }
  for (std::size_t at = end; at < header.record_length; ++at) {
    header.fields.push_back({"extra_byte_" + std::to_string(at - end + 1), at, uint8});
  }
  return header;
}

Mesh parse_las(std::string bytes, const std::filesystem::path& path) {
  const LasHeader header = parse_las_header(bytes, path);
  const std::size_t length = header.record_length;
  const std::size_t room = (bytes.size() - header.points_start) / length;
  if (header.count > static_cast<double>(room)) {
    fail(path, "the file is truncated: it ends in point " + std::to_string(room + 1) + " of " +
                   format_number(header.count, 17));
  }
  const auto count = static_cast<std::size_t>(header.count);
  if (count > max_values / 3)
    fail(path, "the points are over the limit of " + counted(max_values, "value"));
  // Only waveforms and extended records may follow the points.
  const auto points_on = [&](std::size_t field, int version) {
    return header.minor_version >= version && header.points_start >= field + 8 &&
           uint64.decode(&bytes[field]) > 0;
  };
  if (room > count && !points_on(las::waveforms_start, 3) &&
      !points_on(las::extended_records_start, 4)) {
    fail(path, "there is more data than the header announces");
  }

  const std::string_view records =
      std::string_view(bytes).substr(header.points_start, count * length);
  std::vector<double> coordinates(3 * count);
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    const std::size_t d = i % 3;
    coordinates[i] =
        int32.decode(&records[i / 3 * length + 4 * d]) * header.scales[d] + header.offsets[d];
  }
  Mesh mesh{points_from(std::move(coordinates), 3, path)};
  for (const LasField& field : header.fields)
    mesh.properties.push_back(las_property(field, records, length));
  mesh.extras = {".las", bytes.substr(0, header.points_start),
                 bytes.substr(header.points_start + records.size()),
                 "the LAS header, with any coordinate system"};
  return mesh;
}

}  // namespace pairfold::io::detail
