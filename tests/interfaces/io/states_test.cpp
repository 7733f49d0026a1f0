#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/number.hpp>
#include <pairfold/io/states.hpp>

#include <gmock/gmock.h>

#include <array>

namespace pairfold::test {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Pointwise;

class StateFiles : public ScratchFolder {
 protected:
  static constexpr double mu = 398600.4415;
  static constexpr double degree = 3.141592653589793 / 180;

  io::States read(const std::string& text) const {
    return io::read_states(save("s.csv", text), mu);
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { read(text); });
  }

  void expect_state(const std::string& text,
                    const std::vector<double>& state = {7000, 100, 200, 0.5, 4.5, 6}) const {
    SCOPED_TRACE(text);
    EXPECT_THAT(read(text).table.values(), Pointwise(DoubleNear(1e-7), state));
  }

  static std::string row(const std::vector<double>& values) {
    std::string text;
    for (const double value : values) text += io::format_number(value, 17) + ',';
    return text + '\n';
  }

  const std::string in_km_ = "7000,100,200,0.5,4.5,6\n";
  const std::string in_m_ = "7e6,1e5,2e5,500,4500,6000\n";
};

TEST_F(StateFiles, NamesComeInAnyOrderAndTheUsualSpellings) {
  for (const char* header :
       {"vx,vy,vz,id,x,y,z", "X_DOT,Y_DOT,Z_DOT,NORAD,X,Y,Z", "v_x,v_y,v_z,mass,rx,ry,rz",
        "velX,velY,velZ,acc_x,pos_x,pos_y,pos_z", "vx_km_s,vy_km_s,vz_km_s,a,x_km,y_km,z_km",
        "vx0,vy0,vz0,n,x0,y0,z0", "u,v,w,sigma_x,x,y,z", "v1,v2,v3,id,r1,r2,r3",
        "vx_eci,vy_eci,vz_eci,id,x (ECI),y (ECI),z (ECI)",
        "Sat.ICRF.VX,Sat.ICRF.VY,Sat.ICRF.VZ,Sat.TotalMass,Sat.ICRF.X,Sat.ICRF.Y,Sat.ICRF.Z"}) {
    expect_state(header + std::string("\n0.5,4.5,6,9,7000,100,200\n"));
  }
  for (const char* header : {"", "V1,V2,V3,V4,V5,V6\n", "r[0],r[1],r[2],v[0],v[1],v[2]\n",
                             "# initial, state, of, the, first, satellite\n"}) {
    expect_state(header + in_km_);
  }
  expect_state(",0,1,2,3,4,5\n0," + in_km_);
}

TEST_F(StateFiles, UnitsAreConverted) {
  for (const char* header :
       {"x (m),y (m),z (m),vx (m/s),vy (m/s),vz (m/s)", "x_m,y_m,z_m,vx_m_s,vy_mps,vz_ms",
        "x [m],y [m],z [m],vx [m s-1],vy [m s^-1],vz [m/sec]", "x,y,z,vx,vy,vz\nm,m,m,m/s,m/s,m/s",
        "x..m.,y..m.,z..m.,vx..m.s.,vy..m.s.,vz..m.s.", "x (m),y,z,vx,vy,vz",
        "# Units: m, m/s\nx,y,z,vx,vy,vz", "# x y z vx vy vz\n# m m m m/s m/s m/s"}) {
    const std::string text = header + ('\n' + in_m_);
    expect_state(text);
    EXPECT_TRUE(read(text).states_units && read(text).converted) << header;
  }
  expect_state("id x y z vx vy vz\nkm km km m/s m/s m/s\n5 7000 100 200 500 4500 6000\n");
  expect_state("x (AU),y (ft),z (km),vx (AU/day),vy (ft/s),vz (km/h)\n1,1e4,2,1,1e4,3600\n",
               {149597870.7, 3.048, 2, 149597870.7 / 86400, 3.048, 1});

  const io::States stated = read("x (km),y (km),z (km),vx (km/s),vy (km/s),vz (km/s)\n" + in_km_);
  EXPECT_TRUE(stated.states_units && !stated.converted);
  EXPECT_FALSE(read("x,y,z,vx,vy,vz\n" + in_km_).states_units);
  EXPECT_FALSE(read("x (DU),y,z,vx (DU/TU),vy,vz\n" + in_km_).states_units);
}

TEST_F(StateFiles, WhatIsNotUnderstoodIsRefused) {
  const auto under = [&](const std::string& header) { return problem(header + '\n' + in_km_); };
  EXPECT_THAT(under("x (AU),y (AU),z (AU),vx,vy,vz"), HasSubstr("\"vx\" needs a unit"));
  EXPECT_THAT(under("x (m),y (km),z,vx,vy,vz"), HasSubstr("\"z\" has no unit"));
  EXPECT_THAT(under("x (furlong),y,z,vx,vy,vz"), HasSubstr("\"x (furlong)\" is not a length"));
  EXPECT_THAT(under("x,y,z,vx (km/s^2),vy,vz"), HasSubstr("is not a speed"));
  EXPECT_THAT(under("x_ecef,y_ecef,z_ecef,vx_ecef,vy_ecef,vz_ecef"), HasSubstr("rotating frame"));
  EXPECT_THAT(under("x (ITRF),y,z,vx,vy,vz"), HasSubstr("rotating frame"));
  for (const char* header : {"p,f,g,h,k,L", "lat,lon,alt,v,fpa,az", "n,e,i,raan,argp,M",
                             "x,y,z,ax,ay,az", "x,y,z,acc_x,acc_y,acc_z", "# p f g h k L"}) {
    EXPECT_THAT(under(header), HasSubstr("states need x, y, z")) << header;
  }
  EXPECT_THAT(problem("a,e,i,raan,argp,M,BSTAR\n7000,0,50,0,0,0,1e-4\n"), HasSubstr("SGP4"));
  EXPECT_THAT(problem("0," + in_km_ + "1," + in_km_), HasSubstr("7 columns, but states need 6"));
}

TEST_F(StateFiles, TimesAreInSecondsAndDatesThatDifferGiveThem) {
  const auto two = [&](const std::string& name, const std::string& a, const std::string& b) {
    return name + ",x,y,z,vx,vy,vz\n" + a + ',' + in_km_ + b + ',' + in_km_;
  };
  EXPECT_THAT(read(two("t", "0", "2451545")).times, ElementsAre(0, 2451545));
  EXPECT_THAT(read(two("Time (min)", "1", "2")).times, ElementsAre(60, 120));
  EXPECT_THAT(read(two("t_h", "1", "2")).times, ElementsAre(3600, 7200));
  EXPECT_THAT(read(two("epoch", "10", "20")).times, ElementsAre(10, 20));
  EXPECT_THAT(read(two("Sat.ElapsedDays", "0", "0.5")).times, ElementsAre(0, 43200));
  EXPECT_THAT(read(two("id", "1", "2")).times, IsEmpty());
  EXPECT_THAT(read(two("launch date", "2001-01-01", "2002-01-01")).times, IsEmpty());
  EXPECT_THAT(problem(two("t", "2460000.5", "2460000.5")), HasSubstr("could be a Julian day"));
  EXPECT_THAT(problem(two("t (orbits)", "1", "2")), HasSubstr("is not s, min, h or day"));
  for (const char* name : {"sim_time", "TimeSec", "met (s)", "epoch_offset_s", "Zeit (s)"}) {
    EXPECT_THAT(read(two(name, "0", "600")).times, ElementsAre(0, 600)) << name;
  }
  for (const char* name :
       {"launch time (s)", "GPS_time", "et", "dt (s)", "offset (s)", "delay_s", "hours"}) {
    EXPECT_THAT(problem(two(name, "0", "600")), HasSubstr("name it \"t (s)\"")) << name;
    EXPECT_THAT(read(two(name, "600", "600")).times, IsEmpty()) << name;
    EXPECT_THAT(read(two(name + std::string(",t"), "0,1", "600,2")).times, ElementsAre(1, 2));
  }
  for (const char* name : {"period (min)", "lifetime", "Isp (s)", "C_d", "alt_min", "launch_year",
                           "revs_per_day", "time of perigee"}) {
    EXPECT_THAT(read(two(name, "1", "2")).times, IsEmpty()) << name;
  }
  const std::vector<std::array<std::string, 4>> dates{
      {"epoch", "2024-01-01T00:00:00", "2024-01-02T00:00:00", "2024-01-01T00:00:00.000"},
      {"", "2024-01-01 00:00:00", "2024-01-02 00:00:00", "2024-01-01T00:00:00.000"},
      {"obs_time", "2024-001T02:00+02:00", "2024-002T00:00Z", "2024-01-01T00:00:00.000"},
      {"Sat.TAIGregorian", "01 Jan 2024 00:00:37", "02 Jan 2024 00:00:37",
       "2024-01-01T00:00:00.000"},
      {"JD", "2460000.5", "2460001.5", "2023-02-25T00:00:00.000"},
      {"MJD (TT)", "60000", "60001", "2023-02-24T23:58:50.816"},
      {"Sat.A1ModJulian", "21545", "21546", "2000-01-01T11:59:27.965618300"}};
  for (const auto& [name, first, later, epoch] : dates) {
    const io::States constant = read(two(name, first, first));
    EXPECT_TRUE(constant.times.empty() && !constant.epoch && constant.awaits_epoch) << name;
    const io::States dated = read(two(name, first, later));
    EXPECT_THAT(dated.times, ElementsAre(0, 86400)) << name;
    EXPECT_EQ(io::format_date(dated.epoch.value()), epoch) << name;
  }
  EXPECT_THAT(problem(two("time", "2460000.5", "2460001.5")), HasSubstr("name them JD or MJD"));
  EXPECT_THAT(problem(two("date", "01/02/2024", "02/02/2024")),
              HasSubstr("line 2: \"01/02/2024\" is not a date"));
  EXPECT_THAT(problem(two("date,time", "2024-01-01,12:00:00", "2024-01-02,12:00:00")),
              HasSubstr("is not a date"));
}

TEST_F(StateFiles, AnEpochMakesDatesAndFramesCount) {
  const auto at_epoch = [&](const std::string& text) {
    return io::read_states(save("s.csv", text), mu, io::parse_date("2016-12-31T23:59:00"));
  };
  const std::string names = "x,y,z,vx,vy,vz\n";
  const std::string row = "2017-01-01," + in_km_;
  EXPECT_THAT(at_epoch("date," + names + row).times, ElementsAre(61));  // with a leap second
  EXPECT_THAT(at_epoch("t,utc," + names + "500," + row).times, ElementsAre(61));
  EXPECT_THAT(at_epoch("t,epoch," + names + "0," + row + "9," + row).times, ElementsAre(61, 70));
  EXPECT_THAT(error_from([&] { at_epoch("t,epoch," + names + "9," + row); }),
              HasSubstr("keep one column"));
  EXPECT_THAT(error_from([&] { at_epoch("x_teme,y,z,vx,vy,vz\n" + in_km_); }),
              HasSubstr("needs the GCRF"));
  const std::string table = '\n' + names + in_km_;
  for (const std::string title :
       {"Reference frame : Ecliptic of J2000.0", "Center body name: Moon (301)"}) {
    EXPECT_THAT(error_from([&] { at_epoch(title + table); }), HasSubstr("needs the GCRF"));
  }
  // The IERS's offsets of EME2000's pole and equinox, in milliarcseconds.
  const double mas = degree / 3.6e6;
  EXPECT_THAT(at_epoch("x_j2000,y,z,vx,vy,vz\n1e4,0,0,0,0,0\n").table.values(),
              Pointwise(DoubleNear(1e-7), {1e4, -14.6e4 * mas, 16.617e4 * mas, 0.0, 0.0, 0.0}));
}

TEST_F(StateFiles, IdsStayAsWrittenAndCoefficientsHaveUnits) {
  const io::States states = read(
      "ID;Name;x;y;z;vx;vy;vz;Drag (cm²/g);Cr;area [m^2];mass_kg\n"
      "007;\"a; \"\"b\"\"\";7000,5;0;0;0;7;0;0,2;1,5;4;300\n"
      "1998-067A;'=1+1;7000,5;0;0;0;7;0;0;1;2;50\n");
  EXPECT_THAT(states.ids, ElementsAre("007", "1998-067A"));
  EXPECT_THAT(states.names, ElementsAre("a; \"b\"", "=1+1"));
  EXPECT_THAT(states.drag, Pointwise(DoubleNear(1e-15), {0.02, 0.0}));
  EXPECT_THAT(states.radiation, Pointwise(DoubleNear(1e-15), {0.02, 0.04}));
  const auto dated = [&](const std::string& name, const std::string& cell) {
    const auto file = save("s.csv", name + ",x,y,z,vx,vy,vz\n" + cell + ',' + in_km_);
    return error_from([&] { io::read_states(file, mu, io::parse_date("2020-01-01")); });
  };
  EXPECT_THAT(dated("drag (kg/m^2)", "50"), HasSubstr("is not one such as m^2/kg"));
  EXPECT_THAT(dated("drag", "-1"), HasSubstr("line 2: \"drag\" is negative"));
  EXPECT_THAT(dated("Cd", "2.2"), HasSubstr("needs the columns area and mass"));
}

TEST_F(StateFiles, OwnOutputsAndOtherProgramsReportsAreRead) {
  expect_state("x,y,z,vx,vy,vz,status\n7000,100,200,0.5,4.5,6,0\n");
  EXPECT_THAT(read("x,y,z,vx,vy,vz,status,t,segments,iterations\n7,1,2,0,4,6,0,30,5,9\n").times,
              ElementsAre(30));
  EXPECT_THAT(read("state,t,x,y,z,vx,vy,vz,outward\n1,30,7,1,2,0,4,6,1\n").times, ElementsAre(30));
  expect_state(
      "Satellite-A:  J2000 Position & Velocity\n\n"
      "     Time (UTCG)      x (m)  y (m)  z (m)  vx (m/sec)  vy (m/sec)  vz (m/sec)\n"
      "--------------------  -----  -----  -----  ----------  ----------  ----------\n"
      "1 Jul 2007 12:00:00.000  7e6  1e5  2e5  500  4500  6000\n");
  expect_state(
      "Radius, km = 6371, 2, 3\nOutput units    : KM-D\n******\n"
      " JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,\n******\n$$SOE\n"
      "2460000.5, A.D. 2023-Feb-25 00:00:00.0000, 7.0E+03, 100, 200, 43200, 388800, 518400,\n"
      "$$EOE\n******\n1, 2 and 3 are notes\n");
}

TEST_F(StateFiles, ElementsNeedAnEvidentUnitOfAngle) {
  const std::vector<double> quarter_turn{0, 7000, 0, -std::sqrt(mu / 7000), 0, 0};
  for (const char* header :
       {"a,e,i,raan,argp,nu", "SMA,ECC,INC,RAAN,AOP,TA", "a,e,i,Omega,omega,M", "A,EC,IN,OM,W,MA",
        "a,e,i,Ω,ω,ν", "Sat.Earth.SMA,Sat.Earth.ECC,Sat.INC,Sat.RAAN,Sat.AOP,Sat.Earth.TA",
        "SEMI_MAJOR_AXIS,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,ARG_OF_PERICENTER,TRUE_ANOMALY"}) {
    expect_state(header + std::string("\n7000,0,0,30,40,20\n"), quarter_turn);
  }
  expect_state("nu,a (m),e,i (rad),raan,argp\n" + row({90 * degree, 7e6, 0, 0, 0, 0}),
               quarter_turn);
  expect_state("a,e,i,raan,argp,nu\n7000,0,0,0,0,0\n", {7000, 0, 0, 0, std::sqrt(mu / 7000), 0});
  EXPECT_THAT(read("a,e,i,raan,argp,M,T\n7000,0,50,0,0,0,5828\n").times, IsEmpty());

  const auto of = [&](const std::string& text) { return problem("a,e,i,raan,argp,nu\n" + text); };
  EXPECT_THAT(of("7000,0,1,2,3,4\n"), HasSubstr("degrees or radians"));
  EXPECT_THAT(of("8000,0.1,0.89,0.7,1.22,6.5\n"), HasSubstr("degrees or radians"));
  expect_state("a,e,i,raan,argp,nu\n7000,0,0,0,0,90\n", quarter_turn);
  EXPECT_NEAR(read("a,e,i,raan,argp,nu\n7000,0,5,0,0,0\n").table(0, 5),
              std::sqrt(mu / 7000) * std::sin(5 * degree), 1e-12);
  EXPECT_THAT(of("7000,1,10,0,0,0\n"), HasSubstr("line 2: a parabola"));
  EXPECT_THAT(of("-7000,0.5,10,0,0,0\n"), HasSubstr("semi-major axis must be above 0"));
  EXPECT_THAT(of("-7000,2,10,0,0,150\n"), HasSubstr("asymptote"));
}

// The elements come back from the state by the opposite route: its energy, its angular momentum,
// and its eccentricity vector.
TEST_F(StateFiles, ElementsGiveTheStateThatHasThem) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 100; ++trial) {
    const double e = trial % 2 == 0 ? between(0.01, 0.99) : between(1.01, 4);
    const std::vector<double> given{7000 / (1 - e),     e,
                                    between(5, 175),    between(-179, 179),
                                    between(-179, 179), between(-179, 179)};
    const auto s = read("a,e,i_deg,raan_deg,argp_deg,M_deg\n" + row(given)).table.values();
    const double r = std::hypot(s[0], s[1], s[2]);
    const double v2 = s[3] * s[3] + s[4] * s[4] + s[5] * s[5];
    const double rv = s[0] * s[3] + s[1] * s[4] + s[2] * s[5];
    const std::array h{s[1] * s[5] - s[2] * s[4], s[2] * s[3] - s[0] * s[5],
                       s[0] * s[4] - s[1] * s[3]};
    const auto towards = [&](int d) { return ((v2 - mu / r) * s[d] - rv * s[d + 3]) / mu; };
    const double a = 1 / (2 / r - v2 / mu);
    const double inclination = std::atan2(std::hypot(h[0], h[1]), h[2]);
    const double node = std::atan2(h[0], -h[1]);
    const double periapsis = std::atan2(towards(2) / std::sin(inclination),
                                        towards(0) * std::cos(node) + towards(1) * std::sin(node));
    const double e_sine = rv / std::sqrt(mu * std::abs(a));
    const double mean =
        e < 1 ? std::atan2(e_sine, 1 - r / a) - e_sine : e_sine - std::asinh(e_sine / e);
    const std::vector<double> found{a,
                                    std::hypot(towards(0), towards(1), towards(2)),
                                    inclination / degree,
                                    node / degree,
                                    periapsis / degree,
                                    mean / degree};
    ASSERT_THAT(found, Pointwise(DoubleNear(1e-6), given));
  }
}

}  // namespace
}  // namespace pairfold::test
