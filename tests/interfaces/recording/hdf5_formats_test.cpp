// PICMUS, UFF, zea and pybf, each written as its makers do, with echoes on its own clock.
#include "hdf5_writer.hpp"
#include "scatterers.hpp"

#include <lzf.h>
#ifdef PAIRFOLD_WITH_BLOSC
#include <blosc.h>
#endif

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::vector<double> angles{-0.12, 0, 0.1};
constexpr double first_sample = 4.13e-6;

class Hdf5Formats : public Recordings {
 protected:
  /// [wave, channel, sample] at 20 MHz. IQ is mixed on the clock of the samples.
  static void save_records(const Hdf5Writer& file, const std::string& name,
                           const std::vector<Arrival>& waves, bool is_iq, bool has_parts,
                           double mixer = carrier) {
    const io::Shape shape{waves.size(), 16, 240};
    const auto part = [&](bool imaginary) {
      return tabulated(shape, [&](const io::Shape& at) {
        const double time = first_sample + at[2] / 2e7;
        const auto echo = echo_at(waves[at[0]], element_at(at[1]), time);
        const auto value = is_iq ? echo * std::polar(1.0, -2 * M_PI * mixer * time) : echo.real();
        return imaginary ? value.imag() : value.real();
      });
    };
    file.remove(name);
    file.array(has_parts ? name + "/real" : name, shape, part(false));
    if (has_parts) file.array(name + "/imag", shape, part(true));
  }

  static std::vector<Arrival> plane_arrivals() {
    return {plane_arrival(angles[0]), plane_arrival(angles[1]), plane_arrival(angles[2])};
  }

  static std::vector<double> geometry(std::size_t rows) {
    return tabulated({rows, 16},
                     [](const io::Shape& at) { return at[0] == 0 ? element_at(at[1])[0] : 0; });
  }

  const std::string picmus = "US/US_DATASET0000/";

  void save_picmus(bool is_iq, const std::vector<Arrival>& waves = plane_arrivals()) const {
    const Hdf5Writer file(path("a.h5"));
    save_records(file, picmus + "data", waves, is_iq, true);
    file.array(picmus + "probe_geometry", {3, 16}, geometry(3));
    file.list(picmus + "angles", angles);
    for (const auto& [name, value] : {std::pair("sound_speed", speed),
                                      {"sampling_frequency", 2e7},
                                      {"initial_time", first_sample},
                                      {"modulation_frequency", is_iq ? carrier : 0},
                                      {"PRF", 3000}}) {
      file.list(picmus + name, {value});
    }
  }

  struct UffWave {
    double wavefront, distance, azimuth, delay;
    Arrival arrival;  // on the clock of the record
  };

  void save_uff(const std::vector<UffWave>& waves, bool is_iq = false,
                const std::string& group = "channel_data") const {
    const Hdf5Writer file(path("a.uff"));
    file.remove(group);
    std::vector<Arrival> arrivals;
    for (const UffWave& wave : waves) {
      arrivals.push_back(wave.arrival);
      const std::string number =
          waves.size() > 1 ? "sequence_000" + std::to_string(arrivals.size()) + '/' : "";
      for (const auto& [name, value] : {std::pair("wavefront", wave.wavefront),
                                        {"delay", wave.delay},
                                        {"source/distance", wave.distance},
                                        {"source/azimuth", wave.azimuth}}) {
        file.array(std::string(group).append("/sequence/").append(number).append(name), {1, 1},
                   {value});
      }
    }
    save_records(file, group + "/data", arrivals, is_iq, is_iq, demodulation);
    file.attribute(group, "class", "uff.channel_data");
    file.array(group + "/probe/geometry", {7, 16}, geometry(7));
    for (const auto& [name, value] : {std::pair("/sound_speed", speed),
                                      {"/sampling_frequency", 2e7},
                                      {"/initial_time", first_sample},
                                      {"/modulation_frequency", is_iq ? demodulation : 0},
                                      {"/pulse/center_frequency", carrier},
                                      {"/PRF", 1000}}) {
      file.number(group + name, value);
    }
  }

  static UffWave uff_plane(double angle, double delay) {
    return {0, INFINITY, angle, delay, plane_arrival(angle, -delay)};
  }

  /// Four frames that grow stronger, of waves that each start their record at another time. With
  /// fewer than 16 channels, each wave's are two elements further on.
  void save_zea(const std::string& track, std::size_t parts, double peak,
                std::size_t channels = 16) const {
    std::filesystem::remove(path("a.h5"));
    const Hdf5Writer file(path("a.h5"));
    const std::vector<double> starts{4.13e-6, 3e-6, 4.52e-6};
    const auto lead = [](std::size_t v) {
      return 7.5 * 3e-4 * std::abs(std::sin(angles[v])) / speed;
    };
    const auto element = [&](std::size_t v, std::size_t k) {
      return channels < 16 ? 2 * v + k : k;
    };
    const io::Shape shape{4, 3, 260, channels, parts};
    file.array(track + "data/raw_data", shape,
               tabulated(shape,
                         [&](const io::Shape& at) {
                           const std::size_t v = at[1];
                           auto echo =
                               echo_at(plane_arrival(angles[v], lead(v) + peak),
                                       element_at(element(v, at[3])), starts[v] + at[2] / 2e7);
                           if (parts == 2)
                             echo *= std::polar(1.0, -2 * M_PI * demodulation * at[2] / 2e7);
                           return (at[0] + 1) * (at[4] == 0 ? echo.real() : echo.imag());
                         }),
               H5T_NATIVE_INT16);
    const std::string scan = track + "scan/";
    file.array((track.empty() ? scan : "probe/") + "probe_geometry", {16, 3},
               tabulated({16, 3}, [](const io::Shape& at) { return element_at(at[0])[at[1]]; }));
    file.array(scan + "t0_delays", {3, 16}, tabulated({3, 16}, [&](const io::Shape& at) {
                 return plane_arrival(angles[at[0]], lead(at[0]))(element_at(at[1]));
               }));
    file.list(scan + "initial_times", starts);
    file.array(scan + "time_to_next_transmit", {4, 3}, std::vector(12, 1e-4));
    file.number(scan + "sampling_frequency", 2e7);
    file.number(scan + "center_frequency", carrier);
    file.number(scan + "demodulation_frequency", demodulation);
    file.number(scan + "sound_speed", speed);
    if (channels == 16) return;
    file.array(scan + "rx_aperture_indices", {3, channels},
               tabulated({3, channels}, [&](const io::Shape& at) { return element(at[0], at[1]); }),
               H5T_NATIVE_INT32);
  }

  const std::string first_track = "tracks/track_0/";
  double demodulation = carrier;
};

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

TEST_F(Hdf5Formats, ChunksOfLzfAndBloscAreUnpacked) {
  std::vector<std::int16_t> samples(800);
  for (std::size_t k = 0; k < samples.size(); ++k) samples[k] = static_cast<std::int16_t>(k % 50);
  const auto save_packed = [&](H5Z_filter_t filter, const std::vector<unsigned>& values,
                               const std::string& packed) {
    // Reading has registered it as a filter that cannot pack.
    if (H5Zfilter_avail(filter) > 0) H5Zunregister(filter);
    const hid_t settings = H5Pcreate(H5P_DATASET_CREATE);
    const hsize_t chunk[] = {200, 4};
    const hsize_t corner[] = {0, 0};
    H5Pset_chunk(settings, 2, chunk);
    H5Pset_filter(settings, filter, H5Z_FLAG_OPTIONAL, values.size(), values.data());
    const Hdf5Writer file(path("a.h5"));
    file.array("rf", {200, 4}, {}, H5T_NATIVE_INT16, settings);
    const hid_t dataset = H5Dopen2(file.file, "rf", H5P_DEFAULT);
    H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, corner, packed.size(), packed.data());
    H5Dclose(dataset);
    H5Pclose(settings);
  };
  const std::string json = R"("fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "tx_angles": 0)";
  const auto expect_unpacked = [&](H5Z_filter_t filter, const std::vector<unsigned>& values,
                                   const std::string& packed) {
    save_packed(filter, values, packed);
    const io::FrameBlock block = open("a.h5", json, "rf").read(0, 1, io::SampleType::int16);
    EXPECT_TRUE(
        std::equal(samples.begin(), samples.end(), static_cast<std::int16_t*>(block.values.get())));
    save_packed(filter, values, packed.substr(0, packed.size() - 9));
    EXPECT_THAT(problem("a.h5", json, "rf"), HasSubstr(R"("rf" is damaged)"));
  };
  std::string packed(2000, '\0');
  expect_unpacked(
      32000, {4, 261, 1600},
      packed.substr(0, lzf_compress(samples.data(), 1600, packed.data(), packed.size())));
#ifdef PAIRFOLD_WITH_BLOSC
  const int size = blosc_compress_ctx(7, BLOSC_BITSHUFFLE, 2, 1600, samples.data(), packed.data(),
                                      packed.size(), "zstd", 0, 1);
  expect_unpacked(32001, {2, 2, 2, 1600, 7, 2, 5}, packed.substr(0, size));
#endif
  save_packed(40000, {}, packed);
  EXPECT_THAT(problem("a.h5", json, "rf"), HasSubstr("filter 40000, which this build lacks"));
}

TEST_F(Hdf5Formats, NothingLeadsOutOfTheFile) {
  save_picmus(false);
  std::filesystem::copy_file(path("a.h5"), path("other.h5"));
  const std::string name = picmus + "sound_speed";
  {
    const Hdf5Writer file(path("a.h5"));
    file.remove(name);
    H5Lcreate_external(path("other.h5").c_str(), name.c_str(), file.file, name.c_str(), H5P_DEFAULT,
                       H5P_DEFAULT);
  }
  EXPECT_THAT(problem("a.h5"), HasSubstr("sound_speed\" is a link"));
  const hid_t settings = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_external(settings, path("other.bin").c_str(), 0, 4);
  Hdf5Writer(path("a.h5")).array(name, {1}, {speed}, H5T_NATIVE_FLOAT, settings);
  H5Pclose(settings);
  EXPECT_THAT(problem("a.h5"), HasSubstr("keeps its values in another file"));
}

TEST_F(Hdf5Formats, BadFilesGetOneLine) {
  save_picmus(false);
  const std::string whole = load("a.h5");
  for (const std::size_t kept : {std::size_t{20}, whole.size() / 2, whole.size() - 1}) {
    save("b.h5", whole.substr(0, kept));
    EXPECT_THAT(problem("b.h5"), HasSubstr("b.h5: this HDF5 file is cut short"));
  }
  save("b.npy", whole);
  EXPECT_EQ(open("b.npy").acquisition.waves.size(), 3);
  save("b.uff", "x,y\n1,2\n");
  EXPECT_THAT(problem("b.uff"), HasSubstr("this is not a NumPy .npy file, a MATLAB file"));

  const auto with = [&](const std::string& name, const io::Shape& shape,
                        const std::vector<double>& values) {
    Hdf5Writer(save("b.h5", whole)).array(picmus + name, shape, values);
    return problem("b.h5");
  };
  EXPECT_THAT(with("angles", {2}, {0, 0.1}), HasSubstr("but the parameters have 2 waves"));
  EXPECT_THAT(with("angles", {3}, {-12, 0, 12}), HasSubstr("must be in radians"));
  EXPECT_THAT(with("probe_geometry", {3, 1}, {0, 0, 0}),
              HasSubstr("16 channels, but the probe has 1 element"));
  EXPECT_THAT(with("modulation_frequency", {1}, {5e6}), HasSubstr("is IQ, but it is real"));
  EXPECT_THAT(with("sound_speed", {1}, {NAN}), HasSubstr("sound_speed\" is not finite"));
  EXPECT_THAT(with("data/imag", {1}, {0}), HasSubstr("the shape of \"real\""));
  EXPECT_THAT(with("data/real", {3, 16, 240}, {}), HasSubstr("were never written"));
  EXPECT_THAT(with("data/real", {1000, 1000, 100000}, {}), HasSubstr("over the limit"));
  EXPECT_THAT(with("data", {1}, {0}), HasSubstr("has no channel data of PICMUS, UFF, zea or pybf"));
  EXPECT_THAT(problem("a.h5", R"("pitch": 2e-4)"), HasSubstr("needs the waves too"));
}

}  // namespace
}  // namespace pairfold::test
