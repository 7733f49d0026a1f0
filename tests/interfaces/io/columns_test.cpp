#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/geometry.hpp>
#include <pairfold/io/point_cloud.hpp>
#include <pairfold/io/spectrum.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using ::testing::HasSubstr;
using Values = std::vector<double>;

class Columns : public ScratchFolder {
 protected:
  Values points(const std::string& text) const {
    return io::read_points(save("t.csv", text)).values();
  }
  Values segments(const std::string& text) const {
    return io::read_network(save("t.csv", text)).segments.values();
  }
  Values spectrum(const std::string& text, const std::vector<std::string>& columns = {}) const {
    return io::read_spectrum(save("t.csv", text), columns).table.values();
  }
};

TEST_F(Columns, PointsFollowNamesOrElsePositions) {
  const Values expected = {1, 2, 3};
  EXPECT_EQ(points("1,2,3\n"), expected);
  EXPECT_EQ(points("east,north,up\n1,2,3\n"), expected);
  EXPECT_EQ(points("Z (nm),Y (nm),X (nm)\n3,2,1\n"), expected);
  EXPECT_EQ(points(",x,y,z,note\n0,1,2,3,centre\n"), expected);
}

TEST_F(Columns, PointsRefuseWhatIsUnclear) {
  EXPECT_THAT(error_from([&] { points("0,1,2,3\n"); }),
              HasSubstr("line 1: 4 columns, but points need 3"));
  EXPECT_THAT(error_from([&] { points("h,x,y\n0,1,2\n"); }),
              HasSubstr("has x in column 2, not 1, and no column z"));
  EXPECT_THAT(error_from([&] { points("x,y,z,x\n0,1,2,3\n"); }),
              HasSubstr("columns 1 and 4 are both named \"x\""));
  EXPECT_THAT(error_from([&] { points("x,y,z\n1,2,\n"); }),
              HasSubstr("line 2: in column \"z\", the cell is empty"));
}

TEST_F(Columns, SegmentsComeInEveryLayout) {
  const Values expected = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(segments("1,2,3,4,5,6,7,8,9\n"), expected);
  EXPECT_EQ(segments("11,12,7,8,9,1,2,3,4,5,6\n"), expected);
  EXPECT_EQ(segments("B_x,B_y,B_z,X1,X2,Y1,Y2,Z1,Z2\n7,8,9,1,4,2,5,3,6\n"), expected);
  EXPECT_EQ(segments("x0,y0,z0,x1,y1,z1,bx,by,bz\n1,2,3,4,5,6,7,8,9\n"), expected);
  EXPECT_EQ(segments("x1,y1,z1,x2,y2,z2,bx,by,bz,n0,n1\n1,2,3,4,5,6,7,8,9,11,12\n"), expected);
}

TEST_F(Columns, SegmentsRefuseWhatIsUnclear) {
  EXPECT_THAT(error_from([&] { segments("1,2,3,4,5,6\n"); }),
              HasSubstr("6 columns, but segments need 9"));
  EXPECT_THAT(error_from([&] { segments("1.5,2,3,4,5,6,7,8,9,0,0\n"); }),
              HasSubstr("line 1: 1.5 is not a node number"));
  EXPECT_THAT(error_from([&] { segments("bx,by,bz,a,b,c,d,e,f\n7,8,9,1,2,3,4,5,6\n"); }),
              HasSubstr("has bx in column 1, not 7"));
}

TEST_F(Columns, VectorsAreKnownByTheirNames) {
  const Values expected = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (const char* text :
       {"start_x,end_x,start_y,end_y,start_z,end_z,burg_x,burg_y,burg_z\n1,4,2,5,3,6,7,8,9\n",
        "b1,b2,b3,xs,ys,zs,xe,ye,ze\n7,8,9,1,2,3,4,5,6\n",
        "xe,ye,ze,xs,ys,zs,bx,by,bz,length\n4,5,6,1,2,3,7,8,9,0\n",
        "x_A,y_A,z_A,x_B,y_B,z_B,bx,by,bz\n1,2,3,4,5,6,7,8,9\n",
        "x1,x2,x3,y1,y2,y3,b1,b2,b3\n1,2,3,4,5,6,7,8,9\n",
        "ax,ay,az,bx,by,bz,burgers_x,burgers_y,burgers_z\n1,2,3,4,5,6,7,8,9\n",
        "V1,V2,V3,V4,V5,V6,V7,V8,V9,V10,V11\n0,1,7,8,9,1,2,3,4,5,6\n",
        "x1_nm,y1_nm,z1_nm,x2_nm,y2_nm,z2_nm,bx_A,by_A,bz_A\n1,2,3,4,5,6,70,80,90\n"}) {
    EXPECT_EQ(segments(text), expected) << text;
  }
  EXPECT_EQ(points("Points:2,Points:1,Points:0\n3,2,1\n"), (Values{1, 2, 3}));
  EXPECT_EQ(points("T,Points:0,Points:1,Points:2\n0,1,2,3\n"), (Values{1, 2, 3}));

  const auto under = [&](const std::string& header) {
    return error_from([&] { segments(header + "\n1,2,3,4,5,6,7,8,9\n"); });
  };
  EXPECT_THAT(under("x,y,z,tx,ty,tz,bx,by,bz"), HasSubstr("\"tx\" is not an end"));
  EXPECT_THAT(under("xs,xe,ys,ye,zs,ze,p,q,r"), HasSubstr("out of the usual order"));
  EXPECT_THAT(under("b1,b2,b3,p,q,r,s,t,u"), HasSubstr("out of the usual order"));
  EXPECT_THAT(under("x1_nm,y1,z1,x2,y2,z2,bx_a,by_a,bz_a"), HasSubstr("cannot convert"));
}

TEST_F(Columns, ATitleGivesTheUnitOfLengths) {
  for (const char* text :
       {"# Units: um\nx,y,z\n1,2,3\n", "Units = µm\n1,2,3\n", "# Units: nm\nx (um),y,z\n1,2,3\n"}) {
    EXPECT_EQ(io::length_unit(io::read_points(save("t.csv", text))), 1e-6) << text;
    EXPECT_EQ(io::length_unit(io::read_point_cloud(save("t.csv", text))), 1e-6) << text;
  }
  const auto network = io::read_network(save("t.csv", "# Units: nm\n1,2,3,4,5,6,7,8,9\n"));
  EXPECT_EQ(io::length_unit(network.segments), 1e-9);
  EXPECT_FALSE(io::length_unit(io::read_points(save("t.csv", "# Units: b = 0.25 nm\n1,2,3\n"))));
  for (const std::string units : {"um, nm", "1e-6 m"}) {
    EXPECT_THAT(error_from([&] { points("# Units: " + units + "\n1,2,3\n"); }),
                HasSubstr("line 1: the title does not give one plain unit"));
  }
}

TEST_F(Columns, SpectraTakeNumbersNamesOrTheHeader) {
  const Values expected = {10, 0.5};
  EXPECT_EQ(spectrum("10,0.5,7\n"), expected);
  EXPECT_EQ(spectrum("0.5,7,10\n", {"3", "1"}), expected);
  EXPECT_EQ(spectrum("A,Energy (eV),B\n7,10,0.5\n", {"energy", "b"}), expected);
  EXPECT_EQ(spectrum("x,K,k\n10,7,0.5\n", {"1", "k"}), expected);
  EXPECT_EQ(spectrum("index,wavenumber,n,k\n0,10,7,0.5\n"), expected);
}

TEST_F(Columns, SpectraRefuseWhatIsUnclear) {
  for (const char* text :
       {",p,q\n7,1,2\n", "a,b,k\n0,1,2\n", "x,n,b\n1,2,3\n", "x,counts,T,R\n0,1,2,3\n"}) {
    EXPECT_THAT(error_from([&] { spectrum(text); }), HasSubstr("choose with --columns")) << text;
  }
  EXPECT_THAT(error_from([&] { spectrum("1\n2\n"); }),
              HasSubstr("1 column, but a spectrum needs x and k"));
  EXPECT_THAT(error_from([&] {
                spectrum("1,2\n", {"0", "1"});
              }),
              HasSubstr("no column 0; the columns are 1 to 2"));
  EXPECT_THAT(error_from([&] {
                spectrum("a,b\n1,2\n", {"a", "c"});
              }),
              HasSubstr("no column \"c\"; the header has \"a\", \"b\""));
  EXPECT_THAT(error_from([&] {
                spectrum("a,b\n1,2\n", {"a", "1"});
              }),
              HasSubstr("x and k are both column 1"));
}

}  // namespace
}  // namespace pairfold::test
