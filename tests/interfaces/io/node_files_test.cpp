// ExaDiS's restart files, and tables of nodes and links.
#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/geometry.hpp>

#include <gmock/gmock.h>

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// The first segment crosses the cell's side at x = 0, and the second would cross that at z = 0.
const char* const restart_file = R"(# ExaDiS restart file

version 1.0
date_and_time Thu Jan  1 00:00:00 2026

step 4
extstress 1 2 3 4 5 6
integrator IntegratorEuler
crystal type 1

pbc 1 1 0
H 100 0 0 0 200 0 0 0 50
origin 0 -100 0

Nnodes 3
0 5 10 1 7
1 85 10 1 0
2 85 30 49 7

Nsegs 2
0 1 0 0 1 0 1 0
1 2 0 0 1 0 1 0
)";

class NodeFiles : public ScratchFolder {
 protected:
  std::string refusal_of_restart(const std::string& from, const std::string& to) const {
    std::string text = restart_file;
    text.replace(text.find(from), from.size(), to);
    return error_from([&] { io::read_network(save("restart.1.exadis", text)); });
  }

  io::Network tables(const std::string& nodes, const std::string& links,
                     const io::Periods& periods = {}) const {
    return io::read_nodes_and_links(save("nodes.txt", nodes), save("links.txt", links), periods);
  }
};

TEST_F(NodeFiles, ARestartFileGivesItsCellItsNodesAndItsLoad) {
  const io::Network network = io::read_network(save("any_name", restart_file));
  EXPECT_THAT(network.segments.values(),
              ElementsAre(5, 10, 1, -15, 10, 1, 0, 0, 1, 85, 10, 1, 85, 30, 49, 0, 0, 1));
  EXPECT_THAT(network.periodic, ElementsAre(true, true, false));
  EXPECT_THAT(network.box.value_or(io::Box{}).high, ElementsAre(100, 100, 50));
  EXPECT_THAT(network.nodes.value_or(io::Nodes{}).links, ElementsAre(0, 1, 1, 2));
  EXPECT_EQ(network.applied_stress, (std::array<double, 6>{1, 2, 3, 4, 6, 5}));
  EXPECT_EQ(network.segments.line(1), 22U);
  EXPECT_TRUE(network.warnings.empty());
}

TEST_F(NodeFiles, ADamagedRestartFileIsRefusedWithItsLine) {
  EXPECT_THAT(refusal_of_restart("H 100 0", "H 100 3"),
              HasSubstr("line 12: the cell is triclinic"));
  EXPECT_THAT(refusal_of_restart("H 100", "H -100"), HasSubstr("must be above 0"));
  EXPECT_THAT(refusal_of_restart("origin", "source"), HasSubstr("before one of pbc, H and origin"));
  EXPECT_THAT(refusal_of_restart("0 5 10 1 7", "5 10 1 7"), HasSubstr("line 16"));
  EXPECT_EQ(refusal_of_restart("0 5 10 1 7", "0 0 12 5 10 1 7"), "(no error)");
  EXPECT_THAT(refusal_of_restart("Nnodes 3", "Nnodes 2"), HasSubstr("expected Nsegs"));
  EXPECT_THAT(refusal_of_restart("Nsegs 2", "Nsegs 3"), HasSubstr("ends early"));
  EXPECT_THAT(refusal_of_restart("Nsegs 2", "Nsegs 1"), HasSubstr("the end of the file"));
  EXPECT_THAT(refusal_of_restart("1 2 0 0 1", "1 3 0 0 1"),
              HasSubstr("line 22: this segment goes to a node that is missing"));
}

TEST_F(NodeFiles, TablesInAnyUsualFormGiveTheSameSegments) {
  const std::pair<const char*, const char*> forms[] = {
      {"0 0 0.5\n4 0 0\n4 3 0\n", "0 1 1 2 3\n1 2 1 2 3\n"},
      {"0 0 0.5 7\n4 0 0 0\n4 3 0 7\n", "1 2 1 2 3 0 0 1\n2 3 1 2 3 0 0 1\n"},
      {"1 0 0 0.5\n2 4 0 0\n3 4 3 0\n", "1 2 1 2 3\n2 3 1 2 3\n"},
      {"Z;Y;X;ID\n0;3;4;5\n0,5;0;0;70\n\n0;0;4;9\n",
       "Links\nBX,BY,BZ,From,To\n1,2,3,70,9\n1,2,3,9,5\n"},
      {",x,y,z\n0,0,0,0.5\n1,4,0,0\n2,4,3,0\n", ",n1,n2,bx,by,bz\n0,0,1,1,2,3\n1,1,2,1,2,3\n"},
      {",x,y,z\n0,0,0,0.5\n2,4,3,0\n1,4,0,0\n", "0 1 1 2 3\n1 2 1 2 3\n"},
      {"x (nm),y (nm),z (nm)\n0,0,0.5\n4,0,0\n4,3,0\n",
       "n0,n1,bx (pm),by (pm),bz (pm)\n0,1,1000,2000,3000\n1,2,1000,2000,3000\n"}};
  const std::vector<double> expected{0, 0, 0.5, 4, 0, 0, 1, 2, 3, 4, 0, 0, 4, 3, 0, 1, 2, 3};
  for (const auto& [nodes, links] : forms) {
    EXPECT_THAT(tables(nodes, links).segments.values(),
                testing::Pointwise(testing::DoubleNear(1e-12), expected))
        << nodes;
  }
  EXPECT_EQ(tables(forms[0].first, forms[0].second, {5, 0, 0}).segments(0, 3), -1);
}

TEST_F(NodeFiles, TablesThatLeaveADoubtAreRefused) {
  const auto why = [&](const char* nodes, const char* links) {
    return error_from([&] { tables(nodes, links); });
  };
  const char* const three = "0 0 0.5\n4 0 0\n4 3 0\n";
  EXPECT_THAT(why(three, "1 2 1 0 0\n"), HasSubstr("may count from 0 or from 1"));
  EXPECT_THAT(why(three, "0 1 1 0 0\n1 3 1 0 0\n"), HasSubstr("line 2: node 3 is not in"));
  EXPECT_THAT(why(three, "0 0 1 0 0\n"), HasSubstr("from a node to itself"));
  EXPECT_THAT(why(three, "0 1 1 0\n"), HasSubstr("links need the columns"));
  EXPECT_THAT(why("id,x,y\n1,0,0\n2,1,0\n", "1 2 1 0 0\n"), HasSubstr("only some of x, y and z"));
  EXPECT_THAT(why("7 0 0 0.5\n3 4 0 0\n", "7 3 1 0 0\n"), HasSubstr("nodes need x y z"));
  EXPECT_THAT(why("id,x,y,z\n1,0,0,0\n1,1,0,0\n", "1 1 1 0 0\n"),
              HasSubstr("node 1 is given twice"));
}

TEST(NodesWhereEndsMeet, JoinAcrossAPeriod) {
  const std::vector<double> segments{0.1, 0, 0, 0.7,       0, 0, 1, 0, 0,
                                     0.7, 0, 0, 0.1 + 1.3, 0, 0, 1, 0, 0};
  EXPECT_THAT(io::nodes_where_ends_meet(segments).links, ElementsAre(0, 1, 1, 2));
  EXPECT_THAT(io::nodes_where_ends_meet(segments, {1.3, 0, 0}).links, ElementsAre(0, 1, 1, 0));
}

}  // namespace
}  // namespace pairfold::test
