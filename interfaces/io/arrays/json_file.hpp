#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>

namespace pairfold::io::detail {

/// The object in a file, which may have comments, Infinity, and NaN for null. Refuses a name that
/// it gives twice.
nlohmann::json read_json_object(const std::filesystem::path& path);

}  // namespace pairfold::io::detail
