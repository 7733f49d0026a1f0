#include "state_columns.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/text.hpp>

namespace pairfold::io::detail {
namespace {

/// What a name such as "JDTDB", "Calendar Date (TDB)" or "Sat.A1ModJulian" says of its dates.
struct Clock {
  TimeScale scale = TimeScale::utc;
  double ahead = 0;                ///< of that scale, in seconds
  std::optional<double> day_zero;  ///< The Julian date that a number counts from.
};

Clock clock_of(const Table& table, std::size_t column) {
  constexpr double gmat_zero = 2430000;
  constexpr double a1_minus_tai = 0.0343817;
  const std::pair<std::string_view, std::optional<double>> kinds[] = {
      {"modjulian", gmat_zero}, {"mjd", mjd_zero}, {"jd", 0.0}, {"gregorian", std::nullopt}};
  Clock clock;
  const std::string& name = table.names()[column];
  for (std::string word : words_in(name)) {
    for (const auto& [kind, zero] : kinds) {
      if (const std::size_t at = word.find(kind); at != npos) {
        word.erase(at, kind.size());
        clock.day_zero = zero;
      }
    }
    if (word == "a1") clock = {TimeScale::tai, a1_minus_tai, clock.day_zero};
    clock.scale = time_scale_named(word).value_or(clock.scale);
    if (is_one_of(word, {"ut1", "local", "lclg", "et", "tcb", "tcg", "tdt", "2000", "j2000"})) {
      fail(table.file(),
           "the dates in " + in_quotes(name) + " are not in UTC, TAI, TT, TDB or GPS");
    }
  }
  return clock;
}

std::vector<Date> dates_in(const Table& table, std::size_t column) {
  const Clock clock = clock_of(table, column);
  const bool is_text = table.text_in(column) != nullptr;
  if (!is_text && !clock.day_zero) {
    fail(table.file(), "the numbers in " + in_quotes(table.names()[column]) +
                           " look like dates; name them JD or MJD, or give dates such as " +
                           "2023-05-16T20:00:00");
  }
  std::vector<Date> dates;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::optional<Date> date =
        is_text ? parse_date(table.cells(column)[row], clock.scale)
                : from_julian(*clock.day_zero, table(row, column), clock.scale);
    if (!date) {
      throw Error(
          table.where(row) + ": " +
          (is_text ? in_quotes(table.cells(column)[row]) : in_quotes(table.names()[column])) +
          " is not a date such as 2023-05-16T20:00:00");
    }
    dates.push_back(*date + -clock.ahead);
  }
  return dates;
}

/// Whether each date lies its row's time after one instant.
bool keep_step(const std::vector<Date>& dates, const std::vector<double>& times) {
  for (std::size_t row = 0; row < dates.size(); ++row) {
    if (std::abs((dates[row] - dates[0]) - (times[row] - times[0])) > 1) return false;
  }
  return true;
}

}  // namespace

DatedTimes dated_times(const Table& table, const TimeColumns& found,
                       const std::optional<Date>& epoch) {
  // A date in words has more digits than a Julian day.
  const auto is_text = [&](std::size_t column) { return table.text_in(column) != nullptr; };
  const auto text = std::find_if(found.dates.begin(), found.dates.end(), is_text);
  const std::size_t best = text == found.dates.end() ? found.dates.front() : *text;
  const std::string name = in_quotes(table.names()[best]);
  const std::vector<Date> dates = dates_in(table, best);
  for (const std::size_t column : found.dates) {
    const auto agree = [](const Date& p, const Date& q) { return std::abs(p - q) < 1; };
    if (column == best ||
        std::equal(dates.begin(), dates.end(), dates_in(table, column).begin(), agree))
      continue;
    fail(table.file(), "the dates in " + in_quotes(table.names()[column]) + " and " + name +
                           " disagree; keep one column");
  }

  // Beside times, a date is either its row's own, or the one that all the times count from.
  const bool has_times = !found.times.empty();
  const bool own = !has_times || keep_step(dates, found.times);
  if (!own && found.dates_differ) {
    fail(table.file(), "the dates in " + name + " disagree with the column of times");
  }
  if (has_times && own && !found.dates_differ && found.times[0] != 0 &&
      has_word(words_in(name), {"epoch"})) {
    fail(table.file(), name +
                           " could be each row's date, or the date that its time counts from; "
                           "keep one column");
  }
  DatedTimes dated{epoch.value_or(dates[0]), {}};
  for (std::size_t row = 0; row < dates.size(); ++row) {
    dated.times.push_back(seconds_between(dated.epoch, dates[row]) + (own ? 0 : found.times[row]));
  }
  return dated;
}

}  // namespace pairfold::io::detail
