#pragma once

#include <pairfold/io/date.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::io {

struct Burn {
  /// In the order of the library's own.
  enum class Frame { inertial, rtn, vnb };

  double time = 0;                  ///< s after the epoch
  double duration = 0;              ///< s; 0 for an impulse
  std::array<double, 3> delta_v{};  ///< km/s
  Frame frame = Frame::inertial;
};

inline constexpr std::array burn_frame_names{"inertial", "rtn", "vnb"};

/// By those names in any case, or by another that is in use, such as RIC or GCRF.
std::optional<Burn::Frame> burn_frame_named(std::string_view name);

/// Reads a table with a row for each burn. Dates in it need an `epoch`.
std::vector<Burn> read_burns(const std::filesystem::path& path, const std::optional<Date>& epoch);

}  // namespace pairfold::io
