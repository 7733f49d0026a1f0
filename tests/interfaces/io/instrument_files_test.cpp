// OPUS, SPA and SPC files that are put together here, and files of a refractive index.
#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/spectrum.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>

namespace pairfold::test {
namespace {

using io::Quantity;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// A file that grows as values are put into it, in this machine's byte order or the other.
struct Binary {
  std::string bytes;
  bool swapped = false;

  template <class... T>
  Binary& put(std::size_t at, T... values) {
    const auto one = [&](auto value) {
      bytes.resize(std::max(bytes.size(), at + sizeof value));
      std::memcpy(&bytes[at], &value, sizeof value);
      if (swapped) std::reverse(&bytes[at], &bytes[at] + sizeof value);
      at += sizeof value;
    };
    (one(values), ...);
    return *this;
  }

  Binary& text(std::size_t at, const std::string& characters) {
    for (const char c : characters) put(at++, c);
    return *this;
  }
};

class OpusWriter {
 public:
  OpusWriter() { file_.text(0, "\n\n\xfe\xfe").put(4, 920622.0, 24, 10, 0).put(140, 0); }

  /// Three points from 3000 down to 1000, whose values are to be doubled.
  OpusWriter& add(unsigned type, const Binary& values, const std::string& unit = "WN") {
    Binary parameters;
    const auto entry = [&](const char* name, short kind, auto value) {
      const std::size_t at = parameters.bytes.size();
      parameters.text(at, name).put(at + 4, kind, static_cast<short>(sizeof value / 2), value);
    };
    entry("NPT", 0, 3);
    entry("FXV", 1, 3000.0);
    entry("LXV", 1, 1000.0);
    entry("CSF", 1, 2.0);
    entry("DXU", 3, 0);
    parameters.text(parameters.bytes.size() - 4, unit);
    entry("END", 0, 0);
    return block(type, values.bytes).block(type | 0x10, parameters.bytes);
  }

  const std::string& bytes() const { return file_.bytes; }

 private:
  OpusWriter& block(unsigned type, const std::string& content) {
    file_.put(24 + 12 * blocks_, type, static_cast<int>(content.size() / 4),
              static_cast<int>(file_.bytes.size()));
    file_.put(20, ++blocks_).bytes += content;
    return *this;
  }

  Binary file_;
  int blocks_ = 0;
};

Binary spa_file(int x_code, int y_code) {
  Binary file;
  file.text(0, "Spectral Data File\r\n").put(294, short{2});
  file.put(304, short{2}, 400, 24).put(320, short{3}, 424, 12);
  return file.put(400, 3, 3, x_code, y_code, 3000.0F, 1000.0F, 50.0F, 25.0F, 75.0F);
}

Binary spc_file(int flags, int exponent, int y_code, bool swapped = false) {
  Binary file{std::string(512, '\0'), swapped};
  file.put(0, static_cast<char>(flags), swapped ? 'L' : 'K', '\0', static_cast<char>(exponent));
  return file.put(4, 3, 400.0, 800.0, 2, '\3', static_cast<char>(y_code));
}

class InstrumentFiles : public ScratchFolder {
 protected:
  io::Spectrum read(const std::string& bytes, const std::vector<std::string>& columns = {},
                    std::optional<Quantity> wanted = {}) const {
    return io::read_spectrum(save("spectrum", bytes), columns, wanted);
  }
};

TEST_F(InstrumentFiles, OpusGivesTheLatestResultAndNotItsSingleChannels) {
  const std::string file = OpusWriter()
                               .add(0x4000100f, Binary().put(0, 9.0F, 9.0F, 9.0F))
                               .add(0x100f, Binary().put(0, 0.5F, 0.25F, 1.0F, 7.0F))
                               .add(0x40b, Binary().put(0, 4.0F, 5.0F, 6.0F))
                               .bytes();
  const io::Spectrum spectrum = read(file);
  EXPECT_THAT(spectrum.table.values(), ElementsAre(3000, 1, 2000, 0.5, 1000, 2));
  EXPECT_EQ(spectrum.unit.value().name, "cm-1");
  EXPECT_EQ(spectrum.quantity, Quantity::absorbance);
  EXPECT_EQ(read(file, {"1", "reference intensity"}).table(2, 1), 12);
}

TEST_F(InstrumentFiles, OpusHoldsSeriesAndCompactSpectra) {
  Binary series;
  series.put(0, 0, 5, 24, 12, 4, 0).put(24, 0.125F, 0.25F, 0.5F, 0, 0.5F, 0.25F, 0.125F, 0);
  const io::Spectrum two = read(OpusWriter().add(0x10140f, series, "MI").bytes());
  EXPECT_THAT(two.table.values(), ElementsAre(3000, 0.25, 1, 2000, 0.5, 0.5, 1000, 1, 0.25));
  EXPECT_EQ(two.unit.value().name, "um");
  EXPECT_EQ(two.quantity, Quantity::transmittance);

  const std::string compact =
      OpusWriter().add(0x203c0f, Binary().put(0, 77, 1.0F, 2.0F, 3.0F)).bytes();
  EXPECT_EQ(read(compact).table(0, 1), 2);
  EXPECT_EQ(read(compact, {}, Quantity::atr).quantity, Quantity::absorbance);
}

TEST_F(InstrumentFiles, SpgHoldsAGroupWithOtherSectionsBetweenItsSpectra) {
  Binary group = spa_file(1, 17);
  group.put(294, short{5}).put(336, short{107}, 0, 0);
  group.put(352, short{2}, 440, 24).put(368, short{3}, 464, 12);
  group.put(440, 3, 3, 1, 17, 3000.0F, 1000.0F, 0.5F, 1.5F, 2.5F);
  EXPECT_THAT(read(group.bytes).table.values(),
              ElementsAre(3000, 50, 0.5, 2000, 25, 1.5, 1000, 75, 2.5));
}

TEST_F(InstrumentFiles, SpaStatesItsUnits) {
  const io::Spectrum percent = read(spa_file(1, 16).bytes);
  EXPECT_THAT(percent.table.values(), ElementsAre(3000, 0.5, 2000, 0.25, 1000, 0.75));
  EXPECT_EQ(percent.quantity, Quantity::transmittance);
  EXPECT_EQ(percent.unit.value().name, "cm-1");
  EXPECT_EQ(read(spa_file(3, 17).bytes).unit.value().name, "nm");
  EXPECT_EQ(read(spa_file(3, 17).bytes).quantity, Quantity::absorbance);
  EXPECT_EQ(read(spa_file(2, 15).bytes).quantity, Quantity::other);
  EXPECT_FALSE(read(spa_file(2, 15).bytes).unit);
}

TEST_F(InstrumentFiles, SpcHasEveryFormOfNumberAndOfAxis) {
  for (const bool swapped : {false, true}) {
    const io::Spectrum whole =
        read(spc_file(0, 2, 2, swapped).put(544, 1 << 30, -(1 << 29), 0).bytes);
    EXPECT_THAT(whole.table.values(), ElementsAre(400, 1, 600, -0.5, 800, 0));
    EXPECT_EQ(whole.unit.value().name, "nm");
    EXPECT_EQ(whole.quantity, Quantity::absorbance);
  }
  const Binary uneven =
      spc_file(128, -128, 23).put(512, 1.0F, 2.0F, 5.0F).put(556, 7.0F, 8.0F, 9.0F);
  EXPECT_THAT(read(uneven.bytes).table.values(), ElementsAre(1, 7, 2, 8, 5, 9));
  EXPECT_EQ(read(uneven.bytes).quantity, Quantity::k);

  Binary several = spc_file(1 | 4 | 32, 0, 0).text(218, std::string("eV\0Absorbance", 13));
  several.put(513, '\20').put(544, short{1}, short{2}, short{3});
  several.put(551, '\17').put(582, short{1}, short{2}, short{3});
  EXPECT_THAT(read(several.bytes).table.values(), ElementsAre(400, 1, 0.5, 600, 2, 1, 800, 3, 1.5));
  EXPECT_EQ(read(several.bytes).unit.value().name, "eV");

  Binary own_axes = spc_file(4 | 64 | 128, -128, 2);
  own_axes.put(528, 1).put(544, 3.0F, 4.0F).put(568, 2).put(584, 5.0F, 6.0F, 7.0F, 8.0F);
  EXPECT_THAT(error_from([&] { read(own_axes.bytes); }), HasSubstr("different axes"));
  EXPECT_THAT(read(own_axes.bytes, {"1", "3"}).table.values(), ElementsAre(5, 7, 6, 8));

  Binary old;
  old.put(0, '\0', 'M', short{16}, 2.0F, 500.0F, 400.0F, '\1', '\2');
  old.put(256, short{3}, std::uint16_t{32768}, short{-1}, short{0});
  EXPECT_THAT(read(old.bytes).table.values(), ElementsAre(500, 3.5, 400, -1));
}

TEST_F(InstrumentFiles, ThatAreCutShortOrClaimTooMuchAreRefused) {
  for (const std::string& file :
       {OpusWriter().add(0x100f, Binary().put(0, 1.0F, 2.0F, 3.0F)).bytes(), spa_file(1, 17).bytes,
        spc_file(0, 2, 2).put(544, 1, 2, 3).bytes}) {
    EXPECT_THAT(error_from([&] { read(file.substr(0, file.size() - 16)); }),
                HasSubstr("cut short"));
  }
  EXPECT_THAT(error_from([&] { read(spc_file(0, 2, 2).put(4, -1).bytes); }),
              HasSubstr("cut short"));
  EXPECT_THAT(error_from([&] { read(spa_file(1, 17).put(404, 4).bytes); }),
              HasSubstr("announces 4"));
  EXPECT_THAT(error_from([&] { read(spa_file(1, 17).put(424, INFINITY).bytes); }),
              HasSubstr("not finite"));
  EXPECT_THAT(error_from([&] { read(OpusWriter().bytes()); }), HasSubstr("holds no spectrum"));
}

TEST_F(InstrumentFiles, OfAtrSayHowTheyAreMeasured) {
  const auto quantity = [&](const std::string& label) {
    return read("cm-1," + label + "\n1,90\n2,80\n", {}, Quantity::atr).quantity;
  };
  for (const char* label : {"Abs", "ATR absorbance", "log(1/R)", "-log R"}) {
    EXPECT_EQ(quantity(label), Quantity::absorbance) << label;
  }
  EXPECT_EQ(quantity("ATR reflectance (%)"), Quantity::reflectance);
  EXPECT_EQ(quantity("%T"), Quantity::transmittance);
  EXPECT_EQ(quantity("ATR"), std::nullopt);
  // These have been scaled by the wavenumber.
  EXPECT_EQ(quantity("ATR Units"), Quantity::other);
}

TEST_F(InstrumentFiles, OfAnIndexAreInterpolatedOnTheSpectrumsAxis) {
  const auto at = [&](const std::string& text, double wavenumber) {
    return io::read_index(save("index", text), {wavenumber}, io::Unit{"cm-1"}).at(0);
  };
  EXPECT_EQ(at("k,n,wavelength (um)\n0,2,4\n1,3,6\n", 2000), std::complex(2.5, 0.5));
  EXPECT_EQ(at("1000 2\n3000 3\n", 2000), 2.5);
  const std::string formula =
      "DATA:\n  - type: formula 1\n    wavelength_range: 1 6\n    coefficients: 0 2.88 1\n";
  EXPECT_NEAR(at(formula, 2000).real(), 2, 1e-14);
  EXPECT_THAT(error_from([&] { at(formula, 1000); }), HasSubstr("at 1000 cm-1"));
  EXPECT_THAT(error_from([&] { at("um,k\n4,0\n6,1\n", 2000); }), HasSubstr("no column of n"));
}

}  // namespace
}  // namespace pairfold::test
