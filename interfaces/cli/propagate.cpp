#include "commands.hpp"

namespace pairfold::cli {

void add_propagate(const Command& /*program*/) {}

}  // namespace pairfold::cli
