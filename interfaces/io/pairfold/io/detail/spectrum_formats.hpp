#pragma once

#include <pairfold/io/detail/lines.hpp>
#include <pairfold/io/spectrum_labels.hpp>
#include <pairfold/io/table.hpp>

#include <filesystem>
#include <optional>
#include <string_view>

namespace pairfold::io::detail {

bool is_jcamp(std::string_view text);

/// The columns x and y, named by their units.
Table parse_jcamp(std::string_view text, const std::filesystem::path& path);

/// The table of n if that is wanted, and else of k, from a YAML or CSV file of
/// refractiveindex.info. Nothing if the lines are neither.
std::optional<Table> parse_refractive_index_page(const Lines& lines, std::optional<Quantity> wanted,
                                                 const std::filesystem::path& path);

}  // namespace pairfold::io::detail
