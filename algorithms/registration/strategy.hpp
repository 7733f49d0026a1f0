// Chooses the fits to try and the options that were left unset, and judges what comes of them.
#pragma once

#include <pairfold/registration_types.hpp>

#include "registration/points/cloud.hpp"

namespace pairfold::registration {

/// `moved` may be empty.
Registration fit_classic(Executor& executor, const Cloud& fixed, const Cloud& moving,
                         RegistrationOptions options, Matrix moved);

Registration fit_by_default(Executor& executor, const Cloud& fixed, const Cloud& moving,
                            RegistrationOptions options);

}  // namespace pairfold::registration
