// The command line under mpirun.
#include <pairfold/io/npy.hpp>

#include <gmock/gmock.h>

#include <random>

#include "interfaces/cli/program.hpp"
#include "mpi_settings.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

class UnderMpirun : public Program {
 protected:
  UnderMpirun() {
    save_noise("points.npy", {300, 3});
    save_noise("moving.npy", {250, 3});
    save_noise("segments.npy", {60, 9});
    save_noise("rf.npy", {300, 16, 3});
    save("p.json", R"({"fc": 5e6, "c": 1540, "pitch": 3e-4, "fs": 4e7, "tx_angles": 0})");
    save("states.csv", "7000,0,0,0,7.5,0\n7100,0,0,0,7.3,2\n8000,0,0,0,6.5,3\n7000,0,0,0,1,8\n");
    std::string spectrum = "eV,k\n";
    for (int i = 1; i <= 400; ++i)
      spectrum += std::to_string(i * i) + ',' + std::to_string(0.01 * (i % 7)) + '\n';
    save("k.csv", spectrum);
  }

  void save_noise(const std::string& name, const std::vector<std::size_t>& shape) {
    std::size_t count = 1;
    for (const std::size_t extent : shape) count *= extent;
    std::vector<double> values(count);
    for (double& value : values) value = std::uniform_real_distribution<>()(random_);
    io::write_npy(path(name), shape, values);
  }

  Outcome run_on(int ranks, const std::string& arguments) {
    launcher = PAIRFOLD_MPI_SETTINGS " " + shell_word(PAIRFOLD_MPIEXEC) + " --quiet -n " +
               std::to_string(ranks) + ' ';
    return run(arguments);
  }

  /// The second rank gets arguments of its own.
  Outcome run_apart(const std::string& first, const std::string& second) {
    return run_on(1, first + " : -n 1 " + shell_word(PAIRFOLD_PROGRAM) + ' ' + second);
  }

 private:
  std::mt19937 random_{1};
};

const std::string solid = " --mu 1 --nu 0.3 --core 0.05";
const std::string film = solid + " --size 2,2 --grid 8,6 --half-thickness 2 --images 1";

TEST_F(UnderMpirun, EachCommandWritesTheSingleRankResultOnce) {
  const std::vector<std::string> commands{
      "kk k.csv",
      "stress segments.npy --points points.npy" + film,
      "traction segments.npy" + film,
      "forces segments.npy" + solid,
      "register --fixed points.npy --moving moving.npy --method affine --iterations 5 --stop 0",
      "beamform rf.npy --params p.json --x -0.003:0.003:13 --z 0.001:0.004:11",
      "propagate states.csv --until 6000"};
  int ranks = 2;
  for (const std::string& command : commands) {
    SCOPED_TRACE(command);
    launcher.clear();
    const Outcome alone = run(command);
    ASSERT_NE(alone.output, "") << alone.messages;
    const Outcome shared = run_on(ranks = 5 - ranks, command);
    EXPECT_EQ(shared.status, alone.status);  // Random segments leave a film unfreed.
    EXPECT_TRUE(shared.output == alone.output);
    EXPECT_EQ(shared.messages, alone.messages);
  }
}

TEST_F(UnderMpirun, OnlyTheFirstRankWritesFiles) {
  auto expected = files();
  expected.insert({"first.csv", "first.png"});
  const std::string command = "propagate states.csv --until 6000";
  EXPECT_EQ(run_apart(command + " -o first.csv --plot first.png",
                      command + " -o second.csv --plot second.png")
                .status,
            0);
  EXPECT_EQ(files(), expected);
  EXPECT_THAT(run_on(3, "info").output, testing::EndsWith("\nMPI ranks:   3\n"));
}

TEST_F(UnderMpirun, AnErrorOnOneRankEndsAllWithItsMessage) {
  const auto before = files();
  const Outcome outcome = run_apart("kk k.csv -o n.csv", "kk absent.csv -o n.csv");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.messages, testing::MatchesRegex("pairfold: absent.csv[^\n]*on rank 1.\n"));
  EXPECT_EQ(files(), before);
}

TEST_F(UnderMpirun, ExitStatusesAndMessagesAreThoseOfOneRank) {
  for (const auto& [command, status] :
       {std::pair("kk absent.csv", 2),
        {"register --fixed points.npy --moving moving.npy --iterations 2", 3}}) {
    launcher.clear();
    const Outcome alone = run(command);
    const Outcome shared = run_on(2, command);
    EXPECT_EQ(shared.status, status);
    EXPECT_EQ(shared.messages, alone.messages);
  }
}

TEST_F(UnderMpirun, ProcessesCanBeToldToWorkAlone) {
  setenv("PAIRFOLD_ALONE", "1", 1);
  EXPECT_EQ(run_apart("kk k.csv -o a.csv", "kk k.csv --n-inf 2 -o b.csv").status, 0);
  unsetenv("PAIRFOLD_ALONE");
  EXPECT_THAT(load("a.csv"), HasSubstr(",k,n"));
  EXPECT_THAT(load("b.csv"), HasSubstr(",k,n"));
  EXPECT_NE(load("a.csv"), load("b.csv"));
}

}  // namespace
}  // namespace pairfold::test
