// Orbit problems in km and s, and Chebyshev-Picard iteration as the textbook writes it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <pairfold/reference/matrix.hpp>

namespace pairfold::reference {

inline constexpr double earth_mu = 398600.4415;
inline constexpr double earth_radius = 6378.1363;
inline constexpr double earth_j2 = 1.08262617385222e-3;
inline constexpr double earth_rate = 7.292115e-5;

/// States within 2 km and 2 m/s of one low orbit, whose period is 5,829 s.
Matrix<double> low_orbits(int count);

/// Fully normalised coefficients, with (n, m) at n (n + 1) / 2 + m.
struct Harmonics {
  std::vector<double> c;
  std::vector<double> s;
};

/// The Earth's J2, and random terms of the size 1e-5 / n^2 that Kaula's rule gives.
Harmonics earthlike_harmonics(int degree, std::uint64_t seed);

/// The larger of |dx| / |x| and |dv| / |v|, in the worst row. Infinite for a NaN.
double state_error(const Matrix<double>& actual, const Matrix<double>& expected);

/// On the nodes tau_j = cos(j pi / degree), so that node 0 is a segment's end.
struct PicardMatrices {
  Matrix<double> fit;        ///< from values to Chebyshev coefficients
  Matrix<double> integrate;  ///< from values to those of their integral from -1
  std::vector<double> nodes;
};
PicardMatrices picard_matrices(int degree);

struct PlainOrbit {
  std::array<double, 6> end{};
  int sweeps = 0;
};

/// Equal segments under the Earth's J2 gravity, each swept from a straight line until two
/// successive changes of the velocity are under the limit.
PlainOrbit plain_picard(const PicardMatrices& matrices, std::array<double, 6> start, double span,
                        int segments, double limit);

}  // namespace pairfold::reference
