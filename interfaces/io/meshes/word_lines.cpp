#include "word_lines.hpp"

#include <pairfold/io/input_file.hpp>
#include <pairfold/io/number.hpp>
#include <pairfold/io/text.hpp>

#include <charconv>
#include <cmath>
#include <cstdint>

namespace pairfold::io::detail {
namespace {

template <class Integer>
bool parse_integer(std::string_view text, Integer& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc() && stop == end;
}

/// A double would round a 64-bit integer.
template <class Integer>
bool copy_exactly(std::string_view text, Property& to) {
  Integer value = 0;
  if (!parse_integer(text, value)) return false;
  for (int shift = 0; shift < 64; shift += 8) {
    to.bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
  }
  return true;
}

}  // namespace

WordLines::WordLines(std::string_view text, const std::filesystem::path& file, bool comments)
    : path(file), rest(text), comments_(comments) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (starts_with(rest, byte_order_mark)) rest.remove_prefix(byte_order_mark.size());
}

void WordLines::take_line() {
  ++line;
  std::size_t at = 0;
  std::size_t start = 0;
  bool in_comment = false;
  for (bool ended = false; !ended; ++at) {
    ended = at == rest.size() || rest[at] == '\n' || rest[at] == '\r';
    if (!ended && !is_blank(rest[at])) continue;
    in_comment = in_comment || (comments_ && at > start && rest[start] == '#');
    if (at > start && !in_comment) words.push_back(rest.substr(start, at - start));
    start = at + 1;
  }
  if (rest.substr(at - 1, 2) == "\r\n") ++at;
  rest.remove_prefix(std::min(at, rest.size()));
}

bool WordLines::next() {
  words.clear();
  while (words.empty() && !rest.empty()) take_line();
  return !words.empty();
}

void WordLines::join_next() {
  words.pop_back();
  take_line();
}

std::string WordLines::text(std::size_t first) const {
  std::string joined;
  for (std::size_t i = first; i < words.size(); ++i) {
    joined.append(i > first ? " " : "").append(words[i]);
  }
  return joined;
}

double WordLines::number(std::size_t word) const {
  if (word >= words.size()) refuse(in_quotes(text()) + " has too few values");
  const std::optional<double> value = parse_number(words[word]);
  if (!value) refuse(in_quotes(words[word]) + " is not a number");
  return *value;
}

double WordLines::coordinate(std::size_t word) const {
  const double value = number(word);
  if (std::isinf(value)) refuse("the coordinate " + in_quotes(words[word]) + " is infinite");
  return value;
}

std::size_t WordLines::count(std::size_t word) const {
  if (word >= words.size()) refuse(in_quotes(text()) + " has too few values");
  std::size_t value = 0;
  if (!parse_integer(words[word], value)) refuse(in_quotes(words[word]) + " is not a count");
  return value;
}

void WordLines::copy(std::size_t word, Property& to) const {
  const double value = number(word);
  if (to.type == int64 && copy_exactly<std::int64_t>(words[word], to)) return;
  if (to.type == uint64 && copy_exactly<std::uint64_t>(words[word], to)) return;
  to.push_back(value);
}

void WordLines::refuse(const std::string& cause) const { fail(path, line, cause); }

}  // namespace pairfold::io::detail
