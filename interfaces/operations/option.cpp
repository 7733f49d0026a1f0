#include "option.hpp"

#include <algorithm>
#include <cmath>

#include <pairfold/io/number.hpp>

namespace pairfold::operations {

bool Range::contains(double value) const {
  return std::isfinite(value) && (has_low ? value >= low : value > low) &&
         (has_high ? value <= high : value < high);
}

std::string Range::text() const {
  const std::string from = io::format_number(low);
  const std::string to = io::format_number(high);
  const bool both = std::isfinite(low) && std::isfinite(high);
  if (both && has_low && has_high) return "from " + from + " to " + to;
  std::string text;
  if (std::isfinite(low)) text = (has_low ? "at least " : "above ") + from;
  if (both) text += " and ";
  if (std::isfinite(high)) text += (has_high ? "at most " : "below ") + to;
  return text;
}

std::string Option::expectation() const {
  const std::string bounds = range.text();
  const auto bounded = [&](const std::string& noun) {
    return bounds.empty() ? noun : noun + (bounds.rfind("at ", 0) == 0 ? " of " : " ") + bounds;
  };
  std::vector<std::string> all = words;
  if (type == Type::boolean) all = {"true", "false"};
  if (type == Type::whole) all.push_back(bounded("a whole number"));
  if (type == Type::number) all.push_back(bounded(bounds.empty() ? "a finite number" : "a number"));
  if (type == Type::length) all.push_back(bounded("a length"));
  if (type == Type::numbers) {
    all.push_back(bounded(count == 0 ? "numbers" : std::to_string(count) + " numbers"));
  }
  if (type == Type::object) all.push_back(form);
  if (all.empty()) return "text";
  std::string text = all.front();
  for (std::size_t i = 1; i < all.size(); ++i) {
    text.append(i + 1 < all.size() ? ", " : " or ").append(all[i]);
  }
  return text;
}

bool Option::accepts(double number) const {
  if (type == Type::boolean) return number == 0 || number == 1;
  return type != Type::word && range.contains(number) &&
         (type != Type::whole || number == std::rint(number));
}

bool Option::accepts(const std::string& word) const {
  return type == Type::text || std::find(words.begin(), words.end(), word) != words.end();
}

std::string reworded(const std::string& text, const Speller& spell) {
  std::string result;
  std::string previous;
  std::size_t done = 0;
  for (;;) {
    const std::size_t open = text.find('`', done);
    const std::size_t close = open == std::string::npos ? open : text.find('`', open + 1);
    if (close == std::string::npos) return result + text.substr(done);
    const std::string between = text.substr(done, open - done);
    const std::string name = spell(text.substr(open + 1, close - open - 1));
    // One flag may stand for two options in a row.
    if (name != previous || (between != ", " && between != " and ")) result += between + name;
    previous = name;
    done = close + 1;
  }
}

OptionList without(OptionList options, const std::vector<std::string>& names) {
  const auto is_named = [&](const Option& option) {
    return std::find(names.begin(), names.end(), option.name) != names.end();
  };
  options.erase(std::remove_if(options.begin(), options.end(), is_named), options.end());
  return options;
}

}  // namespace pairfold::operations
