// The options that `stress`, `traction` and `forces` share.
#pragma once

#include "commands.hpp"

#include <pairfold/io/vtk.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace pairfold::cli::dislocations {

struct Arguments : CommonArguments {
  std::filesystem::path segments;
  std::array<double, 3> shift{};
  bool no_unwrap = false;

  std::filesystem::path control;
  std::optional<double> mu;
  std::optional<double> nu;
  std::optional<double> core;

  std::array<double, 2> size{};  ///< Zeros if it was not given; likewise the next three.
  std::array<std::size_t, 2> grid{};
  double half_thickness = 0;
  double extension = 0;
  std::optional<int> images;
  std::filesystem::path virtual_segments;

  double tolerance = 0;
  bool no_image_stress = false;
  bool twist = false;
  std::filesystem::path plot;

  bool has_film() const { return half_thickness > 0; }
  bool has_image_stress() const { return has_film() && !no_image_stress; }
};

/// The command either needs a film and stops at its tractions, or may free a film's faces.
enum class FilmUse { tractions, image_stress };

void add_options(const Command& command, Arguments& arguments, FilmUse use,
                 const std::string& plot_help);

/// Exactly `count` numbers; `form` is for the error.
std::vector<double> number_list(const std::string& text, char separator, std::size_t count,
                                const std::string& form);

}  // namespace pairfold::cli::dislocations
