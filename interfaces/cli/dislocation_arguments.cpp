#include "dislocation_arguments.hpp"

#include "option_values.hpp"

namespace pairfold::cli {

void add_dislocation_options(const Command& command, DislocationArguments& arguments) {
  command
      .option("SEGMENTS", "", store(arguments.segments, file_name),
              "Table of x1 y1 z1 x2 y2 z2 bx by bz, or DDLab's\nn0 n1 bx by bz x1 y1 z1 x2 y2 z2")
      .required();
  command
      .option("--mu", "V", store(arguments.mu, positive_number),
              "Shear modulus; the result has its unit")
      .required();
  command.option("--nu", "V", store(arguments.nu, poisson_ratio), "Poisson's ratio").required();
  command
      .option("--core", "V", store(arguments.core, non_negative_number),
              "Core radius, in the unit of the positions and Burgers vectors")
      .required();
}

}  // namespace pairfold::cli
