#include <pairfold/io/gravity_field.hpp>

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "gravity_rows.hpp"

#include <cmath>
#include <map>

namespace pairfold::io {

detail::Tokens detail::leading_words(std::string_view text, std::size_t most) {
  Tokens words;
  while (!(text = trim(text)).empty() && words.size() < most) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

namespace {

using detail::leading_words;
using detail::Line;
using detail::Tokens;
using Header = detail::GravityHeader;
using Path = std::filesystem::path;

// Free text may come before the keywords and begin with one, so the last that has a value counts.
Header read_header(const Path& path, const std::vector<Line>& lines) {
  Header header;
  for (const Line& line : lines) {
    ++header.lines;
    const Tokens words = leading_words(line.text, 2);
    if (words.empty()) continue;
    const std::string key = lower_case(words.front());
    const std::string word = lower_case(words.back());
    const std::optional<double> value = parse_number(word);
    if (starts_with(key, "end_of_head")) {
      for (const auto& [name, given] :
           {std::pair("earth_gravity_constant", header.mu), {"radius", header.radius}}) {
        if (!(given > 0 && std::isfinite(given))) {
          fail(path, line.number, "the header ends without a positive " + std::string(name));
        }
      }
      return header;
    }
    if (value && is_one_of(key, {"earth_gravity_constant", "gravity_constant"})) header.mu = *value;
    if (value && key == "radius") header.radius = *value;
    if (value && key == "max_degree") header.max_degree = value;
    if (key == "norm") header.normalised = !starts_with(word, "un");
    if (key == "product_type" && word != "gravity_field") {
      fail(path, line.number, "the product is " + in_quotes(word) + ", not a gravity_field");
    }
  }
  fail(path,
       "no end_of_head line, so this is not an ICGEM .gfc file, and no POTFIELD line, as a .cof "
       "has");
}

int chosen_degree(const Path& path, const Header& header, std::optional<int> degree, int limit) {
  if (!degree && !header.max_degree) fail(path, "the header has no max_degree; choose a degree");
  const double chosen = degree ? *degree : *header.max_degree;
  if (chosen > header.max_degree.value_or(chosen)) {
    fail(path, "degree " + format_number(chosen) + " is above the file's max_degree of " +
                   format_number(*header.max_degree));
  }
  if (!(chosen >= 0 && chosen <= limit)) {
    fail(path, "degree " + format_number(chosen) + " is outside the limits of 0 to " +
                   std::to_string(limit) + "; choose another");
  }
  return static_cast<int>(chosen);
}

/// Divides by sqrt((2 - [m = 0]) (2n + 1) (n - m)! / (n + m)!), in steps that cannot overflow.
double normalise(double value, int n, int m) {
  value /= std::sqrt((m > 0 ? 2 : 1) * (2.0 * n + 1));
  for (int k = n - m + 1; k <= n + m; ++k) value *= std::sqrt(k);
  return value;
}

/// What follows C, S and their errors in a row of a model that changes with time.
struct Validity {
  std::optional<Date> from, until;
  double period = 0;  ///< in years
};

/// yyyymmdd.hhmm, whose minutes real files let reach 60.
std::optional<Date> icgem_date(double value) {
  if (value >= 1e8) return {};
  const auto day = static_cast<int>(value);
  const auto clock = static_cast<int>(std::lround((value - day) * 1e4));
  const std::optional<Date> midnight = parse_date(std::to_string(day));
  if (!midnight) return {};
  const int minutes = clock / 100 * 60 + clock % 100;
  return *midnight + 60.0 * minutes;
}

/// Gathers the rows up to a degree.
class FieldReader {
 public:
  FieldReader(Path path, const Header& header, int degree, const std::optional<Date>& epoch)
      : path_(std::move(path)),
        normalised_(header.normalised),
        degree_(degree),
        epoch_(epoch),
        line_of_(static_cast<std::size_t>((degree + 1) * (degree + 2) / 2)),
        field_{header.mu / 1e9, header.radius / 1e3, std::vector<double>(line_of_.size()),
               std::vector<double>(line_of_.size())} {
    field_.c[0] = 1;
  }

  void read(std::size_t line, const Tokens& words) {
    line_ = line;
    const std::string key = lower_case(words[0]);
    const bool varies = is_one_of(key, {"trnd", "dot", "acos", "asin"});
    if (!varies && key != "gfc" && key != "gfct")
      refuse("a row starts with " + in_quotes(words[0]) + ", not gfc");
    if (words.size() < 5) refuse("a row needs a degree, an order, C and S");
    const double row_degree = number(words[1]);
    const double row_order = number(words[2]);
    if (row_order < 0 || row_order > row_degree || std::trunc(row_degree) != row_degree ||
        std::trunc(row_order) != row_order) {
      refuse("the degree and order must be whole numbers, with 0 <= order <= degree");
    }
    if (!varies) highest_ = std::max(highest_, row_degree);
    if (row_degree > degree_) return;
    if (varies && !epoch_) {
      ++field_.variation_rows;
      return;
    }
    const auto n = static_cast<int>(row_degree);
    const auto m = static_cast<int>(row_order);
    const auto at = static_cast<std::size_t>(n) * (n + 1) / 2 + m;
    const Validity valid = key == "gfc" || !epoch_ ? Validity{} : validity(key, words);
    if (valid.until && !(*epoch_ - *valid.from >= 0 && *epoch_ - *valid.until < 0)) {
      if (!varies) other_spans_.emplace(at, line);
      return;
    }
    const double c = normalised_ ? number(words[3]) : normalise(number(words[3]), n, m);
    const double s = normalised_ ? number(words[4]) : normalise(number(words[4]), n, m);
    if (!std::isfinite(c) || !std::isfinite(s)) {
      refuse("the term overflows when it is normalised; check the header's norm");
    }
    if (varies) return changes_.push_back({key, at, c, s, valid, line});
    if (line_of_[at] > 0) {
      refuse("this term is also on line " + std::to_string(line_of_[at]) +
             (key == "gfct" && !epoch_ ? "; a model with spans of dates needs an epoch" : ""));
    }
    if (n == 0 && c != 1) refuse("C of degree 0 must be 1");
    line_of_[at] = line;
    field_.c[at] = c;
    field_.s[at] = s;
    if (valid.from) reference_dates_[at] = *valid.from;
  }

  GravityField finish(std::size_t last_line) && {
    if (highest_ < degree_ && degree_ > 1) {
      fail(path_, last_line,
           "the rows end at degree " + format_number(highest_) + ", below " +
               std::to_string(degree_) + "; the file may be cut short");
    }
    for (const auto& [at, line] : other_spans_) {
      if (line_of_[at] > 0) continue;
      fail(path_, line,
           "no span of dates of this term holds " + format_date(*epoch_).substr(0, 10));
    }
    for (const Change& change : changes_) apply(change);
    for (std::size_t at = 3; at < line_of_.size(); ++at)
      field_.absent_terms += line_of_[at] == 0 ? 1 : 0;
    return std::move(field_);
  }

 private:
  struct Change {
    std::string key;
    std::size_t at;
    double c, s;
    Validity valid;
    std::size_t line;
  };

  [[noreturn]] void refuse(const std::string& cause) const { fail(path_, line_, cause); }

  double number(std::string_view word) const {
    const std::optional<double> value = parse_number(word);
    if (!value || !std::isfinite(*value)) refuse(in_quotes(word) + " is not a finite number");
    return *value;
  }

  /// A row has up to four errors, so its dates are known by their size.
  Validity validity(const std::string& key, const Tokens& words) const {
    Validity valid;
    for (std::size_t i = 5; i < words.size() && parse_number(words[i]); ++i) {
      const double value = number(words[i]);
      valid.period = value < 1e6 ? value : 0;
      if (value < 1e6) continue;
      const std::optional<Date> date = icgem_date(value);
      if (!date) refuse(in_quotes(words[i]) + " is not a date such as 20050101.0000");
      (valid.from ? valid.until : valid.from) = date;
    }
    if (is_one_of(key, {"acos", "asin"}) && valid.period < 1e-4) {
      refuse("a periodic term needs its period in years at the end of its row");
    }
    return valid;
  }

  /// In ICGEM 1.0 a change counts from the date in its term's own row.
  void apply(const Change& change) {
    line_ = change.line;
    const auto reference = reference_dates_.find(change.at);
    if (!change.valid.from && reference == reference_dates_.end()) {
      refuse("this change with time has no date, and no gfct row gives it one");
    }
    const Date from = change.valid.from ? *change.valid.from : reference->second;
    const double years = (*epoch_ - from) / (365.25 * seconds_per_day);
    const auto phase = [&] { return 2 * std::acos(-1.0) * years / change.valid.period; };
    const double factor = change.key == "acos"   ? std::cos(phase())
                          : change.key == "asin" ? std::sin(phase())
                                                 : years;
    field_.c[change.at] += factor * change.c;
    field_.s[change.at] += factor * change.s;
    if (!std::isfinite(field_.c[change.at]) || !std::isfinite(field_.s[change.at]))
      refuse("the term overflows at the epoch");
    if (field_.c[0] != 1) refuse("C of degree 0 must be 1");
  }

  Path path_;
  bool normalised_;
  int degree_;
  std::optional<Date> epoch_;
  std::vector<std::size_t> line_of_;
  GravityField field_;
  std::size_t line_ = 0;
  double highest_ = 0;
  std::vector<Change> changes_;
  std::map<std::size_t, Date> reference_dates_;
  std::map<std::size_t, std::size_t> other_spans_;  ///< A line of each term that has such rows.
};

}  // namespace

GravityField read_gravity_field(const Path& path, std::optional<int> degree, int max_degree,
                                const std::optional<Date>& epoch) {
  const std::string text = read_text(path);
  const std::vector<Line> lines = detail::split_lines(text, path).content;
  const std::optional<Header> of_gmat = detail::cof_header(path, lines);
  const Header header = of_gmat ? *of_gmat : read_header(path, lines);
  FieldReader reader(path, header, chosen_degree(path, header, degree, max_degree), epoch);
  for (std::size_t i = header.lines; i < lines.size(); ++i) {
    const Tokens words =
        of_gmat ? detail::cof_row(path, lines[i]) : leading_words(lines[i].text, epoch ? 12 : 5);
    if (!words.empty()) reader.read(lines[i].number, words);
  }
  return std::move(reader).finish(lines.back().number);
}

}  // namespace pairfold::io
