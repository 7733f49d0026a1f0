#pragma once

#include <pairfold/detail/launch.hpp>

namespace pairfold::bf {

using detail::divide_up;
using detail::is_faster;
using detail::larger;
using detail::smaller;

}  // namespace pairfold::bf
