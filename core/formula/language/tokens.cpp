#include "tokens.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include <pairfold/error.hpp>

namespace pairfold::formula {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_in_name(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

Token number_at(std::string_view text, std::size_t start) {
  Token token{Token::Kind::number, {}, start, start};
  const auto [last, error] =
      std::from_chars(text.data() + start, text.data() + text.size(), token.value);
  if (error != std::errc()) fail_at(text, start, "this number is outside the range of double");
  token.end = last - text.data();
  if (token.end < text.size() && (text[token.end] == 'i' || text[token.end] == 'j')) {
    token.kind = Token::Kind::imaginary;
    ++token.end;
  }
  return token;
}

Token symbol_at(std::string_view text, std::size_t start) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"**", "^"},  {".^", "^"},  {".*", "*"},  {"./", "/"}, {"~=", "!="}, {"!=", "!="},
      {"==", "=="}, {"<=", "<="}, {">=", ">="}, {"&&", "&"}, {"||", "|"},  {"!", "~"}};
  for (const auto& [written, meant] : spellings) {
    if (text.substr(start, written.size()) == written) {
      return {Token::Kind::symbol, meant, start, start + written.size()};
    }
  }
  if (std::string_view("+-*/^<>=&|~()[],;:").find(text[start]) == std::string_view::npos) {
    fail_at(text, start, "this character has no meaning in a formula");
  }
  return {Token::Kind::symbol, text.substr(start, 1), start, start + 1};
}

Token token_at(std::string_view text, std::size_t start) {
  const std::size_t digit = text[start] == '.' ? start + 1 : start;
  if (digit < text.size() && is_digit(text[digit])) return number_at(text, start);
  std::size_t end = start;
  while (end < text.size() && is_in_name(text[end])) ++end;
  if (end == start) return symbol_at(text, start);
  return {Token::Kind::name, text.substr(start, end - start), start, end};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (std::size_t at = 0; at < text.size();) {
    at = is_space(text[at]) ? at + 1 : tokens.emplace_back(token_at(text, at)).end;
  }
  tokens.push_back({Token::Kind::end, {}, text.size(), text.size()});
  return tokens;
}

bool is_name(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::all_of(text.begin(), text.end(), is_in_name);
}

void fail_at(std::string_view text, std::size_t place, const std::string& problem) {
  constexpr std::size_t shown = 30;
  const std::size_t first = place - std::min(place, shown);
  std::string quote = (first > 0 ? "..." : "") + std::string(text.substr(first, place - first));
  quote.append(" >>> ").append(text.substr(place, shown));
  if (place + shown < text.size()) quote += "...";
  for (char& c : quote) c = is_space(c) ? ' ' : (c < ' ' || c > '~') ? '?' : c;
  throw Error("pairfold::Formula: at character " + std::to_string(place + 1) + " of the formula, " +
              problem + ": " + quote);
}

}  // namespace pairfold::formula
