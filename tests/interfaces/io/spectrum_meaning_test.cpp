#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/spectrum.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using io::Quantity;
using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class SpectrumMeaning : public ScratchFolder {
 protected:
  io::Spectrum read(const std::string& text, const std::vector<std::string>& columns = {},
                    std::optional<Quantity> wanted = {}) const {
    return io::read_spectrum(save("s.txt", text), columns, wanted);
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { read(text); });
  }
  static io::Unit unit(const char* label) { return io::unit_in(label).value(); }

  static std::string block(const std::string& title, const std::string& y_units,
                           const std::string& values, const std::string& records = "##LASTX=3\n") {
    return "##TITLE=" + title + "\n##XUNITS=1/CM\n##YUNITS=" + y_units + "\n##FIRSTX=1\n" +
           records + "##NPOINTS=3\n##XYDATA=(X++(Y..Y))\n1 " + values + "\n##END=\n";
  }
  static std::string linked(const std::string& blocks) {
    return "##TITLE=all\n##JCAMP-DX=5.01\n##DATA TYPE=LINK\n" + blocks + "##END=\n";
  }
};

TEST_F(SpectrumMeaning, LabelsAreOursOrAnotherQuantityOrNeutral) {
  const std::vector<std::pair<std::optional<Quantity>, std::vector<std::string>>> cases{
      {Quantity::k,
       {"k_o", "ke", "k_2", "Au_k", "k (300 K)", "k (100 nm film)", "Extinction coefficient, k",
        "Im(n)", "Refractive index (imaginary)", "k (from transmittance)", "n\"", "n″"}},
      {Quantity::n,
       {"n_o", "Refractive index, n", "Index of refraction", "n (-)", "RI", "RIndex", "n'"}},
      {Quantity::eps2, {"eps2_1", "Im(eps)", "eps_imag", "<e2>", "ε″"}},
      {Quantity::absorbance, {"Absorbance (a.u.)", "Abs 10 mm", "OD", "Absorbanz"}},
      {Quantity::transmittance, {"Transmittance [%]", "T_film", "Sample 1 (%T)", "Tr"}},
      {Quantity::reflectance, {"Rs", "R_p", "Reflexion"}},
      {Quantity::other,
       {"extinction coefficient (M-1 cm-1)",
        "Extinction coefficient (L/mol/cm)",
        "k (1/cm)",
        "Molar absorptivity",
        "ATR Units",
        "Psi",
        "Delta (deg)",
        "Dark [counts]",
        "n_uncertainty",
        "phase",
        "y (dB)",
        "k x 10^3",
        "1000k",
        "1000 k",
        "k x 1000",
        "sigma1",
        "σ2",
        "Emissivity",
        "Conductivity (S/m)",
        "Extinction",
        "T (K)",
        "Absorbance (%)",
        "Single Beam",
        "Signal",
        "1-R",
        "Fluorescence",
        "y (a.u.)",
        "吸光度"}},
      {std::nullopt,
       {"value", "col2", "V2", "Sample 1", "PMMA", "Au 20 nm", "Reference", "Film (annealed)",
        "300 K", "n-Si", "N 2", "E1 annealed", "A1", "Ethanol 5%", "Solution B", "1000K"}}};
  for (const auto& [quantity, labels] : cases) {
    for (const std::string& label : labels) EXPECT_EQ(io::quantity_in(label), quantity) << label;
  }
}

TEST_F(SpectrumMeaning, TheFileGivesItsUnitAndQuantityOrNone) {
  const io::Spectrum plain = read("x,y\n1,2\n");
  EXPECT_FALSE(plain.unit || plain.quantity || plain.anchor);
  EXPECT_EQ(read("Wellenlänge,k\n1,2\n").unit->name, "wavelength");
  EXPECT_EQ(read("nm,ATR Units\n1,2\n").quantity, Quantity::other);
  EXPECT_EQ(read("nm,T,R\n1,0.2,0.3\n", {"1", "2", "3"}).quantity, Quantity::other);
  const io::Spectrum forced = read("nm,Abs\n1,2\n", {}, Quantity::k);
  EXPECT_EQ(forced.quantity, Quantity::k);
  EXPECT_THAT(forced.notes, ElementsAre("\"Abs\" is read as k"));
}

TEST_F(SpectrumMeaning, PercentagesBecomeFractions) {
  const io::Spectrum stated = read("cm-1,%T\n2,1.5\n1,0.5\n");
  EXPECT_THAT(stated.table.values(), ElementsAre(2, 0.015, 1, 0.005));
  EXPECT_EQ(stated.table.names()[1], "transmittance");
  EXPECT_THAT(stated.notes, IsEmpty());
  const io::Spectrum evident = read("cm-1,R\n1,50\n");
  EXPECT_EQ(evident.table(0, 1), 0.5);
  EXPECT_THAT(evident.notes, ElementsAre(HasSubstr("read as a percentage")));
  EXPECT_EQ(read("cm-1,R\n1,1.02\n").table(0, 1), 1.02);
  EXPECT_EQ(read("1,50\n", {}, Quantity::transmittance).table(0, 1), 0.5);
  EXPECT_EQ(read("nm,Absorbance (mAU)\n1,50\n", {}, Quantity::absorbance).table(0, 1), 0.05);
}

TEST_F(SpectrumMeaning, LabelsChooseTheColumnsInAnyOrder) {
  for (const char* text : {"nm,n_o,k_o\n400,7,0.5\n",
                           "nm;Dark [counts];Transmittance [%]\n400;7;50\n",
                           "k,nm\n0.5,400\n",
                           "k,f\n0.5,400\n",
                           "k(lambda),λ\n0.5,400\n",
                           "Absorbance,Pixel,Wavelength (nm)\n0.5,7,400\n",
                           ",nm,film\n0,400,0.5\n",
                           ",nm,k\n17,400,0.5\n",
                           ",0,1\n0,400,0.5\n",
                           ",k\n400,0.5\n",
                           ",n,k\n400,7,0.5\n",
                           "\"nm\" \"k\"\n\"1\" 400 0.5\n",
                           "id,wavenumber,a\n0,400,0.5\n",
                           "nm,eV,k\n400,3.1,0.5\n",
                           "eV,T,nm,k\n3,7,400,0.5\n",
                           "nm,Film 100 nm\n400,0.5\n",
                           "name,nm,k_err,k\nA,400,7,0.5\n",
                           "nm,300,310\n400,0.5,7\n",
                           "a,b\n400,0.5\n",
                           "nm,n',n\"\n400,7,0.5\n"}) {
    EXPECT_THAT(read(text).table.values(), ElementsAre(400, 0.5)) << text;
  }
  EXPECT_THAT(read(",nm,k\n0,400,0.5\n", {"2", "3"}).table.values(), ElementsAre(400, 0.5));
  EXPECT_THAT(read("nm,k_o,k_e\n400,0.5,7\n").notes, ElementsAre(HasSubstr("the first of 2")));
  EXPECT_THAT(problem(",k\n0,0.5\n1,0.6\n"), HasSubstr("no axis beside its row numbers"));
  EXPECT_THAT(problem("0,400,0.5\n1,401,0.6\n2,402,0.5\n"), HasSubstr("may hold row numbers"));
  EXPECT_THAT(problem("5,550,0.5\n6,560,0.6\n7,570,0.5\n"), HasSubstr("may hold row numbers"));
  EXPECT_THAT(problem("2,1.2,0.5\n3,1.3,0.6\n7,1.7,0.5\n"), HasSubstr("may hold row numbers"));
  EXPECT_THAT(problem("9,400,0.5\n2,413,0.6\n7,450,0.5\n"), HasSubstr("may hold row numbers"));
  EXPECT_EQ(read("400,85.1,1\n401,85.3,2\n402,85.4,3\n").table(0, 0), 400);
  EXPECT_THAT(problem("nm;n;k\n1'250;2;3\n"), HasSubstr("thousands separators"));
  EXPECT_THAT(problem("1,250,0.01\n1,500,0.02\n"), HasSubstr("thousands separators"));
  EXPECT_THAT(problem("400,5,0,25\n401,5,0,75\n"), HasSubstr("may mark decimals"));
}

TEST_F(SpectrumMeaning, TheCommandsOwnOutputReadsBack) {
  for (const char* label :
       {"nm", "um", "per_cm", "eV", "THz", "keV", "Å", "1/m", "rad/s", "Hz", "wavelength",
        "frequency", "energy", "q (1/nm)", "1000/cm", "1e15 rad/s", "lambda (cm)"}) {
    const io::Unit own = unit(label);
    const io::Spectrum again =
        read(io::axis_label(own) + ",k,n,phase,n_uncertainty\n4,0.5,2,7,8\n");
    EXPECT_THAT(again.table.values(), ElementsAre(4, 0.5)) << label;
    EXPECT_TRUE(again.unit->base == own.base && again.unit->size == own.size) << label;
    EXPECT_EQ(again.anchor.value().value, 2);
  }
  EXPECT_EQ(read("energy (eV),eps2,eps1\n1,2,3\n").anchor.value().value, 3);
  const std::string two = "frequency (THz),k_1,n_1,k_2,n_2\n1,2,3,4,5\n";
  EXPECT_THAT(read(two).table.values(), ElementsAre(1, 2, 4));
  EXPECT_THAT(read(two, {}, Quantity::n).table.values(), ElementsAre(1, 3, 5));
  EXPECT_FALSE(read(two).anchor);
  EXPECT_EQ(read(two, {"1", "k_2"}).anchor.value().value, 5);
}

TEST_F(SpectrumMeaning, AFactorCountsInAFileOfPoints) {
  const auto file = save("at.csv", "Wavenumber (10^3 cm-1)\n1.5\n");
  EXPECT_THAT(io::read_axis(file, unit("cm-1")).values(), ElementsAre(1500));
}

TEST_F(SpectrumMeaning, TheAnchorIsAtTheClearestRowInside) {
  const auto expect = [&](const std::string& text, double x, double n, double within = 1e-12) {
    const Anchor anchor = read(text).anchor.value_or(Anchor{});
    EXPECT_EQ(anchor.x, x) << text;
    EXPECT_NEAR(anchor.value, n, within) << text;
  };
  expect("um,n,k\n5,1.5,0\n3,1.3,0.2\n1,1.1,0\n2,1.2,0.3\n4,1.4,0.1\n", 4, 1.4);
  const std::string k =
      "  - type: tabulated k\n    data: |\n      0.3 0\n      0.5876 1e-8\n"
      "      2 1e-6\n      9 0\n";
  expect("DATA:\n  - type: tabulated n\n    data: |\n      1 1.5\n      3 1.7\n" + k, 2, 1.6);
  const auto formula = [&](int number, const std::string& coefficients) {
    return "DATA:\n  - type: formula " + std::to_string(number) +
           "\n    wavelength_range: 1 3\n    coefficients: " + coefficients + '\n' + k;
  };
  // Each is worked out by hand at 2 um.
  expect(formula(1, "0.5 3 0.5"), 2, std::sqrt(4.7));
  expect(formula(2, "0 3 1 1 2"), 2, std::sqrt(7));
  expect(formula(3, "2 4 -2"), 2, std::sqrt(3));
  expect(formula(4, "1 3 2 1 1 1 0 2 1 0.5 1"), 2, std::sqrt(6.5));
  expect(formula(5, "1.5 0.4 -2"), 2, 1.6);
  expect(formula(6, "0.001 0.1 100.25"), 2, 1.002);
  expect(formula(7, "1 3.972 0 0.1 0.01 0.001"), 2, 2.624);
  expect(formula(8, "0.1 0.1 2 0.05"), 2, 2);
  expect(formula(9, "1 3 1 4 1 1"), 2, 2);
  EXPECT_FALSE(read("um,n_e,k_o\n1,2,3\n").anchor);
  EXPECT_FALSE(read("um,n,k\n1,2,3\n", {}, Quantity::n).anchor);
}

TEST_F(SpectrumMeaning, AxesConvertBetweenAllUnits) {
  // One electronvolt, from the SI's exact h, c and e.
  const double hertz = 1.602176634e-19 / 6.62607015e-34;
  const double metres = 299792458 / hertz;
  const std::vector<std::pair<const char*, double>> same{{"eV", 1},
                                                         {"meV", 1000},
                                                         {"THz", hertz / 1e12},
                                                         {"nm", metres * 1e9},
                                                         {"um", metres * 1e6},
                                                         {"Å", metres * 1e10},
                                                         {"cm-1", 0.01 / metres},
                                                         {"m^-1", 1 / metres}};
  for (const auto& [from, x] : same) {
    for (const auto& [to, y] : same) {
      EXPECT_NEAR(io::convert_axis(x, unit(from), unit(to)), y, 1e-14 * y) << from << ' ' << to;
    }
  }
  EXPECT_EQ(io::convert_axis(2, unit("frequency"), unit("frequency")), 2);
  EXPECT_THAT(error_from([] { io::convert_axis(2, unit("wavelength"), unit("nm")); }),
              HasSubstr("without the unit of each"));
}

TEST_F(SpectrumMeaning, OutputPointsComeInTheSpectrumsUnit) {
  const auto at = [&](const std::string& text, const char* label = "cm-1") {
    return io::read_axis(save("at.csv", text), unit(label)).values();
  };
  for (const char* text :
       {"1600\n", "1600,7\n", "wavelength (um)\n6.25\n", "note,nm\n7,6250\n", "[nm]\n6250\n",
        ",0\n0,1600.0\n", "\"x\"\n\"1\" 1600\n", "um,cm-1\n7,1600\n"}) {
    EXPECT_THAT(at(text), ElementsAre(DoubleEq(1600))) << text;
  }
  EXPECT_THAT(at("wavelength\n500\n", "nm"), ElementsAre(500));
  EXPECT_THAT(error_from([&] { at("wavelength\n500\n"); }), HasSubstr("cannot convert"));
  EXPECT_THAT(error_from([&] { at("eV\n0\n", "nm"); }), HasSubstr("line 2: 0 eV is not finite"));
}

TEST_F(SpectrumMeaning, JcampBlocksOnOneAxisAreColumns) {
  const std::string a = block("film", "ABSORBANCE", "2 4 6", "##LASTX=3\n##YFACTOR=0.5\n");
  const std::string b = block("ATR of the bulk", "ABSORBANCE", "4 5 6");
  const io::Spectrum both = read(linked(a + block("lamp", "ARBITRARY UNITS", "7 8 9") + b));
  EXPECT_THAT(both.table.values(), ElementsAre(1, 1, 4, 2, 2, 5, 3, 3, 6));
  EXPECT_EQ(both.quantity, Quantity::absorbance);
  for (const char* choice : {"3", "ATR of the bulk"}) {
    EXPECT_THAT(read(a + b, {"1", choice}).table.values(), ElementsAre(1, 4, 2, 5, 3, 6));
  }
  const std::string mixed = linked(a + block("again", "TRANSMITTANCE", ".1 .2 .3"));
  EXPECT_THAT(problem(mixed), HasSubstr("2 is \"film\" in \"ABSORBANCE\", 3 is \"again\""));
  EXPECT_EQ(read(mixed, {}, Quantity::transmittance).table(0, 1), 0.1);
  const std::string apart = linked(a + block("wide", "ABSORBANCE", "4 5 6", "##LASTX=5\n"));
  EXPECT_THAT(problem(apart), HasSubstr("different axes"));
  EXPECT_THAT(read(apart, {"1", "wide"}).table.values(), ElementsAre(1, 4, 3, 5, 5, 6));
}

TEST_F(SpectrumMeaning, JcampPointsWithAMissingValueAreLeftOut) {
  const std::string holed = block("a", "ABSORBANCE", "4 ? 6");
  EXPECT_THAT(read(holed).table.values(), ElementsAre(1, 4, 3, 6));
  EXPECT_THAT(read(holed).notes, ElementsAre(HasSubstr("left out 1 point")));
  EXPECT_EQ(read(holed + block("b", "ABSORBANCE", "7 8 9"), {"1", "3"}).table.rows(), 3U);
  EXPECT_THAT(problem(block("a", "A", "? ? ?")), HasSubstr("every point has a missing value"));
  EXPECT_THAT(problem(block("a", "A", "4?J")), HasSubstr("a difference from a missing value"));
}

}  // namespace
}  // namespace pairfold::test
