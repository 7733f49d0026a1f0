// Plain arrays in blocks of frames, and the parameters that say how they were timed.
#include <pairfold/io/array_writer.hpp>

#include <numeric>

#include "hdf5_writer.hpp"
#include "interfaces/cli/mat_fixture.hpp"
#include "scatterers.hpp"

namespace pairfold::test {
namespace {

using testing::HasSubstr;

class PlainArrays : public Recordings {
 protected:
  const std::string basics = R"("fs": 2e7, "fc": 5e6, "c": 1540, "pitch": 3e-4, "t0": 4e-6, )";
  const std::string two_waves = basics + R"("tx_angles": [0, 0.1])";

  /// Channel k of wave v is element k + v `step` of 16.
  void save_echoes(const std::vector<Arrival>& waves, std::size_t step = 0) const {
    const io::Shape shape{240, 16 - step, waves.size()};
    io::write_npy(
        path("a.npy"), shape, tabulated(shape, [&](const io::Shape& at) {
          return echo_at(waves[at[2]], element_at(at[1] + step * at[2]), 4e-6 + at[0] / 2e7).real();
        }));
  }

  template <class Number>
  void save_npy(const std::string& type, bool fortran, const io::Shape& shape,
                const std::vector<double>& values) const {
    std::string header = "{'descr': '" + type +
                         "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': (";
    for (const std::size_t extent : shape) header += std::to_string(extent) + ',';
    header += ")}\n";
    const std::vector<Number> numbers(values.begin(), values.end());
    std::string bytes(reinterpret_cast<const char*>(numbers.data()),
                      numbers.size() * sizeof(Number));
    for (auto number = bytes.begin(); type[0] == '>' && number != bytes.end();
         number += sizeof(Number)) {
      std::reverse(number, number + sizeof(Number));
    }
    save("a", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header +
                  bytes);
  }
};

TEST_F(PlainArrays, AnyBlockOfAnyFileHasItsFrames) {
  const io::Shape shape{1700, 4, 2, 5};
  const io::Shape reversed(shape.rbegin(), shape.rend());
  const auto value = [](const io::Shape& at) {
    return (at[0] * 13 + at[1] * 301 + at[2] * 1009 + at[3] * 57) % 30011;
  };
  const std::vector<double> by_rows = tabulated(shape, value);
  const std::vector<double> by_columns = tabulated(reversed, [&](const io::Shape& at) {
    return value({at.rbegin(), at.rend()});
  });
  const auto expect_blocks = [&](io::SampleType type, const std::string& variable = "") {
    io::RecordingFile file = open("a", two_waves, variable);
    EXPECT_EQ(file.type(), type);
    for (const auto& [first, count] : {std::pair(3, 2), {0, 5}, {1, 1}}) {
      const io::FrameBlock block =
          file.read(first, count, first == 1 ? io::SampleType::float64 : type);
      ASSERT_THAT(block.extents, testing::ElementsAre(1700, 4, 2, count));
      block.visit([&, first = first](const auto* numbers) {
        const std::vector<double> errors = tabulated(block.extents, [&](io::Shape at) {
          const double found = numbers[std::inner_product(at.begin(), at.end(),
                                                          block.strides.begin(), std::size_t{0})];
          at[3] += first;
          return found - value(at);
        });
        EXPECT_EQ(std::count(errors.begin(), errors.end(), 0), errors.size());
      });
    }
  };
  save_npy<std::int16_t>("<i2", false, shape, by_rows);
  expect_blocks(io::SampleType::int16);
  save_npy<double>("<f8", true, shape, by_columns);
  expect_blocks(io::SampleType::float64);
  save_npy<float>(">f4", false, shape, by_rows);
  expect_blocks(io::SampleType::float32);
  save_npy<std::uint16_t>("<u2", true, shape, by_columns);
  expect_blocks(io::SampleType::float32);
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    save_must_file(path("a"), shape, {by_columns.begin(), by_columns.end()}, {}, version);
    expect_blocks(io::SampleType::int16);
  }
  std::filesystem::remove(path("a"));
  Hdf5Writer(path("a")).array("scan/rf", shape, by_rows, H5T_STD_I32BE);
  expect_blocks(io::SampleType::float64, "scan/rf");
}

TEST_F(PlainArrays, ALateSampleThatIsNotFiniteStopsOnlyItsBlock) {
  std::vector<double> values(40 * 4 * 2 * 3);
  values[((7 * 4 + 3) * 2 + 1) * 3 + 2] = INFINITY;
  io::write_npy(path("a.npy"), {40, 4, 2, 3}, values);
  io::RecordingFile file = open("a.npy", two_waves);
  EXPECT_EQ(file.read(0, 2, file.type()).size, 40 * 4 * 2 * 2);
  EXPECT_THAT(error_from([&] { file.read(1, 2, file.type()); }),
              HasSubstr("sample 7 of channel 3, in wave 1 of frame 2"));
  const std::string whole = load("a.npy");
  save("a.npy", whole.substr(0, whole.size() - 1));
  EXPECT_THAT(problem("a.npy", two_waves), HasSubstr("the file is cut short"));
}

TEST_F(PlainArrays, AnArrayWrittenInPartsReadsBack) {
  for (const std::string name : {"a.npy", "a.mat"}) {
    const std::vector<double> numbers{1, -1, 4, -4, 2, -2, 5, -5, 3, -3, 6, -6};
    io::ArrayWriter writer(path(name), {2, 3}, true, "image", {{"x", io::NpyArray{{1}, {9}, {}}}});
    writer.append(numbers.data(), 4);
    writer.append(&numbers[8], 2);
    EXPECT_FALSE(exists(path(name)));
    writer.commit();
    const io::NpyArray read =
        name == "a.npy" ? io::read_npy(path(name)) : io::read_mat_array(path(name), "image");
    EXPECT_THAT(read.shape, testing::ElementsAre(2, 3));
    EXPECT_THAT(read.values, testing::ElementsAre(1, 2, 3, 4, 5, 6));
    EXPECT_THAT(read.imaginary, testing::ElementsAre(-1, -2, -3, -4, -5, -6));
  }
}

TEST_F(PlainArrays, TimeCountsFromTheFirstElementOrFromTheCentre) {
  const auto expect_right = [&](const std::string& json) {
    io::RecordingFile file = open("a.npy", json);
    expect_scatterers(file, 2 * 16);
  };
  save_echoes({plane_arrival(0), plane_arrival(0.1, 7.5 * 3e-4 * std::sin(0.1) / speed)});
  expect_right(two_waves);
  expect_right(two_waves + R"(, "time_origin": "first_element")");
  save_echoes({plane_arrival(0), plane_arrival(0.1)});
  expect_right(two_waves + R"(, "time_origin": "center")");
  const auto from = [](const Point3& source) {
    return [=](const Point3& x) { return (between(x, source) - between({}, source)) / speed; };
  };
  save_echoes({from({-2e-3, 0, -3e-3}), from({4e-3, 0, -5e-3})});
  expect_right(basics + R"("tx_sources_mm": [[-2, -3], [4, -5]], "time_origin": "centre")");

  // Of the elements within 1 mm of the aperture's centre, the furthest fires first.
  const std::string foci =
      R"("tx_foci_mm": [[1, 5], [0, 5]], "tx_origins_mm": [[1, 0], [0, 0]], "tx_aperture_mm": 2, )";
  EXPECT_NEAR(
      open("a.npy", basics + foci + R"("time_origin": "centre")").acquisition.waves[0].delay,
      (5e-3 - std::hypot(5e-3, 0.95e-3)) / speed, 1e-15);
  EXPECT_THAT(problem("a.npy", two_waves + R"(, "time_origin": "middle")"),
              HasSubstr(R"(must be "first_element" or "centre")"));
}

TEST_F(PlainArrays, EachWaveMayHaveItsOwnReceivers) {
  save_echoes({plane_arrival(0), plane_arrival(0.1)}, 12);
  const std::string scan =
      two_waves + R"(, "time_origin": "centre", "rx_elements": [[0, 1, 2, 3], [12, null, 14, 15]])";
  io::RecordingFile file = open("a.npy", scan + R"(, "n_elements": 16)");
  expect_scatterers(file, 7);
  EXPECT_THAT(problem("a.npy", scan), HasSubstr(R"("n_elements" is missing)"));
  EXPECT_THAT(problem("a.npy", scan + R"(, "n_elements": 15)"),
              HasSubstr("has 15, but the probe has 15 elements, counted from 0"));
}

TEST_F(PlainArrays, FramesComeAtThePrfOverTheWaves) {
  const auto rate = [&](const Fields& fields, const std::string& more) {
    save_must_file(path("a.mat"), {40, 4, 2}, std::vector<std::int16_t>(320), fields);
    return open("a.mat", two_waves + more).acquisition.frame_rate;
  };
  EXPECT_EQ(rate({}, ""), 0);
  EXPECT_EQ(rate({}, R"(, "prf_kHz": 3)"), 1500);
  EXPECT_EQ(rate({{"PRF", {1e4}}}, ""), 5000);
  EXPECT_EQ(rate({{"PRP", {0.25}}}, ""), 2);
  EXPECT_EQ(rate({{"PRF", {1e4}}}, R"(, "frame_rate": 70)"), 70);
  // Files could hold these before a rate was read from them.
  EXPECT_EQ(rate({{"PRF", {0}}}, R"(, "frame_rate": "fast", "scanner": {"prf": 5})"), 0);
  EXPECT_THAT(problem("a.mat", two_waves + R"(, "prf": 100, "frame_rate": 100)"),
              HasSubstr("give different frame rates"));
}

}  // namespace
}  // namespace pairfold::test
