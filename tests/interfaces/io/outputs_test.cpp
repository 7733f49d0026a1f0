#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/mesh.hpp>
#include <pairfold/io/outputs.hpp>
#include <pairfold/io/plot.hpp>
#include <pairfold/io/transform_file.hpp>
#include <pairfold/io/vtk.hpp>
#include <pairfold/io/write_table.hpp>
#include "io/output/output_file.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Outputs : public ScratchFolder {
 protected:
  /// How a guarded child that makes the call ends: 0, or 2 for an Error, or minus a signal.
  template <class Call>
  static int end_of(const Call& call) {
    std::fflush(nullptr);
    const pid_t child = ::fork();
    if (child == 0) {
      const rlimit none{};
      ::setrlimit(RLIMIT_CORE, &none);
      for (const int signal : {SIGINT, SIGHUP, SIGQUIT, SIGXFSZ}) std::signal(signal, SIG_DFL);
      io::guard_outputs_against_signals();
      ::_exit(error_from(call) == "(no error)" ? 0 : 2);
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
  }

  const io::Table point_{{"x", "y", "z"}, {1, 2, 3}};
  const std::string csv_ = "x,y,z\n1,2,3\n";
};

TEST_F(Outputs, EveryWriterWaitsForItsGroup) {
  save("a.csv", "old");
  const auto write_all = [&] {
    for (const char* name : {"a.csv", "b.npy", "c.mat", "d.ply"}) {
      io::write_mesh(path(name), {point_});
    }
    io::write_vtk_cells(path("e.vtk"), io::VtkCell::point, {1, 2, 3}, {});
    Transform shift;
    shift.matrix = shift.translation = {1};
    io::write_transform(path("f.json"), shift);
  };
  {
    const io::OutputGroup discarded;
    write_all();
  }
  EXPECT_THAT(files(), ElementsAre("a.csv"));
  io::OutputGroup group;
  write_all();
  EXPECT_EQ(load("a.csv"), "old");
  group.commit();
  EXPECT_EQ(load("a.csv"), csv_);
  EXPECT_THAT(files(), ElementsAre("a.csv", "b.npy", "c.mat", "d.ply", "e.vtk", "f.json"));
}

TEST_F(Outputs, AFailedLandingUndoesThoseBeforeIt) {
  save("old.csv", "old");
  io::OutputGroup group;
  for (const char* name : {"old.csv", "new.csv", "blocked.csv", "last.csv"}) {
    io::write_table(path(name), point_);
  }
  std::filesystem::create_directory(path("blocked.csv"));
  EXPECT_THAT(error_from([&] { group.commit(); }), HasSubstr("blocked.csv: cannot write"));
  EXPECT_THAT(files(), ElementsAre("blocked.csv", "old.csv"));
  EXPECT_EQ(load("old.csv"), "old");
}

TEST_F(Outputs, AGroupHoldsOnlyItsOwnThreadsFiles) {
  const io::OutputGroup group;
  std::thread([&] { io::write_table(path("a.csv"), point_); }).join();
  EXPECT_EQ(load("a.csv"), csv_);
}

TEST_F(Outputs, ASignalLeavesNoTemporaryFile) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGXFSZ}) {
    EXPECT_EQ(end_of([&] {
                const io::OutputGroup group;
                io::write_table(path("a.csv"), point_);
                const io::detail::OutputFile unfinished(path("b.csv"));
                std::raise(signal);
              }),
              -signal);
    EXPECT_THAT(files(), IsEmpty());
  }
}

TEST_F(Outputs, AnIgnoredSignalStaysIgnored) {
  EXPECT_EQ(end_of([] {
              std::signal(SIGHUP, SIG_IGN);
              io::guard_outputs_against_signals();
              std::raise(SIGHUP);
            }),
            0);
}

TEST_F(Outputs, ASignalEndsGnuplot) {
  save("gnuplot", "#!/bin/sh\necho $$ >'" + path("pid").string() +
                      "'\nkill -TERM $PPID\nexec /bin/sleep 30\n");
  std::filesystem::permissions(path("gnuplot"), std::filesystem::perms::owner_all);
  EXPECT_EQ(end_of([&] {
              ::setenv("PATH", path("").c_str(), 1);
              io::write_plot(path("a.png"), {io::Panel{}});
            }),
            -SIGTERM);
  EXPECT_THAT(files(), ElementsAre("gnuplot", "pid"));
  EXPECT_NE(::kill(std::stoi(load("pid")), 0), 0);
}

TEST_F(Outputs, AClosedPipeLosesNoOtherOutput) {
  EXPECT_EQ(end_of([&] {
              int ends[2] = {};
              if (::pipe(ends) != 0) return;
              ::dup2(ends[1], STDOUT_FILENO);
              ::close(ends[0]);
              io::OutputGroup group;
              io::write_table(path("a.csv"), point_);
              // It would never end if it went on.
              io::write_csv({}, {"x"}, std::size_t{1} << 60,
                            [](std::size_t, double* x) { *x = 1; });
              group.commit();
            }),
            0);
  EXPECT_EQ(load("a.csv"), csv_);
}

TEST_F(Outputs, NoNameLetsAnOutputReplaceAnotherFileInUse) {
  const std::filesystem::path input = save("in.csv", "1");
  std::filesystem::create_symlink("in.csv", path("soft.csv"));
  std::filesystem::create_hard_link(input, path("hard.csv"));
  std::filesystem::create_symlink("new.csv", path("ahead.csv"));
  std::filesystem::create_directory(path("sub"));
  for (const char* name : {"in.csv", "soft.csv", "hard.csv", "sub/../in.csv"}) {
    EXPECT_THAT(error_from([&] {
                  io::require_separate({path(name)}, {{}, input});
                }),
                HasSubstr("would replace the input"));
  }
  for (const char* name : {"./new.csv", "ahead.csv"}) {
    EXPECT_THAT(error_from([&] {
                  io::require_separate({path("new.csv"), path(name)}, {});
                }),
                HasSubstr("is named for two results"));
  }
  EXPECT_NO_THROW(io::require_separate({{}, {}, path("new.csv")}, {{}, input, input}));
  EXPECT_EQ(end_of([&] {
              ::dup2(::open(input.c_str(), O_WRONLY | O_APPEND), STDOUT_FILENO);
              io::require_separate({}, {input});
            }),
            2);
  EXPECT_THAT(error_from([&] { io::check_output_path(path("no/a")); }),
              HasSubstr("does not exist"));
}

}  // namespace
}  // namespace pairfold::test
