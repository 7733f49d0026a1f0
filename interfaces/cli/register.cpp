#include "commands.hpp"

namespace pairfold::cli {

void add_register(const Command& /*program*/) {}

}  // namespace pairfold::cli
