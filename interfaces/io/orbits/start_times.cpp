#include "state_columns.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io::detail {
namespace {

/// The name's last part, since GMAT puts the spacecraft's before it.
Label time_label(const std::string& name) {
  Label label = parse_label(name);
  if (label.words.size() == 2 && starts_with(label.words[1], "elapsed")) {
    label.words.erase(label.words.begin());
  }
  const std::string key = label.key();
  for (const std::string_view stem : {"elapsed", "ep", "time", "simtime", "elapsedtime"}) {
    if (label.measure || !starts_with(key, stem)) continue;
    label.measure = measure_of(key.substr(stem.size()));
    if (label.measure) return {{"t"}, key.substr(stem.size()), label.measure};
  }
  return label;
}

bool names_date(const std::string& name) {
  const Words words = words_in(name);
  if (has_word(words, {"launch", "creation", "decay"})) return false;
  return std::any_of(words.begin(), words.end(), [](const std::string& word) {
    return ends_with(word, "julian") || ends_with(word, "gregorian") || starts_with(word, "jd") ||
           starts_with(word, "mjd") || starts_with(word, "julian") ||
           is_one_of(word, {"date", "datetime", "timestamp", "utc", "utcg", "tdb", "tai", "unix"});
  });
}

bool names_elapsed_time(const Label& label) {
  if (!label.words.empty() && label.words.back() == "epoch") return true;  // "seconds since epoch"
  return is_one_of(label.key(), {"t",
                                 "t0",
                                 "time",
                                 "time0",
                                 "epoch",
                                 "start",
                                 "tstart",
                                 "starttime",
                                 "elapsed",
                                 "elapsedtime",
                                 "tsince",
                                 "seconds",
                                 "secs",
                                 "simtime",
                                 "simulationtime",
                                 "tsim",
                                 "missiontime",
                                 "met",
                                 "missionelapsedtime",
                                 "timeelapsed",
                                 "epochoffset",
                                 "reltime",
                                 "relativetime",
                                 "zeit",
                                 "startzeit"});
}

/// Whether a column that is not named as the start has the unit or the name of a time.
bool may_be_start(const Table& table, std::size_t column) {
  const std::string& name = table.names()[column];
  const Label label = parse_label(name);
  const Words& words = label.words;
  if (has_stem(words,
               {"period", "duration", "life", "decay", "creat", "peri", "step", "timestep", "sigma",
                "err", "uncertain", "run", "cpu", "wall", "light", "flight", "rev"}) ||
      has_word(words, {"tof", "tp", "age", "isp", "impulse", "per", "rate", "motion", "deg", "rad",
                       "kg"})) {
    return false;
  }
  if (const Table::Text* text = table.text_in(column)) {
    // A catalogue's launch is history, and words are no times.
    if (has_stem(words, {"launch"}) ||
        std::none_of(text->first.begin(), text->first.end(), is_digit))
      return false;
  }
  const auto is_time = [](const std::string& word) {
    return starts_with(word, "time") || ends_with(word, "time") || ends_with(word, "zeit") ||
           is_one_of(word, {"epoch", "seconds", "minutes", "hours", "days"});
  };
  if (std::any_of(words.begin(), words.end(), is_time) || label.key() == "et") return true;
  // Without brackets these are more often subscripts, as in C_d and alt_min.
  const bool subscript = name.find_first_of("([") == std::string::npos &&
                         is_one_of(label.unit, {"d", "h", "min", "ms", "yr", "year"});
  return label.measure && label.measure->kind == Measure::Kind::time && !subscript;
}

bool looks_like_dates(const Table& table, std::size_t column, const Label& label) {
  if (holds_words(table, column)) return true;
  const bool in_days = label.measure && label.measure->size == 86400 * second;
  if (label.measure && !in_days) return false;
  const double value = table(0, column);
  const bool julian = value > 2.41e6 && value < 2.49e6;  // the years 1886 to 2105
  if (!in_days && label.key() == "t") {
    // pairfold's own output is in seconds.
    if (!julian || table.find_column("status") || table.find_column("state")) return false;
    throw Error(table.where(0) + ": t could be a Julian day; name it \"JD\" or \"t (s)\"");
  }
  const bool modified_julian = value > 1.5e4 && value < 8e4 && (in_days || label.key() == "epoch");
  const bool since_1970_or_2000 = value > 1e8;
  return julian || modified_julian || since_1970_or_2000;
}

bool varies(const Table& table, std::size_t column) {
  if (const Table::Text* text = table.text_in(column)) return text->varies;
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table(row, column) != table(0, column)) return true;
  }
  return false;
}

/// pandas writes an index of dates without a name.
bool is_index_of_dates(const Table& table, std::size_t column) {
  const Table::Text* text = table.text_in(column);
  return text != nullptr && table.names()[column].empty() && text->first.size() >= 10 &&
         is_whole_number(text->first.substr(0, 4)) && text->first[4] == '-' &&
         text->first[7] == '-';
}

std::vector<double> in_seconds(const Table& table, std::size_t column, const Label& label) {
  if (!label.unit.empty() && (!label.measure || label.measure->kind != Measure::Kind::time)) {
    fail(table.file(),
         "the unit of " + in_quotes(table.names()[column]) + " is not s, min, h or day");
  }
  std::vector<double> times;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    times.push_back(
        rescaled(table(row, column), label.measure ? label.measure->size : second, second));
    if (!std::isfinite(times.back())) throw Error(table.where(row) + ": the time is too large");
  }
  return times;
}

}  // namespace

bool names_time(const std::string& name) {
  return names_date(name) || names_elapsed_time(time_label(name));
}

TimeColumns time_columns(const Table& table, const StateColumns& state) {
  TimeColumns all;
  std::vector<double>& times = all.times;
  std::optional<std::size_t> doubtful;
  for (std::size_t column = 0; column < table.columns(); ++column) {
    const std::string& name = table.names()[column];
    // Among elements, a T is the period.
    if (state.kind != StateColumns::Kind::cartesian && words_in(name.substr(0, 2)) == Words{"t"} &&
        name[0] == 'T') {
      continue;
    }
    const Table::Text* text = table.text_in(column);
    const bool spells_dates =
        text != nullptr && may_be_start(table, column) && parse_date(text->first);
    if (!names_time(name) && !is_index_of_dates(table, column) && !spells_dates) {
      const bool in_state = std::count(state.columns.begin(), state.columns.end(), column) > 0;
      if (!in_state && may_be_start(table, column) && varies(table, column)) doubtful = column;
      continue;
    }
    const Label label = time_label(name);
    if (names_date(name) || looks_like_dates(table, column, label)) {
      all.dates.push_back(column);
      all.dates_differ = all.dates_differ || varies(table, column);
      continue;
    }
    const std::vector<double> found = in_seconds(table, column, label);
    const auto agree = [](double p, double q) {
      return std::abs(p - q) <= 1e-3 + 1e-6 * std::abs(p);
    };
    if (times.empty()) times = found;
    if (!std::equal(times.begin(), times.end(), found.begin(), agree)) {
      fail(table.file(), in_quotes(name) + " disagrees with an earlier column of times");
    }
  }
  if (doubtful && times.empty()) {
    fail(table.file(), in_quotes(table.names()[*doubtful]) +
                           " could be each row's start; name it \"t (s)\" if it is, or remove it");
  }
  return all;
}

}  // namespace pairfold::io::detail
