#pragma once

#include <pairfold/io/plot.hpp>

#include <array>
#include <vector>

namespace pairfold::io::detail {

using PlotPoint = std::array<double, 2>;

/// For each series, points that look the same as all of them do in a panel `pixels` wide and high.
/// A point of NaNs breaks a line. The list is empty where there is nothing to draw.
std::vector<std::vector<PlotPoint>> visible_points(const Panel& panel, int pixels);

}  // namespace pairfold::io::detail
