// One function for each format and direction. The parsers take `path` only for their messages.
#pragma once

#include <pairfold/io/colours.hpp>
#include <pairfold/io/mesh.hpp>

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io::detail {

/// A file that is being put together, and an account of what it holds.
struct MeshOutput {
  const std::filesystem::path& path;
  const Mesh& mesh;
  std::string bytes = {};
  std::set<const Property*> held = {};
  std::vector<std::string> notes = {};

  void hold(const std::vector<const Property*>& some) { held.insert(some.begin(), some.end()); }

  /// Holds any colours, and gives their first channels as whole numbers of so many bits.
  Colours colours_in_bits(const Properties& properties, int bits, std::size_t most_channels);

  /// The mesh's extras, if they are of this format.
  const Mesh::Extras& extras() const;

  void put(NumberType type, double value);
  /// The shortest text that reads back the same, after a space unless it starts a line.
  void print(double value, NumberType type = float64);
  void print(const Property& property, std::size_t i);
  void print_point(std::size_t row);

  /// Whether a float keeps each coordinate to a millionth of the size of the cloud.
  bool fits_float() const;
};

Mesh parse_las(std::string bytes, const std::filesystem::path& path);
Mesh parse_obj(std::string bytes, const std::filesystem::path& path);
Mesh parse_off(std::string bytes, const std::filesystem::path& path);
Mesh parse_pcd(std::string bytes, const std::filesystem::path& path);
Mesh parse_ply(std::string bytes, const std::filesystem::path& path);
Mesh parse_stl(std::string bytes, const std::filesystem::path& path);
Mesh parse_point_table(std::string bytes, const std::filesystem::path& path);

void format_las(MeshOutput& out);
void format_obj(MeshOutput& out);
void format_off(MeshOutput& out);
void format_pcd(MeshOutput& out);
void format_ply(MeshOutput& out);
void format_pts(MeshOutput& out);
void format_stl(MeshOutput& out);
void format_xyz(MeshOutput& out);

/// In lower case.
std::string format_of(const std::filesystem::path& path);

/// A property's name as one word of a header.
std::string as_word(std::string name);

/// Refuses an infinite coordinate, and no points at all. `lines` are a text file's.
Table points_from(std::vector<double> values, std::size_t dimensions,
                  const std::filesystem::path& path, std::vector<std::size_t> lines = {});

/// The same from some of the properties, which it removes.
Table take_points(Properties& properties, std::vector<std::size_t> axes,
                  const std::filesystem::path& path, std::vector<std::size_t> lines);

/// The reverse: x, y and z as properties.
Properties coordinates_as(const Table& points, NumberType type);

std::vector<const Property*> pointers_to(const Properties& properties);

/// The colours that some lines of a text file end in, from 0 to 1 or to 255. A row without one is
/// white.
class TextColours {
 public:
  void set(std::size_t row, std::size_t channel, double value);
  void add_to(Properties& properties, std::size_t rows) const;

 private:
  std::vector<double> channels_[4];
};

}  // namespace pairfold::io::detail
