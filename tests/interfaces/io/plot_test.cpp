#include "interfaces/scratch_folder.hpp"

#include <pairfold/io/plot.hpp>
#include "io/plot/gnuplot.hpp"
#include "io/plot/visible_points.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>

namespace pairfold::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

io::Panel panel_of(std::vector<double> x, std::vector<double> y) {
  io::Panel panel;
  panel.series.push_back({"", std::move(x), std::move(y)});
  return panel;
}

io::Panel parabola() { return panel_of({1, 2, 3, 4, 5}, {1, 4, 9, 16, 25}); }

class Plot : public ScratchFolder {
 protected:
  void SetUp() override {
    if (std::system("command -v gnuplot >/dev/null") != 0) GTEST_SKIP() << "gnuplot is missing";
  }

  std::string picture(const std::vector<io::Panel>& panels) const {
    io::write_plot(path("plot.png"), panels);
    return load("plot.png");
  }
};

/// Only the programs in the test's folder can be found.
class PlotWithoutGnuplot : public ScratchFolder {
 protected:
  void SetUp() override { ::setenv("PATH", path("").c_str(), 1); }
  void TearDown() override {
    ::setenv("PATH", old_path_.c_str(), 1);
    ScratchFolder::TearDown();
  }

  std::string plot_error(const std::string& name, const std::vector<io::Panel>& panels) const {
    return error_from([&] { io::write_plot(path(name), panels); });
  }

  std::string old_path() const { return '"' + old_path_ + '"'; }

 private:
  std::string old_path_ = std::getenv("PATH");
};

TEST_F(Plot, DrawsPanelsSideBySide) {
  const std::string png = picture({parabola(), parabola()});
  ASSERT_THAT(png, StartsWith("\x89PNG"));
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(png.at(at)); };
  EXPECT_EQ(byte(18) * 256 + byte(19), 1440);
  EXPECT_EQ(byte(22) * 256 + byte(23), 560);
  EXPECT_THAT(files(), ElementsAre("plot.png"));
}

TEST_F(Plot, EverySettingShows) {
  std::vector<io::Panel> panels(9, parabola());
  panels[1].title = "a";
  panels[2].x_label = "a";
  panels[3].y_label = "a";
  panels[4].series[0].label = "a";
  panels[5].series[0].style = io::Series::Style::dots;
  panels[6].equal_scales = true;
  panels[7].log_x = true;
  panels[8].series[0].y[2] = NAN;
  std::set<std::string> pictures;
  for (const io::Panel& panel : panels) pictures.insert(picture({panel}));
  EXPECT_EQ(pictures.size(), panels.size());
}

TEST_F(Plot, AValueThatIsNotFiniteBreaksALine) {
  EXPECT_NE(picture({panel_of({1, 2, 3, 4, 5}, {1, 4, INFINITY, 16, 25})}),
            picture({panel_of({1, 2, 4, 5}, {1, 4, 16, 25})}));
}

TEST_F(Plot, DrawsPanelsWithLittleOrNothingInThem) {
  io::Panel negative = panel_of({-1, 0}, {1, 2});
  negative.log_x = true;
  EXPECT_THAT(picture({io::Panel{}, panel_of({}, {}), panel_of({1}, {NAN}), panel_of({0}, {0}),
                       negative, panel_of({1, 2}, {3, 3})}),
              StartsWith("\x89PNG"));
}

TEST_F(Plot, TextReachesGnuplotUnchanged) {
  std::mt19937 random(1);
  std::vector<std::string> texts{"`echo a`", "@name", "\"; print 1 #", "it's \\n 100%", "µm\\"};
  for (int i = 0; i < 200; ++i) {
    texts.emplace_back(random() % 30, ' ');
    for (char& c : texts.back()) c = static_cast<char>(' ' + random() % 224);
  }
  std::string script = "name = 'a'\nset print '-'\n";
  std::string expected;
  for (const std::string& text : texts) {
    script += "print " + io::detail::gnuplot_string(text) + '\n';
    expected += text + '\n';
  }
  EXPECT_EQ(io::detail::run_gnuplot("plot.png", script), expected);
}

TEST_F(Plot, LabelsAndFileNamesAreNotMarkup) {
  io::Panel plain = parabola();
  io::Panel braced = plain;
  plain.title = "a";
  braced.title = "{a}";
  EXPECT_NE(picture({plain}), picture({braced}));

  const std::string name = "| `a` @b 'c' \"d\" $e.PNG";
  io::check_plot_path(path(name));
  io::write_plot(path(name), {plain});
  EXPECT_THAT(files(), ElementsAre("plot.png", name));
}

io::Map ramp() {
  io::Map map;
  map.x = {"x", 0, 2, 3};
  map.y = {"y", 0, 1, 2};
  map.values = {0, 0.2, 0.4, 0.6, 0.8, 1};
  return map;
}

TEST_F(Plot, MapsGoInRowsOfThreeAndShowEverySetting) {
  const auto drawn = [&](const std::vector<io::Map>& maps) {
    io::write_maps(path("map.png"), maps);
    return load("map.png");
  };
  const std::string four = drawn(std::vector<io::Map>(4, ramp()));
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(four.at(at)); };
  EXPECT_EQ(byte(18) * 256 + byte(19), 3 * 720);
  EXPECT_EQ(byte(22) * 256 + byte(23), 2 * 560);

  std::vector<io::Map> maps(6, ramp());
  maps[1].values[2] = 1;
  maps[2].high = 2;
  maps[3].colours = io::Map::Colours::diverging;
  maps[4].value_label = "'; exit; '";
  maps[5].y = {"y", 1, 0, 2};
  std::set<std::string> pictures;
  for (const io::Map& map : maps) pictures.insert(drawn({map}));
  EXPECT_EQ(pictures.size(), maps.size());
}

// Without its ticks and labels, a map does not depend on which way its axes count.
TEST_F(PlotWithoutGnuplot, AMapsFirstCellIsAtTheBottomLeftWhicheverWayItsAxesRun) {
  const std::string real = "PATH=" + old_path() + " gnuplot";
  if (std::system((real + " --version >/dev/null").c_str()) != 0) GTEST_SKIP() << "no gnuplot";
  save("gnuplot", "#!/bin/sh\n{ echo 'unset tics'; PATH=" + old_path() +
                      " sed '/^set tics/d'; } | " + real + '\n');
  std::filesystem::permissions(path("gnuplot"), std::filesystem::perms::owner_all);
  io::Map map = ramp();
  io::write_maps(path("rising.png"), {map});
  map.x = {"x", 2, 0, 3};
  map.y = {"y", 1, 0, 2};
  io::write_maps(path("falling.png"), {map});
  EXPECT_TRUE(load("rising.png") == load("falling.png"));
}

TEST_F(PlotWithoutGnuplot, RefusesBadMaps) {
  std::vector<io::Map> maps(3, ramp());
  maps[0].values.pop_back();
  maps[1].high = 0;
  maps[2].x.last = 0;
  for (const io::Map& map : maps) {
    EXPECT_THAT(error_from([&] { io::write_maps(path("a.png"), {map}); }),
                HasSubstr("a map needs"));
  }
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(PlotWithoutGnuplot, NamesThePackage) {
  EXPECT_THAT(plot_error("a.png", {parabola()}), HasSubstr("a.png: plots need gnuplot"));
  EXPECT_THAT(error_from([&] { io::check_plot_path(path("a.png")); }), HasSubstr("gnuplot-nox"));
  EXPECT_THAT(files(), IsEmpty());
}

TEST_F(PlotWithoutGnuplot, AFailureLeavesTheOldFile) {
  save("gnuplot", "#!/bin/sh\necho half\necho 'line 2: no such terminal' >&2\nexit 1\n");
  std::filesystem::permissions(path("gnuplot"), std::filesystem::perms::owner_all);
  save("a.png", "old");
  EXPECT_THAT(plot_error("a.png", {parabola()}),
              HasSubstr("gnuplot failed: line 2: no such terminal"));
  EXPECT_EQ(load("a.png"), "old");
  EXPECT_THAT(files(), ElementsAre("a.png", "gnuplot"));
}

TEST_F(PlotWithoutGnuplot, RefusesBadArguments) {
  EXPECT_THAT(plot_error("a.svg", {parabola()}), HasSubstr("must end in .png"));
  EXPECT_THAT(plot_error("no/a.png", {parabola()}), HasSubstr("does not exist"));
  EXPECT_THAT(plot_error("a.png", {}), HasSubstr("1 to 16 panels, not 0"));
  EXPECT_THAT(plot_error("a.png", {panel_of({1, 2}, {1})}), HasSubstr("2 x values and 1 y value"));
}

TEST(VisiblePoints, AreFewForAMillionAndKeepEverySpike) {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> noise(0, 1);
  io::Panel panel = panel_of({}, {});
  io::Series& series = panel.series[0];
  for (int i = 0; i < 1'000'000; ++i) {
    series.x.push_back(i);
    series.y.push_back(noise(random));
  }
  series.y[123'456] = 2;
  series.y[654'321] = -1;
  for (const auto style : {io::Series::Style::line, io::Series::Style::dots}) {
    series.style = style;
    const auto points = io::detail::visible_points(panel, 600).at(0);
    EXPECT_LE(points.size(), style == io::Series::Style::line ? 4U * 600 : 200U * 200);
    EXPECT_THAT(points, Contains(io::detail::PlotPoint{123'456, 2}));
    EXPECT_THAT(points, Contains(io::detail::PlotPoint{654'321, -1}));
  }
}

TEST(VisiblePoints, AreFewForALongOrbitAndKeepAnExcursion) {
  io::Panel panel = panel_of({}, {});
  io::Series& orbit = panel.series[0];
  for (int i = 0; i < 200'000; ++i) {
    orbit.x.push_back(std::cos(0.1 * i));
    orbit.y.push_back(std::sin(0.1 * i));
  }
  orbit.x[150'000] = orbit.y[150'000] = 0.25;
  const auto points = io::detail::visible_points(panel, 600).at(0);
  EXPECT_LE(points.size(), 10'000U);
  EXPECT_THAT(points, Contains(io::detail::PlotPoint{0.25, 0.25}));
  // The first turn is whole.
  for (int i = 0; i < 63; ++i) {
    EXPECT_THAT(points, Contains(io::detail::PlotPoint{orbit.x[i], orbit.y[i]}));
  }
}

}  // namespace
}  // namespace pairfold::test
