#pragma once

#include <pairfold/io/geometry.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string_view>

namespace pairfold::io {

/// What a ParaDiS .ctrl file states. Its lengths are in Burgers vectors, as in a .data file.
struct ParadisControl {
  std::optional<double> mu;
  std::optional<double> nu;
  std::optional<double> core;
  std::array<double, 6> applied_stress{};  ///< In pairfold's order: xx, yy, zz, xy, yz, xz.
  PeriodicAxes periodic = all_periodic;
  std::optional<double> core_energy = {};
};

/// Throws Error for bad syntax, for a constant that no material has, and for anisotropy or
/// inclusions that are in effect.
ParadisControl read_paradis_control(const std::filesystem::path& path);

namespace detail {

/// Whether a text starts as a ParaDiS .data file of any version does.
bool is_paradis_data(std::string_view text, const std::filesystem::path& path);

Network parse_paradis_data(std::string_view text, const std::filesystem::path& path,
                           const PeriodicAxes& periodic);

}  // namespace detail
}  // namespace pairfold::io
