// A transform as JSON; docs/reference/formats.md describes the format.
#pragma once

#include <pairfold/registration_types.hpp>

#include <filesystem>

namespace pairfold::io {

/// Throws an Error that names the file and what is wrong with it.
Transform read_transform(const std::filesystem::path& path);

/// Writes it whole or not at all, with numbers that read back exactly.
void write_transform(const std::filesystem::path& path, const Transform& transform);

}  // namespace pairfold::io
