// What every front end knows of an option. Flags, keywords, stubs and the reference come from this.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace pairfold::operations {

/// Of finite numbers.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool has_low = true;
  bool has_high = true;

  bool contains(double value) const;
  /// "at least 0 and below 1"; empty for any number.
  std::string text() const;
};

inline constexpr Range any_number{};
inline constexpr Range non_negative{0};
inline constexpr Range positive{0, any_number.high, false};
inline constexpr Range share{0, 1, true, false};

struct Option {
  enum class Type {
    boolean,
    whole,
    number,
    length,   ///< A number of metres. A command line gives it with its unit.
    numbers,  ///< `count` of them, or any number if that is 0.
    word,     ///< One of `words`.
    text,
    object  ///< An array, a structure or a plan, which `form` names.
  };

  /// "fixed.count" is the member `count` of the option `fixed`.
  std::string name;
  Type type = Type::number;
  std::string help;
  Range range = {};
  std::vector<std::string> words = {};  ///< Beside a number, these may stand in its place.
  std::size_t count = 0;

  bool required = false;
  std::string default_json = "null";
  std::string default_text = {};
  /// When it has an effect. At other times it is refused.
  std::string condition = {};

  /// Empty if no command has it. Options that share a flag share its list of values.
  std::string flag = {};
  /// The flag's value in a usage line, whose first ',', ':' or '=' separates numbers.
  std::string form = {};
  /// The command defines the flag, because its value is a file or is converted.
  bool has_own_flag = false;

  /// "a whole number from 4 to 1024"
  std::string expectation() const;
  bool accepts(double number) const;
  bool accepts(const std::string& word) const;
};

using OptionList = std::vector<Option>;

using Speller = std::function<std::string(const std::string& name)>;

/// A text with each name in `backquotes` as a front end spells it.
std::string reworded(const std::string& text, const Speller& spell);

OptionList without(OptionList options, const std::vector<std::string>& names);

}  // namespace pairfold::operations
