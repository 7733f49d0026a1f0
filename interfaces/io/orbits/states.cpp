#include <pairfold/io/states.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>
#include "ccsds/message.hpp"
#include "io/formats.hpp"
#include "io/geometry/lengths.hpp"
#include "kepler.hpp"
#include "state_columns.hpp"

#include <array>

namespace pairfold::io {
namespace {

using detail::Line;
using Kind = Measure::Kind;

/// The units that a title gives for the columns that have none.
struct TitleUnits {
  std::optional<Measure> length, speed, angle;
};

struct StateFile {
  Table table;
  TitleUnits units;
  bool is_foreign = false;  ///< A title names the ecliptic, or another centre than the Earth.
};

// "Units: m, m/s", or Horizons' "Output units : AU-D, deg".
void read_title(const Line& title, TitleUnits& units) {
  for (const std::string_view word : detail::units_in_title(title.text)) {
    const auto measure = measure_of(word);
    if (measure && measure->kind == Kind::length && !units.length) units.length = measure;
    if (measure && measure->kind == Kind::speed) units.speed = measure;
    if (measure && measure->kind == Kind::angle) units.angle = measure;
  }
  if (units.speed && !units.length) units.length = Measure{Kind::length, units.speed->size};
}

// Horizons' table lies between these marks, with pages of prose and numbers around it.
void keep_horizons_table(detail::Lines& lines, const std::filesystem::path& path) {
  std::vector<Line>& all = lines.content;
  const auto find = [&](std::string_view mark) {
    return std::find_if(all.begin(), all.end(),
                        [&](const Line& line) { return trim(line.text) == mark; });
  };
  const auto start = find("$$SOE");
  if (start == all.end() || start == all.begin()) return;
  const auto end = find("$$EOE");
  if (end == all.end() || end < start) fail(path, "Horizons' table ends without $$EOE");
  if ((start - 1)->text.find(',') == std::string_view::npos) {
    fail(path, start->number, "ask Horizons for its CSV format");
  }
  all = {start - 1, end};
}

/// By the titles of Horizons, whose default is the ecliptic.
bool names_foreign_frame(std::string_view title) {
  if (starts_with(title, "Center body name")) return title.find("Earth (399)") == npos;
  return (starts_with(title, "Reference frame") || starts_with(title, "Coordinate sys")) &&
         has_word(words_in(title), {"ecliptic"});
}

StateFile parse_state_table(const std::string& text, const std::filesystem::path& path) {
  detail::Lines lines = detail::split_lines(text, path);
  TitleUnits units;
  bool is_foreign = false;
  for (const auto* titles : {&lines.content, &lines.comments}) {
    for (const Line& title : *titles) {
      read_title(title, units);
      is_foreign = is_foreign || names_foreign_frame(title.text);
    }
  }
  keep_horizons_table(lines, path);
  return {detail::parse_text_table(lines, path, detail::Holes::refused, detail::names_label), units,
          is_foreign};
}

/// The unit in a column's name. Canonical units count as none, since `mu` alone gives their scale.
std::optional<Measure> stated_unit(const Table& table, std::size_t column, Kind kind) {
  const Label label = parse_label(table.names()[column]);
  if (label.unit.empty() ||
      is_one_of(label.unit, {"du", "lu", "vu", "du/tu", "lu/tu", "nd", "nondim"})) {
    return {};
  }
  if (kind == Kind::speed && label.unit == "ms") return Measure{kind, metre};
  if (label.measure && label.measure->kind == kind) return label.measure;
  const char* const expected = kind == Kind::length  ? "a length such as km, m or AU"
                               : kind == Kind::speed ? "a speed such as km/s, m/s or AU/day"
                                                     : "deg or rad";
  fail(table.file(), "the unit of " + in_quotes(table.names()[column]) + " is not " + expected);
}

/// The units of `count` columns of one kind; none if no column has one. Those that the header
/// leaves out are the one that the others share.
std::vector<Measure> units_of(const Table& table, std::size_t first, std::size_t count, Kind kind,
                              std::optional<Measure> shared) {
  std::vector<std::optional<Measure>> stated;
  bool any = false;
  bool mixed = false;
  for (std::size_t column = first; column < first + count; ++column) {
    const auto& unit = stated.emplace_back(stated_unit(table, column, kind));
    if (!unit) continue;
    mixed = mixed || (any && (unit->size != shared->size || unit->per != shared->per));
    shared = unit;
    any = true;
  }
  std::vector<Measure> units;
  for (std::size_t i = 0; shared && i < count; ++i) {
    if (!stated[i] && mixed) {
      fail(table.file(), in_quotes(table.names()[first + i]) +
                             " has no unit, and the columns beside it differ in theirs");
    }
    units.push_back(stated[i].value_or(*shared));
  }
  return units;
}

/// Metres go with m/s and kilometres with km/s, but AU could go with anything.
std::vector<Measure> implied_by(const std::vector<Measure>& others, const Table& table,
                                std::size_t column) {
  const double size = others[0].size;
  for (const Measure& other : others) {
    if (other.size == size && other.per == 1 && (size == metre || size == kilometre)) {
      continue;
    }
    fail(table.file(), in_quotes(table.names()[column]) + " needs a unit, as other columns have");
  }
  return others;
}

void convert_cartesian(States& states, const TitleUnits& title) {
  Table& table = states.table;
  std::vector<Measure> units = units_of(table, 0, 3, Kind::length, title.length);
  std::vector<Measure> speeds = units_of(table, 3, 3, Kind::speed, title.speed);
  if (units.empty() && speeds.empty()) return;
  if (units.empty()) units = implied_by(speeds, table, 0);
  if (speeds.empty()) speeds = implied_by(units, table, 3);
  units.insert(units.end(), speeds.begin(), speeds.end());
  states.states_units = true;
  for (std::size_t column = 0; column < 6; ++column) {
    const Measure& unit = units[column];
    states.converted = states.converted || unit.size != kilometre || unit.per != 1;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      table.set(row, column, rescaled(table(row, column), unit.size, kilometre) / unit.per);
    }
  }
}

/// The unit of angles whose header gives none.
Measure evident_angle_unit(const Table& table, bool mean_anomaly) {
  constexpr double full_turn = 6.3;  // 2 pi, however it was rounded
  // What radians can reach in i, raan, argp and an anomaly, which is often left to run on.
  constexpr std::array most{full_turn / 2, full_turn, full_turn, 4 * full_turn};
  bool too_large = false;
  bool all_zero = true;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 2; column < 6; ++column) {
      all_zero = all_zero && table(row, column) == 0;
      // A hyperbola's mean anomaly has no bound.
      if (column == 5 && mean_anomaly && table(row, 1) > 1) continue;
      too_large = too_large || std::abs(table(row, column)) > most.at(column - 2);
    }
  }
  if (all_zero || too_large) return {Kind::angle, 1};
  fail(table.file(), "the angles could be degrees or radians; say which, as in \"i (deg)\"");
}

void convert_elements(States& states, const TitleUnits& title, bool mean_anomaly, double mu) {
  Table& table = states.table;
  if (!(mu > 0 && std::isfinite(mu))) fail(table.file(), "orbital elements need a mu above 0");
  const std::vector<Measure> length = units_of(table, 0, 1, Kind::length, title.length);
  const double size = length.empty() ? kilometre : length[0].size;
  states.states_units = !length.empty();
  states.converted = size != kilometre;
  std::vector<Measure> angles = units_of(table, 2, 4, Kind::angle, title.angle);
  if (angles.empty()) angles.assign(4, evident_angle_unit(table, mean_anomaly));

  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto require = [&](bool satisfied, const char* cause) {
      if (!satisfied) throw Error(table.where(row) + ": " + cause);
    };
    const auto angle = [&](std::size_t i) {
      return rescaled(table(row, i + 2), angles[i].size, radian);
    };
    const double a = rescaled(table(row, 0), size, kilometre);
    const double e = table(row, 1);
    require(e >= 0, "the eccentricity is below 0");
    require(e != 1, "a parabola has no semi-major axis; give its position and velocity");
    require(a > 0 || (a < 0 && e > 1), "the semi-major axis must be above 0, unless e is above 1");
    const double anomaly = mean_anomaly ? detail::true_anomaly_from_mean(angle(3), e) : angle(3);
    require(1 + e * std::cos(anomaly) > 0, "the true anomaly is past the hyperbola's asymptote");
    const auto state = detail::state_from({a, e, angle(0), angle(1), angle(2), anomaly}, mu);
    for (std::size_t column = 0; column < 6; ++column) table.set(row, column, state.at(column));
  }
}

/// Dates that differ can only be obeyed. Others count once the caller gives an epoch.
void settle_dates(States& states, const Table& table, const detail::TimeColumns& found,
                  const std::optional<Date>& epoch) {
  states.times = found.times;
  states.epoch = epoch;
  if (found.dates.empty()) return;
  if (epoch || (found.dates_differ && !found.times_differ())) {
    detail::DatedTimes dated = detail::dated_times(table, found, epoch);
    states.epoch = dated.epoch;
    states.times = std::move(dated.times);
    return;
  }
  states.awaits_epoch = true;
  states.notes.push_back(table.file().string() + ": the dates in column " +
                         std::to_string(found.dates[0] + 1) + " count only in a run with an epoch");
}

/// Without an epoch, all inertial frames are alike.
void settle_frame(States& states, const StateFile& file, const detail::Columns& columns) {
  Words words;
  for (const std::size_t column : columns) {
    for (std::string& word : words_in(file.table.names()[column])) words.push_back(std::move(word));
  }
  const bool is_eme2000 = has_word(words, {"j2000", "j2k", "eme2000", "earthmj2000eq"});
  const bool is_other =
      file.is_foreign || has_word(words, {"teme", "tod", "mod", "ecliptic", "earthmj2000ec"});
  if (!is_eme2000 && !is_other) return;
  Table& table = states.table;
  if (!states.epoch) {
    states.awaits_epoch = true;
    return;
  }
  if (is_other) {
    fail(table.file(),
         "a run with an epoch needs the GCRF or EME2000 about the Earth, but the file names "
         "another frame");
  }
  const detail::Rotation axes = detail::eme2000_axes();
  std::vector<double> values = table.values();
  for (std::size_t row = 0; row < table.rows(); ++row) {
    detail::rotate_state(axes, &values[6 * row]);
    for (std::size_t i = 0; i < 6; ++i) table.set(row, i, values[6 * row + i]);
    if (!states.covariances.empty()) detail::rotate_covariance(axes, &states.covariances[36 * row]);
  }
  states.notes.push_back(table.file().string() +
                         ": the states are turned from EME2000 into the GCRF");
}

using MuAt = std::function<double(const std::optional<Date>&)>;

States states_in_table(const StateFile& file, const MuAt& mu_at, const std::optional<Date>& epoch) {
  using Layout = detail::StateColumns::Kind;
  const detail::StateColumns found = detail::find_state_columns(file.table);
  States states{file.table.select(found.columns)};
  settle_dates(states, file.table, detail::time_columns(file.table, found), epoch);
  const double mu = mu_at(states.epoch);
  if (found.kind == Layout::cartesian) {
    convert_cartesian(states, file.units);
  } else {
    convert_elements(states, file.units, found.kind == Layout::mean_anomaly, mu);
  }

  constexpr double most_mu = 1e12;  // several times the Sun's
  if (states.states_units && mu > most_mu) {
    fail(file.table.file(),
         "the file states its units, so the GM must be in km^3/s^2, and any radius in km");
  }
  detail::read_spacecraft_columns(file.table, states);
  settle_frame(states, file, found.columns);
  return states;
}

States states_in_file(const std::filesystem::path& path, const MuAt& mu_at,
                      const std::optional<Date>& epoch) {
  std::string bytes = read_bytes(path);
  if (detail::is_npy(bytes, path)) {
    return states_in_table({detail::parse_npy_table(bytes, path), {}}, mu_at, epoch);
  }
  const std::string text = decode_text(std::move(bytes), path);
  const detail::MessageKind kind = detail::message_kind(text, path);
  if (kind == detail::MessageKind::none) {
    return states_in_table(parse_state_table(text, path), mu_at, epoch);
  }
  States states = kind == detail::MessageKind::opm
                      ? detail::parse_opm(text, path, epoch)
                      : detail::starts_of(detail::parse_oem(text, path), path, epoch);
  mu_at(states.epoch);
  return states;
}

}  // namespace

States read_states(const std::filesystem::path& path, double mu, std::optional<Date> epoch) {
  return read_states(
      path, [mu](const std::optional<Date>&) { return mu; }, epoch);
}

States read_states(const std::filesystem::path& path, const MuAt& mu_at,
                   std::optional<Date> epoch) {
  States states = states_in_file(path, mu_at, epoch);
  Table& table = states.table;
  for (std::size_t column = 0; column < 6; ++column) {
    table.rename(column, state_component(column));
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (std::isfinite(table(row, column))) continue;
      throw Error(table.where(row) + ": the state is too large in km and km/s");
    }
  }
  return states;
}

}  // namespace pairfold::io
