#include "pairs.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAreArray;
using testing::HasSubstr;

std::string mistake_in(const std::string& text) {
  return refusal([&] { Pairs<double>(1, 1).formula(text); });
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int n = 0; n < count; ++n) all += text;
  return all;
}

TEST(FormulaText, MeansWhatMatlabAndPythonMean) {
  Pairs<double> pair(1, 1);
  pair.x.values = {1, 2, 3};
  pair.y.values = {4, 6, 3};
  pair.b.values = {2};
  const std::pair<const char*, std::vector<double>> meanings[] = {
      {"-b^2", {-4}},
      {"b^-1", {0.5}},
      {"b ** 3 - b .^ 3", {0}},
      {"12 / b / 3 - 1 - 1", {0}},
      {"1 + b .* 3 ./ 4", {2.5}},
      {"[x[0], x(1), x[-1], y[1:], y(1:2)]", {1, 1, 3, 6, 3, 4, 6}},
      {"r = norm(x - y); r = r + 1; r;", {6}},
      {"[b < 1 | b > 1 & b ~= 3, ~(b != 2), b == 2 && b <= 1]", {1, 1, 0}},
      {"where(x == y, 7, x)", {1, 2, 7}},
      {"cross(x, y)", {-12, 9, -2}},
      {"[matvec([x, y], x), vecmat([b, 1], [x, y])]", {14, 25, 6, 10, 9}},
      {"[argmax(y), min(y), min(y, 5), mod(-b, 3), round(-b - 0.5)]", {1, 3, 4, 5, 3, 1, -3}},
      {"[imag((b + 1i)^2), abs(complex(3, b * b)), i, j]", {4, 5, 0, 0}},
      {"[grad(sqdist(x, y), x), grad(grad(b^3, b), b)]", {-6, -8, 0, 12}},
      {"floor([log10(500 * b), log2(4 * b), x^b, (x - y)[0]^b])", {3, 3, 1, 4, 9, 9}},
      {"[grad(grad((x - y)[2]^b, x)[2], x)[2], grad(grad(norm(x[2] - y[2])^2, x)[2], x)[2]]",
       {2, 2}},
      {"r = norm(x - y); [sqrt(1 - r / 5), sqrt(1 - r^2 / 25), sqrt(-r / 5 + 1)]", {0, 0, 0}},
      {"z = complex(b, b - 2); [imag(sqrt(1 - z)), imag(log(1 - z)) > 0]", {1, 1}},
      {"[rsqrt(b - 2), grad(norm(x - x * b / 2), x)]", {0, 0, 0, 0}}};
  for (const auto& [text, expected] : meanings) {
    EXPECT_THAT(pair.reduce(text).values.values, ElementsAreArray(expected)) << text;
  }
}

TEST(FormulaText, AModulusHasTheWholeRangeOfFloat) {
  EXPECT_THAT(Pairs<float>(1, 1).reduce("abs((3 + 4i) * [2^-100, 2^100])").values.values,
              testing::ElementsAre(5 * 0x1p-100, 5 * 0x1p100));
}

TEST(FormulaText, AMistakeIsShownInItsPlace) {
  EXPECT_EQ(mistake_in("exp(-sqdist(x, z))"),
            "pairfold::Formula: at character 16 of the formula, there is no variable of this name; "
            "the variables are x, y, b: exp(-sqdist(x,  >>> z))");
  const std::pair<const char*, const char*> mistakes[] = {
      {"", "must come here:  >>> "},
      {"2 b", "an operator or the end must come here: 2  >>> b"},
      {"exq(b)", "no function of this name:  >>> exq"},
      {"exp(b", "a ) must come here: exp(b >>> "},
      {"exp(b, b)", "exp takes 1 argument"},
      {"x + [b, b]", "vectors of 3 and 2 components do not fit together here: x  >>> +"},
      {"x[3]", "the components are [0] to [2]"},
      {"x(0)", "the components are (1) to (3)"},
      {"b(x + y)", "a product needs its *"},
      {"[b -b]", "put a comma before this sign"},
      {"[x (1)]", "put a comma before this"},
      {"b^2^3", "needs parentheses"},
      {"0 < b < 1", "join two comparisons"},
      {"b & 1", "only comparisons"},
      {"1i < b", "only real numbers"},
      {"grad(b, 2 * b)", "must be a variable"},
      {"1e999", "outside the range"},
      {"b \xe2\x88\x92 1", "has no meaning in a formula: b  >>> ??? 1"}};
  for (const auto& [text, message] : mistakes) EXPECT_THAT(mistake_in(text), HasSubstr(message));
}

TEST(FormulaText, RunsUpToItsLimitsAndIsRefusedPastThem) {
  Pairs<double> pair(1, 1);
  pair.b.values = {2};
  EXPECT_EQ(pair.reduce(repeated("(", 100) + "b" + repeated(")", 100)).values(0), 2);
  EXPECT_EQ(pair.reduce("b" + repeated("+b", 49'999)).values(0), 100'000);
  EXPECT_THAT(mistake_in(repeated("(", 101) + "b"), HasSubstr("nests more than 100"));
  EXPECT_THAT(mistake_in(repeated("-", 101) + "b"), HasSubstr("nests more than 100"));
  EXPECT_THAT(mistake_in("b" + repeated("+b", 50'000)), HasSubstr("at most 100000 characters"));
  EXPECT_THAT(mistake_in(repeated("x = [x, x]; ", 30) + "x"), HasSubstr("100000 components"));
  EXPECT_THAT(mistake_in("f = exp(sin(b) * b); " + repeated("f = grad(f * f, b); ", 40) + "f"),
              HasSubstr("the formula is too long"));
}

TEST(FormulaText, NeedsUsableVariables) {
  const auto declaring = [](const std::vector<Variable>& variables) {
    return refusal([&] { Formula("1", variables); });
  };
  EXPECT_THAT(declaring({{"a b"}}), HasSubstr("is not a name"));
  EXPECT_THAT(declaring({{"a"}, {"a"}}), HasSubstr("two variables named a"));
  EXPECT_THAT(declaring({{"a", Role::target, 0}}), HasSubstr("from 1 to 100000"));
}

}  // namespace
}  // namespace pairfold::test
