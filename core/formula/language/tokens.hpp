#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace pairfold::formula {

struct Token {
  enum class Kind { number, imaginary, name, symbol, end };

  Kind kind;
  std::string_view text;  ///< A symbol has one spelling here, though MATLAB and Python differ.
  std::size_t start;
  std::size_t end;
  double value = 0;
};

/// The last one is the end. Throws Error.
std::vector<Token> tokens_of(std::string_view text);

bool is_name(std::string_view text);

/// Throws an Error that quotes the text around a place.
[[noreturn]] void fail_at(std::string_view text, std::size_t place, const std::string& problem);

}  // namespace pairfold::formula
