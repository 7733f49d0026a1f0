#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

namespace pairfold::io::detail {

/// The object in a file's text, which may have comments, Infinity, and NaN for null. Refuses a name
/// that it gives twice.
nlohmann::json parse_json_object(std::string text, const std::filesystem::path& path);

}  // namespace pairfold::io::detail
