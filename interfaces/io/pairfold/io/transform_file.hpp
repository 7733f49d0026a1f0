// A transform as JSON or as a matrix; docs/reference/formats.md describes the formats.
#pragma once

#include <pairfold/registration_types.hpp>

#include <filesystem>
#include <vector>

namespace pairfold::io {

/// Whether it has more than its matrix and its translation.
inline bool has_warp(const Transform& transform) {
  return !transform.centres.empty() || !transform.anchors.empty();
}

/// From the rows of [A t; 0 1]. Throws Error for any other matrix.
Transform from_homogeneous(const std::vector<double>& values, std::size_t columns);

/// Throws an Error that names the file and what is wrong with it.
Transform read_transform(const std::filesystem::path& path);

/// Writes it whole or not at all, with numbers that read back exactly. A .txt, .csv or .npy
/// file gets the matrix, and any other JSON.
void write_transform(const std::filesystem::path& path, const Transform& transform);

/// Throws Error if a warp is to go where only a matrix can, so that a caller can fail before a fit.
void check_transform_path(const std::filesystem::path& path, bool warp);

}  // namespace pairfold::io
