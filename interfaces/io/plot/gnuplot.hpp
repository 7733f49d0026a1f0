#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pairfold::io::detail {

/// A string constant that gnuplot reads as exactly `text`, whatever that holds.
std::string gnuplot_string(std::string_view text);

/// Runs gnuplot on `script`, with no shell and no start-up file, and returns what it printed.
/// Throws an Error that names `plot`.
std::string run_gnuplot(const std::filesystem::path& plot, std::string_view script);

}  // namespace pairfold::io::detail
