#include "message.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/label.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <cmath>

namespace pairfold::io::detail {
namespace {

bool is_message_comment(std::string_view line) {
  return lower_case(line.substr(0, line.find_first_of(" \t"))) == "comment";
}

std::string bare_unit(std::string_view unit) {
  const Words words = words_in(unit);
  return joined(words.begin(), words.end());
}

}  // namespace

MessageKind message_kind(std::string_view text, const std::filesystem::path& path) {
  constexpr std::size_t opening_bytes = 4096;
  const std::string opening = lower_case(text.substr(0, opening_bytes));
  const std::size_t first = opening.find_first_not_of(" \t\r\n");
  if (first != npos && opening[first] == '<' && opening.find("ccsds") != npos) {
    fail(path, "this is a CCSDS message in XML; save it in the form of keywords and values (KVN)");
  }
  for (const Line& line : message_lines(opening, path)) {
    const std::string keyword = keyword_of(line);
    if (keyword == "CCSDS_OPM_VERS") return MessageKind::opm;
    if (keyword == "CCSDS_OEM_VERS") return MessageKind::oem;
    if (keyword == "CCSDS_OMM_VERS" && line.text.find('=') != npos) {
      fail(path, "an OMM has a TLE's mean elements; turn them into states with SGP4");
    }
    if (starts_with(keyword, "CCSDS_") && line.text.find('=') != npos) {
      fail(path, line.number, "this CCSDS message is neither an OPM nor an OEM");
    }
  }
  return MessageKind::none;
}

std::vector<Line> message_lines(std::string_view text, const std::filesystem::path& path) {
  std::vector<Line> lines;
  for_each_line(text, path, [&](const Line& line) {
    const std::string_view content = trim(line.text);
    if (!content.empty() && !is_message_comment(content)) lines.push_back({content, line.number});
  });
  return lines;
}

std::string keyword_of(const Line& line) {
  std::string keyword(trim(line.text.substr(0, line.text.find('='))));
  for (char& c : keyword) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return keyword;
}

std::optional<Date> message_date(std::string_view text, TimeScale scale) {
  if (ends_with(text, "Z") || ends_with(text, "z")) text.remove_suffix(1);
  return parse_date(text, scale);
}

double finite_word(std::string_view word, const std::filesystem::path& path, std::size_t line) {
  const double value = parse_number(word).value_or(NAN);
  // The bound leaves room for products of several.
  if (!(std::abs(value) < 1e60)) fail(path, line, in_quotes(word) + " is not a finite number");
  return value;
}

void Keywords::add(const Line& line) {
  const std::size_t equals = line.text.find('=');
  if (equals == npos) fail(path_, line.number, in_quotes(line.text) + " is not KEYWORD = value");
  const auto [entry, is_new] =
      values_.emplace(keyword_of(line), Line{trim(line.text.substr(equals + 1)), line.number});
  if (is_new) return;
  fail(path_, line.number,
       in_quotes(entry->first) + " is also on line " + std::to_string(entry->second.number));
}

const Line& Keywords::at(const std::string& keyword) const {
  if (has(keyword)) return values_.at(keyword);
  if (values_.empty()) fail(path_, keyword + " is missing");
  std::size_t last = 0;
  for (const auto& entry : values_) last = std::max(last, entry.second.number);
  fail(path_, last, "the block that ends here has no " + keyword);
}

void Keywords::refuse(const std::string& keyword, const std::string& cause) const {
  fail(path_, at(keyword).number,
       keyword + " is " + in_quotes(at(keyword).text) + ", but " + cause);
}

double Keywords::number(const std::string& keyword, std::string_view unit) const {
  const Line& value = at(keyword);
  const std::size_t bracket = std::min(value.text.find('['), value.text.size());
  const std::string stated = bare_unit(value.text.substr(bracket));
  if (!stated.empty() && stated != "na" && stated != bare_unit(unit)) {
    refuse(keyword, unit.empty() ? "it has no unit" : "its unit must be " + std::string(unit));
  }
  return finite_word(trim(value.text.substr(0, bracket)), path_, value.number);
}

Date Keywords::date(const std::string& keyword, TimeScale scale) const {
  const std::optional<Date> found = message_date(at(keyword).text, scale);
  if (!found) refuse(keyword, "must be a date such as 2023-05-16T20:00:00");
  return *found;
}

Rotation Keywords::axes(const std::string& keyword) const {
  const std::string name = lower_case(at(keyword).text);
  if (is_one_of(name, {"gcrf", "icrf", "icrf2", "icrf3"})) return no_rotation;
  if (is_one_of(name, {"eme2000", "j2000"})) return eme2000_axes();
  refuse(keyword, keyword == "REF_FRAME" ? "must be GCRF, ICRF or EME2000"
                                         : "must be GCRF, ICRF, EME2000, RTN or TNW");
}

Rotation Keywords::covariance_axes(const Rotation& of_states, const double* state) const {
  const std::string keyword = "COV_REF_FRAME";
  if (!has(keyword)) return of_states;
  const bool is_rtn = burn_frame_named(at(keyword).text) == Burn::Frame::rtn;
  if (!is_rtn && lower_case(at(keyword).text) != "tnw") return axes(keyword);
  if (state == nullptr) refuse(keyword, "there is no state at its date to give the axes");
  return is_rtn ? rtn_axes(state) : tnw_axes(state);
}

Metadata::Metadata(const Keywords& block)
    : id(block.text("OBJECT_ID")), name(block.text("OBJECT_NAME")) {
  if (lower_case(block.at("CENTER_NAME").text) != "earth")
    block.refuse("CENTER_NAME", "must be EARTH");
  axes = block.axes("REF_FRAME");
  const std::optional<TimeScale> named = time_scale_named(block.at("TIME_SYSTEM").text);
  if (!named) block.refuse("TIME_SYSTEM", "must be UTC, TAI, TT, TDB or GPS");
  scale = *named;
}

}  // namespace pairfold::io::detail
