#include <pairfold/io/date.hpp>

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <erfa.h>

#include <array>
#include <cmath>
#include <cstdio>

namespace pairfold::io {
namespace {

/// A date's fields, as a clock shows them.
struct Calendar {
  int year = 0, month = 1, day = 1, hour = 0, minute = 0;
  double second = 0;
};

/// Each function takes its part off the front of the text, or returns false.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool take(std::string_view prefix) {
    if (!starts_with(rest_, prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  bool day(Calendar& date) {
    take("a.d. ");  // as Horizons writes it
    if (digits() <= 2) {
      return number(1, 2, date.day) && mark() && month_name(date.month) && mark() &&
             number(4, 4, date.year);
    }
    if (digits() == 8) {
      return number(4, 4, date.year) && number(2, 2, date.month) && number(2, 2, date.day);
    }
    if (!number(4, 4, date.year) || !mark()) return false;
    if (digits() == 3) return day_of_year(date);
    return (month_name(date.month) || number(1, 2, date.month)) && mark() && number(1, 2, date.day);
  }

  /// A day may come without one.
  bool time(Calendar& date) {
    if (rest_.size() < 2 || !is_digit(rest_[1]) || !(take("t") || take(" "))) return true;
    const bool compact = digits() > 2;
    if (!number(1, 2, date.hour)) return false;
    if (!compact && !take(":")) return true;
    if (!number(2, 2, date.minute)) return false;
    if (compact ? digits() == 0 : !take(":")) return true;
    if (digits() != 2) return false;
    const std::string_view seconds = rest_.substr(0, rest_.find_first_not_of("0123456789.,"));
    date.second = parse_number(seconds).value_or(-1);
    return take(seconds);
  }

  /// In minutes east of Greenwich.
  bool offset(int& east) {
    take(" ");
    const int sign = take("+") ? 1 : take("-") ? -1 : 0;
    int hours = 0;
    int minutes = 0;
    if (sign == 0 || !number(2, 2, hours)) return false;
    if ((take(":") || digits() > 0) && !number(2, 2, minutes)) return false;
    east = sign * (60 * hours + minutes);
    return hours < 24 && minutes < 60 && rest_.empty();
  }

 private:
  std::size_t digits() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  bool mark() { return take("-") || take("/") || take(" "); }

  bool number(std::size_t fewest, std::size_t most, int& value) {
    const std::string_view text = rest_.substr(0, std::min(digits(), most));
    if (text.size() < fewest) return false;
    value = std::stoi(std::string(text));
    return take(text);
  }

  bool month_name(int& month) {
    constexpr std::array names{"jan", "feb", "mar", "apr", "may", "jun",
                               "jul", "aug", "sep", "oct", "nov", "dec"};
    for (month = 1; month <= 12; ++month) {
      if (take(names.at(month - 1))) return true;
    }
    return false;
  }

  bool day_of_year(Calendar& date) {
    int count = 0;
    int year = 0;
    double zero = 0;
    double first = 0;
    double fraction = 0;
    return number(3, 3, count) && eraCal2jd(date.year, 1, 1, &zero, &first) == 0 &&
           eraJd2cal(zero, first + count - 1, &year, &date.month, &date.day, &fraction) == 0 &&
           year == date.year;
  }

  std::string_view rest_;
};

/// It moves the minutes alone, so that a leap second stays one.
bool move_to_greenwich(Calendar& date, int east) {
  constexpr int minutes_per_day = 1440;
  double zero = 0;
  double day = 0;
  double fraction = 0;
  if (date.hour > 23 || date.minute > 59) return false;
  if (eraCal2jd(date.year, date.month, date.day, &zero, &day) != 0) return false;
  const int since_yesterday = minutes_per_day + 60 * date.hour + date.minute - east;
  const int days = since_yesterday / minutes_per_day - 1;
  date.hour = since_yesterday % minutes_per_day / 60;
  date.minute = since_yesterday % 60;
  return eraJd2cal(zero, day + days, &date.year, &date.month, &date.day, &fraction) == 0;
}

}  // namespace

std::optional<TimeScale> time_scale_named(std::string_view name) {
  const std::string key = lower_case(name);
  if (key == "utc") return TimeScale::utc;
  if (key == "tai") return TimeScale::tai;
  if (key == "tt") return TimeScale::tt;
  if (key == "tdb") return TimeScale::tdb;
  if (key == "gps") return TimeScale::gps;
  return {};
}

std::optional<Date> parse_date(std::string_view text, TimeScale scale) {
  const std::string lower = lower_case(trim(text));
  DateScanner scanner(lower);
  Calendar date;
  if (!scanner.day(date) || !scanner.time(date)) return {};
  if (const std::string_view zone = trim(scanner.rest()); !zone.empty()) {
    const std::optional<TimeScale> named = time_scale_named(zone);
    scale = named.value_or(TimeScale::utc);
    int east = 0;
    if (!named && zone != "z" && !(scanner.offset(east) && move_to_greenwich(date, east))) {
      return {};
    }
  }
  double day1 = 0;
  double day2 = 0;
  const int status = eraDtf2d(scale == TimeScale::utc ? "UTC" : "", date.year, date.month, date.day,
                              date.hour, date.minute, date.second, &day1, &day2);
  // 1 only says that leap seconds may have come since this ERFA was released.
  if (status != 0 && status != 1) return {};
  return from_julian(day1, day2, scale);
}

std::optional<Date> from_julian(double day1, double day2, TimeScale scale) {
  constexpr double year_0 = 1721059.5;
  constexpr double year_10000 = 5373484.5;
  if (!(day1 + day2 >= year_0 && day1 + day2 < year_10000)) return {};
  // Whole days go to the first part, where they cost no digits.
  const double midnight = std::floor(day1 - 0.5) + 0.5;
  const double days = std::floor(day2);
  const Date clock{midnight + days, (day1 - midnight) + (day2 - days)};
  constexpr double tt_minus_tai = 32.184;
  constexpr double tai_minus_gps = 19;
  switch (scale) {
    case TimeScale::tai:
      return clock;
    case TimeScale::gps:
      return clock + tai_minus_gps;
    case TimeScale::tt:
      return clock + -tt_minus_tai;
    case TimeScale::tdb:
      return clock + -(tt_minus_tai + eraDtdb(clock.tai1, clock.tai2, 0, 0, 0, 0));
    case TimeScale::utc:
      break;
  }
  Date date;
  if (eraUtctai(clock.tai1, clock.tai2, &date.tai1, &date.tai2) < 0) return {};
  return date;
}

std::string format_date(const Date& date) {
  double utc1 = 0;
  double utc2 = 0;
  Calendar day;
  std::array<int, 4> time{};
  if (!std::isfinite(date.tai1 + date.tai2) || eraTaiutc(date.tai1, date.tai2, &utc1, &utc2) < 0 ||
      eraD2dtf("UTC", 9, utc1, utc2, &day.year, &day.month, &day.day, time.data()) < 0) {
    throw Error("the Julian date " + format_number(date.tai1 + date.tai2) + " is in no calendar");
  }
  std::array<char, 96> buffer{};
  const int length =
      std::snprintf(buffer.data(), buffer.size(), "%04d-%02d-%02dT%02d:%02d:%02d.%09d", day.year,
                    day.month, day.day, time[0], time[1], time[2], time[3]);
  std::string text(buffer.data(), length);
  for (int group = 0; group < 2 && ends_with(text, "000"); ++group) text.resize(text.size() - 3);
  return text;
}

Date operator+(const Date& date, double seconds) {
  const double days = std::round(seconds / seconds_per_day);
  return {date.tai1 + days, date.tai2 + (seconds - days * seconds_per_day) / seconds_per_day};
}

double operator-(const Date& later, const Date& earlier) {
  return (later.tai1 - earlier.tai1) * seconds_per_day +
         (later.tai2 - earlier.tai2) * seconds_per_day;
}

double seconds_between(const Date& from, const Date& to) {
  const double seconds = to - from;
  const double whole = std::round(seconds);
  return whole + std::round((seconds - whole) * 1e9) / 1e9;
}

}  // namespace pairfold::io
