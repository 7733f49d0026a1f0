#include "dislocation_arguments.hpp"

#include "option_values.hpp"

#include <pairfold/dislocation.hpp>

#include <algorithm>

namespace pairfold::cli::dislocations {
namespace {

std::array<double, 3> shift_vector(const std::string& text) {
  const std::vector<double> shift = number_list(text, ',', 3, "three lengths, as in 100,100,0");
  return {shift[0], shift[1], shift[2]};
}

void add_network_options(const Command& command, Arguments& arguments) {
  command
      .option("SEGMENTS", "", store(arguments.segments, file_name),
              "A ParaDiS .data file, a table of x1 y1 z1 x2 y2 z2 bx by bz,\n"
              "or DDLab's n0 n1 bx by bz x1 y1 z1 x2 y2 z2")
      .required();
  command.option("--mu", "V", store(arguments.mu, positive_number),
                 "Shear modulus; a stress has its unit");
  command.option("--nu", "V", store(arguments.nu, poisson_ratio), "Poisson's ratio");
  command.option("--core", "V", store(arguments.core, non_negative_number),
                 "Core radius, in the unit of the positions and Burgers vectors");
  command.option("--ctrl", "FILE", store(arguments.control, file_name),
                 "A ParaDiS .ctrl file, for whichever of those three is not given");
  command.option("--shift", "DX,DY,DZ", store(arguments.shift, shift_vector),
                 "Move all segments by this much first");
  command.flag("--no-unwrap", arguments.no_unwrap,
               "Join a .data file's nodes as they stand, not through the box's sides");
}

void add_film_options(const Command& command, Arguments& arguments, FilmUse use) {
  const bool tractions = use == FilmUse::tractions;
  const Option size =
      command.option("--size", "LX,LY", store(arguments.size, film_size),
                     tractions ? "The film spans 0 to LX and 0 to LY"
                               : "The segments repeat with these periods in x and y");
  command
      .option("--images", "N", store(arguments.images, whole_number(0, most_periodic_images)),
              std::string("Rings of periodic images to sum (default: ") + (tractions ? "0)" : "4)"))
      .needs(size);
  const Option thickness =
      command.option("--half-thickness", "H", store(arguments.half_thickness, positive_number),
                     tractions ? "The faces are at z = +H and z = -H"
                               : "The solid is a film with free faces at z = +H and z = -H");
  const Option grid = command.option("--grid", "NX,NY", store(arguments.grid, grid_size),
                                     "Points on each face, at (i LX/NX, j LY/NY)");
  command.option("--virtual", "FILE", store(arguments.virtual_segments, file_name),
                 "More segments, which continue the lines outside the film");
  command
      .option("--extend", "LENGTH", store(arguments.extension, positive_number),
              "Cut the lines at the faces, and continue them outside for this length")
      .needs(thickness);

  if (tractions) {
    for (const Option& option : {size, grid, thickness}) option.required();
    return;
  }
  thickness.needs(size).needs(grid);
  grid.needs(thickness);
  const Option uncorrected =
      command
          .flag("--no-image-stress", arguments.no_image_stress, "Leave the traction on the faces")
          .needs(thickness);
  command.flag("--twist", arguments.twist, "Let the film twist, as well as stretch and bend")
      .needs(thickness)
      .excludes(uncorrected);
}

}  // namespace

void add_options(const Command& command, Arguments& arguments, FilmUse use,
                 const std::string& plot_help) {
  add_network_options(command, arguments);
  add_film_options(command, arguments, use);
  command.option("--plot", "FILE.png", store(arguments.plot, file_name), plot_help);
  add_common_options(command, arguments, ".csv, .npy, .mat or .vtk");
}

std::vector<double> number_list(const std::string& text, char separator, std::size_t count,
                                const std::string& form) {
  if (static_cast<std::size_t>(std::count(text.begin(), text.end(), separator)) + 1 != count) {
    throw Error("expected " + form);
  }
  std::vector<double> numbers;
  for (std::size_t start = 0; start <= text.size();) {
    start = std::min(text.find_first_not_of(' ', start), text.size());
    const std::size_t end = std::min(text.find(separator, start), text.size());
    numbers.push_back(finite_number(text.substr(start, end - start)));
    start = end + 1;
  }
  return numbers;
}

}  // namespace pairfold::cli::dislocations
