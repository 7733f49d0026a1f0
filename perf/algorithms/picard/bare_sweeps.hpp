#pragma once

namespace pairfold::perf {

/// Plain Picard sweeps of degree 23 on four two-body members, with no control around them, and with
/// the SIMD lanes over the members or over each one's nodes. Both return the sum of the end states.
double sweep_over_members(int sweeps);
double sweep_over_nodes(int sweeps);

}  // namespace pairfold::perf
