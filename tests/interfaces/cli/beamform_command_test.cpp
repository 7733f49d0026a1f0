#include <pairfold/io/named_arrays.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <complex>
#include <cstdlib>

#include "mat_fixture.hpp"
#include "program.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A wire at (0.5, 8) mm, in pixel [4, 7] of this grid.
const std::string grid = " --x -0.003:0.003:13 --z 0.006:0.011:11 --f-number 0";
constexpr std::size_t wire = 4 * 13 + 7;
const std::string basics = R"("fc": 5e6, "c": 1540, "t0": 4e-6, "pitch": 3e-4, )";

class Beamform : public Program {
 protected:
  Beamform() {
    save("p.json", '{' + basics + R"("fs": 4e7, "tx_angles": 0})");
    save_rf("rf.npy", {500, 16});
  }

  /// Under a plane wave, with a height of 1000.
  static double echo(std::size_t n, std::size_t e, double fs) {
    const double delay = (8e-3 + std::hypot((e - 7.5) * 3e-4 - 5e-4, 8e-3)) / 1540;
    const double cycles = (4e-6 + n / fs - delay) * 5e6;
    return std::round(1000 * std::exp(-cycles * cycles / 8) * std::cos(2 * M_PI * cycles));
  }

  /// Each further record of a channel is stronger by as much again.
  void save_rf(const std::string& name, const std::vector<std::size_t>& shape) const {
    std::size_t copies = 1;
    for (std::size_t axis = 2; axis < shape.size(); ++axis) copies *= shape[axis];
    std::vector<double> values(500 * 16 * copies);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = (i % copies + 1) * echo(i / copies / 16, i / copies % 16, 4e7);
    }
    io::write_npy(path(name), shape, values);
  }

  static std::vector<std::int16_t> fortran_rf(std::size_t samples, double fs) {
    std::vector<std::int16_t> values(samples * 16);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = echo(i % samples, i / samples, fs);
    return values;
  }

  io::NpyArray image(const std::string& arguments, const std::string& note = "") const {
    const Outcome outcome = run("beamform " + arguments + " -o out.npy");
    EXPECT_EQ(outcome.status, 0) << outcome.messages;
    EXPECT_THAT(outcome.messages, HasSubstr(note));
    EXPECT_EQ(outcome.messages.empty(), note.empty()) << outcome.messages;
    return io::read_npy(path("out.npy"));
  }

  static std::complex<double> at(const io::NpyArray& array, std::size_t i) {
    return {array.values.at(i), array.imaginary.empty() ? 0 : array.imaginary.at(i)};
  }

  static void expect_wire(const io::NpyArray& array, double height = 16000) {
    EXPECT_THAT(array.shape, ElementsAre(11, 13));
    EXPECT_LE(std::abs(at(array, wire) / height - 1.0), 0.07);
    for (std::size_t p = 0; p < array.values.size(); ++p) {
      EXPECT_LE(std::abs(at(array, p)), std::abs(at(array, wire)));
    }
  }
};

TEST_F(Beamform, EveryMethodFindsTheWire) {
  for (const char* options :
       {"", "--method nearest", "--method cubic --precision float", "--demodulate",
        "--no-demodulate", "--method fourier --band 2e6:8e6 --tolerance 1e-3",
        "--result envelope"}) {
    SCOPED_TRACE(options);
    const io::NpyArray array = image("rf.npy --params p.json" + grid + ' ' + options);
    expect_wire(array);
    const std::string text = options;
    EXPECT_EQ(array.imaginary.empty(), text == "--no-demodulate" || text == "--result envelope");
  }
}

TEST_F(Beamform, ReadsInt16InFortranOrderAndComplexData) {
  const std::vector<std::int16_t> rf = fortran_rf(500, 4e7);
  const std::string header = "{'descr': '=i2', 'fortran_order': True, 'shape': (500, 16), }\n";
  save("f.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                    std::string(reinterpret_cast<const char*>(rf.data()), 2 * rf.size()));
  EXPECT_EQ(image("f.npy --params p.json" + grid).values,
            image("rf.npy --params p.json" + grid).values);

  io::NpyArray iq{{500, 16}, {}, {}};
  for (std::size_t i = 0; i < 8000; ++i) {
    const std::size_t n = i / 16;
    const auto mixed = echo(n, i % 16, 4e7) * std::polar(1.0, -2 * M_PI * 5e6 * (4e-6 + n / 4e7));
    iq.values.push_back(2 * mixed.real());
    iq.imaginary.push_back(2 * mixed.imag());
  }
  io::write_mat(path("iq.mat"), {{"anything", iq}});
  expect_wire(image("iq.mat --params p.json --method fourier --band 1e6:9e6" + grid));
}

TEST_F(Beamform, ImagesABandpassSampledMustFile) {
  save_must_file(path("a.mat"), {90, 16}, fortran_rf(90, 2e7 / 3),
                 {{"Fs", {2e7 / 3}},
                  {"fc", {5e6}},
                  {"t0", {4e-6}},
                  {"pitch", {3e-4}},
                  {"radius", {INFINITY}},
                  {"Nelements", {16}},
                  {"TXdelay", std::vector<double>(16)},
                  {"fnumber", {}}});
  for (const char* method : {"", " --method linear", " --method fourier"}) {
    expect_wire(image("a.mat" + grid + method, "it is 1540 m/s"));
  }
  save("late.json", R"({"pulse_delay": -6.4935e-7, "tx_angles": [0], "c": 1540, "note": "late"})");
  const io::NpyArray late = image("a.mat --params late.json" + grid);
  EXPECT_GT(std::abs(at(late, wire + 13)), 14000);
}

TEST_F(Beamform, FurtherAxesAreWavesAndFrames) {
  save_rf("three.npy", {500, 16, 2});
  save_rf("four.npy", {500, 16, 2, 3});
  save("two.json", '{' + basics + R"("fs": 4e7, "tx_sources": [[0, -1e3], [0, -2e3]]})");
  EXPECT_THAT(image("three.npy --params p.json" + grid).shape, ElementsAre(11, 13, 2));
  expect_wire(image("three.npy --params p.json --frame 1" + grid), 2 * 16000);
  expect_wire(image("three.npy --params two.json" + grid), (1 + 2) * 16000);
  const io::NpyArray frames = image("four.npy --params two.json" + grid);
  EXPECT_THAT(frames.shape, ElementsAre(11, 13, 3));
  EXPECT_NEAR(frames.values.at(3 * wire + 2) / frames.values.at(3 * wire), (3 + 6) / (1 + 4.0),
              1e-6);
}

TEST_F(Beamform, OtherDescriptionsOfTheSameScanGiveItsImage) {
  std::string positions;
  for (int e = 0; e < 16; ++e)
    positions += (e > 0 ? ",[" : "[") + std::to_string((e - 7.5) * 3e-4) + ",0]";
  for (const std::string& rest :
       {R"("tx_angles": 0, "radius": 1e3)" + std::string(),
        R"("tx_foci": [0, 1e3], "tx_aperture": 5e-3, "tx_offsets": 0, "version": 1)" +
            std::string(),
        R"("tx_angles": 0, "element_positions": [)" + positions + ']'}) {
    std::string json = '{' + basics;
    save("q.json", json.append(R"("FS": 4e7, )").append(rest) + '}');
    expect_wire(image("rf.npy --params q.json" + grid));
  }
}

TEST_F(Beamform, WritesTablesMatFilesAndPlots) {
  const std::string command =
      "beamform rf.npy --params p.json --result db --dynamic-range 30" + grid;
  const io::Table table = result(command);
  EXPECT_THAT(table.names(), ElementsAre("x", "z", "db"));
  EXPECT_NEAR(table(wire, 0), 5e-4, 1e-15);
  EXPECT_NEAR(table(wire, 1), 8e-3, 1e-15);
  EXPECT_EQ(table(wire, 2), 0);
  EXPECT_EQ(table(0, 2), -30);
  EXPECT_EQ(run(command + " -o a.mat").status, 0);
  EXPECT_EQ(io::read_mat_array(path("a.mat"), "db").values, table.select({2}).values());
  EXPECT_EQ(io::read_mat_array(path("a.mat"), "z").values.size(), 11);

  if (std::system("command -v gnuplot >/dev/null") != 0) GTEST_SKIP() << "gnuplot is missing";
  EXPECT_EQ(run("beamform rf.npy --params p.json --plot a.png" + grid).output, "");
  EXPECT_THAT(load("a.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Beamform, AGridInMillimetresIsNoSuccess) {
  for (const std::string depths : {"6:11:5", "0.006:0.011:5"}) {
    const Outcome outcome = run("beamform rf.npy --params p.json --x -3:3:5 --z " + depths);
    EXPECT_EQ(outcome.status, 3);
    EXPECT_THAT(outcome.messages, HasSubstr("no echo reaches the image"));
  }
}

TEST_F(Beamform, BadParametersAreNamed) {
  const std::string command = "beamform rf.npy --params q.json" + grid;
  for (const auto& [rest, message] :
       {std::pair(R"("tx_angles": 0)", "q.json: the parameter \"fs\" is missing"),
        {R"("fs": 4e7)", "\"tx_delays\", \"tx_angles\""},
        {R"("fs": "4e7", "tx_angles": 0)", "\"fs\" must be a real number"},
        {R"("fs": -1, "tx_angles": 0)", "\"fs\" is -1 but must be above 0"},
        {R"("fs": 4e7, "Fs": 4e7)", "is given twice"},
        {R"("fs": 4e7, "tx_delays": [0, 0])",
         "\"tx_delays\" has shape 2, but the data of shape 500 x 16 has 16 channels"},
        {R"("fs": 4e7, "tx_angles": 0, "Nelements": 500)", "\"Nelements\" is 500, but the data"},
        {R"("fs": 4e7, "tx_angles": [0, 0.1])",
         "rf.npy: the data has shape 500 x 16, but the parameters have 2 waves"},
        {R"("fs": 4e7, "tx_angles": 10)", "must be in radians"},
        {R"("fs": 4e7, "tx_angles": 0, "tx_sources": [0, -1])", "exclude each other"},
        {R"("fs": 4e7, "tx_angles": 0, "bandwidth": 3e6)", "in percent of fc"},
        {R"("fs": 4e7, "tx_angles": 0, "RXangle": 0.1)", "\"RXangle\" is not supported"},
        {R"("version": 2)", "\"version\" must be 1"}}) {
    save("q.json", '{' + basics + rest + '}');
    expect_refused(command, message);
  }
}

TEST_F(Beamform, BadDataAndOptionsAreNamed) {
  io::write_npy(path("nan.npy"), {2, 3}, {0, 0, 0, 0, 0, NAN});
  io::write_npy(path("flat.npy"), {2}, {0, 0});
  const std::string command = "beamform rf.npy --params p.json";
  expect_refused("beamform nan.npy --params p.json" + grid, "sample 1 of channel 2");
  expect_refused("beamform flat.npy --params p.json" + grid, "the data has shape 2 but");
  expect_refused("beamform rf.npy" + grid, "give --params");
  expect_refused(command + " --x 0:1 --z 0:1:2", "--x \"0:1\": expected FROM:TO:COUNT");
  expect_refused(command + " --x 0:1:1e6 --z 0:1:1e6", "over 16777216 pixels");
  expect_refused(command + grid + " --method spline",
                 "nearest, linear, cubic, fourier or automatic");
  expect_refused(command + grid + " --band 1:2", "only with --method fourier");
  expect_refused(command + grid + " --frame 1", "the data has 1 frame");
  expect_refused(command + grid + " -o out.txt", "out.txt");
}

TEST_F(Beamform, TheRecordedDiskGivesMustsImage) {
  const char* cases = std::getenv("PAIRFOLD_CASES");
  if (cases == nullptr) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  const auto folder = std::filesystem::absolute(cases) / "beamforming/public";
  const io::NpyArray frames =
      image(shell_word(folder / "PWI_disk.mat") +
            " --x -0.0125:0.0125:26 --z 0.01:0.035:26 --f-number 1 --method linear");
  ASSERT_THAT(frames.shape, ElementsAre(26, 26, 32));
  const io::NpyArray stored = io::read_npy(folder / "disk_iq_f1.npy");
  double peak = 0;
  double worst = 0;
  for (std::size_t p = 0; p < 676; ++p) {
    const std::complex<double> expected = at(stored, p / 26 * 2510 + p % 26 * 10);
    peak = std::max(peak, std::abs(expected));
    worst = reference::worse(worst, std::abs(at(frames, 32 * p) - expected));
  }
  EXPECT_LE(worst, 1e-6 * peak);  // the stored image is of IQ in float
}

}  // namespace
}  // namespace pairfold::test
