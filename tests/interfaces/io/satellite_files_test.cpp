#include <pairfold/io/atmosphere.hpp>
#include <pairfold/io/ephemeris.hpp>
#include <pairfold/io/input_file.hpp>
#include <pairfold/io/states.hpp>
#include <pairfold/io/text.hpp>

#include <gmock/gmock.h>

#include "interfaces/scratch_folder.hpp"

namespace pairfold::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SatelliteFiles : public ScratchFolder {
 protected:
  static std::string seed(const std::string& name) {
    return io::read_text(PAIRFOLD_SEEDS "/" + name);
  }

  static std::string with(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  }

  static auto near(const std::vector<double>& values, double bound) {
    return testing::Pointwise(testing::DoubleNear(bound), values);
  }

  io::States read(const std::string& text, const std::string& epoch = {}) const {
    return io::read_states(save("message.txt", text), 398600.4415, io::parse_date(epoch));
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { read(text); });
  }

  const std::string opm = with(seed("opm/full.opm"), "EME2000", "GCRF");
  const std::string oem = seed("oem/two_segments.oem");
};

TEST_F(SatelliteFiles, AnOpmGivesItsSpacecraftCovarianceAndManoeuvres) {
  const io::States states = read(opm);
  EXPECT_THAT(states.table.values(), ElementsAre(6778.5, 100, 200, 0.1, 4.7, 6));
  EXPECT_EQ(io::format_date(states.epoch.value()), "2020-01-01T00:00:00.000");
  EXPECT_THAT(states.ids, ElementsAre("2020-001A"));
  EXPECT_THAT(states.names, ElementsAre("PROBE 1"));
  EXPECT_THAT(states.drag, near({2.2 * 3 / 500}, 1e-17));
  EXPECT_THAT(states.radiation, near({1.3 * 4 / 500}, 1e-17));
  ASSERT_EQ(states.burns.size(), 1);
  EXPECT_EQ(states.burns[0].time, 600);
  EXPECT_EQ(states.burns[0].duration, 60);
  EXPECT_EQ(states.burns[0].frame, io::Burn::Frame::vnb);
  EXPECT_THAT(states.burns[0].delta_v, ElementsAre(0.002, 0, -0.001));  // TNW's N points inward

  // The variances along the radius and along r x v are those of R and N.
  for (const auto& [axis, variance] :
       {std::pair(std::array{6778.5, 100.0, 200.0}, 1e-4), {{-340, -40651, 31848.95}, 4e-4}}) {
    double sum = 0;
    for (int at = 0; at < 9; ++at)
      sum += axis.at(at / 3) * states.covariances[at / 3 * 6 + at % 3] * axis.at(at % 3);
    EXPECT_NEAR(sum / std::pow(std::hypot(axis[0], axis[1], axis[2]), 2), variance, 1e-15);
  }

  const io::States later = read(io::lower_case(with(opm, "= UTC", "= TAI")), "2020-01-01T00:01:00");
  EXPECT_THAT(later.times, ElementsAre(-97));
  EXPECT_EQ(later.burns.at(0).time, 503);
  EXPECT_NEAR(read(seed("opm/full.opm")).table(0, 2) - 200, 6778.5 * 8.056e-8 + 100 * 3.306e-8,
              1e-7);
}

TEST_F(SatelliteFiles, AMessageThatCannotBeObeyedIsRefused) {
  EXPECT_THAT(problem(with(opm, "GCRF", "ITRF2014")),
              HasSubstr("line 8: REF_FRAME is \"ITRF2014\""));
  EXPECT_THAT(problem(with(opm, "EARTH", "MARS")), HasSubstr("must be EARTH"));
  EXPECT_THAT(problem(with(opm, "= UTC", "= MET")), HasSubstr("must be UTC, TAI"));
  EXPECT_THAT(problem(with(opm, "[km]", "[m]")), HasSubstr("its unit must be km"));
  EXPECT_THAT(problem(with(opm, "DRAG_AREA", "DRAG_AERA")),
              HasSubstr("\"DRAG_AERA\" is not a keyword"));
  EXPECT_THAT(problem(with(opm, "CY_X = 0\n", "")), HasSubstr("has no CY_X"));
  EXPECT_THAT(problem(with(opm, "Z = 200", "Y = 200")), HasSubstr("also on line 12"));
  EXPECT_THAT(read(with(opm, "DRAG_COEFF", "COMMENT")).warnings,
              ElementsAre(HasSubstr("DRAG_COEFF")));
  EXPECT_THAT(problem("<?xml version=\"1.0\"?>\n<opm id=\"CCSDS_OPM_VERS\">"), HasSubstr("in XML"));
  EXPECT_THAT(problem("CCSDS_OMM_VERS = 2.0\n"), HasSubstr("SGP4"));
  EXPECT_THAT(problem(oem.substr(0, oem.find("2020-01-01T00:01:00 6768"))), HasSubstr("cut short"));
  EXPECT_THAT(problem(with(oem, "COVARIANCE_STOP", "")), HasSubstr("cut short"));
  EXPECT_THAT(problem(with(oem, " 4.7 6", " 4.7")), HasSubstr("line 13: a row needs a date and 6"));
}

TEST_F(SatelliteFiles, AnOemStartsARunFromItsLastStateOrTheOneNearestTheEpoch) {
  const io::Ephemeris track = io::read_oem(save("a.oem", oem)).at(0);
  EXPECT_EQ(io::format_date(track.epoch), "2019-12-31T23:58:50.816");
  EXPECT_THAT(track.times, ElementsAre(0, 60, 120));

  const io::States last = read(oem);
  EXPECT_EQ(io::format_date(last.epoch.value()), "2020-01-01T00:00:50.816");
  EXPECT_THAT(last.table.values(), near({6728.2, 661.3, 916, -0.94, 4.64, 5.92}, 1e-3));
  EXPECT_NEAR(last.covariances.at(0) + last.covariances[7] + last.covariances[14], 0.0105, 1e-15);
  const io::States middle = read(oem, "2020-01-01T00:01:10 TT");
  EXPECT_THAT(middle.times, ElementsAre(-10));
  EXPECT_EQ(middle.table(0, 0), 6768.9);
  EXPECT_THAT(middle.warnings, ElementsAre(HasSubstr("covariances are left out")));
}

TEST_F(SatelliteFiles, AnOemHasOneObjectAndEndsASegmentAtABurn) {
  const io::Ephemeris track{"a\nREF_FRAME = X",
                            "",
                            io::parse_date("2016-12-31T23:59:59").value(),
                            {0, 1, 2},
                            std::vector<double>(18, 0.5),
                            {2},
                            std::vector<double>(36, 2),
                            {1}};
  io::write_oem(path("a{}.oem"), {track, track});
  EXPECT_THAT(files(), ElementsAre("a1.oem", "a2.oem"));
  const std::string text = load("a2.oem");
  EXPECT_THAT(text, HasSubstr("OBJECT_NAME = UNKNOWN\nOBJECT_ID = a REF_FRAME = X\n"));
  EXPECT_THAT(text, HasSubstr("STOP_TIME = 2016-12-31T23:59:60.000\n"));
  EXPECT_THAT(text, HasSubstr("START_TIME = 2017-01-01T00:00:00.000\n"));
  const io::Ephemeris back = io::read_oem(path("a2.oem")).at(0);
  EXPECT_EQ(back.times, track.times);
  EXPECT_EQ(back.states, track.states);
  EXPECT_EQ(back.covariances, track.covariances);
  EXPECT_THAT(error_from([&] {
                io::write_oem(path("b.oem"), {track, track});
              }),
              HasSubstr("put {} in the name"));
}

TEST_F(SatelliteFiles, BurnsHaveTheFrameAndTheUnitsOfTheirHeader) {
  const io::Burn finite = io::read_burns(PAIRFOLD_SEEDS "/burns/times.csv", {}).at(1);
  EXPECT_EQ(std::tuple(finite.time, finite.duration, finite.frame),
            std::tuple(1200, 60, io::Burn::Frame::vnb));
  EXPECT_THAT(finite.delta_v, near({2.25e-3, 5e-4, 0}, 1e-18));
  const io::Burn dated =
      io::read_burns(PAIRFOLD_SEEDS "/burns/dates.csv", io::parse_date("2020-01-01")).at(0);
  EXPECT_EQ(std::tuple(dated.time, dated.duration, dated.frame),
            std::tuple(600, 0, io::Burn::Frame::rtn));

  const auto refusal = [&](const std::string& text) {
    return error_from([&] { io::read_burns(save("b.csv", text), {}); });
  };
  EXPECT_THAT(refusal(seed("burns/dates.csv")), HasSubstr("needs an epoch"));
  EXPECT_THAT(refusal("t,dv1,dv2,dv3\n1,2,3,4\n"), HasSubstr("need a column \"frame\""));
  EXPECT_THAT(refusal("t,dv_r,dv_t,dv_n,frame\n1,2,3,4,vnb\n"), HasSubstr("contradicts"));
  EXPECT_THAT(refusal("t,dvx (kg),dvy,dvz\n1,2,3,4\n"), HasSubstr("is not a speed"));
  EXPECT_THAT(refusal("dvx,dvy,dvz\n1,2,3\n"), HasSubstr("need a column \"t (s)\""));
}

TEST_F(SatelliteFiles, AnAtmosphereAndACovarianceAreConvertedFromTheirUnits) {
  const io::DensityTable air = io::read_atmosphere(PAIRFOLD_SEEDS "/atmosphere/bulge.txt");
  EXPECT_THAT(air.heights, near({400, 600}, 1e-12));
  EXPECT_THAT(air.densities, near({2.2e-12, 8e-14}, 1e-26));
  EXPECT_THAT(air.bulge_densities, near({7.5e-12, 6e-13}, 1e-26));
  EXPECT_THAT(
      io::read_atmosphere(save("a.csv", "Altitude;Density [g cm⁻³]\n200;2,5e-13\n400;4e-15\n"))
          .densities,
      near({2.5e-10, 4e-12}, 1e-24));
  const auto refusal = [&](const std::string& text) {
    return error_from([&] { io::read_atmosphere(save("a.csv", text)); });
  };
  EXPECT_THAT(refusal("200000 1e-10\n400000 1e-12\n"), HasSubstr("for metres"));
  EXPECT_THAT(refusal("200 1e-10\n400 0\n"), HasSubstr("line 2: a density must be above 0"));
  EXPECT_THAT(refusal("200 1e-10\n400 1e-12\n300 1e-11\n"), HasSubstr("must be in order"));
  EXPECT_THAT(refusal("h,rho (slug/ft3)\n200,1e-10\n400,1e-12\n"),
              HasSubstr("is not one such as kg/m^3"));

  std::string matrix = "x (m),y (m),z (m),vx (mm/s),vy (mm/s),vz (mm/s)\n";
  for (int row = 0; row < 6; ++row) matrix += "4,4,4,4,4,4\n";
  const std::vector<double> covariance = io::read_covariance(save("c.csv", matrix));
  EXPECT_THAT((std::vector{covariance[1] * 1e6, covariance[3] * 1e9, covariance[35] * 1e12}),
              near({4, 4, 4}, 1e-14));
}

}  // namespace
}  // namespace pairfold::test
