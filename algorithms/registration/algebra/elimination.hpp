#pragma once

#include "products.hpp"

namespace pairfold::registration {

/// Room for a symmetric matrix that `eliminate` can work on. Its rows are padded with zeros.
Matrix take_system(Executor& executor, std::int64_t size);

/// Gaussian elimination on the device, of the first `count` unknowns of the symmetric matrix
///
///     | H    B |                      | H^-1 B         |
///     | B^T  D |,  H definite, gives  | D - B^T H^-1 B |.
///
/// The matrix is overwritten.
HostMatrix eliminate(Executor& outer, Matrix system, std::int64_t count);

}  // namespace pairfold::registration
