// The files that go with two sets of points. Each function throws an Error that names the file.
#pragma once

#include <pairfold/io/table.hpp>
#include <pairfold/registration_types.hpp>

#include <filesystem>
#include <vector>

namespace pairfold::cli {

/// One weight for each fixed point: none negative, and not all zero.
io::Table read_weights(const std::filesystem::path& path, const io::Table& fixed);

/// Rows of a fixed and a moving point's number.
std::vector<double> read_landmarks(const std::filesystem::path& path, const io::Table& fixed,
                                   const io::Table& moving);

/// A transform of as many dimensions as these points.
Transform read_transform_for(const std::filesystem::path& path, const io::Table& points);

/// `other` is a file of that many dimensions.
void require_dimensions(const io::Table& points, const std::filesystem::path& other,
                        std::size_t dimensions);

}  // namespace pairfold::cli
