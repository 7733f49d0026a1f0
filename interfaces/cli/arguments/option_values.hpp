#pragma once

#include <pairfold/io/vtk.hpp>

#include <cstddef>
#include <string>
#include <vector>

// From an option's text to its value. Each function throws an Error that says what it expected,
// and its caller adds the option's name.
namespace pairfold::cli {

inline constexpr std::size_t max_grid_points = std::size_t{1} << 24;

void expect(bool satisfied, const std::string& expectation);

/// The parts between separators, without the spaces around them.
std::vector<std::string> split(const std::string& text, char separator);

double finite_number(const std::string& text);

/// Numbers in a form such as "X=N" or "J2,J3,...", which shows their separator. A `count` of 0
/// takes any number of them.
std::vector<double> number_list(const std::string& text, const std::string& form,
                                std::size_t count);

/// One value, or FROM:TO:COUNT in either direction.
io::EvenAxis even_axis(const std::string& text);
std::vector<double> coordinates_of(const io::EvenAxis& axis);

std::vector<std::string> column_list(const std::string& text);
double length_in_metres(const std::string& text);
std::string file_name(const std::string& text);

}  // namespace pairfold::cli
