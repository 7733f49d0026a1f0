#pragma once

#include <pairfold/io/mesh.hpp>

namespace pairfold::io {

/// The points alone, of any dimension.
inline Table read_point_cloud(const std::filesystem::path& path) { return read_mesh(path).points; }

}  // namespace pairfold::io
