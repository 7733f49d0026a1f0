#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/paradis.hpp>

#include <gmock/gmock.h>

#include <cstdlib>

namespace pairfold::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// A pinned line whose second segment crosses the box's side at x = 50.
const char* const three_nodes = R"(dataFileVersion = 5
minCoordinates = [ -50 -50 -50 ]
maxCoordinates = [
  50 50 50 ]
nodeCount = 3  # and a comment
somethingNew = "a # b"
domainDecomposition =
  0 -50 -50 -50 50 50 50
nodalData =
0,7 30 1 2 1 7
  2,4 1 0 0.5
    0 0 1
2,4 45 1 2 2 0
  0,7 -1 0 -0.5
    0 0 1
  0, 1 1 0 0.5
    0 0 1
0,1 -40 3 2 1 7
  2,4 -1 0 -0.5
    0 0 1
)";

class Paradis : public ScratchFolder {
 protected:
  static std::string changed(const std::string& from, const std::string& to,
                             std::string text = three_nodes) {
    return text.replace(text.find(from), from.size(), to);
  }
  io::Network network(const std::string& text) const {
    return io::read_network(save("n.data", text));
  }
  std::string problem(const std::string& text) const {
    return error_from([&] { network(text); });
  }
  io::ParadisControl control(const std::string& text) const {
    return io::read_paradis_control(save("n.ctrl", text));
  }
};

TEST_F(Paradis, EachSegmentComesOnceAndUnwrapped) {
  const io::Network read = network(three_nodes);
  EXPECT_THAT(read.segments.values(),
              ElementsAre(30, 1, 2, 45, 1, 2, 1, 0, 0.5, 45, 1, 2, 60, 3, 2, 1, 0, 0.5));
  EXPECT_THAT(read.segments.where(1), HasSubstr("n.data, line 16"));
  EXPECT_THAT(read.box->high, ElementsAre(50, 50, 50));
  EXPECT_THAT(read.warnings, testing::IsEmpty());
  EXPECT_EQ(io::read_network(path("n.data"), {false, true, true}).segments(1, 3), -40);
}

TEST_F(Paradis, TheContentsDecideTheFormat) {
  std::string windows = "\xEF\xBB\xBF# saved on Windows\r\n\r\n";
  for (const char c : changed("dataFileVersion = 5", "DATAFILEVERSION=4")) {
    windows += c == '\n' ? "\r\n" : std::string(1, c == ' ' ? '\t' : c);
  }
  EXPECT_EQ(io::read_network(save("restart", windows)).segments.values(),
            network(three_nodes).segments.values());
  EXPECT_THAT(network("1 2 3 4 5 6 7 8 9\n").segments.values(),
              ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9));
}

TEST_F(Paradis, ABrokenNetworkIsRefusedWithItsLine) {
  EXPECT_THAT(problem(changed("0, 1 1", "0,9 1")),
              HasSubstr("line 16: this arm goes to node 0,9, which is missing"));
  EXPECT_THAT(problem(changed("2 1 7\n  2,4 -1 0 -0.5\n    0 0 1", "2 0 7")),
              HasSubstr("line 16: this arm has no partner: node 0,1 has none back to node 2,4"));
  EXPECT_THAT(problem(changed("2 1 7\n  2,4 1 0 0.5\n    0 0 1", "2 0 7")),
              HasSubstr("line 12: this arm has no partner"));
  EXPECT_THAT(problem(changed("0,7 -1", "0,7 1")),
              HasSubstr("line 11: this arm's Burgers vector is not opposite"));
  EXPECT_THAT(problem(changed("0,1 -40", "0,7 -40")),
              HasSubstr("line 18: node 0,7 is also on line 10"));
  EXPECT_THAT(problem(changed("2,4 1", "0,7 1")),
              HasSubstr("line 11: this arm goes to its own node"));
  EXPECT_THAT(problem(changed("45 1", "45 nan")),
              HasSubstr("line 13: expected a node's x, y and z, not \"nan\""));
  EXPECT_THAT(problem(changed("2 2 0", "2 2e9 0")), HasSubstr("line 19: expected an arm's tag"));
}

TEST_F(Paradis, ABadHeaderIsRefused) {
  EXPECT_THAT(problem("# old\n3\n1\n-50 -50 -50\n"),
              HasSubstr("line 2: this is version 3 of ParaDiS's"));
  EXPECT_THAT(problem(changed("= 5", "= 2")),
              HasSubstr("line 1: dataFileVersion says that this is version 2"));
  EXPECT_THAT(problem(changed("nodeCount", "nodes")),
              HasSubstr("the header ends without nodeCount"));
  EXPECT_THAT(problem(changed("= 3", "= 1e15")),
              HasSubstr("after 3 nodes, but nodeCount is 1e+15"));
  EXPECT_THAT(problem(changed("= 3", "= 4 numFileSegments = 2")), HasSubstr("join its parts"));
  EXPECT_THAT(problem(changed("50 50 50 ]", "50 50 ]")),
              HasSubstr("line 3: maxCoordinates has 2 values"));
  EXPECT_THAT(problem(changed("50 50 50 ]", "50 -50 50 ]")),
              HasSubstr("must be above minCoordinates"));
  EXPECT_THAT(problem(changed("-50 ]", "-50")), HasSubstr("line 2: this list has no closing ]"));
}

TEST_F(Paradis, AFileCutShortAnywhereIsRefusedWithALine) {
  const std::string whole = three_nodes;
  for (std::size_t size = whole.find('5') + 1; size < whole.size() - 1; ++size) {
    EXPECT_THAT(problem(whole.substr(0, size)), HasSubstr("n.data, line ")) << size;
  }
}

TEST_F(Paradis, DoubtfulNetworksAreReported) {
  EXPECT_THAT(problem(changed("0,7 30", "0,7 -5")), HasSubstr("line 11: this segment spans half"));
  EXPECT_THAT(network(changed("0,7 30", "0,7 -15")).warnings,
              ElementsAre(HasSubstr("line 11: this segment spans over a third")));
  EXPECT_THAT(network(changed("2 1 7", "2 1 0")).warnings,
              ElementsAre(HasSubstr("line 10: the Burgers vectors at this free node do not sum")));
}

TEST_F(Paradis, TheExampleNetworksHaveTheirCountsAndLengths) {
  const char* const cases = std::getenv("PAIRFOLD_CASES");
  if (cases == nullptr || *cases == '\0') GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  const std::tuple<const char*, std::size_t, double> files[] = {
      {"frank_read_src.data", 2, 8000},
      {"Ta.data", 264, 4822.0294483},
      {"180chains_16.10e.data", 5930, 15274217.4756}};
  for (const auto& [name, count, length] : files) {
    const io::Network read =
        io::read_network(std::filesystem::path(cases) / "dislocation/public" / name);
    const io::Table& s = read.segments;
    double total = 0;
    for (std::size_t j = 0; j < s.rows(); ++j) {
      total += std::hypot(s(j, 3) - s(j, 0), s(j, 4) - s(j, 1), s(j, 5) - s(j, 2));
    }
    EXPECT_EQ(s.rows(), count) << name;
    EXPECT_NEAR(total / length, 1, 2e-11) << name;
    EXPECT_THAT(read.warnings, testing::IsEmpty()) << name;
  }
}

TEST_F(Paradis, AControlFileGivesTheMaterialAndTheLoad) {
  const io::ParadisControl read = control(
      "dirname = \"my runs/#1\"\npois = 0.1\nshearModulus = 54.6e9 # Pa\nPOIS=0.324;\nrc = 6\n"
      "zBoundType = 1\nappliedStress = [\n11 22 33\n23 31 12\n]\n");
  EXPECT_EQ(read.mu, 54.6e9);
  EXPECT_EQ(read.nu, 0.324);
  EXPECT_EQ(read.core, 6);
  EXPECT_THAT(read.applied_stress, ElementsAre(11, 22, 33, 12, 23, 31));
  EXPECT_THAT(read.periodic, ElementsAre(true, true, false));
  EXPECT_EQ(control("rc = -1\n").core, std::nullopt);
}

TEST_F(Paradis, AnisotropyAndInclusionsAreRefusedOnlyInEffect) {
  const auto matrix = [](int c11, int c12, int c44) {
    std::string text = "elasticConstantMatrix = [";
    for (int i = 0; i < 36; ++i) {
      const bool normal = i / 6 < 3 && i % 6 < 3;
      text += ' ' + std::to_string(i % 7 == 0 ? (normal ? c11 : c44) : normal ? c12 : 0);
    }
    return text + " ]\n";
  };
  const auto refusal = [&](const std::string& text) { return error_from([&] { control(text); }); };
  for (const std::string& text : {matrix(168, 121, 75), std::string("fmEnableAnisotropy = 1"),
                                  std::string("C11 = 168e9\nC12 = 121e9\nC44 = 75e9"),
                                  std::string("C11 = 4\nC12 = 2\nC44 = 1\nC33 = 5")}) {
    EXPECT_THAT(refusal(text), HasSubstr("asks for anisotropic elasticity")) << text;
  }
  EXPECT_THAT(refusal("inclusionFile = \"a.dat\""), HasSubstr("asks for inclusions"));
  EXPECT_THAT(refusal("enableInclusions = 1"), HasSubstr("asks for inclusions"));
  EXPECT_THAT(refusal("ecFile = \"a.dat\""), HasSubstr("add shearModulus and pois"));
  EXPECT_THAT(refusal("shearModulus = 2\n" + matrix(3, 1, 1)), HasSubstr("does not agree"));

  const io::ParadisControl restart =
      control(matrix(0, 0, 0) +
              "C11 = 0\ncubicC11 = -1\nanisoHarmonicsNumTermsBase = 3\nfmEnableAnisotropy = 0\n"
              "inclusionFile = \"\"\necFile = \"\"\nuseLabFrame = 1\nlabFrameXDir = [1 1 0]\n"
              "appliedStress = [1 0 0 0 0 0]\n");
  EXPECT_THAT(restart.applied_stress, ElementsAre(1, 0, 0, 0, 0, 0));
  for (const std::string& text : {matrix(6, 2, 2), std::string("C11 = 6\nC12 = 2\nC44 = 2")}) {
    EXPECT_EQ(control(text).mu, 2);
    EXPECT_EQ(control(text).nu, 0.25);
  }
}

TEST_F(Paradis, ABadControlFileIsRefused) {
  const auto refusal = [&](const std::string& text) { return error_from([&] { control(text); }); };
  EXPECT_THAT(refusal("rc = 1\npois = 0.7\n"), HasSubstr("line 2: pois must be above -1"));
  EXPECT_THAT(refusal("shearModulus = 0\n"), HasSubstr("shearModulus must be above 0"));
  EXPECT_THAT(refusal("rc = big\n"), HasSubstr("rc has \"big\", which is not a finite number"));
  EXPECT_THAT(refusal("pois = 0,3\n"), HasSubstr("line 1: expected a setting"));
  EXPECT_THAT(refusal("rc =\n"), HasSubstr("line 1: the file ends early"));
  EXPECT_THAT(refusal(three_nodes), HasSubstr("this is a .data file"));
}

}  // namespace
}  // namespace pairfold::test
