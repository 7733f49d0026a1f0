// No command loses a file.
#include "program.hpp"

#include <pairfold/io/write_table.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

class SafeOutputs : public Program {
 protected:
  SafeOutputs() {
    save("points.csv", "0,0,0\n1,0,0\n0,2,0\n0,0,3\n1,1,1\n");
    save("circle.csv", "1,0,0,0,1,0\n");
    save("same.json",
         R"({"format": "pairfold-transform", "version": 1, "matrix": [[1]], "translation": [0]})");
  }

  const std::string orbit_ = "propagate circle.csv --mu 1 --until 5 ";
};

TEST_F(SafeOutputs, AnOutputMayNotReplaceAnInputUnderAnyName) {
  save("k.csv", "nm,k\n1,0\n2,0\n");
  save("at.csv", "1.5\n");
  save("line.csv", "0,0,0,0,0,1,0,0,1\n");
  std::filesystem::copy_file(generated_case("stored/rf.npy"), path("rf.npy"));
  std::filesystem::create_symlink("points.csv", path("link.csv"));
  std::filesystem::create_hard_link(path("points.csv"), path("twin.csv"));
  const std::string medium = " --mu 1 --nu 0.3 --core 1";
  const std::pair<std::string, const char*> cases[] = {
      {"kk k.csv -o ./k.csv", "k.csv"},
      {"kk k.csv --at at.csv -o at.csv", "at.csv"},
      {orbit_ + "--every 1 --samples circle.csv", "circle.csv"},
      {"stress line.csv --points points.csv -o link.csv" + medium, "points.csv"},
      {"forces line.csv -o line.csv" + medium, "line.csv"},
      {"register --fixed points.csv --moving points.csv --matches twin.csv", "points.csv"},
      {"transform same.json --points at.csv -o at.csv", "at.csv"},
      {"beamform rf.npy --params same.json --x 0:1:2 --z 0:1:2 -o rf.npy", "rf.npy"}};
  for (const auto& [arguments, input] : cases) {
    const std::string before = load(input);
    expect_refused(arguments, "input");
    EXPECT_EQ(load(input), before) << arguments;
  }
  expect_refused(orbit_ + "--every 1 --samples out.csv -o ./out.csv", "out.csv");
}

TEST_F(SafeOutputs, AFullDiskLeavesEveryOutputAsItWas) {
  save("end.csv", "old");
  save("track.csv", "old");
  expect_refused(orbit_ + "--every 0.01 --samples track.csv -o end.csv", "track.csv",
                 "trap '' XFSZ && ulimit -f 4");
  EXPECT_EQ(load("end.csv"), "old");
  EXPECT_EQ(load("track.csv"), "old");
}

TEST_F(SafeOutputs, AClosedPipeLosesNoOtherOutput) {
  std::string rows;
  for (int i = 0; i < 3000; ++i) rows += "1,0,0,0,1,0\n";
  save("circle.csv", rows);
  run(orbit_ + "--times 1 --samples at.csv >pipe", "mkfifo pipe && { head -c 1 pipe >first & }");
  EXPECT_EQ(io::read_table(path("at.csv")).rows(), 3000U);
}

TEST_F(SafeOutputs, ASignalLeavesNoTemporaryFile) {
  io::write_table(path("many.npy"), {{"x"}, std::vector<double>(3'000'000, 0.1)});
  std::filesystem::create_directory(path("out"));
  // The shell's exec gives the program the number that the watcher is told.
  launcher = "exec ";
  const Outcome outcome =
      run("transform same.json --points many.npy -o out/moved.csv",
          R"sh({ { while kill -0 $$ && [ -z "$(ls -A out)" ]; do :; done; kill $$; } 2>&- & })sh");
  for (const auto& entry : std::filesystem::directory_iterator(path("out"))) {
    EXPECT_EQ(entry.path().filename(), "moved.csv") << outcome.messages;
  }
  EXPECT_LE(outcome.status, 0);
}

}  // namespace
}  // namespace pairfold::test
