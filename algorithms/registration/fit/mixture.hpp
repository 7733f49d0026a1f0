#pragma once

#include "registration/fitted.hpp"
#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// The options are all set. `moved` may be empty.
Fitted fit_mixture(Executor& executor, const Cloud& fixed, const Cloud& moving,
                   const RegistrationOptions& options, Matrix moved = {});

}  // namespace pairfold::registration
