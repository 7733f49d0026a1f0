#include "program.hpp"

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;

std::string ramp(int rows) {
  std::string text = "eV,k\n";
  for (int row = 1; row <= rows; ++row) text += std::to_string(row) + ",0.1\n";
  return text;
}

TEST_F(Program, TellsItsVersionAndBuild) {
  EXPECT_THAT(run("--version").output, MatchesRegex("pairfold [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome info = run("info", "unset OMP_PROC_BIND");
  EXPECT_EQ(info.status, 0);
  EXPECT_THAT(info.output, ContainsRegex("Kokkos: +[0-9]+\\.[0-9]+"));
  EXPECT_EQ(info.messages, "");
}

TEST_F(Program, HelpListsTheCommandsAndGivesExamples) {
  const Outcome overview = run("--help");
  EXPECT_EQ(overview.status, 0);
  for (const std::string command : {"kk", "stress", "traction"}) {
    EXPECT_THAT(overview.output, HasSubstr("\n  " + command));
    EXPECT_THAT(run(command + " --help").output, HasSubstr("Example: pairfold " + command));
  }
}

TEST_F(Program, DemoRunsEverySumAndSavesTheResults) {
  const Outcome demo = run("demo --out results");
  EXPECT_EQ(demo.status, 0) << demo.messages;
  for (const std::string sum : {"Gaussian", "Kramers-Kronig", "stress", "E-step", "Rigid CPD",
                                "Delay-and-sum", "B-mode", "J2 orbits"}) {
    EXPECT_THAT(demo.output, ContainsRegex(sum + "[^\n]* ms +[0-9.]+x +[0-9.]+e-"));
  }
  // The scatterer is in the middle pixel.
  const io::Table image = io::read_table(path("results/delay_and_sum.csv"));
  ASSERT_EQ(image.rows(), 725);
  for (std::size_t p = 0; p < image.rows(); ++p) EXPECT_LE(image(p, 2), image(362, 2));

  save("taken", "");
  expect_refused("demo --out taken/results", "taken/results: cannot make this folder");
}

TEST_F(Program, RefusesBadArguments) {
  save("k.csv", ramp(3));
  expect_refused("", "no command given; the commands are info, ");
  expect_refused("strees", "unexpected argument \"strees\"; the commands are");
  expect_refused("kk", "SPECTRUM is required");
  expect_refused("kk k.csv --ninf 1", "unexpected argument \"--ninf\" (see pairfold kk --help)");
  expect_refused("kk k.csv other.csv", "unexpected argument \"other.csv\"");
  expect_refused("kk k.csv --n-inf", "--n-inf");
  expect_refused("kk k.csv --n-inf 1 --n-inf 2", "--n-inf");
  expect_refused("kk k.csv --precision half", "--precision \"half\": expected double or float");
  expect_refused("kk k.csv -o ''", "expected the name of a file");
}

TEST_F(Program, RefusesBadFiles) {
  expect_refused("kk none.csv -o n.csv", "none.csv: cannot open the file");
  expect_refused("kk . -o n.csv", ".: this is a folder");
  const auto refuse = [&](const std::string& text, const std::string& message) {
    save("k.csv", text);
    expect_refused("kk k.csv -o n.csv", "k.csv" + message);
  };
  refuse("", ": the file is empty");
  refuse("x,k\n1,0\n2\n3,0\n", ", line 3: \"2\" has 1 value, but line 1 has 2 columns");
  refuse("x,k\n1,0\n2,two\n", ", line 3: in column \"k\", \"two\" is not a number");
  refuse("x,k\n1,NaN\n2,0\n", ", line 2: in column \"k\", \"NaN\" is not a finite number");
}

TEST_F(Program, ChecksTheOutputPathFirst) {
  expect_refused("kk none.csv -o n.txt", "n.txt: the name of the output file must end in");
  expect_refused("kk none.csv -o none/n.csv", "none/n.csv: the folder none does not exist");
}

TEST_F(Program, WritesTheSameTableToFilesAndStandardOutput) {
  save("k.csv", ramp(5));
  const io::Table printed = result_despite_warnings("kk k.csv");
  for (const std::string name : {"n.csv", "n.npy"}) {
    EXPECT_EQ(run("kk k.csv -o " + name).output, "");
    EXPECT_EQ(io::read_table(path(name)).values(), printed.values());
  }
}

TEST_F(Program, KeepsTheOldOutputWhenWritingFails) {
  save("k.csv", ramp(2000));
  // A limit on the size of files stands in for a full disk.
  const std::string small_disk = "trap '' XFSZ && ulimit -f 8";
  for (const std::string name : {"n.csv", "n.npy", "n.mat"}) {
    save(name, "old");
    expect_refused("kk k.csv -o " + name, name + ": cannot write the file: File too large",
                   small_disk);
    EXPECT_EQ(load(name), "old");
  }
  const Outcome printed = run("kk k.csv", small_disk);
  EXPECT_EQ(printed.status, 2);
  EXPECT_THAT(printed.messages, HasSubstr("cannot write to standard output"));
}

}  // namespace
}  // namespace pairfold::test
