// JCAMP-DX: labelled records, in blocks that each may hold a spectrum.
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/limits.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>
#include "jcamp_numbers.hpp"
#include "spectrum_formats.hpp"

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

using Values = std::map<std::string, Line>;

/// One spectrum's records.
class Records {
 public:
  Records(Values values, const Line& form, std::filesystem::path path)
      : path_(std::move(path)), values_(std::move(values)), form_(label_key(form.text)) {
    if (!has_even_steps() && form_ != "(xy..xy)") {
      fail(path_, form.number,
           "the form " + in_quotes(form.text) + " is neither (X++(Y..Y)) nor (XY..XY)");
    }
  }

  void add(const Line& line) { data_.push_back(line); }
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
  std::filesystem::path path_;
  Values values_;
  std::string form_;
  std::vector<Line> data_;
};

// A block runs from ##TITLE to ##END, and inherits the records of one around it.
std::vector<Records> split_blocks(std::string_view text, const std::filesystem::path& path) {
  std::vector<Records> spectra;
  std::vector<Values> open(1);
  bool in_data = false;
  bool block_has_data = false;
  for_each_line(text, path, [&](const Line& whole) {
    const std::string_view line = trim(whole.text.substr(0, whole.text.find("$$")));
    if (!starts_with(line, "##")) {
      if (in_data && !line.empty()) spectra.back().add({line, whole.number});
      return;
    }
    const std::size_t equals = std::min(line.find('='), line.size());
    const std::string key = label_key(line.substr(2, equals - 2));
    const Line value{trim(line.substr(std::min(equals + 1, line.size()))), whole.number};
    if (key.empty()) return;  // "##=" is a comment
    if (key == "end" || (key == "title" && block_has_data)) {
      if (open.size() > 1) open.pop_back();
      block_has_data = false;
    }
    if (key == "title") open.push_back(open.back());
    in_data = key == "xydata" || key == "xypoints";
    if (in_data) spectra.emplace_back(open.back(), value, path);
    block_has_data = block_has_data || in_data;
    if (is_one_of(key, {"title", "xunits", "yunits", "xfactor", "yfactor", "firstx", "lastx",
                        "npoints"})) {
      open.back()[key] = value;
    }
  });
  if (spectra.empty())
    fail(path, "this JCAMP-DX file has no spectrum under ##XYDATA or ##XYPOINTS");
  return spectra;
}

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
    if (std::isinf(last - first)) fail(source_.file, "##FIRSTX and ##LASTX are too far apart");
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
    if (std::isinf(x) || std::isinf(y)) refuse(line, "a scaled value is not finite");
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

std::vector<SpectrumBlock> parse_jcamp(std::string_view text, const std::filesystem::path& path) {
  std::vector<SpectrumBlock> blocks;
  std::size_t count = 0;
  for (const Records& records : split_blocks(text, path)) {
    Points points(records, path);
    check_expansion(count += points.count(), text.size(), path);
    if (2 * count > max_values) {
      fail(path, "the blocks are over the limit of " + counted(max_values, "value"));
    }
    records.has_even_steps() ? points.read_even_steps() : points.read_pairs();
    blocks.push_back({records.text("TITLE"), std::move(points).finish()});
  }
  return blocks;
}

}  // namespace pairfold::io::detail
