#include "functions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>

#include "gradient.hpp"

namespace pairfold::formula {
namespace {

using Arguments = std::vector<Value>;

struct Function {
  std::size_t arguments;
  std::function<Value(Expression&, const Arguments&)> apply;
};

bool any_complex(const Arguments& values) {
  return std::any_of(values.begin(), values.end(), [](const Value& v) { return v.is_complex; });
}

void require_real(const Arguments& values) {
  if (any_complex(values)) throw Mistake("this takes only real numbers");
}

[[noreturn]] void refuse_widths(int first, int second) {
  throw Mistake("vectors of " + std::to_string(first) + " and " + std::to_string(second) +
                " components do not fit together here");
}

void require_width(std::int64_t width) {
  if (width <= most_components) return;
  throw Mistake("a vector has at most " + std::to_string(most_components) + " components");
}

int common_width(const Arguments& values) {
  int width = 1;
  for (const Value& value : values) {
    if (width != 1 && value.width() != 1 && value.width() != width) {
      refuse_widths(width, value.width());
    }
    width = std::max(width, value.width());
  }
  return width;
}

template <class Component>
Value vector_of(int width, bool is_complex, const Component& component) {
  Value value{{}, is_complex};
  value.components.reserve(width);
  for (int c = 0; c < width; ++c) value.components.push_back(component(c));
  return value;
}

/// Component by component: rule(graph, a, b, complex).
template <class Rule>
Function of_numbers(std::size_t count, Rule rule) {
  return {count, [rule](Expression& e, const Arguments& v) {
            const bool complex = any_complex(v);
            return vector_of(common_width(v), complex,
                             [&](int c) { return rule(e.graph, v[0][c], v.back()[c], complex); });
          }};
}

Function of_number(Number (*rule)(Graph&, Number)) {
  return of_numbers(1, [rule](Graph& g, Number a, Number, bool) { return rule(g, a); });
}

Function of_number(Number (*rule)(Graph&, Number, bool)) {
  return of_numbers(1, [rule](Graph& g, Number a, Number, bool wide) { return rule(g, a, wide); });
}

Function of_two(Number (*rule)(Graph&, Number, Number)) {
  return of_numbers(2, [rule](Graph& g, Number a, Number b, bool) { return rule(g, a, b); });
}

/// A real number from a complex one.
Function part(Id (*rule)(Graph&, Number)) {
  return {1, [rule](Expression& e, const Arguments& v) {
            return vector_of(v[0].width(), false,
                             [&](int c) { return Number{rule(e.graph, v[0][c])}; });
          }};
}

Function of_reals(std::size_t count, const std::function<Id(Graph&, Id, Id)>& rule) {
  return {count, [rule](Expression& e, const Arguments& v) {
            require_real(v);
            return vector_of(common_width(v), false, [&](int c) {
              return Number{rule(e.graph, v[0][c].real, v.back()[c].real)};
            });
          }};
}

Function of_real(Id (*rule)(Graph&, Id)) {
  return of_reals(1, [rule](Graph& g, Id x, Id) { return rule(g, x); });
}

Function operation(Op op) {
  const int count = operand_count(op);
  return of_reals(
      count, [=](Graph& g, Id a, Id b) { return g.make(op, a, count == 2 ? b : Graph::zero); });
}

Function condition(const Function& function) {
  return {function.arguments, [function](Expression& e, const Arguments& v) {
            Value value = function.apply(e, v);
            value.is_complex = false;
            value.is_condition = true;
            return value;
          }};
}

Function comparison(Op op, bool reversed) {
  return condition(of_reals(
      2, [=](Graph& g, Id a, Id b) { return reversed ? g.make(op, b, a) : g.make(op, a, b); }));
}

Id equal(Graph& g, Number a, Number b) {
  const Id real = g.make(Op::equal, a.real, b.real);
  if (a.is_real() && b.is_real()) return real;
  return g.multiply(real, g.make(Op::equal, a.imaginary, b.imaginary));
}

Function logical(std::size_t count, const std::function<Id(Graph&, Id, Id)>& rule) {
  const Function function = condition(of_reals(count, rule));
  return {count, [function](Expression& e, const Arguments& v) {
            for (const Value& value : v) {
              if (!value.is_condition) throw Mistake("this takes only comparisons, such as r < 1");
            }
            return function.apply(e, v);
          }};
}

Value difference(Expression& e, const Arguments& v) {
  if (v[0].variable >= 0 && v[1].variable >= 0 && v[0].width() == v[1].width()) {
    for (const auto& [x, y] :
         {std::pair(v[0].variable, v[1].variable), std::pair(v[1].variable, v[0].variable)}) {
      if (e.variables[x].role == Variable::Role::target &&
          e.variables[y].role == Variable::Role::source) {
        e.differences.emplace(x, y);
      }
    }
  }
  return of_two(numbers::subtract).apply(e, v);
}

Value where(Expression& e, const Arguments& v) {
  require_real({v[0]});
  return vector_of(common_width(v), any_complex(v), [&](int c) {
    return Number{e.graph.select(v[0][c].real, v[1][c].real, v[2][c].real),
                  e.graph.select(v[0][c].real, v[1][c].imaginary, v[2][c].imaginary)};
  });
}

Value from_parts(Expression& /*e*/, const Arguments& v) {
  require_real(v);
  return vector_of(common_width(v), true, [&](int c) {
    return Number{v[0][c].real, v[1][c].real};
  });
}

template <class Addend>
Number sum_of(Graph& g, int count, const Addend& addend) {
  std::vector<Id> reals;
  std::vector<Id> imaginaries;
  for (int k = 0; k < count; ++k) {
    const Number term = addend(k);
    reals.push_back(term.real);
    if (!term.is_real()) imaginaries.push_back(term.imaginary);
  }
  return {g.sum(reals), g.sum(imaginaries)};
}

Value sum(Expression& e, const Arguments& v) {
  return {{sum_of(e.graph, v[0].width(), [&](int c) { return v[0][c]; })}, v[0].is_complex};
}

Value sqnorm(Expression& e, const Arguments& v) {
  return {{sum_of(e.graph, v[0].width(),
                  [&](int c) { return Number{numbers::squared_modulus(e.graph, v[0][c])}; })}};
}

Value dot(Expression& e, const Arguments& v) {
  if (any_complex(v)) throw Mistake("for complex vectors, write sum(a * b) or sum(conj(a) * b)");
  if (v[0].width() != v[1].width()) refuse_widths(v[0].width(), v[1].width());
  return sum(e, {call(e, "*", v)});
}

Value cross(Expression& e, const Arguments& v) {
  if (v[0].width() != 3 || v[1].width() != 3) throw Mistake("this takes vectors of 3 components");
  Graph& g = e.graph;
  return vector_of(3, any_complex(v), [&](int c) {
    const int next = (c + 1) % 3;
    const int last = (c + 2) % 3;
    return numbers::subtract(g, numbers::multiply(g, v[0][next], v[1][last]),
                             numbers::multiply(g, v[0][last], v[1][next]));
  });
}

/// A matrix is a vector of its rows, one after another.
Function matrix_product(bool matrix_first) {
  return {2, [matrix_first](Expression& e, const Arguments& v) {
            const Value& matrix = v[matrix_first ? 0 : 1];
            const Value& vector = v[matrix_first ? 1 : 0];
            const int depth = vector.width();
            if (matrix.width() % depth != 0) refuse_widths(v[0].width(), v[1].width());
            const int width = matrix.width() / depth;
            return vector_of(width, any_complex(v), [&](int c) {
              return sum_of(e.graph, depth, [&](int k) {
                const Number entry = matrix[matrix_first ? c * depth + k : k * width + c];
                return numbers::multiply(e.graph, entry, vector[k]);
              });
            });
          }};
}

Value outer(Expression& e, const Arguments& v) {
  const int columns = v[1].width();
  require_width(std::int64_t{v[0].width()} * columns);
  return vector_of(v[0].width() * columns, any_complex(v), [&](int c) {
    return numbers::multiply(e.graph, v[0][c / columns], v[1][c % columns]);
  });
}

/// The least or the greatest of a vector's components, or its place from 0.
Function extreme(Op op, bool wants_place) {
  return {1, [=](Expression& e, const Arguments& v) {
            require_real(v);
            Graph& g = e.graph;
            Id best = v[0][0].real;
            Id place = Graph::zero;
            for (int c = 1; c < v[0].width(); ++c) {
              const Id next = g.make(op, best, v[0][c].real);
              place = g.select(g.make(Op::equal, next, best), place, g.constant(c));
              best = next;
            }
            return Value{{{wants_place ? place : best}}};
          }};
}

/// grad(f, x, e) is the gradient in x of the sum of real(conj(e) f), with e held fixed.
Value grad(Expression& e, const Arguments& v) {
  const Value& variable = v[1];
  if (variable.variable < 0) throw Mistake("the second argument must be a variable");
  const Value cotangent = v.size() == 3 ? v[2] : Value{{{Graph::one}}};
  std::vector<Seed> seeds;
  for (int c = 0, width = common_width({v[0], cotangent}); c < width; ++c) {
    seeds.push_back({v[0][c].real, cotangent[c].real});
    seeds.push_back({v[0][c].imaginary, cotangent[c].imaginary});
  }
  std::vector<Id> inputs;
  for (const Number& number : variable.components) {
    inputs.push_back(number.real);
    if (variable.is_complex) inputs.push_back(number.imaginary);
  }
  const std::vector<Id> parts = gradient(e.graph, seeds, inputs);
  return vector_of(variable.width(), variable.is_complex, [&](int c) {
    return variable.is_complex ? Number{parts[2 * c], parts[2 * c + 1]} : Number{parts[c]};
  });
}

Id cosine_from_sine(Graph& g, Id x) {
  return g.make(Op::sqrt, g.multiply(g.subtract(Graph::one, x), g.add(Graph::one, x)));
}

const std::multimap<std::string_view, Function>& functions() {
  using E = Expression;
  using A = const Arguments;
  constexpr Id one = Graph::one;
  constexpr Id zero = Graph::zero;
  // Never destroyed, since a worker thread may outlive the statics.
  static const auto* const all = new std::multimap<std::string_view, Function>{
      {"+", of_two(numbers::add)},
      {"-", {2, difference}},
      {"*", of_two(numbers::multiply)},
      {"/", of_two(numbers::divide)},
      {"^", of_numbers(2, numbers::power)},
      {"<", comparison(Op::less, false)},
      {">", comparison(Op::less, true)},
      {"<=", comparison(Op::less_equal, false)},
      {">=", comparison(Op::less_equal, true)},
      {"==", condition(of_numbers(
                 2, [](Graph& g, Number a, Number b, bool) { return Number{equal(g, a, b)}; }))},
      {"!=", {2, [](E& e, A& v) { return call(e, "~", {call(e, "==", v)}); }}},
      {"~", logical(1, [](Graph& g, Id a, Id) { return g.subtract(one, a); })},
      {"&", logical(2, [](Graph& g, Id a, Id b) { return g.multiply(a, b); })},
      {"|", logical(2, [](Graph& g, Id a, Id b) { return g.make(Op::max, a, b); })},
      {"where", {3, where}},

      {"abs", part(numbers::modulus)},
      {"angle", part(numbers::angle)},
      {"real", part([](Graph&, Number z) { return z.real; })},
      {"imag", part([](Graph&, Number z) { return z.imaginary; })},
      {"conj", of_number(numbers::conjugate)},
      {"complex", {2, from_parts}},

      {"sqrt", of_number(numbers::sqrt)},
      {"exp", of_number(numbers::exp)},
      {"log", of_number(numbers::log)},
      {"sin", of_number(numbers::sin)},
      {"cos", of_number(numbers::cos)},
      {"tan", {1, [](E& e, A& v) { return call(e, "/", {call(e, "sin", v), call(e, "cos", v)}); }}},
      {"rsqrt", of_real([](Graph& g, Id x) { return g.make(Op::inverse, g.make(Op::sqrt, x)); })},
      {"expm1", operation(Op::expm1)},
      {"log1p", operation(Op::log1p)},
      {"log2", operation(Op::log2)},
      {"log10", operation(Op::log10)},
      {"xlogx", of_real([](Graph& g, Id x) {
         return g.select(x, g.multiply(x, g.make(Op::log, x)), zero);
       })},
      {"asin",
       of_real([](Graph& g, Id x) { return g.make(Op::atan2, x, cosine_from_sine(g, x)); })},
      {"acos",
       of_real([](Graph& g, Id x) { return g.make(Op::atan2, cosine_from_sine(g, x), x); })},
      {"atan", of_real([](Graph& g, Id x) { return g.make(Op::atan2, x, one); })},
      {"atan2", operation(Op::atan2)},
      {"sinh", of_real(numbers::sinh)},
      {"cosh", of_real(numbers::cosh)},
      {"tanh", operation(Op::tanh)},
      {"sinc", of_real(numbers::sinc)},
      {"erf", operation(Op::erf)},
      {"erfc", operation(Op::erfc)},

      {"sign", of_real([](Graph& g, Id x) { return g.sign(x); })},
      {"floor", operation(Op::floor)},
      {"ceil",
       of_real([](Graph& g, Id x) { return g.scale(-1, g.make(Op::floor, g.scale(-1, x))); })},
      {"round", operation(Op::round)},
      {"mod", of_reals(2,
                       [](Graph& g, Id x, Id n) {
                         return g.subtract(x, g.multiply(n, g.make(Op::floor, g.divide(x, n))));
                       })},
      {"min", operation(Op::min)},
      {"max", operation(Op::max)},

      {"min", extreme(Op::min, false)},
      {"max", extreme(Op::max, false)},
      {"argmin", extreme(Op::min, true)},
      {"argmax", extreme(Op::max, true)},
      {"sum", {1, sum}},
      {"sqnorm", {1, sqnorm}},
      {"norm", {1, [](E& e, A& v) { return call(e, "sqrt", {sqnorm(e, v)}); }}},
      {"sqdist", {2, [](E& e, A& v) { return sqnorm(e, {difference(e, v)}); }}},
      {"dot", {2, dot}},
      {"cross", {2, cross}},
      {"outer", {2, outer}},
      {"matvec", matrix_product(true)},
      {"vecmat", matrix_product(false)},
      {"grad", {2, grad}},
      {"grad", {3, grad}}};
  return *all;
}

}  // namespace

bool is_function(std::string_view name) { return functions().count(name) > 0; }

Value call(Expression& expression, std::string_view name, const Arguments& arguments) {
  for (const Value& argument : arguments) expression.graph.spend(argument.width());
  std::string counts;
  for (auto [at, end] = functions().equal_range(name); at != end; ++at) {
    if (at->second.arguments == arguments.size()) return at->second.apply(expression, arguments);
    counts += (counts.empty() ? "" : " or ") + std::to_string(at->second.arguments);
  }
  throw Mistake(std::string(name) + " takes " + counts +
                (counts == "1" ? " argument" : " arguments"));
}

Value concatenated(const Arguments& parts) {
  Value whole{{}, any_complex(parts)};
  for (const Value& part : parts) {
    require_width(std::int64_t{whole.width()} + part.width());
    whole.components.insert(whole.components.end(), part.components.begin(), part.components.end());
  }
  return whole;
}

}  // namespace pairfold::formula
