// PyMUST's and NumPy's images of a recorded disk and of simulated points.
#include <map>

#include <pairfold/backends/shape.hpp>
#include <pairfold/io/named_arrays.hpp>

#include "imaging.hpp"
#include "support/cases.hpp"

namespace pairfold::test {
namespace {

class Recordings : public testing::Test {
 protected:
  void SetUp() override {
    if (!folder_) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  }

  Records table(const std::string& name, bool as_column = false) const {
    const io::NpyArray array = io::read_npy(*folder_ / (name + ".npy"));
    const int columns = as_column ? 1 : static_cast<int>(array.shape[1]);
    return Records::from(
        static_cast<int>(array.values.size()) / columns, columns, [&](int i, int j) {
          const int at = i * columns + j;
          return std::complex(array.values[at], array.imaginary.empty() ? 0 : array.imaginary[at]);
        });
  }

  Acquisition acquisition(const std::string& name, int samples) const {
    std::map<std::string, std::vector<double>> json;
    for (const auto& [key, array] : io::read_json_arrays(*folder_ / (name + ".json"))) {
      json[key] = array->values;
    }
    return {Probe::linear(128, json["pitch"][0]),
            {Wave::element_delays(json["tx_delays"])},
            {json["fs"][0], json["fc"][0], json["t0"][0]},
            samples,
            json["c"][0]};
  }
  Acquisition disk() const { return acquisition("disk", 334); }
  Acquisition points() const { return acquisition("simulated_points", 2816); }

  void expect_image(const std::string& name, Scan scan, const std::string& data, Form form) const {
    for (const bool single : {false, true}) {
      scan.single = single;
      const double error = error_over_peak(scan.image(table(data), form), table(name, true));
      RecordProperty(single ? "float" : "double", testing::PrintToString(error));
      EXPECT_LE(error, scan.limit());
    }
  }

 private:
  std::optional<std::filesystem::path> folder_ = public_cases("beamforming");
};

TEST_F(Recordings, TheDisksIqMatchesPymust) {
  expect_image("disk_iq_f1",
               {disk(),
                pixel_grid({-12.5e-3, 12.5e-3, 251}, {10e-3, 35e-3, 251}),
                {1, Interpolation::linear}},
               "disk_frame0_iq", Form::iq);
}

TEST_F(Recordings, AGridBeyondTheArrayAndTheRecordMatchesPymust) {
  const Scan scan{disk(), pixel_grid({-0.02, 0.02, 25}, {0, 0.1, 29})};
  expect_image("disk_iq_f0_wide", scan, "disk_frame0_iq", Form::iq);
  const Records image = scan.image(table("disk_frame0_iq"));
  EXPECT_EQ(std::count(image.values.begin(), image.values.end(), 0.0), 400);
}

TEST_F(Recordings, SimulatedRfMatchesPymust) {
  expect_image("simulated_rf_f1p5",
               {points(),
                pixel_grid({-0.01, 0.01, 101}, {12.01e-3, 38.01e-3, 1041}),
                {1.5, Interpolation::linear}},
               "simulated_points_rf", Form::rf_to_real);
}

TEST_F(Recordings, TheFourierSumOfSimulatedRfMatchesNumpy) {
  expect_image("simulated_fourier_f1p5_29x25",
               {points(),
                pixel_grid({-1.2e-3, 1.2e-3, 25}, {29.66e-3, 30.36e-3, 29}),
                {1.5, Interpolation::fourier}},
               "simulated_points_rf", Form::rf_to_complex);
}

TEST_F(Recordings, TheFourierSumOfBandpassSampledRfMatchesNumpy) {
  expect_image("disk_fourier_f1_26x26",
               {disk(),
                pixel_grid({-12.5e-3, 12.5e-3, 26}, {10e-3, 35e-3, 26}),
                {1, Interpolation::fourier}},
               "disk_frame0_rf", Form::rf_to_complex);
}

TEST_F(Recordings, DemodulationMatchesScipyToItsEnds) {
  const auto rf = flat_copy<std::int16_t>(table("disk_frame0_rf"));
  const Kokkos::View<Complex<float>**> iq("iq", 334, 128);
  Sampling sampling = disk().sampling;
  sampling.bandwidth = 0.15 * sampling.centre_frequency;
  demodulate(Device{}, Span<std::int16_t, 2>(rf.data(), {334, 128}, {1, 334}, Span(rf).reach()),
             sampling, iq);
  EXPECT_LE(error_over_peak(download(iq), table("disk_frame0_iq")), 2e-6);
}

TEST_F(Recordings, SimulatedPointsPeakWhereTheyAre) {
  const Records rf = table("simulated_points_rf");
  Scan scan{points(), {}, {1.5, Interpolation::cubic}, true};
  scan.acquisition.waves = {Wave::plane(10 * pi / 180)};
  for (const auto& [x, z] :
       {std::pair(0.0, 15e-3), {-6e-3, 20e-3}, {6e-3, 25e-3}, {0, 30e-3}, {8e-3, 35e-3}}) {
    scan.pixels = pixel_grid({x - 5e-4, x + 5e-4, 21}, {z - 5e-4, z + 5e-4, 21});
    EXPECT_EQ(brightest(scan.image(rf, Form::rf_to_complex)), 220) << x << ", " << z;
  }
}

}  // namespace
}  // namespace pairfold::test
