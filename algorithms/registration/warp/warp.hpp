// A non-rigid fit of any size, in the manner of Bayesian CPD and BCPD++ (Hirose, 2021): the pose
// and the warp are fitted together on merged points, from coarse and stiff to fine and soft, and
// the transform then carries all the others.
#pragma once

#include "registration/scans.hpp"

namespace pairfold::registration {

/// `weighted` says whether the caller has given the fixed points their masses.
Fitted fit_warp(Executor& executor, const Scans& scans, bool weighted,
                const RegistrationOptions& options);

}  // namespace pairfold::registration
