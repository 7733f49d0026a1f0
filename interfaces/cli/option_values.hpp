#pragma once

#include "kk.hpp"

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

// From an option's text to its value. Each function throws an Error that says what it expected,
// and its caller adds the option's name.
namespace pairfold::cli {

inline constexpr std::size_t max_grid_points = std::size_t{1} << 24;

double finite_number(const std::string& text);
double positive_number(const std::string& text);
double non_negative_number(const std::string& text);
/// From 0 up to but not including 1.
double share(const std::string& text);
double poisson_ratio(const std::string& text);
std::function<int(const std::string&)> whole_number(int least, int most);

std::array<double, 2> film_size(const std::string& text);
std::array<std::size_t, 2> grid_size(const std::string& text);
std::vector<std::string> column_list(const std::string& text);
Anchor anchor_point(const std::string& text);
Tail tail_named(const std::string& text);
double length_in_metres(const std::string& text);

std::string file_name(const std::string& text);
io::Unit axis_unit(const std::string& text);
io::Quantity quantity_named(const std::string& text);
Precision precision_named(const std::string& text);
KramersKronigRule rule_named(const std::string& text);

}  // namespace pairfold::cli
