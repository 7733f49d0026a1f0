// Point clouds and meshes; docs/reference/formats.md describes the files. Each function that takes
// a path throws an Error that names the file and the cause.
#pragma once

#include <pairfold/io/property.hpp>
#include <pairfold/io/table.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace pairfold::io {

/// Points, and all that a file has beside them. A cloud is a mesh without faces. Properties go by
/// the names that are usual in PLY: nx, ny, nz; red, green, blue, alpha; and, for the corners of a
/// face, the lists texcoord and normals.
struct Mesh {
  /// What only the format of the mesh's own file can hold, in a form that its writer knows.
  struct Extras {
    std::string format;  ///< Its extension, in lower case.
    std::string head;
    std::string tail;
    std::string description;  ///< For the note if they are lost. Empty if they are only remarks.
  };

  Table points;  ///< A row with a NaN is a hole in the scan.
  Properties properties = {};
  Property faces = Property::list("vertex_indices", int32);  ///< Rows of `points`, from 0.
  Properties face_properties = {};
  Extras extras = {};
  std::vector<std::string> unread = {};  ///< The parts of the file that are not here, in words.
};

/// The extension gives the format. Any that is unknown means a table.
Mesh read_mesh(const std::filesystem::path& path);

/// Writes it whole or not at all, and returns a note on each loss. An empty path sends CSV to
/// standard output.
std::vector<std::string> write_mesh(const std::filesystem::path& path, const Mesh& mesh);

/// Throws if the mesh cannot go there, so that a caller can fail before a long computation.
void check_mesh_path(const std::filesystem::path& path, const Mesh& mesh);

/// ".ply, .pcd ... or .mat"
std::string mesh_extensions();

/// x, y and z, as far as they go; x1, x2 and so on in more dimensions.
std::vector<std::string> coordinate_names(std::size_t dimensions);

}  // namespace pairfold::io
