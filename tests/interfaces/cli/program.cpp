#include "program.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

namespace pairfold::test {

Program::Outcome Program::run(const std::string& arguments, const std::string& set_up) const {
  setenv("PAIRFOLD_DEVICE_SPEEDUP", "1",
         1);  // so that a device takes the far field where a CPU does
  const std::string command = "cd " + shell_word(path("")) + " && " + set_up + " && " + launcher +
                              shell_word(PAIRFOLD_PROGRAM) + " >stdout 2>stderr " + arguments;
  const int status = std::system(command.c_str());
  Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, load("stdout"), load("stderr")};
  std::filesystem::remove(path("stdout"));
  std::filesystem::remove(path("stderr"));
  return outcome;
}

io::Table Program::result(const std::string& arguments) const {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << arguments;
  EXPECT_EQ(outcome.messages, "") << arguments;
  return io::read_table(save("result.csv", outcome.output));
}

io::Table Program::result_despite_warnings(const std::string& arguments) const {
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << arguments << '\n' << outcome.messages;
  return io::read_table(save("result.csv", outcome.output));
}

void Program::expect_refused(const std::string& arguments, const std::string& message,
                             const std::string& set_up) const {
  SCOPED_TRACE(arguments);
  const auto files_before = files();
  const Outcome outcome = run(arguments, set_up);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.messages, ::testing::MatchesRegex("pairfold: [^\n]*\n"));
  EXPECT_THAT(outcome.messages, ::testing::HasSubstr(message));
  EXPECT_EQ(files(), files_before);
}

std::string shell_word(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char c : path.string()) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

std::filesystem::path generated_case(const std::string& name) {
  return std::filesystem::path(PAIRFOLD_GENERATED_CASES) / name;
}

}  // namespace pairfold::test
