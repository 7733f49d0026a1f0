// Absurd sizes are refused before they cost memory or time.
#include "interfaces/io/mat_bytes.hpp"
#include "program.hpp"

#include <pairfold/io/npy.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

class Limits : public Program {
 protected:
  Limits() {
    save("k.csv", "1,0.1\n2,0.2\n3,0.1\n");
    save("segment.csv", "1,1,0,2,1,0,1,0,0\n");
    save("points.csv", "0,0,0\n1,0,0\n0,1,0\n0,0,1\n");
    save("state.csv", "7000,0,0,0,7.5,0\n");
    save("field.gfc", gravity_file("2"));
    save("scan.json", R"({"fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "tx_angles": [0]})");
    io::write_npy(path("rf.npy"), {8, 2, 16}, std::vector<double>(256, 1));
  }

  static std::string gravity_file(const std::string& degree) {
    return "gravity_constant 3.986e14\nradius 6378136\nmax_degree " + degree +
           "\nend_of_head\ngfc 2 0 -4e-4 0\n";
  }

  /// AddressSanitizer and the devices each reserve more address space than the cap just to start.
  bool can_cap() const {
#ifdef __SANITIZE_ADDRESS__
    return false;
#else
    return !testing::Value(run("info").output, testing::ContainsRegex("Cuda|SYCL"));
#endif
  }

  std::string capped(const std::string& kilobytes = "2000000") const {
    return "export OMP_NUM_THREADS=2 && ulimit -t 20" +
           (can_cap_ ? " && ulimit -v " + kilobytes : "");
  }

  void expect_over(const std::string& arguments, const std::string& limit) const {
    expect_refused(arguments + " -o out.csv", limit, capped());
  }

  /// Tries each absurd size in place of the @.
  void expect_absurd(const std::string& arguments, const std::string& limit) const {
    for (const char* size : {"1e9", "4294967297", "1e18", "9223372036854775808", "1e308"}) {
      expect_over(std::string(arguments).replace(arguments.find('@'), 1, size), limit);
    }
  }

  const bool can_cap_ = can_cap();
  const std::string network_ = " segment.csv --mu 1 --nu 0.3 --core 1 ";
  const std::string beamform_ = "beamform rf.npy --params scan.json ";
  const std::string image_ = " --x 0:0.001:2 --z 0:0.001:2";
};

TEST_F(Limits, OfKk) {
  expect_absurd("kk k.csv --columns 1,@", "there is no column");
  expect_absurd("kk k.csv --low-tail @", "from -8 to 8");
  expect_absurd("kk k.csv --high-tail -@", "from -8 to 8");
  expect_absurd("kk k.csv --tolerance @", "below 1");

  io::write_npy(path("long.npy"), {30'000, 2}, std::vector<double>(60'000, 1));
  std::string columns = "1";
  for (int i = 0; i < 10'000; ++i) columns += ",2";
  expect_over("kk long.npy --columns " + columns, "limit of 250000000 values");
}

TEST_F(Limits, OfTheDislocationCommands) {
  for (const std::string command : {"stress --z 0", "traction", "forces"}) {
    const std::string film = command + network_ + "--half-thickness 1 ";
    expect_absurd(film + "--size 4,4 --grid @,1", "from 1 to 16777216");
    expect_over(film + "--size 4,4 --grid 65536,65536", "16777216");
    expect_absurd(film + "--size 4,4 --grid 2,2 --images @", "from 0 to 32");
    expect_over(film + "--size 1e18,4 --grid 2,2 --images 1", "at most 10,000");
  }
  const std::string stress = "stress" + network_;
  expect_absurd(stress + "--x 0 --y 0 --z 0:1:@", "from 1 to 16777216");
  expect_over(stress + "--x 0:1:4194304 --y 0:1:4194304 --z 0:1:4194304", "limit is 16777216");
  expect_over(stress + "--size 4,4 --half-thickness 1 --grid 4096,4096 --z 0:1:4096",
              "limit is 16777216");
}

TEST_F(Limits, OfRegister) {
  const std::string command = "register --fixed points.csv --moving points.csv ";
  expect_absurd(command + "--stop 0 --iterations @", "from 0 to 10000000");
  expect_absurd(command + "--rotations @", "from 1 to 1000");
  io::write_npy(path("wide.npy"), {300, 1001}, std::vector<double>(300'300, 1));
  expect_over("register --fixed wide.npy --moving wide.npy", "at most 1000");
}

TEST_F(Limits, OfBeamform) {
  expect_absurd(beamform_ + "--x 0:1:@ --z 0:1:2", "from 1 to 16777216");
  expect_absurd(beamform_ + "--x 0:1:2 --z 0:1:@", "from 1 to 16777216");
  expect_over(beamform_ + "--x 0:1:65536 --z 0:1:65536", "over 16777216 pixels");
  expect_over(beamform_ + "--x 0:1:4096 --z 0:1:4096", "limit of 250000000");
  expect_absurd(beamform_ + "--frame @" + image_, "the data has 16 frames");
  expect_absurd(beamform_ + "--f-number @" + image_, "from 0 to 100");
  expect_over(beamform_ + "--method fourier --band 0:1e18" + image_, "1000 times the sampling");
}

TEST_F(Limits, OfPropagate) {
  const std::string command = "propagate state.csv --until 9 ";
  expect_absurd(command + "--segments @ --limit 1e-9", "from 1 to 100000000");
  expect_over(command + "--max-segments 1e18", "from 1 to 1e+12");
  expect_absurd(command + "--series-degree @", "from 4 to 1024");
  expect_absurd(command + "--gravity field.gfc --degree @", "from 0 to 1200");
  expect_absurd("propagate state.csv --until @ --every 1 --samples s.csv", "limit of 10000000");
  expect_over(command + "--every 1e-308 --samples s.csv", "limit of 10000000");
}

TEST_F(Limits, OfTextHeaders) {
  for (const std::string size : {"1000000000", "9223372036854775808"}) {
    save("a.jdx", "##FIRSTX=1\n##LASTX=2\n##NPOINTS=" + size + "\n##XYDATA=(X++(Y..Y))\n1 2\n");
    expect_over("kk a.jdx", "from 1 to 16777216");
    save("a.ply", "ply\nformat ascii 1.0\nelement vertex " + size +
                      "\nproperty float x\nproperty float y\nend_header\n0 0\n");
    expect_over("register --fixed a.ply --moving a.ply", "limit of 250000000 values");
    save("a.gfc", gravity_file(size));
    expect_over("propagate state.csv --until 9 --gravity a.gfc", "limits of 0 to 1200");
    save("a.data",
         "dataFileVersion = 4 minCoordinates = [0 0 0] maxCoordinates = [9 9 9]\n"
         "nodeCount = " +
             size + " nodalData =\n0,0 1 1 1 0 7\n");
    expect_over("forces a.data --mu 1 --nu 0.3 --core 1", "ends after 1 node, but nodeCount is");
  }
}

TEST_F(Limits, OfBinaryHeaders) {
  const auto save_npy = [&](const std::string& shape) {
    const std::string header = "{'descr': '<f8', 'fortran_order': False, 'shape': " + shape + '}';
    save("a.npy", "\x93NUMPY\2" + std::string(1, '\0') +
                      mat::words({static_cast<std::uint32_t>(header.size())}) + header);
  };
  for (const char* shape : {"(1000000000, 3)", "(4294967296, 4294967296)"}) {
    save_npy(shape);
    expect_over("kk a.npy", "limit of 250000000 values");
  }
  save_npy("(100000000, 2)");
  expect_over("kk a.npy", "the file is cut short");

  const auto expect_mat = [&](std::uint32_t kind, std::uint32_t side, const std::string& message) {
    save("a.mat", mat::file(mat::array(kind, {side, side}, mat::ones(8), "RF")));
    expect_over("beamform a.mat --params scan.json" + image_, message);
  };
  expect_mat(mat::doubles, 0x7fffffff, "limit of 250000000 values");
  expect_mat(mat::cell, 65536, "limit of 250000000 values");
  expect_mat(mat::doubles, 15000, "225000000 values has 8 bytes");

  std::filesystem::resize_file(save("hollow.csv", ""), std::uintmax_t{3} << 30);
  expect_over("kk hollow.csv", "limit of 2 GiB");
}

TEST_F(Limits, RunningOutOfMemoryBelowThemIsOneLineAndNoFile) {
  if (!can_cap_) GTEST_SKIP() << "this build cannot start under a cap";
  save("out.csv", "old");
  const auto files_before = files();
  // The first fails in a std::vector, and the second in a Kokkos::View.
  for (const std::string& arguments :
       {"stress" + network_ + "--x 0:1:4096 --y 0:1:4096 --z 0",
        "traction" + network_ + "--size 4,4 --half-thickness 1 --grid 4096,4096"}) {
    const Outcome outcome = run(arguments + " -o out.csv", capped("500000"));
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_THAT(outcome.messages, ::testing::MatchesRegex("pairfold: out of memory[^\n]*\n"));
    EXPECT_EQ(files(), files_before);
    EXPECT_EQ(load("out.csv"), "old");
  }
}

}  // namespace
}  // namespace pairfold::test
