// Workspaces as VSX leaves them, written through matio alone.
#include "scatterers.hpp"

#include <matio.h>

#include <map>

namespace pairfold::test {
namespace {

using testing::HasSubstr;

struct MatlabValue;
using MatlabStruct = std::map<std::string, MatlabValue>;

/// A matrix with `rows` rows in MATLAB's order, a text, or an array of structs.
struct MatlabValue {
  MatlabValue() = default;
  MatlabValue(double number) : numbers{number} {}
  MatlabValue(std::vector<double> values, std::size_t height = 1)
      : numbers(std::move(values)), rows(height) {}
  MatlabValue(std::string words) : text(std::move(words)) {}
  MatlabValue(const MatlabStruct& one) : structs{one} {}

  matvar_t* create(const char* name) {
    std::size_t shape[] = {rows, numbers.size() / rows + text.size() + structs.size()};
    if (!text.empty()) {
      std::u16string letters(text.begin(), text.end());
      return Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT16, 2, shape, letters.data(), 0);
    }
    if (structs.empty())
      return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape, numbers.data(), 0);
    std::vector<const char*> names;
    for (const auto& field : structs[0]) names.push_back(field.first.c_str());
    matvar_t* const array = Mat_VarCreateStruct(name, 2, shape, names.data(), names.size());
    for (std::size_t k = 0; k < structs.size(); ++k) {
      for (const char* field : names)
        Mat_VarSetStructFieldByName(array, field, k, structs[k][field].create(nullptr));
    }
    return array;
  }

  std::vector<double> numbers;
  std::size_t rows = 1;
  std::string text;
  std::vector<MatlabStruct> structs;
};

/// Three frames of a buffer, in each of which two plane waves are sent `rounds` times. The echoes
/// grow stronger with each round.
class Verasonics : public Recordings {
 protected:
  static constexpr double frequency = 4.8e6;  // Trans.frequency, which is not the pulse's
  static constexpr double wavelength = speed / frequency;
  static constexpr double lens = 4e-4;
  static constexpr double peak = 1.7;
  static constexpr double start_depth = 10.3;

  void build() {
    const double unit = units == "mm" ? 1e-3 : wavelength;
    MatlabStruct trans{{"frequency", frequency / 1e6},
                       {"units", units},
                       {"lensCorrection", lens / unit},
                       {"ElementPos",
                        {tabulated({5, elements},
                                   [&](const io::Shape& at) {
                                     return at[0] == 0 ? element_at(at[1], elements)[0] / unit : 0;
                                   }),
                         elements}}};
    if (elements == 16) {
      trans["ConnectorES"] = {
          tabulated({16}, [&](const io::Shape& at) { return column(at[0]) + 1; }), 16};
    } else {
      trans["HVMux"] = MatlabStruct{{"Aperture",
                                     {tabulated({2, elements},
                                                [&](const io::Shape& at) {
                                                  return at[1] - first_element(at[0]) < 16
                                                             ? column(at[1]) + 1
                                                             : 0;
                                                }),
                                      elements}}};
    }
    variables = {
        {"Trans", trans},
        {"TW",
         MatlabStruct{{"peak", peak}, {"Parameters", std::vector{carrier / 1e6, 0.67, 2.0, 1.0}}}},
        {"Resource", MatlabStruct{{"Parameters", MatlabStruct{{"speedOfSound", speed}}},
                                  {"RcvBuffer", MatlabStruct{{"lastFrame", last_frame}}}}}};
    for (const double gap : {100, 5000}) {
      variables["SeqControl"].structs.push_back(
          {{"command", std::string("timeToNextAcq")}, {"argument", gap}});
    }
    for (std::size_t t = 0; t < 2 * shots_in_wave(); ++t) {
      const std::size_t wave = t / shots_in_wave();
      variables["TX"].structs.push_back(
          {{"waveform", 1},
           {"aperture", wave + 1.0},
           {"Apod", std::vector(16, 1.0)},
           {"Delay", tabulated({16}, [&](const io::Shape& at) {
              return frequency * arrival(t)(element_at(first_element(wave) + at[0], elements));
            })}});
    }
    const std::size_t shots = 2 * shots_in_wave() * rounds;
    shape = {shots * rows() + 7, 20, 3};
    buffer.assign(shape[0] * shape[1] * shape[2], 0);
    for (std::size_t k = 0; k < 3 * shots; ++k)
      add_shot(k / shots, k % shots, k % shots + 1 == shots);
  }

  void add_shot(std::size_t frame, std::size_t shot, bool is_last) {
    const std::size_t transmit = shot % (2 * shots_in_wave());
    const std::size_t wave = transmit / shots_in_wave();
    std::vector<MatlabStruct>& receives = variables["Receive"].structs;
    receives.push_back(
        {{"Apod", std::vector(16, 1.0)},
         {"aperture", wave + 1.0},
         {"bufnum", 1},
         {"framenum", frame + 1.0},
         {"startSample", shot * rows() + 1.0},
         {"endSample", (shot + 1.0) * rows()},
         {"mode", 0.0},
         {"startDepth", start_depth},
         {"sampleMode", mode},
         {"decimSampleRate", demodulation / 1e6 * (mode == "BS67BW" ? 4.0 / 3 : 4)}});
    variables["Event"].structs.push_back({{"tx", transmit + 1.0},
                                          {"rcv", static_cast<double>(receives.size())},
                                          {"seqControl", is_last ? 2 : 1}});
    const std::size_t age = (frame + 3 - static_cast<std::size_t>(last_frame)) % 3;
    const std::size_t gain = 1 + age * rounds + shot / (2 * shots_in_wave());
    const Arrival peaked = [&](const Point3& x) {
      return arrival(transmit)(x) + peak / frequency + 2 * lens / speed;
    };
    for (std::size_t e = first_element(wave); e < first_element(wave) + 16; ++e) {
      for (std::size_t n = 0; n < rows(); ++n) {
        const double time = 2 * start_depth / frequency + quarter_periods(n) / (4 * demodulation);
        const double periods = mode == "BS50BW" || mode == "BS67BW" ? 2 : 1.2;
        buffer[(frame * shape[1] + column(e)) * shape[0] + shot * rows() + n] =
            static_cast<std::int16_t>(
                std::lround(gain * echo_at(peaked, element_at(e, elements), time, periods).real()));
      }
    }
  }

  std::size_t quarter_periods(std::size_t row) const {
    if (mode == "BS100BW" || mode == "BS50BW")
      return row / 2 * (mode == "BS100BW" ? 4 : 8) + row % 2;
    return row * (mode == "BS67BW" ? 3 : shots_in_wave());
  }
  std::size_t rows() const { return 2 * (288 / quarter_periods(2)); }
  std::size_t shots_in_wave() const { return mode == "NS200BWI" ? 2 : 1; }
  std::size_t first_element(std::size_t wave) const { return wave * (elements - 16); }
  static std::size_t column(std::size_t element) { return 2 + element * 5 % 16; }

  /// The first of an interleaved pair is sent one sample late.
  Arrival arrival(std::size_t transmit) const {
    const bool is_late = mode == "NS200BWI" && transmit % 2 == 0;
    return plane_arrival(transmit < shots_in_wave() ? -0.02 : 0.03,
                         3e-7 + (is_late ? 0.25 / demodulation : 0));
  }

  void write(mat_ft version = MAT_FT_MAT5, matio_compression compression = MAT_COMPRESSION_ZLIB) {
    mat_t* const file = Mat_CreateVer(path("a.mat").c_str(), nullptr, version);
    std::size_t one[] = {1, 1};
    std::vector<matvar_t*> all{
        Mat_VarCreate("RcvData", MAT_C_CELL, MAT_T_CELL, 2, one, nullptr, 0)};
    Mat_VarSetCell(
        all[0], 0,
        Mat_VarCreate(nullptr, MAT_C_INT16, MAT_T_INT16, 3, shape.data(), buffer.data(), 0));
    for (auto& [name, value] : variables) all.push_back(value.create(name.c_str()));
    for (matvar_t* variable : all) {
      Mat_VarWrite(file, variable, compression);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
  }

  std::string mode = "NS200BW";
  std::string units = "mm";
  std::size_t elements = 16;
  std::size_t rounds = 1;
  double last_frame = 3;
  double demodulation = 1.04 * carrier;
  MatlabStruct variables;
  io::Shape shape;
  std::vector<std::int16_t> buffer;
};

TEST_F(Verasonics, EachSampleModeFindsTheScatterers) {
  for (const char* name : {"NS200BW", "NS200BWI", "BS100BW", "BS67BW", "BS50BW", "custom"}) {
    SCOPED_TRACE(mode = name);
    build();
    write();
    io::RecordingFile file = open("a.mat");
    expect_scatterers(file, 2 * 2 * 16, 1);
    EXPECT_EQ(file.acquisition.sampling.centre_frequency, carrier);
    EXPECT_EQ(file.is_iq(), mode == "BS100BW" || mode == "BS50BW");
    EXPECT_EQ(file.type(), file.is_iq() ? io::SampleType::float32 : io::SampleType::int16);
    EXPECT_NEAR(1e6 / file.acquisition.frame_rate, mode == "NS200BWI" ? 5300 : 5100, 1e-6);
    EXPECT_THAT(file.acquisition.waves[0].receivers, testing::IsEmpty());
  }
}

TEST_F(Verasonics, ARingOfRepeatedWavesComesInTheOrderOfTime) {
  units = "wavelengths";
  rounds = 2;
  last_frame = 1;
  build();
  for (const auto& [version, compression] : {std::pair(MAT_FT_MAT5, MAT_COMPRESSION_NONE),
                                             {MAT_FT_MAT5, MAT_COMPRESSION_ZLIB},
                                             {MAT_FT_MAT73, MAT_COMPRESSION_ZLIB}}) {
    write(version, compression);
    io::RecordingFile file = open("a.mat");
    ASSERT_EQ(file.frames(), 6);
    for (const std::size_t frame : {0, 1, 5}) expect_scatterers(file, (frame + 1) * 2 * 16, frame);
    EXPECT_EQ(file.burst, 2);
    EXPECT_NEAR(file.acquisition.frame_rate, 5000, 1e-6);
    const io::FrameBlock several = file.read(1, 4, io::SampleType::int16);
    const io::FrameBlock one = file.read(4, 1, io::SampleType::int16);
    const auto* const first = static_cast<const std::int16_t*>(one.values.get());
    EXPECT_TRUE(std::equal(first, first + one.size,
                           static_cast<const std::int16_t*>(several.values.get()) + 3 * one.size));
  }
  std::fill(buffer.begin() + shape[0] * shape[1], buffer.end(), 0);
  write();
  EXPECT_EQ(open("a.mat").frames(), 2);
}

TEST_F(Verasonics, AMultiplexerGivesEachWaveItsReceivers) {
  elements = 19;
  build();
  for (MatlabStruct& receive : variables["Receive"].structs) {
    if (receive["aperture"].numbers[0] == 2) receive["Apod"].numbers[1] = 0;
  }
  variables.erase("Event");
  write();
  io::RecordingFile file = open("a.mat");
  expect_scatterers(file, 16 + 15);
  EXPECT_THAT(file.acquisition.waves[1].receivers,
              testing::ElementsAre(3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, -1));
  EXPECT_EQ(file.acquisition.frame_rate, 0);
}

TEST_F(Verasonics, WhatCannotBeImagedIsNamed) {
  const auto with = [&](const std::string& variable, std::size_t index,
                        const MatlabStruct& fields) {
    build();
    for (const auto& [field, value] : fields) variables[variable].structs[index][field] = value;
    write();
    return problem("a.mat");
  };
  EXPECT_THAT(with("Receive", 1, {{"startSample", {}}}),
              HasSubstr("Receive(2).startSample is missing; save the whole workspace, after VSX"));
  EXPECT_THAT(with("Receive", 1, {{"sampleMode", std::string("BS100BW")}}),
              HasSubstr(R"(several recordings, "RcvData{1}:1", "RcvData{1}:2")"));
  EXPECT_TRUE(open("a.mat", "", "RcvData{1}:2").is_iq());
  EXPECT_THAT(with("Event", 2, {{"tx", 2}}), HasSubstr("frame 2 of RcvData{1} has other waves"));
  EXPECT_THAT(with("Event", 0, {{"tx", 3}}),
              HasSubstr("Event(1).tx has 3, but must be from 1 to 2"));
  EXPECT_THAT(with("Receive", 1,
                   {{"mode", 1}, {"startSample", 1}, {"endSample", static_cast<double>(rows())}}),
              HasSubstr("adds up the echoes of different waves"));
  EXPECT_THAT(with("TX", 0, {{"Delay", std::vector(3, 0.0)}}),
              HasSubstr("TX(1).Delay has 3 values, but the aperture has 16"));
  EXPECT_THAT(with("Trans", 0, {{"ConnectorES", std::vector(16, 21.0)}}),
              HasSubstr("must be from 1 to 20"));
  EXPECT_THAT(with("Trans", 0, {{"units", std::string("m")}}),
              HasSubstr("must be mm or wavelengths"));
  build();
  shape[0] /= 2;
  write();
  EXPECT_THAT(problem("a.mat"), HasSubstr("endSample is past the"));
  const std::string whole = load("a.mat");
  save("a.mat", whole.substr(0, whole.size() / 2));
  EXPECT_THAT(problem("a.mat"), HasSubstr("the file is cut short"));
}

}  // namespace
}  // namespace pairfold::test
