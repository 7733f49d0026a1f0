// Instants, and the calendar dates that name them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pairfold::io {

inline constexpr double seconds_per_day = 86400;
/// The Julian date at which modified Julian dates start.
inline constexpr double mjd_zero = 2400000.5;

/// A Julian date in TAI, as the sum of two parts, which keeps it to 1e-11 s.
struct Date {
  double tai1 = 0;
  double tai2 = 0;
};

enum class TimeScale { utc, tai, tt, tdb, gps };

/// "UTC", "TAI", "TT", "TDB" or "GPS", in any case.
std::optional<TimeScale> time_scale_named(std::string_view name);

/// The instant that the whole of `text` names on the clock `scale`, if it is a real date. The forms
/// are ISO 8601's, such as 2023-05-16, 2023-136T20:00:00.5 and 2023-05-16 22:00+02:00, and those
/// with a month's name, such as 16 May 2023 20:00:00. A Z, an offset or a scale's name at the end
/// overrides `scale`. A minute of UTC has a second 60 only where a leap second was.
std::optional<Date> parse_date(std::string_view text, TimeScale scale = TimeScale::utc);

/// The instant of the Julian date `day1 + day2` on the clock `scale`, in the years 0 to 9999.
std::optional<Date> from_julian(double day1, double day2, TimeScale scale);

/// In UTC, as 2023-05-16T20:00:00.000, with up to nine decimals where they are not zeros.
std::string format_date(const Date& date);

Date operator+(const Date& date, double seconds);

/// In SI seconds, so leap seconds count.
double operator-(const Date& later, const Date& earlier);

/// `to - from` to the nearest nanosecond, so that whole seconds in a file stay whole.
double seconds_between(const Date& from, const Date& to);

}  // namespace pairfold::io
