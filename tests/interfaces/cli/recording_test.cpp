// What a recording's parameters mean, and which are refused.
#include <recording/acquisition_from.hpp>
#include <recording/recording.hpp>

#include <gmock/gmock.h>

#include <cmath>

#include "interfaces/scratch_folder.hpp"
#include "mat_fixture.hpp"

namespace pairfold::test {
namespace {

class RecordingParameters : public ScratchFolder {
 protected:
  Acquisition read(const std::string& members, std::size_t samples = 40,
                   std::size_t channels = 4) const {
    io::write_npy(path("rf.npy"), {samples, channels}, std::vector<double>(samples * channels));
    save("scan.json", R"({"fs": 2e7, "fc": 5e6, "c": 1540, )" + members + '}');
    return io::RecordingFile({path("rf.npy"), path("scan.json")}).acquisition;
  }

  const std::string plane = R"("pitch": 3e-4, "tx_angles": 0, )";
};

TEST_F(RecordingParameters, GiveTheElementsWidthAndTheFNumber) {
  for (const char* width : {R"("element_width": 2.5e-4)", R"("width": 2.5e-4)", R"("kerf": 5e-5)",
                            R"("width": 2.5e-4, "kerf": 5e-5)"}) {
    EXPECT_NEAR(read(plane + width).probe.element_width, 2.5e-4, 1e-18) << width;
  }
  EXPECT_EQ(read(plane + R"("fnumber": [1.5, 1.5])").f_number, 1.5);
  EXPECT_FALSE(read(plane + R"("fnumber": [], "probe": "a note")").f_number);
}

TEST_F(RecordingParameters, ANameMayStateItsUnit) {
  const Acquisition scan = read(R"json("pitch (mm)": 0.3, "t0 [us]": 5, "tx_angles_deg": 30)json");
  EXPECT_NEAR(scan.probe.positions[3][0], 4.5e-4, 1e-18);
  EXPECT_NEAR(scan.sampling.start_time, 5e-6, 1e-20);
  EXPECT_NEAR(scan.waves[0].direction[0], 0.5, 1e-15);
}

TEST_F(RecordingParameters, AnElementWithNoApodizationDoesNotFire) {
  EXPECT_THAT(read(R"("pitch": 3e-4, "TXdelay": [0, 0, 1e-8, 0], "TXapodization": [0, 0.5, 1, 0])")
                  .waves[0]
                  .times,
              testing::ElementsAre(testing::IsNan(), 0, 1e-8, testing::IsNan()));
}

TEST_F(RecordingParameters, ALaterFilesKerfOverridesAnEarlierWidth) {
  const auto number = [](double value) { return io::NpyArray{{}, {value}, {}}; };
  io::Parameters parameters;
  parameters.add("a.mat", {{"pitch", number(3e-4)}, {"width", number(2.5e-4)}});
  parameters.add("b.json", {{"kerf", number(1e-4)}});
  EXPECT_NEAR(io::probe_from(parameters, 4, "", 3e-4).element_width, 2e-4, 1e-18);
}

TEST_F(RecordingParameters, AKeyWithNoEffectOrInAnotherUnitIsRefused) {
  const std::string pitch = R"("pitch": 3e-4, )";
  const std::vector<std::pair<std::string, const char*>> cases{
      {plane + R"("t_zero": 5e-6)", R"("t_zero" is not a parameter; the nearest is "t0")"},
      {R"("pich": 3e-4, "tx_angles": 0)", R"(the nearest is "pitch")"},
      {plane + R"("t0 [mm]": 5)", R"(the nearest is "t0")"},
      {plane + R"("elements": [[0, 1, 2, 3], [0, 0, 0, 0]])", "but the elements' positions give"},
      {plane + R"("tx_aperture": 1e-3)", R"(no effect without "tx_foci")"},
      {plane + R"("width": 2e-4, "kerf": 5e-5)", "must add up to the pitch"},
      {plane + R"("width": 0.25)", "lengths are in metres"},
      {plane + R"("radius": 49.6)", R"(as in "radius_mm")"},
      {plane + R"("f_number": -1)", "from 0 to 100"},
      {plane + R"("TXfreqsweep": 1e6)", "is not supported"},
      {pitch + R"("tx_angles": [-1, 0, 1])", "must be in radians"},
      {pitch + R"("tx_foci": [0, 20], "tx_aperture": 1e-3)", R"(as in "tx_foci_mm")"},
      {pitch + R"("tx_sources": [0, 0.01])", "must lie behind the probe"},
      {pitch + R"("tx_angles": [0, 0.1], "tx_offsets": [0, 2])", "they are in seconds"}};
  for (const auto& [members, message] : cases) {
    EXPECT_THAT(error_from([&, &text = members] { read(text); }), testing::HasSubstr(message));
  }
}

TEST_F(RecordingParameters, ANoteIsRefusedOnlyIfItWouldChangeTheImage) {
  const std::string tilted = R"("pitch": 3e-4, "tx_angles": 0.1, )";
  for (const char* note :
       {R"("timing": {"t0": 1e-5})", R"("a": [{"b": {"start_time_us": 10}}])",
        R"("start_time": "10 us")", R"("probe": {"radius": 0.05})", R"("angle_unit": "deg")",
        R"("units": "mm, us")", R"("units": {"pitch": "millimetres"})"}) {
    EXPECT_THAT(error_from([&] { read(tilted + note); }),
                testing::HasSubstr("would have no effect"))
        << note;
  }
  for (const char* note :
       {R"("timing": {"t0": 0})", R"("t0": 1e-5, "timing": {"t0": 10})",
        R"("start_time": "2024-03-01 10:00")", R"("sampling_rate": "20 MHz")",
        R"("probe": {"fc": 7e6, "pitch": 0.3, "elements": 4, "bandwidth": 67})",
        R"("phantom": {"radius": 0.003, "version": 2})", R"("angle_unit": "rad")",
        R"("units": "SI")", R"("time_unit": "us")", R"("depth_unit": "mm")"}) {
    EXPECT_NO_THROW(read(tilted + note)) << note;
  }
}

TEST_F(RecordingParameters, AMatFilesStrayParameterIsRefused) {
  const auto problem = [&] {
    return error_from([&] { io::RecordingFile({path("a.mat"), path("scan.json")}); });
  };
  const std::vector<double> zeros(160);
  read(plane + R"("version": 1)");
  io::write_mat(path("a.mat"),
                {{"RF", io::NpyArray{{40, 4}, zeros, {}}}, {"t0", io::NpyArray{{1}, {1e-5}, {}}}});
  EXPECT_THAT(problem(),
              testing::HasSubstr(R"("t0" would have no effect; give "t0" in the param)"));
  save_must_file(path("a.mat"), {40, 4}, std::vector<std::int16_t>(160), {{"startTime", {1e-5}}});
  EXPECT_THAT(problem(), testing::HasSubstr(R"("startTime" in "param" would have no effect)"));
  read(plane + R"("t0": 2e-5)");
  EXPECT_EQ(io::RecordingFile({path("a.mat"), path("scan.json")}).acquisition.sampling.start_time,
            2e-5);
}

TEST_F(RecordingParameters, MoreChannelsThanSamplesNeedConfirming) {
  EXPECT_THAT(error_from([&] { read(plane + R"("t0": 0)", 4, 40); }),
              testing::HasSubstr("its axes must be [sample, channel]"));
  EXPECT_EQ(read(plane + R"("n_elements": 40)", 4, 40).samples, 4);
}

}  // namespace
}  // namespace pairfold::test
