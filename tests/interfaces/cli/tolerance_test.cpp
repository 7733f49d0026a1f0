// --tolerance, on the commands that have a far field.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "program.hpp"

namespace pairfold::test {
namespace {

class Tolerance : public Program {
 protected:
  /// A table whose numbers are `value(row, column)`.
  template <class Function>
  void save_numbers(const std::string& name, int rows, int columns, const Function& value) {
    std::string text;
    for (int i = 0; i < rows; ++i) {
      for (int c = 0; c < columns; ++c)
        text.append(std::to_string(value(i, c))).push_back(c + 1 < columns ? ',' : '\n');
    }
    save(name, text);
  }

  /// The results start at column `first`.
  void expect_approximated(const std::string& command, std::size_t first, const std::string& note) {
    const io::Table exact = result_despite_warnings(command);
    const Outcome outcome = run(command + " --tolerance 1e-5");
    EXPECT_THAT(outcome.messages, testing::HasSubstr(note + " has an estimated error of "));
    const io::Table found = io::read_table(save("found.csv", outcome.output));
    ASSERT_EQ(found.rows(), exact.rows());
    double worst = 0;
    double peak = 0;
    for (std::size_t row = 0; row < exact.rows(); ++row) {
      for (std::size_t c = first; c < exact.columns(); ++c) {
        worst = reference::worse(worst, std::abs(found(row, c) - exact(row, c)));
        peak = std::max(peak, std::abs(exact(row, c)));
      }
    }
    EXPECT_GT(worst, 0);
    EXPECT_LE(worst, 1e-5 * peak);
    expect_refused(command + " --tolerance 1",
                   "--tolerance \"1\": expected a number of at least 0 and below 1");
  }
};

TEST_F(Tolerance, KramersKronig) {
  save_numbers("k.csv", 5000, 2, [](int i, int c) {
    return c == 0 ? 400 + i + 1e-4 * i * i : 1 / (1 + std::pow(i / 50.0 - 40, 2));
  });
  expect_approximated("kk k.csv --x-unit eV", 2, "the integral");
}

TEST_F(Tolerance, StressAndTraction) {
  save_numbers("lines.csv", 400, 9, [](int j, int c) {
    return std::sin(j * (1.3 + c % 3) + (c < 3 ? 0 : c < 6 ? 0.05 : 1));
  });
  const std::string lines = " lines.csv --mu 1 --nu 0.3 --core 0.01 ";
  expect_approximated("stress" + lines + "--x -1:1:100 --y -1:1:100 --z 1.2", 3, "the stress");
  expect_approximated("traction" + lines + "--size 1,1 --grid 80,80 --half-thickness 1.2", 2,
                      "the traction");
  EXPECT_THAT(run("stress" + lines + "--x 0 --y 0 --z 0 --tolerance 1e-5").messages,
              testing::HasSubstr("the stress is exact"));
}

}  // namespace
}  // namespace pairfold::test
