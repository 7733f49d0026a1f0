// Results of pycpd and of gadomski/cpd, and real scans. These are not in the repository.
#include <fstream>
#include <map>

#include <pairfold/io/point_cloud.hpp>

#include "fitting.hpp"
#include "support/cases.hpp"

namespace pairfold::test {
namespace {

class PublicPoints : public testing::Test {
 protected:
  void SetUp() override {
    if (!folder) GTEST_SKIP() << "PAIRFOLD_CASES is not set";
  }

  Points points(const std::string& name) const {
    const io::Table table = io::read_point_cloud(*folder / name);
    return row_major(table.values(), static_cast<int>(table.columns()));
  }

  const std::optional<std::filesystem::path> folder = public_cases("registration");
};

/// Each block is "name rows columns" and then its rows.
std::map<std::string, Points> read_blocks(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::map<std::string, Points> blocks;
  std::string name;
  for (int rows = 0, columns = 0; file >> name >> rows >> columns;) {
    std::vector<double> values(rows * columns);
    for (double& value : values) file >> value;
    blocks[name] = row_major(values, columns);
  }
  return blocks;
}

void expect_estep(const Points& x, const Points& y, const RegistrationOptions& options,
                  const std::map<std::string, Points>& expected) {
  const Kokkos::View<double*> p1("p1", y.rows);
  const Kokkos::View<double*> pt1("pt1", x.rows);
  const Kokkos::View<double**> px("px", y.rows, y.columns);
  cpd_estep(Device{}, upload(x), {}, upload(y), expected.at("sigma2")(0), p1, pt1, px,
            {{}, options.outliers.value_or(0)});
  EXPECT_LE(largest_gap(download(p1), expected.at("P1")), 1e-9);
  EXPECT_LE(largest_gap(download(pt1), expected.at("Pt1")), 1e-9);
  EXPECT_LE(largest_gap(download(px), expected.at("PX")), 1e-9);
}

TEST_F(PublicPoints, EveryExpectedFileMatches) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*folder / "expected")) {
    const std::string name = entry.path().stem().string();
    SCOPED_TRACE(name);
    ++files;
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    const std::string set = name.substr(0, name.find('_'));
    const Points x = points(set + "_target.txt");
    Points y = points(set + "_source.txt");
    RegistrationOptions options = exactly(has("fish") ? 30 : 35, Motion::rigid);
    if (has("affine")) options.motion = Motion::affine;
    if (has("deformable")) options = exactly(15, Motion::nonrigid);
    if (has("estep")) options.max_iterations = 0;
    options.normalize = false;
    options.scale = !has("noscale");
    if (has("w02_sub")) {
      options.outliers = 0.2;
      y = y.block(0, 70, 0, y.columns);
    }
    if (has("a3_b07")) {
      options.outliers = 0.1;
      options.lambda = 3;
      options.beta = 0.7;
    }

    const auto expected = read_blocks(entry.path());
    const Fitted fit = fitted(x, y, options);
    EXPECT_NEAR(fit.sigma2 / expected.at("sigma2")(0), 1, 1e-9);
    if (has("estep")) {
      expect_estep(x, y, options, expected);
    } else {
      EXPECT_LE(largest_gap(fit.moved, expected.at("moved")), 1e-9);
      EXPECT_LE(largest_gap(transformed(fit.transform, y), expected.at("moved")), 1e-9);
    }
  }
  EXPECT_GE(files, 12);
}

/// The distances from every 100th fixed point to the nearest moved one, in rising order.
std::vector<double> residuals(const Points& fixed, const Points& moved) {
  std::vector<double> distances;
  for (int n = 0; n < fixed.rows; n += 100) {
    double least = inf;
    for (int m = 0; m < moved.rows; ++m) {
      const auto gap2 = [&](int d) { return std::pow(fixed(n, d) - moved(m, d), 2); };
      least = std::min(least, gap2(0) + gap2(1) + gap2(2));
    }
    distances.push_back(std::sqrt(least));
  }
  std::sort(distances.begin(), distances.end());
  return distances;
}

TEST_F(PublicPoints, TwoScansThatOverlapInPartAlignHoweverTheyAreTurned) {
  const Points fixed = points("bun000.ply");
  for (const double degrees : {0, 90, 180}) {
    const Points moving = mapped(points("bun045_le.ply"), rotation_about(0, 0, 1, degrees));
    const Fitted fit = fitted(fixed, moving, {});
    EXPECT_TRUE(fit.verdict.is_sound());
    const std::vector<double> distances = residuals(fixed, fit.moved);
    EXPECT_LT(distances[distances.size() * 3 / 4], 0.0005);  // the scanner's step, in metres
  }
}

TEST_F(PublicPoints, AFaceAndAFishBendOntoTheirOwnPoints) {
  const auto error = [&](const Points& fixed, const Points& moving) {
    return miss(fitted(fixed, moving, by_default(Motion::nonrigid)).moved, fixed);
  };
  EXPECT_LT(error(points("face-x.txt").every(8), points("face-y.txt").every(8)), 0.01);
  EXPECT_LT(error(points("fish_target.txt"), points("fish_source.txt")), 0.005);
}

}  // namespace
}  // namespace pairfold::test
