#include "parameter_names.hpp"

#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

namespace pairfold::io {
namespace {

enum class Dimension { none, length, time, frequency, speed, angle, percentage };

struct KnownName {
  const char* name;
  Dimension measure = Dimension::none;
  const char* same_as = nullptr;
};

constexpr KnownName known_names[] = {{"fs", Dimension::frequency},
                                     {"fc", Dimension::frequency},
                                     {"c", Dimension::speed},
                                     {"t0", Dimension::time},
                                     {"bandwidth", Dimension::percentage},
                                     {"pulse_delay", Dimension::time},
                                     {"f_number"},
                                     {"n_elements"},
                                     {"version"},
                                     {"element_positions", Dimension::length},
                                     {"element_normals"},
                                     {"elements", Dimension::length},
                                     {"pitch", Dimension::length},
                                     {"radius", Dimension::length},
                                     {"element_width", Dimension::length},
                                     {"width", Dimension::length, "element_width"},
                                     {"kerf", Dimension::length},
                                     {"tx_delays", Dimension::time},
                                     {"TXdelay", Dimension::time, "tx_delays"},
                                     {"tx_apodization"},
                                     {"tx_angles", Dimension::angle},
                                     {"tx_sources", Dimension::length},
                                     {"tx_foci", Dimension::length},
                                     {"tx_origins", Dimension::length},
                                     {"tx_aperture", Dimension::length},
                                     {"tx_offsets", Dimension::time},
                                     {"time_origin"},
                                     {"rx_elements"},
                                     {"prf", Dimension::frequency},
                                     {"prp", Dimension::time},
                                     {"frame_rate", Dimension::frequency},
                                     {"tx_freq_sweep", Dimension::frequency},
                                     {"rx_angle", Dimension::angle},
                                     {"rx_delay", Dimension::time},
                                     {"passive"}};

// What people write in full is spelt nothing like the symbol.
constexpr KnownName in_words[] = {{"sampling_frequency", {}, "fs"},
                                  {"sampling_rate", {}, "fs"},
                                  {"sample_rate", {}, "fs"},
                                  {"centre_frequency", {}, "fc"},
                                  {"center_frequency", {}, "fc"},
                                  {"f0", {}, "fc"},
                                  {"sound_speed", {}, "c"},
                                  {"speed_of_sound", {}, "c"},
                                  {"c0", {}, "c"},
                                  {"sos", {}, "c"},
                                  {"start_time", {}, "t0"},
                                  {"t_zero", {}, "t0"},
                                  {"t_start", {}, "t0"},
                                  {"time_zero", {}, "t0"},
                                  {"initial_time", {}, "t0"},
                                  {"time_offset", {}, "t0"},
                                  {"lens_delay", {}, "pulse_delay"},
                                  {"f_num", {}, "f_number"},
                                  {"radius_of_curvature", {}, "radius"}};

struct Unit {
  const char* symbol;
  Dimension measure;
  double scale;
};

constexpr Unit known_units[] = {
    {"m", Dimension::length, 1},           {"cm", Dimension::length, 1e-2},
    {"mm", Dimension::length, 1e-3},       {"um", Dimension::length, 1e-6},
    {"\u00b5m", Dimension::length, 1e-6},  {"s", Dimension::time, 1},
    {"ms", Dimension::time, 1e-3},         {"us", Dimension::time, 1e-6},
    {"\u00b5s", Dimension::time, 1e-6},    {"ns", Dimension::time, 1e-9},
    {"hz", Dimension::frequency, 1},       {"khz", Dimension::frequency, 1e3},
    {"mhz", Dimension::frequency, 1e6},    {"m/s", Dimension::speed, 1},
    {"mm/us", Dimension::speed, 1e3},      {"rad", Dimension::angle, 1},
    {"deg", Dimension::angle, M_PI / 180}, {"degrees", Dimension::angle, M_PI / 180},
    {"%", Dimension::percentage, 1},       {"percent", Dimension::percentage, 1}};

/// In lower case, without blanks, underscores and closing brackets.
std::string squeezed(std::string_view name) {
  std::string key = lower_case(name);
  const auto is_filler = [](char c) { return is_blank(c) || c == '_' || c == ')' || c == ']'; };
  key.erase(std::remove_if(key.begin(), key.end(), is_filler), key.end());
  return key;
}

const KnownName* find_name(std::string_view name) {
  const std::string key = squeezed(name);
  for (const KnownName& known : known_names) {
    if (squeezed(known.name) == key) return &known;
  }
  return nullptr;
}

ParameterName name_of(const KnownName& known, const Unit* unit) {
  return {squeezed(known.same_as != nullptr ? known.same_as : known.name),
          unit != nullptr ? unit->scale : 1, unit != nullptr, true};
}

/// What a word measures, if it is a unit other than the one that parameters are in.
Dimension other_unit(const std::string& word) {
  for (const Unit& unit : known_units) {
    if (word == unit.symbol && unit.scale != 1) return unit.measure;
  }
  const auto starts = [&](std::initializer_list<std::string_view> stems) {
    return has_stem({word}, stems);
  };
  if (starts({"deg", "°"})) return Dimension::angle;
  if (starts({"millimet", "centimet", "micromet", "micron", "wavelength"}))
    return Dimension::length;
  if (starts({"millisec", "microsec", "nanosec", "usec", "\u03bcs", "sample"}))
    return Dimension::time;
  return starts({"kilohertz", "megahertz"}) ? Dimension::frequency : Dimension::none;
}

/// Levenshtein's distance.
std::size_t edits_between(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

ParameterName parse_parameter_name(const std::string& name) {
  if (const KnownName* known = find_name(name)) return name_of(*known, nullptr);
  if (const std::size_t mark = name.find_last_of("([_"); mark != std::string::npos) {
    const KnownName* const known = find_name(name.substr(0, mark));
    const std::string symbol = squeezed(name.substr(mark + 1));
    for (const Unit& unit : known_units) {
      if (known != nullptr && unit.measure == known->measure && symbol == unit.symbol) {
        return name_of(*known, &unit);
      }
    }
  }
  return {squeezed(name)};
}

std::string parameter_meant_by(const std::string& name) {
  const std::size_t mark = name.find_last_of("([_");
  const std::string last = mark == std::string::npos ? "" : squeezed(name.substr(mark + 1));
  const bool has_unit = other_unit(last) != Dimension::none ||
                        std::any_of(std::begin(known_units), std::end(known_units),
                                    [&](const Unit& unit) { return last == unit.symbol; });
  const std::string key = squeezed(has_unit ? name.substr(0, mark) : name);
  const KnownName* known = find_name(key);
  for (const KnownName& synonym : in_words) {
    if (squeezed(synonym.name) == key) known = &synonym;
  }
  if (known == nullptr) return {};
  return known->same_as != nullptr ? known->same_as : known->name;
}

std::vector<std::string> parameters_in_other_units(const std::string& subject,
                                                   const std::string& units) {
  const std::string meant = parameter_meant_by(subject);
  const std::string key = squeezed(subject);
  const bool is_general =
      key.empty() || has_stem({key}, {"angle", "angular", "txangle", "length", "distance",
                                      "position", "spatial", "time", "delay", "freq"});
  std::vector<std::string> names;
  if (meant.empty() && !is_general) return names;
  const Words words = words_in(units);
  for (const KnownName& known : known_names) {
    if (known.measure == Dimension::none || (!meant.empty() && meant != known.name)) continue;
    const auto is_other = [&](const std::string& word) {
      return other_unit(word) == known.measure ||
             (meant == "c" && other_unit(word) != Dimension::none);
    };
    if (std::any_of(words.begin(), words.end(), is_other)) names.emplace_back(known.name);
  }
  return names;
}

std::string nearest_parameter_name(const std::string& name) {
  const std::string key =
      squeezed(name.substr(0, std::min<std::size_t>(name.find_first_of("(["), 40)));
  std::string nearest;
  double least = 2;
  const auto consider = [&](const KnownName& known) {
    const std::string other = squeezed(known.name);
    const double share = static_cast<double>(edits_between(key, other)) /
                         static_cast<double>(std::max(key.size(), other.size()));
    if (share >= least) return;
    least = share;
    nearest = known.same_as != nullptr ? known.same_as : known.name;
  };
  for (const KnownName& known : known_names) consider(known);
  for (const KnownName& known : in_words) consider(known);
  return nearest;
}

}  // namespace pairfold::io
