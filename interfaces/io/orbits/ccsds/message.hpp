// What the CCSDS's orbit data messages (502.0-B) share, in their form of keywords and values.
#pragma once

#include <pairfold/io/ephemeris.hpp>
#include <pairfold/io/states.hpp>
#include "io/orbits/frames.hpp"
#include "io/text/lines.hpp"

#include <map>

namespace pairfold::io::detail {

enum class MessageKind { none, opm, oem };

/// Throws Error for XML, and for a message of another kind.
MessageKind message_kind(std::string_view text, const std::filesystem::path& path);

/// Trimmed, without empty lines and comments.
std::vector<Line> message_lines(std::string_view text, const std::filesystem::path& path);

/// The word before any =, in capitals.
std::string keyword_of(const Line& line);

/// A block of lines `KEYWORD = value [unit]`. Each function throws an Error that names the line.
class Keywords {
 public:
  explicit Keywords(std::filesystem::path path) : path_(std::move(path)) {}

  void add(const Line& line);
  bool has(const std::string& keyword) const { return values_.count(keyword) > 0; }

  const Line& at(const std::string& keyword) const;
  std::string text(const std::string& keyword) const { return std::string(at(keyword).text); }
  /// The standard allows one unit for each keyword.
  double number(const std::string& keyword, std::string_view unit = {}) const;
  Date date(const std::string& keyword, TimeScale scale) const;

  /// Of an inertial frame.
  Rotation axes(const std::string& keyword) const;
  /// Of COV_REF_FRAME, which may follow the state; or else those of the states.
  Rotation covariance_axes(const Rotation& of_states, const double* state) const;

  [[noreturn]] void refuse(const std::string& keyword, const std::string& cause) const;

 private:
  std::filesystem::path path_;
  std::map<std::string, Line> values_;
};

/// Of an object about the Earth.
struct Metadata {
  explicit Metadata(const Keywords& block);

  std::string id, name;
  Rotation axes;
  TimeScale scale;
};

/// In a message a Z only ends a date, whatever its time system.
std::optional<Date> message_date(std::string_view text, TimeScale scale);

double finite_word(std::string_view word, const std::filesystem::path& path, std::size_t line);

States parse_opm(std::string_view text, const std::filesystem::path& path,
                 const std::optional<Date>& epoch);

std::vector<Ephemeris> parse_oem(std::string_view text, const std::filesystem::path& path);

/// Each object's state nearest to the epoch, or else its last.
States starts_of(const std::vector<Ephemeris>& objects, const std::filesystem::path& path,
                 const std::optional<Date>& epoch);

}  // namespace pairfold::io::detail
