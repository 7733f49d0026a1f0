#include <pairfold/io/earth_orientation.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "io/text/cells.hpp"
#include "io/text/lines.hpp"

#include <erfa.h>
#include <erfam.h>

#include <array>
#include <cmath>

namespace pairfold::io {
namespace {

/// A row's MJD, x, y, UT1-UTC, dX and dY, as they are written.
struct EopCells {
  std::array<std::string_view, 6> cells;
  double offset_unit = ERFA_DAS2R;
};

/// Where a CSV file has them.
struct EopHeader {
  char separator;
  std::array<std::size_t, 6> columns;
  double offset_unit;
};

std::optional<EopHeader> eop_header(std::string_view line) {
  for (const char separator : {';', '\t', ','}) {
    std::vector<std::string> keys;
    for (const std::string_view name : detail::split_cells(line, separator)) {
      keys.push_back(name_key(name));
    }
    const auto find = [&](std::initializer_list<std::string_view> names) -> std::size_t {
      const auto named = [&](const std::string& key) { return is_one_of(key, names); };
      const auto found = std::find_if(keys.begin(), keys.end(), named);
      return found == keys.end() ? npos : found - keys.begin();
    };
    // The IERS names the columns of both its series alike, but only finals2000A quotes Bulletin B.
    const bool finals = find({"bulb/xpole", "bulb/ut-utc", "bulb/ut1-utc"}) != npos;
    const EopHeader header{separator,
                           {find({"mjd"}), find({"x", "xpole"}), find({"y", "ypole"}),
                            find({"ut1-utc"}), find({"dx"}), find({"dy"})},
                           finals ? ERFA_DMAS2R : ERFA_DAS2R};
    if (std::count(header.columns.begin(), header.columns.begin() + 4, npos) == 0) return header;
  }
  return {};
}

EopCells pick_cells(const detail::Cells& row, const std::array<std::size_t, 6>& columns,
                    double offset_unit = ERFA_DAS2R) {
  EopCells picked{{}, offset_unit};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns.at(i) < row.size()) picked.cells.at(i) = row[columns.at(i)];
  }
  return picked;
}

/// A row without a header, by its layout. None for a line of another kind.
std::optional<EopCells> eop_row(std::string_view line) {
  const auto field = [&](std::size_t first, std::size_t last) {
    return trim(line.substr(std::min(first - 1, line.size()), last - first + 1));
  };
  if (field(13, 15) == ".00" && is_whole_number(field(8, 12))) {
    return EopCells{{field(8, 15), field(19, 27), field(38, 46), field(59, 68), field(98, 106),
                     field(117, 125)},
                    ERFA_DMAS2R};
  }
  const detail::Cells words = detail::split_cells(line, ' ');
  if (words.size() < 10 || words[0].size() != 4 || !is_whole_number(words[0])) return {};
  constexpr std::size_t celestrak_width = 13;
  if (words[3].size() <= 2) return pick_cells(words, {4, 5, 6, 7, 8, 9});  // 20 C04, with an hour
  if (words.size() == celestrak_width) return pick_cells(words, {3, 4, 5, 6, 10, 11});
  return pick_cells(words, {3, 4, 5, 6, 8, 9});
}

double tai_minus_utc(double mjd) {
  int year = 0;
  int month = 0;
  int day = 0;
  double fraction = 0;
  double seconds = 0;
  eraJd2cal(mjd_zero, mjd, &year, &month, &day, &fraction);
  eraDat(year, month, day, fraction, &seconds);
  return seconds;
}

}  // namespace

EarthOrientation::EarthOrientation(const std::filesystem::path& path) : path_(path) {
  const std::string text = read_text(path);
  std::optional<EopHeader> header;
  for (const detail::Line& line : detail::split_lines(text, path).content) {
    const auto refuse = [&](const std::string& cause) { fail(path, line.number, cause); };
    const std::optional<EopCells> row =
        header ? pick_cells(detail::split_cells(line.text, header->separator), header->columns,
                            header->offset_unit)
               : eop_row(line.text);
    if (!row) {
      header = eop_header(line.text);
      continue;
    }
    const auto& cells = row->cells;
    // The last rows of finals2000A have a date and nothing else.
    if (cells[1].empty() && cells[2].empty() && cells[3].empty()) continue;
    std::array<double, 6> value{};
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (i >= 4 && cells.at(i).empty()) continue;  // dX and dY are predicted less far
      value.at(i) = parse_number(cells.at(i)).value_or(NAN);
      if (cells.at(i).empty()) refuse("the row lacks its MJD, x, y or UT1-UTC");
      if (!std::isfinite(value.at(i))) refuse(in_quotes(cells.at(i)) + " is not a finite number");
    }
    const auto [mjd, x, y, ut1_minus_utc, dx, dy] = value;
    const std::optional<Date> date = from_julian(mjd_zero, mjd, TimeScale::utc);
    if (!date || mjd < 3e4 || mjd > 1e5) refuse(in_quotes(cells[0]) + " is not an MJD");
    if (std::hypot(x, y) > 2 || std::abs(ut1_minus_utc) > 2) {
      refuse("x and y must be in arcseconds and UT1-UTC in seconds, and all below 2");
    }
    if (std::hypot(dx, dy) * row->offset_unit > 25 * ERFA_DMAS2R) {
      refuse("dX and dY are too large; use the table for IAU 2000, such as finals2000A");
    }
    if (!dates_.empty() && !(*date - last() > 1 && *date - last() < 5.5 * seconds_per_day)) {
      refuse("the dates must rise, by five days at most");
    }
    dates_.push_back(*date);
    rows_.push_back({ut1_minus_utc - tai_minus_utc(mjd), x * ERFA_DAS2R, y * ERFA_DAS2R,
                     dx * row->offset_unit, dy * row->offset_unit});
  }
  if (rows_.size() < 2) {
    fail(path,
         "this is not a table of the Earth's orientation, such as finals2000A or EOP C04, "
         "with two rows or more");
  }
}

EarthOrientation::Parameters EarthOrientation::at(const Date& date) const {
  constexpr double slack = 1e-3;  // s
  if (!(date - first() >= -slack && date - last() <= slack)) {
    fail(path_, "the table runs from " + format_date(first()).substr(0, 10) + " to " +
                    format_date(last()).substr(0, 10) + ", and " + format_date(date).substr(0, 19) +
                    " is outside it");
  }
  const auto is_before = [&](const Date& row) { return date - row >= 0; };
  const std::size_t after =
      std::partition_point(dates_.begin(), dates_.end(), is_before) - dates_.begin();
  const std::size_t count = std::min<std::size_t>(4, rows_.size());
  const std::size_t begin = std::min(std::max<std::size_t>(after, 2) - 2, rows_.size() - count);
  Parameters sum;
  for (std::size_t i = begin; i < begin + count; ++i) {
    double weight = 1;
    for (std::size_t j = begin; j < begin + count; ++j) {
      if (j != i) weight *= (date - dates_[j]) / (dates_[i] - dates_[j]);
    }
    const Parameters& row = rows_[i];
    if (std::abs(row.ut1_minus_tai - rows_[begin].ut1_minus_tai) > 0.5) {
      fail(path_, "the table and ERFA disagree about a leap second near " +
                      format_date(dates_[i]).substr(0, 10) + "; renew the older of them");
    }
    sum = {sum.ut1_minus_tai + weight * row.ut1_minus_tai, sum.xp + weight * row.xp,
           sum.yp + weight * row.yp, sum.dx + weight * row.dx, sum.dy + weight * row.dy};
  }
  return sum;
}

}  // namespace pairfold::io
