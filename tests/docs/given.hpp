// What each page's C++ snippets take for granted. They are compiled, and never linked.
#pragma once

#include <cstdint>

#include <pairfold/beamforming.hpp>
#include <pairfold/dislocation.hpp>
#include <pairfold/kernel_sums.hpp>
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/mpi.hpp>
#include <pairfold/orbits.hpp>
#include <pairfold/registration.hpp>
#include <pairfold/runtime.hpp>

namespace manual {

using Kokkos::View;
using pairfold::Complex;
using pairfold::Vec;
using pairfold::Weighted;
using Column = View<double*>;
using Table = View<double**>;
extern Kokkos::DefaultExecutionSpace space;

namespace readme_page {
extern View<float*[3]> targets, points;
extern View<float*> weights, out;
}  // namespace readme_page

namespace engine_page {
extern View<float*[3]> x, y;
extern View<float*> w, out;
extern View<float**> many_w, many_out;
extern Table targets, sources, distances;
extern Column weights, sums;
extern View<pairfold::Index**> indices;
extern std::uint64_t seed;
extern double low, high, mean, deviation;
}  // namespace engine_page

namespace formulas_page {
extern Table X, Y, B, sums;
extern Column s;
}  // namespace formulas_page

namespace far_field_page {
extern View<double* [3]> points;
extern Column charges, potential;
}  // namespace far_field_page

namespace kramers_kronig_page {
extern Column wavelengths, absorbance, k, n, uncertainty;
}  // namespace kramers_kronig_page

namespace optical_constants_page {
extern Table image, n, k;
}  // namespace optical_constants_page

namespace registration_page {
extern Table fixed, moving, moved, other_points, other_moved, px;
extern Column weights, p1, pt1;
extern double sigma2;
}  // namespace registration_page

namespace orbits_page {
extern Table start, end;
extern View<pairfold::Outcome*> outcomes;
extern Column length;
extern int n;
}  // namespace orbits_page

namespace satellites_page {
using namespace orbits_page;
extern pairfold::Gravity earth;
extern View<double***> transitions, covariances;
std::vector<double> moon_position(double t);
}  // namespace satellites_page

namespace dislocations_page {
extern Table points, segments, virtual_segments, stress, forces;
extern pairfold::UniformStress applied;
}  // namespace dislocations_page

namespace doppler_page {
extern View<Complex<float>**> ensemble;
extern View<float*> velocity, power;
}  // namespace doppler_page

namespace beamforming_page {
extern View<std::int16_t***> rf;
extern View<Complex<double>*> image;
extern View<Complex<double>**> spectra, frame;
extern View<Complex<double>***> product;
extern Table pixels, delays, weights;
extern Column levels, frequencies;
extern pairfold::CompressionOptions options;
extern double t0, start, step;
extern int K;
}  // namespace beamforming_page

namespace conventions_page {
extern Table points, segments, stress;
extern pairfold::ElasticMedium medium;
extern int steps;
}  // namespace conventions_page

namespace mpi_page {
using namespace conventions_page;
extern pairfold::MpiCommunicator ranks;
void read_my_files();
}  // namespace mpi_page

}  // namespace manual
