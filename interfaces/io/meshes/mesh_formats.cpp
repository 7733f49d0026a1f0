#include "mesh_formats.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/text.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>

namespace pairfold::io::detail {
namespace {

template <class Number>
void append_word(std::string& bytes, Number value) {
  std::array<char, 32> text{};
  if (!bytes.empty() && bytes.back() != '\n') bytes += ' ';
  bytes.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr);
}

}  // namespace

Colours MeshOutput::colours_in_bits(const Properties& properties, int bits,
                                    std::size_t most_channels) {
  const Colours given = colours_in(properties);
  Colours whole{given.channels, {}};
  whole.channels.resize(std::min(given.channels.size(), most_channels));
  const double white = (1 << bits) - 1;
  bool rounded = false;
  for (std::size_t i = 0; i < given.values.size(); ++i) {
    if (i % given.channels.size() >= most_channels) continue;
    const double value = white * given.values[i];
    whole.values.push_back(value > 0 ? std::min(std::round(value), white) : 0);
    rounded = rounded || !(std::abs(whole.values.back() - value) < 1e-3);
  }
  if (rounded) notes.push_back("has the colours rounded to " + std::to_string(bits) + " bits");
  hold(whole.channels);
  return whole;
}

const Mesh::Extras& MeshOutput::extras() const {
  static const Mesh::Extras none;
  return mesh.extras.format == format_of(path) ? mesh.extras : none;
}

void MeshOutput::put(NumberType type, double value) {
  bytes.append(type.bytes, '\0');
  type.encode(value, &bytes[bytes.size() - type.bytes]);
}

void MeshOutput::print(double value, NumberType type) {
  if (std::isnan(value)) return append_word(bytes, std::abs(value));
  // The shortest text for 100000 is 1e+05, which is no index or count to other programs.
  if (int64.holds(value)) return append_word(bytes, static_cast<std::int64_t>(value));
  type == float32 ? append_word(bytes, static_cast<float>(value)) : append_word(bytes, value);
}

void MeshOutput::print(const Property& property, std::size_t i) {
  if (!(property.type == int64 || property.type == uint64))
    return print(property[i], property.type);
  const auto half = [&](std::size_t at) {
    return static_cast<std::uint64_t>(uint32.decode(&property.bytes[8 * i + at]));
  };
  const std::uint64_t bits = half(4) << 32 | half(0);
  property.type == int64 ? append_word(bytes, static_cast<std::int64_t>(bits))
                         : append_word(bytes, bits);
}

void MeshOutput::print_point(std::size_t row) {
  for (std::size_t d = 0; d < mesh.points.columns(); ++d) print(mesh.points(row, d));
}

bool MeshOutput::fits_float() const {
  double size = 0;
  double error = 0;
  for (std::size_t d = 0; d < mesh.points.columns(); ++d) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (std::size_t row = 0; row < mesh.points.rows(); ++row) {
      const double value = mesh.points(row, d);
      if (std::isnan(value)) continue;
      if (!float32.holds(value)) return false;
      error = std::max(error, std::abs(value - static_cast<float>(value)));
      // A LiDAR's (0, 0, 0) says nothing of the size of a cloud that is far from it.
      if (value == 0) continue;
      low = std::min(low, value);
      high = std::max(high, value);
    }
    size = std::max(size, high - low);
  }
  return error <= 1e-6 * size;
}

std::string format_of(const std::filesystem::path& path) {
  return lower_case(path.extension().string());
}

std::string as_word(std::string name) {
  const auto divides = [](char c) {
    return static_cast<unsigned char>(c) <= ' ' || std::string_view("#,;\"").find(c) != npos;
  };
  std::replace_if(name.begin(), name.end(), divides, '_');
  return name;
}

Table points_from(std::vector<double> values, std::size_t dimensions,
                  const std::filesystem::path& path, std::vector<std::size_t> lines) {
  if (values.empty()) fail(path, "there are no vertices");
  Table points(std::vector<std::string>(dimensions), std::move(values),
               {path, std::move(lines), {}});
  const std::vector<double>& all = points.values();
  const auto found = std::find_if(all.begin(), all.end(), [](double x) { return std::isinf(x); });
  if (found == all.end()) return points;
  throw Error(points.where((found - all.begin()) / dimensions) + ": a coordinate is infinite");
}

Table take_points(Properties& properties, std::vector<std::size_t> axes,
                  const std::filesystem::path& path, std::vector<std::size_t> lines) {
  std::vector<double> values(properties[axes[0]].size() * axes.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = properties[axes[i % axes.size()]][i / axes.size()];
  }
  std::sort(axes.rbegin(), axes.rend());
  for (const std::size_t axis : axes) properties.erase(properties.begin() + axis);
  return points_from(std::move(values), axes.size(), path, std::move(lines));
}

Properties coordinates_as(const Table& points, NumberType type) {
  Properties axes;
  for (const std::string& name : coordinate_names(points.columns())) axes.push_back({name, type});
  const std::vector<double>& values = points.values();
  for (std::size_t i = 0; i < values.size(); ++i) axes[i % axes.size()].push_back(values[i]);
  return axes;
}

std::vector<const Property*> pointers_to(const Properties& properties) {
  std::vector<const Property*> pointers;
  for (const Property& property : properties) pointers.push_back(&property);
  return pointers;
}

void TextColours::set(std::size_t row, std::size_t channel, double value) {
  channels_[channel].resize(row + 1, std::numeric_limits<double>::quiet_NaN());
  channels_[channel][row] = value;
}

void TextColours::add_to(Properties& properties, std::size_t rows) const {
  if (channels_[0].empty()) return;
  const std::size_t count = channels_[3].empty() ? 3 : 4;
  const auto has_bytes = [](const std::vector<double>& channel) {
    return std::any_of(channel.begin(), channel.end(), [](double value) { return value >= 2; });
  };
  const bool in_bytes = std::any_of(channels_, channels_ + count, has_bytes);
  std::vector<double> values(rows * count, 1);
  for (std::size_t c = 0; c < count; ++c) {
    for (std::size_t row = 0; row < channels_[c].size(); ++row) {
      const double value = channels_[c][row];
      if (!std::isnan(value)) values[row * count + c] = in_bytes ? value / 255 : value;
    }
  }
  add_colours(properties, values, count);
}

}  // namespace pairfold::io::detail
