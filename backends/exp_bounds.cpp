#include <pairfold/backends/polynomial_math.hpp>

namespace pairfold::backends::polynomial {

extern const Interval<float> exp_bounds_float = exp_range<float>;
extern const Interval<double> exp_bounds_double = exp_range<double>;

}  // namespace pairfold::backends::polynomial
