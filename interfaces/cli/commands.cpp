#include "commands.hpp"

#include "option_values.hpp"

namespace pairfold::cli {

void add_common_options(const Command& command, CommonArguments& arguments,
                        const std::string& formats) {
  command.option("-o,--output", "FILE", store(arguments.output, file_name),
                 "Write a " + formats + " file (default: CSV to standard output)");
  command.option("--precision", "double|float", store(arguments.precision, precision_named),
                 "Precision of the computation (default: double)");
}

}  // namespace pairfold::cli
