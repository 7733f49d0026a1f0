#include <pairfold/backends/polynomial_math.hpp>

namespace pairfold::backends::polynomial {

const Interval<float> exp_bounds_float{-128, 128};
const Interval<double> exp_bounds_double{-1024, 1024};

}  // namespace pairfold::backends::polynomial
