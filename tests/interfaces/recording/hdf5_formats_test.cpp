// What the clocks, waves and probes of PICMUS, UFF, zea and pybf mean.
#include "hdf5_formats.hpp"

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Hdf5Formats, PicmusCountsTimeFromTheCentre) {
  for (const bool is_iq : {false, true}) {
    save_picmus(is_iq);
    io::RecordingFile file = open("a.h5");
    expect_scatterers(file, 3 * 16);
    EXPECT_EQ(file.is_iq(), is_iq);
    EXPECT_FALSE(file.has_frame_axis);
    EXPECT_NEAR(file.acquisition.sampling.centre_frequency, carrier, 0.02 * carrier);
    EXPECT_EQ(file.notes.size(), is_iq ? 0 : 1);
    EXPECT_EQ(file.acquisition.frame_rate, 1000);
  }
}

TEST_F(Hdf5Formats, AnotherSpeedOfSoundRefractsTheFilesWaves) {
  std::vector<Arrival> refracted;
  refracted.reserve(angles.size());
  for (const double angle : angles)
    refracted.push_back(plane_arrival(std::asin(std::sin(angle) * speed / 1420)));
  save_picmus(false, refracted);
  Hdf5Writer(path("a.h5")).list(picmus + "sound_speed", {1420});
  io::RecordingFile file = open("a.h5", R"("c": 1540)");
  expect_scatterers(file, 3 * 16);
}

TEST_F(Hdf5Formats, PymusKeepsOnlyTheDataOfPicmus) {
  {
    const Hdf5Writer file(path("a.h5"));
    save_records(file, "phantom/data/real", plane_arrivals(), false, false);
    file.list("phantom/sound_speed", {speed});
  }
  EXPECT_THAT(problem("a.h5"), HasSubstr(R"(with "fs", "pitch" or another probe, "tx_angles")"));
  io::RecordingFile file =
      open("a.h5", R"("fs": 2e7, "pitch": 3e-4, "t0": 4.13e-6, "tx_angles": [-0.12, 0, 0.1])");
  expect_scatterers(file, 3 * 16);
}

TEST_F(Hdf5Formats, UffTimesEachKindOfWaveFromTheOrigin) {
  const auto spherical = [](const Point3& source, double sign, double delay) {
    const double distance = between(source, {});
    return UffWave{1, distance, std::atan2(source[0], source[2]), delay, [=](const Point3& x) {
                     return (between(x, source) + sign * distance) / speed - delay;
                   }};
  };
  // The last two are elements, which USTB delays by their distance from the origin.
  const std::vector<UffWave> waves{
      uff_plane(-0.2, 3e-7), uff_plane(0.1, -5e-7), spherical({2e-3, 0, -4e-3}, -1, 2e-7),
      spherical(element_at(0), 1, 1.4e-6), spherical(element_at(12), 1, 9e-7)};
  for (const bool is_iq : {false, true}) {
    save_uff(waves, is_iq);
    io::RecordingFile file = open("a.uff");
    expect_scatterers(file, 5 * 16);
    EXPECT_EQ(file.acquisition.frame_rate, 200);
  }

  save_uff({spherical({0.1e-3, 0, 3e-3}, 1, 1e-6)});
  const Acquisition focused = open("a.uff").acquisition;
  EXPECT_THAT(open("a.uff").notes, ElementsAre(HasSubstr("which elements fire")));
  // The library evens out a focused beam, so the times are checked on their own.
  const std::vector<double>& times = focused.waves[0].times;
  EXPECT_NEAR(times.at(0) + between(element_at(0), {0.1e-3, 0, 3e-3}) / speed,
              std::hypot(0.1e-3, 3e-3) / speed, 1e-12);
  EXPECT_NEAR(focused.waves[0].delay, -1e-6, 1e-12);
  const auto firing = [&](const std::string& json) {
    const std::vector<double> found = open("a.uff", json).acquisition.waves[0].times;
    return std::count_if(found.begin(), found.end(), [](double time) { return !std::isnan(time); });
  };
  EXPECT_EQ(firing(R"("tx_aperture_mm": 2)"), 7);
  Hdf5Writer(path("a.uff"))
      .list("channel_data/sequence/apodization/apodization_vector",
            tabulated({16}, [](const io::Shape& at) { return at[0] > 3; }));
  EXPECT_EQ(firing(""), 12);
}

TEST_F(Hdf5Formats, SeveralRecordingsNeedAChoice) {
  save_uff({uff_plane(0, 0)}, false, "one");
  save_uff({uff_plane(0, 0), uff_plane(0.1, 0)}, false, "two");
  EXPECT_THAT(problem("a.uff"), HasSubstr(R"(several recordings, "one", "two"; choose with)"));
  EXPECT_THAT(problem("a.uff", "", "three"), HasSubstr(R"(no recording "three")"));
  EXPECT_EQ(open("a.uff", "", "/two").acquisition.waves.size(), 2);
}

TEST_F(Hdf5Formats, ZeaCountsFromTheFirstElementAndMixesFromTheFirstSample) {
  for (const std::string& layout : {first_track, std::string()}) {
    for (const std::size_t parts : {1, 2}) {
      save_zea(layout, parts, 1 / carrier);
      io::RecordingFile file = open("a.h5");
      expect_scatterers(file, 3 * 3 * 16, 2);
      EXPECT_EQ(file.type(), parts == 1 ? io::SampleType::int16 : io::SampleType::float32);
      EXPECT_NEAR(file.acquisition.frame_rate, 1e4 / 3, 1e-3);
      EXPECT_EQ(file.burst, 0);
    }
  }
}

TEST_F(Hdf5Formats, ZeaBringsItsPulseLensAperturesAndPauses) {
  save_zea(first_track, 1, 8e-7 + 2 * 5e-4 * (1 / 1000.0 - 1 / speed), 12);
  {
    const Hdf5Writer file(path("a.h5"));
    file.array(first_track + "scan/waveforms_two_way", {3, 450},
               tabulated({3, 450}, [](const io::Shape& at) {
                 const double cycles = carrier * (at[1] / 250e6 - 8e-7);
                 return std::exp(-cycles * cycles / 2) * std::sin(2 * M_PI * cycles);
               }));
    file.number("probe/lens_thickness", 5e-4);
    file.number("probe/lens_sound_speed", 1000);
    file.list(first_track + "scan/time_to_next_transmit",
              tabulated({11}, [](const io::Shape& at) { return at[0] == 5 ? 0.1 : 1e-4; }));
  }
  io::RecordingFile file = open("a.h5");
  expect_scatterers(file, 3 * 12);
  EXPECT_THAT(file.notes, testing::IsEmpty());
  EXPECT_EQ(file.burst, 2);
}

TEST_F(Hdf5Formats, TheCentreFrequencyIsThePulsesUnlessHarmonicsAreReceived) {
  demodulation = 1.2 * carrier;
  for (const std::size_t parts : {1, 2}) {
    save_uff({uff_plane(-0.2, 3e-7), uff_plane(0.1, -5e-7)}, parts == 2);
    save_zea(first_track, parts, 1 / carrier);
    for (const auto& [name, waves] : {std::pair("a.uff", 2), {"a.h5", 3}}) {
      io::RecordingFile file = open(name);
      EXPECT_EQ(file.acquisition.sampling.centre_frequency, carrier);
      expect_scatterers(file, waves * 16);
      file = open(name, R"("fc": 6e6)");
      expect_scatterers(file, waves * 16);
    }
  }
  Hdf5Writer(path("a.uff")).number("channel_data/pulse/center_frequency", demodulation / 2);
  EXPECT_EQ(open("a.uff").acquisition.sampling.centre_frequency, demodulation);
}

TEST_F(Hdf5Formats, WavesFromTheParametersKeepTheClocksOfTheRecords) {
  save_uff({uff_plane(angles[0], 3e-7), uff_plane(angles[1], -5e-7), uff_plane(angles[2], 0)});
  save_zea(first_track, 1, 1 / carrier);
  for (const char* name : {"a.uff", "a.h5"}) {
    io::RecordingFile file = open(name, R"("pitch": 3e-4, "tx_angles": [-0.12, 0, 0.1])");
    expect_scatterers(file, 3 * 16);
  }
  const std::string other = R"("tx_angles": [-0.12, 0, 0.1], "time_origin": "first_element")";
  EXPECT_EQ(open("a.uff", other).acquisition.waves[0].delay, 0);
  save_uff({uff_plane(0, 3e-7)});
  const std::string delays = R"("tx_delays": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])";
  EXPECT_EQ(open("a.uff", delays).acquisition.waves[0].delay, 0);

  const Point3 focus{1.05e-3, 0, 3e-3};
  save_uff({{1, between(focus, {}), std::atan2(focus[0], focus[2]), 1e-6, plane_arrival(0)}});
  const Wave stated = open("a.uff").acquisition.waves[0];
  const std::string beam =
      R"("tx_foci_mm": [[1.05, 3]], "tx_origins_mm": [[1.05, 0]], "tx_aperture_mm": 2)";
  EXPECT_NEAR(open("a.uff", beam).acquisition.waves[0].delay, stated.delay + stated.times[8],
              1e-12);
}

TEST_F(Hdf5Formats, IqMayBeginWithABlankWave) {
  save_picmus(true, {plane_arrival(0, 1), plane_arrival(angles[1]), plane_arrival(angles[2])});
  io::RecordingFile file = open("a.h5");
  expect_scatterers(file, 2 * 16);
}

TEST_F(Hdf5Formats, PybfHasAClockForSimulationsAndOneForScanners) {
  for (const bool is_simulated : {true, false}) {
    std::filesystem::remove(path("a.h5"));
    {
      const Hdf5Writer file(path("a.h5"));
      for (int k = 0; k < 2 * 3; ++k) {
        const int frame = k / 3 + 1;
        const double angle = (k % 3 - 1) * 6 * M_PI / 180;
        const double lead = is_simulated ? 0 : 7.5 * 3e-4 * std::abs(std::sin(angle)) / speed;
        file.array(
            "data/rf_data/frame_" + std::to_string(frame) + "/shot_" + std::to_string(k % 3 + 1),
            {16, 240},
            tabulated({16, 240},
                      [&](const io::Shape& at) {
                        return frame * echo_at(plane_arrival(angle, lead + 3.4e-7),
                                               element_at(at[0]), first_sample + at[1] / 2e7)
                                           .real();
                      }),
            H5T_NATIVE_INT16);
      }
      for (const auto& [name, value] :
           {std::pair("data/f_sampling", 2e7),
            {"data/fps", 50},
            {"data/tx_mode/PW_3_6", 0},
            {"trans_params/f_central", carrier},
            {"trans_params/x_num_of_elements", 16},
            {"trans_params/x_pitch", 3e-4},
            {is_simulated ? "sim_params/start_time" : "hardware_params/start_time", first_sample},
            {is_simulated ? "sim_params/f_sim_hz" : "hardware_params/correction_time",
             is_simulated ? 1e8 : 3.4e-7}}) {
        file.array(name, {1, 1}, {value});
      }
      if (is_simulated) file.list("sim_params/excitation", std::vector(20, 1.0));
      if (is_simulated)
        file.list("sim_params/electroacoustic_impulse_response", std::vector(25, 1.0));
    }
    io::RecordingFile file = open("a.h5");
    expect_scatterers(file, 2 * 3 * 16, 1);
    EXPECT_EQ(file.acquisition.frame_rate, 50);
    file = open("a.h5", R"("tx_angles_deg": [-6, 0, 6])");
    expect_scatterers(file, 3 * 16);
  }
}

}  // namespace
}  // namespace pairfold::test
