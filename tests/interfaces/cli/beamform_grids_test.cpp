// Chosen grids, sectors, volumes, blocks of frames and flow, from the command.
#include <pairfold/io/named_arrays.hpp>

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <functional>

#include "program.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class BeamformGrids : public Program {
 protected:
  using Place = std::array<double, 3>;

  static double apart(const Place& a, const Place& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
  static Place on_line(std::size_t e) { return {(e - 7.5) * 3e-4, 0, 0}; }

  /// One wave at 2.5 MHz, which comes `path` metres to a wire. `wire_in` gives its place in each
  /// frame.
  void save_scan(const std::string& json, const std::function<Place(std::size_t)>& element,
                 const std::function<double(const Place&)>& path_to,
                 const std::function<Place(std::size_t)>& wire_in, std::size_t frames = 1) const {
    std::vector<double> rf(160 * 16 * frames);
    for (std::size_t i = 0; i < rf.size(); ++i) {
      const Place x = wire_in(i % frames);
      const std::size_t sample = i / frames / 16;
      const double cycles =
          2.5e6 * (sample / 1e7 - (path_to(x) + apart(x, element(i / frames % 16))) / 1540);
      rf[i] = std::exp(-cycles * cycles / 2) * std::cos(2 * M_PI * cycles);
    }
    io::write_npy(path("rf.npy"), {160, 16, frames}, rf);
    save("p.json", R"({"fs": 1e7, "fc": 2.5e6, "c": 1540, )" + json + '}');
  }

  void save_plane_scan(const std::function<Place(std::size_t)>& wire_in,
                       std::size_t frames = 1) const {
    save_scan(R"("pitch": 3e-4, "tx_angles": 0, "prf": 1000)", on_line,
              [](const Place& x) { return x[2]; }, wire_in, frames);
  }

  /// The next block is read while kernels run. A preloaded checker that locks the host's heap for
  /// that time would take the reading thread for a kernel.
  void allow_reading_ahead() { launcher = "LD_PRELOAD= "; }

  std::string succeed(const std::string& flags) const {
    const Outcome outcome = run("beamform rf.npy --params p.json " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.messages;
    return outcome.messages;
  }

  std::vector<double> saved(const std::string& name) const {
    return io::read_mat_array(path("a.mat"), name).values;
  }

  /// The coordinates of the brightest pixel, for the names of the array's axes.
  std::vector<double> brightest(const std::vector<std::string>& axes) const {
    const std::vector<double> image = saved("envelope");
    std::size_t place = std::max_element(image.begin(), image.end()) - image.begin();
    std::vector<double> found(axes.size());
    for (std::size_t k = axes.size(); k-- > 0;) {
      const std::vector<double> axis = saved(axes[k]);
      found[k] = axis[place % axis.size()];
      place /= axis.size();
    }
    return found;
  }

  static auto near(double length) { return testing::DoubleNear(length, 1.5e-4); }
};

TEST_F(BeamformGrids, ALinearArrayGetsTheRectangleUnderIt) {
  save_plane_scan([](std::size_t) { return Place{1e-3, 0, 8e-3}; });
  const std::string note = succeed("--result envelope -o a.mat");
  EXPECT_THAT(brightest({"z", "x"}), ElementsAre(near(8e-3), near(1e-3)));
  EXPECT_EQ(saved("x").back(), 2.25e-3);
  EXPECT_NEAR(saved("z").back(), 1540 * 158 / 1e7 / 2, 1e-5);
  const std::vector<double> chosen = saved("envelope");
  ASSERT_THAT(note, testing::StartsWith("pairfold: the grid is --x "));
  EXPECT_EQ(succeed("--result envelope -o a.mat " + note.substr(22, note.size() - 23)), "");
  EXPECT_EQ(saved("envelope"), chosen);
}

TEST_F(BeamformGrids, DivergingDelaysGetASectorAboutTheirSource) {
  const Place source{0, 0, -3e-3};
  std::string delays;
  for (int e = 0; e < 16; ++e)
    delays += (e > 0 ? "," : "") + std::to_string(1e6 * apart(on_line(e), source) / 1540);
  save_scan(R"("pitch": 3e-4, "tx_delays_us": [)" + delays + ']', on_line,
            [&](const Place& x) { return apart(x, source); },
            [](std::size_t) {
              return Place{3.5e-3, 0, 6e-3};
            });
  succeed("--result envelope -o a.mat");
  const std::vector<double> apex = saved("apex");
  EXPECT_THAT(apex, ElementsAre(near(0), near(-3e-3)));
  const std::vector<double> polar = brightest({"range", "angle"});
  EXPECT_THAT(apex[0] + polar[0] * std::sin(polar[1]), near(3.5e-3));
  EXPECT_THAT(apex[1] + polar[0] * std::cos(polar[1]), near(6e-3));

  succeed("--result envelope --scan-convert -o a.mat");
  EXPECT_THAT(brightest({"z", "x"}), ElementsAre(near(6e-3), near(3.5e-3)));
  EXPECT_EQ(saved("envelope").back(), 0);
  expect_refused("beamform rf.npy --params p.json --scan-convert", "turns too quickly");
  expect_refused("beamform rf.npy --params p.json --angle -30:30:5", "--angle must be in radians");
}

TEST_F(BeamformGrids, AConvexArrayGetsTheSectorOfItsArc) {
  const double step = 2 * std::asin(3e-4 / 2 / 6e-3);
  const double centre = -6e-3 * std::cos(7.5 * step);
  const auto on_arc = [&](double angle, double radius) {
    return Place{radius * std::sin(angle), 0, centre + radius * std::cos(angle)};
  };
  save_scan(R"("pitch": 3e-4, "radius": 6e-3, "tx_delays": [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0])",
            [&](std::size_t e) { return on_arc((e - 7.5) * step, 6e-3); },
            [&](const Place& x) {
              return apart(x, {0, 0, centre}) - 6e-3;
            },
            [&](std::size_t) { return on_arc(-0.1, 0.014); });
  succeed("--result envelope -o a.mat");
  EXPECT_THAT(saved("apex"), ElementsAre(near(0), near(centre)));
  EXPECT_NEAR(saved("angle").back(), 7.5 * step, 0.01);
  EXPECT_THAT(brightest({"range", "angle"}),
              ElementsAre(near(0.014), testing::DoubleNear(-0.1, 0.03)));
}

TEST_F(BeamformGrids, AMatrixArrayGivesAVolume) {
  const auto element = [](std::size_t e) {
    return Place{(e % 4 - 1.5) * 6e-4, ((e >> 2) - 1.5) * 6e-4, 0};
  };
  std::string positions;
  for (int e = 0; e < 16; ++e) {
    positions += (e > 0 ? ",[" : "[") + std::to_string(element(e)[0]) + ',' +
                 std::to_string(element(e)[1]) + ",0]";
  }
  save_scan(R"("tx_angles": 0, "element_positions": [)" + positions + ']', element,
            [](const Place& x) { return x[2]; },
            [](std::size_t) {
              return Place{-1e-3, 5e-4, 5e-3};
            });
  const std::string volume =
      "--result envelope --f-number 0 --x -1e-3:1e-3:5 --y -5e-4:1e-3:4 --z 4e-3:6e-3:3 --frame 0";
  succeed(volume + " -o a.mat");
  EXPECT_THAT(brightest({"z", "x", "y"}), ElementsAre(near(5e-3), near(-1e-3), near(5e-4)));
  const io::Table table = result("beamform rf.npy --params p.json " + volume);
  EXPECT_THAT(table.names(), ElementsAre("x", "y", "z", "envelope"));
  EXPECT_EQ(table.select({3}).values(), saved("envelope"));
  EXPECT_THAT((std::array{table(22, 0), table(22, 1), table(22, 2)}),
              ElementsAre(near(-1e-3), near(5e-4), near(5e-3)));
}

TEST_F(BeamformGrids, BlocksOfFramesGiveTheImagesOfOneBlock) {
  allow_reading_ahead();
  save_plane_scan([](std::size_t frame) { return Place{0, 0, 6e-3 + 1e-4 * frame}; }, 6);
  const std::string flags = "--x -1e-3:1e-3:3 --z 6e-3:7e-3:4 --frames 1:5 ";
  succeed(flags + "-o whole.npy");
  const io::NpyArray whole = io::read_npy(path("whole.npy"));
  succeed(flags + "--block 2 -o a.npy");
  succeed(flags + "--block 3 -o a.mat");
  for (const io::NpyArray& parts :
       {io::read_npy(path("a.npy")), io::read_mat_array(path("a.mat"), "image")}) {
    EXPECT_THAT(parts.shape, ElementsAre(4, 3, 5));
    EXPECT_THAT(parts.values, testing::Pointwise(testing::DoubleNear(1e-12), whole.values));
    EXPECT_THAT(parts.imaginary, testing::Pointwise(testing::DoubleNear(1e-12), whole.imaginary));
  }
  EXPECT_THAT(result("beamform rf.npy --params p.json --block 4 " + flags).select({3}).values(),
              testing::Pointwise(testing::DoubleNear(1e-12), whole.values));

  io::NpyArray rf = io::read_npy(path("rf.npy"));
  rf.values.back() = NAN;
  io::write_npy(path("rf.npy"), rf.shape, rf.values);
  expect_refused("beamform rf.npy --params p.json --block 2 -o b.npy " + flags, "of frame 5");
}

TEST_F(BeamformGrids, EachEnsembleGivesTheSpeedOfItsFrames) {
  allow_reading_ahead();
  // Towards the probe at 0.05 m/s for 6 frames, and then away at 0.03.
  save_plane_scan(
      [](std::size_t frame) {
        const auto time = static_cast<double>(frame) / 1000;
        return Place{0, 0, 7e-3 + (frame < 6 ? -0.05 * (time - 0.003) : 0.03 * (time - 0.009))};
      },
      13);
  const std::string flags = "--x -1e-3:1e-3:3 --z 7e-3:11e-3:9 --f-number 2 --clutter-filter none ";
  const bool can_draw = std::system("command -v gnuplot >/dev/null") == 0;
  EXPECT_THAT(succeed(flags + "--result velocity --ensemble 6 --block 4 -o a.mat" +
                      (can_draw ? " --plot a.png" : "")),
              HasSubstr("leave out the last 1 frame"));
  EXPECT_THAT(io::read_mat_array(path("a.mat"), "velocity").shape, ElementsAre(9, 3, 2));
  EXPECT_NEAR(saved("velocity")[2], 0.05, 0.001);
  EXPECT_NEAR(saved("velocity")[3], -0.03, 0.001);
  EXPECT_EQ(load("a.png").rfind("\x89PNG", 0) == 0, can_draw);

  succeed(flags + "--result power --block 5 -o a.mat");
  const double power = saved("power")[1];
  succeed("--x 0 --z 7e-3 --f-number 2 --result envelope -o a.mat");
  double mean_square = 0;
  for (const double amplitude : saved("envelope")) mean_square += amplitude * amplitude / 13;
  EXPECT_NEAR(power / mean_square, 1, 1e-9);

  io::write_npy(path("long.npy"), {4, 2, 1025}, std::vector<double>(8200));
  const std::string command = "beamform long.npy --params p.json --x 0 --z 1e-4 --result velocity";
  expect_refused(command, "takes at most 1024; give --ensemble");
  expect_refused(command + " --fold coherence_factor", "Doppler needs --fold sum");
  save("p.json", R"({"fs": 1e7, "fc": 2.5e6, "c": 1540, "pitch": 3e-4, "tx_angles": 0})");
  expect_refused(command, R"(give "prf" or "frame_rate")");
}

}  // namespace
}  // namespace pairfold::test
