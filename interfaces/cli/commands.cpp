#include "commands.hpp"

#include "option_values.hpp"

#include <pairfold/error.hpp>

#include <set>

namespace pairfold::cli {

void add_common_options(const Command& command, CommonArguments& arguments,
                        const std::string& formats) {
  command.option("-o,--output", "FILE", store(arguments.output, file_name),
                 "Write a " + formats + " file (default: CSV to standard output)");
  command.option("--precision", "double|float", store(arguments.precision, precision_named),
                 "Precision of the computation (default: double)");
}

void require_distinct(const std::vector<std::filesystem::path>& outputs) {
  std::set<std::filesystem::path> seen;
  for (const std::filesystem::path& path : outputs) {
    if (path.empty()) continue;
    if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second) {
      throw Error(path.string() + " is named for two results");
    }
  }
}

}  // namespace pairfold::cli
