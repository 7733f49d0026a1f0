#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/spectrum.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using io::Quantity;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SpectrumFiles : public ScratchFolder {
 protected:
  io::Table read(const std::string& text, std::optional<Quantity> wanted = {}) const {
    return io::read_spectrum(save("s.txt", text), {}, wanted).table;
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { read(text); });
  }

  /// Its data start on line 9, and x counts up from 1.
  static std::string jcamp(std::size_t points, const std::string& data) {
    const std::string count = std::to_string(points);
    return "##TITLE= a\n##JCAMP-DX=4.24\n##X_Units= 1/CM $$ note\n##YUNITS=ABSORBANCE\n"
           "##FIRSTX=1\n##LASTX=" +
           count + "\n##NPOINTS=" + count + "\n##XYDATA=(X++(Y..Y))\n" + data + "\n##END=\n";
  }
};

TEST(SpectrumLabels, GiveTheUnit) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"cm-1",
       {"1/CM", "cm^-1", "Wavenumber", "nu [cm⁻¹]", "x_per_cm", "per_cm", "cm.1",
        "Frequency (cm-1)"}},
      {"um", {"wavelength_um", "MICROMETERS", "λ (µm)", "Wavelength, microns", "x [\xB5m]"}},
      {"nm", {"nm", "Wavelength/nm", "NANOMETERS"}},
      {"eV", {"Energy (eV)", "E_ev"}},
      {"keV", {"E [keV]"}},
      {"THz", {"f (THz)"}},
      {"Å", {"lambda (Å)"}},
      {"wavelength", {"Wavelength", "wl", "Wave length"}},
      {"um-1", {"Wavenumber (1/um)"}},
      {"wavenumber (unknown unit)", {"q (nm^-1)"}},
      {"none", {"", "x", "column", "level", "sum"}}};
  for (const auto& [unit, labels] : cases) {
    for (const std::string& label : labels) {
      EXPECT_EQ(io::unit_in(label).value_or(io::Unit{"none"}).name, unit) << label;
    }
  }
}

TEST(SpectrumLabels, GiveTheSizeOfTheUnitWithItsFactor) {
  const std::vector<std::tuple<AxisUnit, double, std::vector<std::string>>> cases{
      {AxisUnit::per_cm,
       1e3,
       {"Wavenumber (10^3 cm-1)", "Wavenumber (1000/cm)", "nu [×10³ cm⁻¹]",
        "Wavenumber / 10**3 cm^-1", "wavenumber ($10^{3}$ cm$^{-1}$)", "1e3 1/cm",
        "Wavenumber (1e5 m-1)"}},
      {AxisUnit::per_cm, 1, {"Wavenumber 2 (cm-1)", "Wavenumber (cm-1) (100 scans)", "cm.1"}},
      {AxisUnit::per_cm,
       0,
       {"wavenumber x 1000", "Wavenumber (cm-1 x 10^-3)", "wavenumber/1000 (cm-1)",
        "10^-3 wavenumber / cm-1", "Wavenumber (103 cm-1)", "Wavenumber (2 x 10^3 cm-1)",
        "wavenumber in thousands of cm-1"}},
      {AxisUnit::THz, 1, {"Frequency (10^12 Hz)", "f (10¹² Hz)", "omega/2pi (THz)"}},
      {AxisUnit::THz, 1e3 / 6.283185307179586, {"omega (1e15 rad/s)", "ω (10^15 rad s-1)"}},
      {AxisUnit::THz, 0, {"Angular frequency (THz)", "omega (THz)", "Frequency (10^15 s-1)"}},
      {AxisUnit::um,
       1,
       {"Wavelength (x10^-6 m)", "Wavelength (10-6 m)", "Wavelength (1e-4 cm)",
        "Wavelength (.001 mm)", "Wavelength (10-20 um)"}},
      {AxisUnit::um, 1e4, {"Wavelength (cm)"}},
      {AxisUnit::nm,
       1,
       {"Wavelength (400-800 nm)", "Wavelength (10 nm steps)", "Wavelength (nm).1"}},
      {AxisUnit::eV, 1e6, {"Energy (MeV)"}},
      {AxisUnit::eV, 1e-3, {"Energy (meV)", "energy_mev"}}};
  for (const auto& [base, size, labels] : cases) {
    for (const std::string& label : labels) {
      const io::Unit unit = io::unit_in(label).value_or(io::Unit{"none", {}, -1});
      EXPECT_EQ(unit.base, base) << label;
      EXPECT_DOUBLE_EQ(unit.size, size) << label;
    }
  }
}

// The command, Python and MATLAB pass a unit on as text.
TEST(SpectrumLabels, AUnitsNameAndLabelReadBack) {
  for (const std::string kind : {"", "Wavenumber", "Wavelength", "Energy", "omega", "q", "x"}) {
    for (const char* factor :
         {"", "10^3 ", "x10^-6 ", "0.1 ", "1e-1 ", "100", "1e22 ", "1e99 ", "3 "}) {
      for (const char* name :
           {"",    "cm-1", "/cm", "m-1", "mm-1", "µm-1", "nm-1", "nm",    "um",     "Å",
            "A",   "mm",   "cm",  "m",   "eV",   "meV",  "keV",  "MeV",   "Ry",     "hartree",
            "PHz", "THz",  "GHz", "MHz", "kHz",  "Hz",   "mHz",  "rad/s", "furlong"}) {
        const std::string label = kind + " (" + factor + name + ')';
        const auto unit = io::unit_in(label);
        if (!unit) continue;
        for (const std::string& text : {unit->name, io::axis_label(*unit)}) {
          const auto again = io::unit_in(text);
          EXPECT_TRUE(again && again->base == unit->base && again->size == unit->size)
              << label << " as " << text;
        }
      }
    }
  }
}

TEST_F(SpectrumFiles, PerkinElmersRowsFollowTheirMark) {
  const io::Table table = read(
      "PE IR SUBTECH SPECTRUM ASCII PEDS "
      "4.00\n-1\na.sp\n#HDR\n-1\n#GR\nCM-1\n%T\n1.0\n0.0\n#DATA\n500.0\t50\n510.0\t25\n");
  EXPECT_THAT(table.names(), ElementsAre("CM-1", "transmittance"));
  EXPECT_THAT(table.values(), ElementsAre(500, 0.5, 510, 0.25));
}

TEST(SpectrumLabels, GiveTheQuantity) {
  const std::vector<std::pair<std::optional<Quantity>, std::vector<std::string>>> cases{
      {Quantity::k, {"K", "k (-)", "Extinction coefficient"}},
      {Quantity::n, {"n", "Refractive index"}},
      {Quantity::eps2, {"eps2", "ε₂", "Epsilon_2", "e''"}},
      {Quantity::eps1, {"eps1", "ε'"}},
      {Quantity::absorbance, {"ABSORBANCE", "Abs", "A", "Film abs."}},
      {Quantity::transmittance, {"%T", "T (%)", "TRANSMITTANCE", "% Transmission"}},
      {Quantity::reflectance, {"%R", "Reflectivity"}},
      {Quantity::other, {"KUBELKA-MUNK", "log(1/R)", "Absorption coefficient", "ARBITRARY UNITS"}},
      {std::nullopt, {"", "y", "film", "300K"}}};
  for (const auto& [quantity, labels] : cases) {
    for (const std::string& label : labels) EXPECT_EQ(io::quantity_in(label), quantity) << label;
  }
}

TEST_F(SpectrumFiles, UnitsComeFromTitlesOrARowOfTheirOwn) {
  const std::string rows = "400\t0,5\n401\t0,25\n";
  EXPECT_THAT(read("TITLE\t\nXUNITS\tNANOMETERS\nYUNITS\t%T\nXYDATA\n" + rows).names(),
              ElementsAre("NANOMETERS", "transmittance"));
  EXPECT_THAT(read("# xunits: eV\n\n" + rows).names(), ElementsAre("eV", ""));
  EXPECT_THAT(read("x\tT\nnm\t%\n" + rows).names(), ElementsAre("x (nm)", "transmittance"));
  EXPECT_EQ(read("x\tT\nnm\t%\n" + rows)(0, 1), 0.005);
}

TEST_F(SpectrumFiles, TheWantedQuantityChoosesTheColumn) {
  EXPECT_THAT(read("eV,eps1,eps2\n1,2,3\n").values(), ElementsAre(1, 3));
  EXPECT_THAT(read("eV,k,n\n1,2,3\n", Quantity::n).values(), ElementsAre(1, 3));
  EXPECT_THAT(read("x,n\n1,2\n").names(), ElementsAre("x", "n"));
}

TEST_F(SpectrumFiles, JcampComesInEveryForm) {
  for (const char* data : {"1 10 -25 -25 -25 53 54\n7 55 56", "1+10-25-25-25+53+54+55+56",
                           "1 1.0E+01,-2.5e1,-250E-1 -25 53 54 55 56", "1A0b5b5b5E3E4\n7E5E6",
                           "1.0A0b5U\n5.0E3E4E5E6", "1A0l5%%P8J\n6E4JJ\n8E6", "1A0l5%TP8JU"}) {
    const io::Table table = read(jcamp(8, data));
    EXPECT_THAT(table.names(), ElementsAre("1/CM", "ABSORBANCE"));
    EXPECT_THAT(table.select({0}).values(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8)) << data;
    EXPECT_THAT(table.select({1}).values(), ElementsAre(10, -25, -25, -25, 53, 54, 55, 56)) << data;
  }
  EXPECT_THAT(read("##TITLE=\r\n##XFACTOR=2\r\n##YFACTOR=0.5\r\n##NPOINTS=3\r\n"
                   "##XYPOINTS=(XY..XY)\r\n1,3; 2,5\r\n\r\n4, 7\r\n")
                  .values(),
              ElementsAre(2, 1.5, 4, 2.5, 8, 3.5));
}

std::string with_lead(int value, const char* positive, const char* negative) {
  std::string digits = std::to_string(std::abs(value));
  digits[0] = (value < 0 ? negative : positive)[digits[0] - '0'];
  return digits;
}

TEST_F(SpectrumFiles, JcampDifferencesAndRepeatsSurviveARoundTrip) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    int y = static_cast<int>(random() % 2001) - 1000;
    std::vector<double> expected{1.0 * y};
    std::string data;
    const auto start_line = [&] {
      data += '\n' + std::to_string(expected.size()) + with_lead(y, "@ABCDEFGHI", " abcdefghi");
    };
    for (int run = 0; run < 30; ++run) {
      if (run % 7 == 0) start_line();
      const int step = static_cast<int>(random() % 41) - 20;
      const int count = 1 + static_cast<int>(random() % 12);
      data += with_lead(step, "%JKLMNOPQR", " jklmnopqr");
      if (count > 1) data += with_lead(count, " STUVWXYZs", "");
      for (int i = 0; i < count; ++i) expected.push_back(y += step);
    }
    start_line();
    ASSERT_EQ(read(jcamp(expected.size(), data)).select({1}).values(), expected) << data;
  }
}

TEST_F(SpectrumFiles, DamagedJcampIsNamed) {
  EXPECT_THAT(problem(jcamp(4, "1 1 2 3")), HasSubstr("ends after 3 points, but ##NPOINTS is 4"));
  EXPECT_THAT(problem(jcamp(2, "1 1 2 3")), HasSubstr("line 9: the spectrum goes on past"));
  EXPECT_THAT(problem(jcamp(9, "1 1 2 3\n7 7 8 9")),
              HasSubstr("line 10: the line starts at x = 7"));
  EXPECT_THAT(problem(jcamp(4, "1AJ\n2CJJ")), HasSubstr("line 10: the check value is 3"));
  EXPECT_THAT(problem(jcamp(3, "1 1 2.3.4")), HasSubstr("is not a JCAMP-DX number"));
  EXPECT_THAT(problem(jcamp(3, "1JJ")), HasSubstr("has no y before it"));
  EXPECT_THAT(problem(jcamp(3, "1As99999999999")), HasSubstr("repeats a value past NPOINTS"));
  EXPECT_THAT(problem(jcamp(20'000'000, "1A")), HasSubstr("from 1 to 16777216"));
  EXPECT_THAT(problem("##JCAMP-DX=5\n##PEAK TABLE=(XY..XY)\n1,2\n"), HasSubstr("has no spectrum"));
  EXPECT_THAT(problem("##NPOINTS=1\n##XYDATA=(X++(Y..Y))\n1 2\n"), HasSubstr("lacks ##FIRSTX"));
}

TEST_F(SpectrumFiles, RefractiveIndexPagesGiveKOrN) {
  const std::string top = "# a\nREFERENCES: |\n    1 2 3\nDATA:\n";
  const std::string n = "  - type: tabulated n\n    data: |\n        0.5 1.5\n        0.6 1.4\n";
  const std::string k = "  - type: tabulated k\n    data: |\n        0.5 0.1\n        0.7 0.2\n";
  const std::string nk =
      "  - type: tabulated nk\n    data: |\n      0.5 1.5 0.1\n      0.7 1.4 0.2\n";
  const std::string formula = "  - type: formula 2\n    coefficients: 0 1 2\n";
  const std::string end = "CONDITIONS:\n    temperature: 266\n";
  const std::string csv = "wl,n\n0.5,1.5\n0.6,1.4\n\nwl,k\n0.5,0.1\n0.7,0.2\n";
  const std::vector<std::string> pages{
      top + nk + end,
      top + n + k,
      top + formula + k + end,
      csv,
      "Title\nWL; N\n0,5;1,5\n\"wl\";\"k\";\n0,5;0,1\n0,7;0,2\n",
      "DATA: # a\n- type: 'tabulated k' # b\n  data: |\n    0.5 0.1\n    0.7 0.2\n"};
  for (const std::string& text : pages) {
    EXPECT_THAT(read(text).names(), ElementsAre("wavelength (um)", "k"));
    EXPECT_THAT(read(text).values(), ElementsAre(0.5, 0.1, 0.7, 0.2)) << text;
  }
  EXPECT_THAT(read(top + n + k, Quantity::n).values(), ElementsAre(0.5, 1.5, 0.6, 1.4));
  EXPECT_THAT(read(csv, Quantity::n).values(), ElementsAre(0.5, 1.5, 0.6, 1.4));
  EXPECT_EQ(read(top + nk).line(1), 8U);
  EXPECT_THAT(problem(top + n), HasSubstr("no table of k; --input n"));
  EXPECT_THAT(problem(top + formula), HasSubstr("no table of k"));
  EXPECT_THAT(problem(top + nk + "      0.8 1.3\n"), HasSubstr("line 9: \"0.8 1.3\" has 2 values"));
}

}  // namespace
}  // namespace pairfold::test
