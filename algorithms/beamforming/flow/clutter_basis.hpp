// The courses in time that a clutter filter takes off, found on the host.
#pragma once

#include <complex>
#include <vector>

namespace pairfold::bf {

/// A value for each frame.
using Course = std::vector<std::complex<double>>;

/// Orthonormal, of the degrees from 0 up.
std::vector<Course> polynomial_basis(int frames, int count);

/// The eigenvectors of a Hermitian matrix's largest eigenvalues. It is given by its rows.
std::vector<Course> leading_eigenvectors(std::vector<Course> matrix, int count);

}  // namespace pairfold::bf
