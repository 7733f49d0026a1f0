#include "tolerance.hpp"

#include "option_values.hpp"

#include <pairfold/io/number.hpp>

namespace pairfold::cli {

void add_tolerance(const Command& command, double& tolerance, const std::string& largest) {
  command.option("--tolerance", "T", store(tolerance, share),
                 "Error allowed, as a share of " + largest +
                     ";\nfar faster on large inputs (default: 0, exact)");
}

std::string approximation_note(const std::string& sum, double tolerance,
                               const Approximation& report) {
  using Method = Approximation::Method;
  if (tolerance == 0) return {};
  if (report.method == Method::direct) return sum + " is exact, which was as quick";
  if (report.method == Method::fell_back)
    return sum + " is exact, since the far field missed the tolerance";
  return sum + " has an estimated error of " + io::format_number(report.error, 2) + ", from " +
         io::format_number(100 * report.work, 2) + "% of the pairs";
}

}  // namespace pairfold::cli
