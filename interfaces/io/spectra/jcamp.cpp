// JCAMP-DX: labelled records, one of which holds the spectrum.
#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/jcamp_numbers.hpp>
#include <pairfold/io/detail/spectrum_formats.hpp>
#include <pairfold/io/detail/text.hpp>
#include <pairfold/io/number.hpp>

#include <map>
#include <utility>

namespace pairfold::io::detail {
namespace {

// The standard ignores letter case and these characters in a label.
std::string label_key(std::string_view label) {
  std::string key = lower_case(label);
  const auto ignored = [](char c) { return is_blank(c) || c == '-' || c == '/' || c == '_'; };
  key.erase(std::remove_if(key.begin(), key.end(), ignored), key.end());
  return key;
}

class Records {
 public:
  Records(std::string_view text, std::filesystem::path path) : path_(std::move(path)) {
    for_each_line(text, path_, [&](const Line& line) {
      read({trim(line.text.substr(0, line.text.find("$$"))), line.number});
    });
    if (form_.empty()) {
      fail(path_, "this JCAMP-DX file has no spectrum under ##XYDATA or ##XYPOINTS");
    }
  }

  const std::vector<Line>& data() const { return data_; }
  bool has_even_steps() const { return form_ == "(x++(y..y))"; }

  std::string text(const std::string& label) const {
    const auto found = values_.find(lower_case(label));
    return std::string(found == values_.end() ? "" : found->second.text);
  }

  double number(const std::string& label, std::optional<double> otherwise = {}) const {
    const auto found = values_.find(lower_case(label));
    if (found == values_.end() && otherwise) return *otherwise;
    if (found == values_.end()) fail(path_, "this JCAMP-DX file lacks ##" + label);
    const Line& value = found->second;
    const auto number = parse_number(value.text);
    if (number && std::isfinite(*number)) return *number;
    fail(path_, value.number, "##" + label + " is " + in_quotes(value.text) + ", not a number");
  }

 private:
  void read(const Line& line) {
    if (!starts_with(line.text, "##")) {
      if (in_data_ && !line.text.empty()) data_.push_back(line);
      return;
    }
    const std::size_t equals = std::min(line.text.find('='), line.text.size());
    const std::string key = label_key(line.text.substr(2, equals - 2));
    const std::string_view value = trim(line.text.substr(std::min(equals + 1, line.text.size())));
    if (key.empty()) return;  // "##=" is a comment
    in_data_ = key == "xydata" || key == "xypoints";
    if (in_data_ && !form_.empty()) {
      fail(path_, line.number, "a second spectrum starts here; save each in a file of its own");
    }
    // Those after the spectrum belong to other blocks, such as a table of peaks.
    if (form_.empty()) values_[key] = {value, line.number};
    if (!in_data_) return;
    form_ = label_key(value);
    if (!has_even_steps() && form_ != "(xy..xy)") {
      fail(path_, line.number,
           "the form " + in_quotes(value) + " is neither (X++(Y..Y)) nor (XY..XY)");
    }
  }

  std::filesystem::path path_;
  std::map<std::string, Line> values_;
  std::string form_;
  std::vector<Line> data_;
  bool in_data_ = false;
};

class Points {
 public:
  Points(const Records& records, const std::filesystem::path& path)
      : records_(records),
        x_factor_(records.number("XFACTOR", 1)),
        y_factor_(records.number("YFACTOR", 1)),
        source_{path, {}, {}} {
    const double count = records.number("NPOINTS");
    if (count < 1 || count > most_spectrum_points || count != std::floor(count)) {
      fail(path, "##NPOINTS is " + format_number(count) + " but must be a whole number from 1 to " +
                     std::to_string(most_spectrum_points));
    }
    count_ = static_cast<std::size_t>(count);
  }

  std::size_t count() const { return count_; }

  // The x that starts a line is rounded, and serves only as a check.
  void read_even_steps() {
    const double first = records_.number("FIRSTX");
    const double last = records_.number("LASTX");
    const double step = count_ > 1 ? (last - first) / static_cast<double>(count_ - 1) : 0;
    const auto x_at = [&](std::size_t i) {
      return i + 1 == count_ ? last : first + static_cast<double>(i) * step;
    };
    std::optional<double> repeated;
    for (const Line& line : records_.data()) {
      const JcampNumbers numbers = decode_jcamp_line(line, count_ - rows() + 2, source_.file);
      const std::vector<double>& values = numbers.values;
      if (values.size() < 2) refuse(line, "the line has no y");
      const double expected = x_at(repeated ? rows() - 1 : rows());
      if (std::abs(values[0] * x_factor_ - expected) > 1.5 * std::abs(step) + std::abs(x_factor_)) {
        refuse(line, "the line starts at x = " + format_number(values[0] * x_factor_) +
                         ", but the values before it lead to " + format_number(expected));
      }
      if (repeated && std::abs(values[1] - *repeated) > 1e-9 * (1 + std::abs(*repeated))) {
        refuse(line, "the check value is " + format_number(values[1]) +
                         ", but the line before ends at " + format_number(*repeated));
      }
      for (std::size_t i = repeated ? 2 : 1; i < values.size(); ++i) {
        add(line, x_at(rows()), values[i]);
      }
      repeated = numbers.ends_with_difference ? std::optional(values.back()) : std::nullopt;
    }
  }

  void read_pairs() {
    for (const Line& line : records_.data()) {
      const auto values = decode_jcamp_line(line, 2 * (count_ - rows()), source_.file).values;
      if (values.size() % 2 != 0) refuse(line, "the line has an x without a y");
      for (std::size_t i = 0; i < values.size(); i += 2) {
        add(line, values[i] * x_factor_, values[i + 1]);
      }
    }
  }

  Table finish() && {
    if (rows() < count_) {
      fail(source_.file, "the spectrum ends after " + counted(rows(), "point") +
                             ", but ##NPOINTS is " + std::to_string(count_));
    }
    return {
        {records_.text("XUNITS"), records_.text("YUNITS")}, std::move(values_), std::move(source_)};
  }

 private:
  std::size_t rows() const { return source_.lines.size(); }

  [[noreturn]] void refuse(const Line& line, const std::string& cause) const {
    fail(source_.file, line.number, cause);
  }

  void add(const Line& line, double x, double stored_y) {
    if (rows() == count_) refuse(line, "the spectrum goes on past ##NPOINTS");
    const double y = stored_y * y_factor_;
    if (!std::isfinite(x) || !std::isfinite(y)) refuse(line, "a scaled value is not finite");
    values_.insert(values_.end(), {x, y});
    source_.lines.push_back(line.number);
  }

  const Records& records_;
  double x_factor_;
  double y_factor_;
  std::size_t count_ = 0;
  std::vector<double> values_;
  Table::Source source_;
};

}  // namespace

// A plain table may have comments that start with ##, but none that announces a form of data.
bool is_jcamp(std::string_view text) {
  for (std::size_t at = 0; (at = text.find("##", at)) != std::string_view::npos; at += 2) {
    const std::string key = label_key(text.substr(at + 2, 24));
    for (const char* label : {"jcampdx=", "xydata=", "xypoints="}) {
      if (starts_with(key, label)) return true;
    }
  }
  return false;
}

Table parse_jcamp(std::string_view text, const std::filesystem::path& path) {
  const Records records(text, path);
  Points points(records, path);
  check_expansion(points.count(), text.size(), path);
  records.has_even_steps() ? points.read_even_steps() : points.read_pairs();
  return std::move(points).finish();
}

}  // namespace pairfold::io::detail
