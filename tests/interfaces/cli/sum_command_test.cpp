#include <gmock/gmock.h>

#include "program.hpp"

namespace pairfold::test {
namespace {

class SumCommand : public Program {
 protected:
  SumCommand() {
    save("x.csv", "0,0\n3,4\n");
    save("y.csv", "x,y,label,charge\n0,0,7,2\n3,0,8,5\n3,4,9,1\n");
  }

  std::string output_of(const std::string& formula, const std::string& rest = "") const {
    const Outcome outcome = run("sum '" + formula + "' " + files + rest);
    EXPECT_EQ(outcome.messages, "");
    return outcome.output;
  }

  std::string files = "-i x=x.csv -j y:2,_:1,b=y.csv ";
};

TEST_F(SumCommand, SharesAFilesColumnsAmongVariables) {
  EXPECT_EQ(output_of("norm(x - y) * b"), "value\n20\n30\n");
  EXPECT_EQ(output_of("s * b + x", "-p s=1,0.5"), "value_1,value_2\n8,4\n17,16\n");
  EXPECT_EQ(output_of("norm(x - y) * b", "--over i"), "value\n10\n35\n5\n");
  EXPECT_EQ(output_of("b * (1 + 2i * i)"), "real,imaginary\n8,0\n8,16\n");
  EXPECT_EQ(output_of("b * (sqdist(x, y) >= 0)", "--cutoff 3"), "value\n7\n1\n");
}

TEST_F(SumCommand, WritesIndicesBesideTheValuesThatItSelects) {
  EXPECT_EQ(output_of("norm(x - y)", "--reduction k_smallest --k 2"),
            "value_1,value_2,index_1,index_2\n0,3,0,1\n0,4,2,1\n");
}

TEST_F(SumCommand, ReadsTablesAsPeopleSaveThem) {
  save("y.csv",
       "Charges\r\n\r\nX (m);Y (m);Label;Q\r\n0,0;0,0;7;2,0\r\n3,0;0;8;5\r\n3;4,0;9;1\r\n");
  EXPECT_EQ(output_of("norm(x - y) * b"), "value\n20\n30\n");
}

TEST_F(SumCommand, ObeysAHeaderThatNamesItsVariables) {
  save("ba.csv", "B,note,A\n1,0,10\n2,0,20\n");
  files = "-i x=x.csv -j a:1,_:1,b=ba.csv";
  EXPECT_EQ(output_of("a - b"), "value\n27\n27\n");
  expect_refused("sum b -i x=x.csv -j y:2,b=ba.csv", "header has b in another place");
}

TEST_F(SumCommand, RefusesMistakes) {
  expect_refused("sum x -i x=x.csv -j _=y.csv", "NAME=FILE");
  expect_refused("sum 'norm(x - y) b' -o out.csv " + files, "norm(x - y)  >>> b");
  expect_refused("sum 'x - y' -i x=x.csv -j y=y.csv", "vectors of 2 and 4 components");
  expect_refused("sum 'x - y' -i x=x.csv -j y:2=y.csv", "4 columns, but its variables need 2");
  expect_refused("sum 'x - y' -i x.csv -j y=y.csv", "NAME=FILE");
  expect_refused("sum x -i x=x.csv -j x=y.csv", "two variables named x");
  expect_refused("sum x -o x.csv " + files, "x.csv");
}

}  // namespace
}  // namespace pairfold::test
