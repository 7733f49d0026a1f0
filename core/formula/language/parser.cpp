// Reads a formula by recursive descent. The functions are in the order of their precedence.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>

#include <pairfold/detail/constants.hpp>
#include <pairfold/error.hpp>

#include "expression.hpp"
#include "functions.hpp"
#include "tokens.hpp"

namespace pairfold::formula {
namespace {

class Parser {
 public:
  Parser(std::string_view text, Expression& expression, int first_index)
      : text_(text), tokens_(tokens_of(text)), expression_(expression), graph_(expression.graph) {
    const Id first = graph_.constant(first_index);
    names_["i"] = {{{graph_.add(graph_.index(of_target), first)}}};
    names_["j"] = {{{graph_.add(graph_.index(of_source), first)}}};
    names_["pi"] = number(detail::pi);
    names_["inf"] = names_["Inf"] = number(HUGE_VAL);
  }

  Value formula() {
    try {
      for (std::size_t v = 0; v < expression_.variables.size(); ++v) declare(static_cast<int>(v));
      while (next().kind == Token::Kind::name && tokens_[at_ + 1].text == "=") {
        const std::string_view name = next().text;
        at_ += 2;
        names_[name] = either();
        expect(";", "an operator or a ; must come here");
      }
      Value result = either();
      accept(";");
      if (next().kind != Token::Kind::end) fail(next(), "an operator or the end must come here");
      return result;
    } catch (const Mistake& mistake) {
      fail(next(), mistake.what());
    }
  }

 private:
  Value either() {
    Value value = both();
    while (const Token* symbol = accept("|")) value = apply(*symbol, {value, both()});
    return value;
  }

  Value both() {
    Value value = comparison();
    while (const Token* symbol = accept("&")) value = apply(*symbol, {value, comparison()});
    return value;
  }

  Value comparison() {
    Value value = sum();
    const auto relation = [this] { return accept("<", ">", "<=", ">=", "==", "!="); };
    if (const Token* symbol = relation()) value = apply(*symbol, {value, sum()});
    if (const Token* symbol = relation()) fail(*symbol, "join two comparisons with &");
    return value;
  }

  Value sum() {
    Value value = product();
    while (const Token* symbol = accept("+", "-")) {
      // MATLAB would take [a -b] for two components, and Python for one.
      if (in_brackets_ && symbol[-1].end < symbol->start && symbol->end == next().start) {
        fail(*symbol, "put a comma before this sign, or a space after it");
      }
      value = apply(*symbol, {value, product()});
    }
    return value;
  }

  Value product() {
    Value value = signed_value(&Parser::power);
    while (const Token* symbol = accept("*", "/")) {
      value = apply(*symbol, {value, signed_value(&Parser::power)});
    }
    return value;
  }

  Value signed_value(Value (Parser::*operand)()) {
    if (depth_++ > most_nesting) {
      fail(next(), "the formula nests more than " + std::to_string(most_nesting) + " deep");
    }
    const Token* sign = accept("+", "-", "~");
    Value value = sign == nullptr ? (this->*operand)() : signed_value(operand);
    --depth_;
    if (sign == nullptr) return value;
    return sign->text == "~" ? apply(*sign, {value}) : apply(*sign, {number(0), value});
  }

  Value power() {
    Value value = indexed();
    if (const Token* symbol = accept("^")) {
      value = apply(*symbol, {value, signed_value(&Parser::indexed)});
    }
    // MATLAB would start from the left, and Python from the right.
    if (const Token* symbol = accept("^")) fail(*symbol, "a power of a power needs parentheses");
    return value;
  }

  /// Brackets count as Python does, and parentheses as MATLAB does.
  Value indexed() {
    Value value = primary();
    while (const Token* open = accept("[", "(")) {
      if (in_brackets_ && open[-1].end < open->start)
        fail(*open, "put a comma before this, or no space");
      const int width = value.width();
      const bool from_zero = open->text == "[";
      const std::string close = from_zero ? "]" : ")";
      const auto bound = [&](int otherwise) {
        if (next().text == ":" || next().text == close) return otherwise;
        const int given = whole_number();
        return from_zero && given < 0 ? given + width : given;
      };
      if (next().text == close) fail(next(), "an index must come here");
      const int begin = from_zero ? bound(0) : bound(1) - 1;
      const int end = accept(":") != nullptr ? bound(width) : begin + 1;
      expect(close, "a " + close + " must come here");
      if (begin < 0 || end > width || begin >= end) {
        fail(*open, "the components are " +
                        (from_zero ? "[0] to [" + std::to_string(width - 1)
                                   : "(1) to (" + std::to_string(width)) +
                        close);
      }
      graph_.spend(end - begin);
      value = {{value.components.begin() + begin, value.components.begin() + end},
               value.is_complex};
    }
    return value;
  }

  int whole_number() {
    const Token& start = next();
    const Value value = sum();
    const auto known = graph_.constant_in(value[0].real);
    if (!known || value.width() > 1 || value.is_complex || *known != std::rint(*known)) {
      fail(start, "an index must be a whole number, and a product needs its *");
    }
    return static_cast<int>(std::clamp<double>(*known, -2 * most_components, 2 * most_components));
  }

  Value primary() {
    const Token& token = next();
    if (accept("(") != nullptr) {
      const std::vector<Value> inside = list(")");
      if (inside.size() > 1) fail(token, "a vector stands in brackets, such as [a, b]");
      return inside.front();
    }
    if (accept("[") != nullptr) return concatenated(list("]"));
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) {
      fail(token, "a number, a name or a ( must come here");
    }
    ++at_;
    if (token.kind == Token::Kind::number) return number(token.value);
    if (token.kind == Token::Kind::imaginary) {
      return {{{Graph::zero, graph_.constant(token.value)}}, true};
    }
    if (const auto found = names_.find(token.text); found != names_.end()) {
      graph_.spend(found->second.width());
      return found->second;
    }
    if (!is_function(token.text)) refuse_name(token);
    expect("(", "a function's arguments must come here, in parentheses");
    return apply(token, list(")"));
  }

  std::vector<Value> list(const std::string& close) {
    const bool outer = std::exchange(in_brackets_, close == "]");
    std::vector<Value> values;
    do {
      values.push_back(either());
    } while (accept(",") != nullptr);
    expect(close, "an operator, a comma or a " + close + " must come here");
    in_brackets_ = outer;
    return values;
  }

  [[noreturn]] void refuse_name(const Token& token) const {
    if (next().text == "(") fail(token, "there is no function of this name");
    std::string known;
    for (const Variable& variable : expression_.variables) {
      if (known.size() < 60)
        known += (known.empty() ? "; the variables are " : ", ") + variable.name;
    }
    fail(token, "there is no variable of this name" + known);
  }

  void declare(int number) {
    const Variable& variable = expression_.variables[number];
    Value& value = names_[variable.name] = {{}, variable.is_complex, false, number};
    const auto input = [&](int c, int part) {
      return graph_.input({number, c, part}, level_of(variable.role));
    };
    for (int c = 0; c < variable.width; ++c) {
      value.components.push_back({input(c, 0), variable.is_complex ? input(c, 1) : Graph::zero});
    }
  }

  Value number(double value) { return {{{graph_.constant(value)}}}; }

  Value apply(const Token& function, const std::vector<Value>& arguments) {
    try {
      return call(expression_, function.text, arguments);
    } catch (const Mistake& mistake) {
      fail(function, mistake.what());
    }
  }

  const Token& next() const { return tokens_[at_]; }

  template <class... Symbols>
  const Token* accept(Symbols... symbols) {
    return (... || (next().text == symbols)) ? &tokens_[at_++] : nullptr;
  }

  void expect(std::string_view symbol, const std::string& problem) {
    if (accept(symbol) == nullptr) fail(next(), problem);
  }

  [[noreturn]] void fail(const Token& token, const std::string& problem) const {
    fail_at(text_, token.start, problem);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  Expression& expression_;
  Graph& graph_;
  std::map<std::string_view, Value> names_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool in_brackets_ = false;
};

void require_usable(std::string_view text, const std::vector<Variable>& variables) {
  const auto fail = [](const std::string& problem) {
    throw Error("pairfold::Formula: " + problem);
  };
  if (text.size() > most_characters) {
    fail("a formula has at most " + std::to_string(most_characters) + " characters");
  }
  std::set<std::string_view> names;
  for (const auto& [name, role, width, is_complex] : variables) {
    if (!is_name(name)) fail('"' + name + "\" is not a name of letters, digits and underscores");
    if (!names.insert(name).second) fail("there are two variables named " + name);
    if (width < 1 || width > most_components) {
      fail(name + " has " + std::to_string(width) + " components but must have from 1 to " +
           std::to_string(most_components));
    }
  }
}

}  // namespace

Expression parse(std::string_view text, std::vector<Variable> variables, int first_index) {
  require_usable(text, variables);
  Expression expression{std::move(variables)};
  expression.graph.limit_work(most_operations);
  expression.result = Parser(text, expression, first_index).formula();
  return expression;
}

}  // namespace pairfold::formula
