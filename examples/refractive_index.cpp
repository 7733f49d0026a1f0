// The refractive index of a film from its absorbance, measured at even steps in wavelength.
#include <pairfold/kramers_kronig.hpp>
#include <pairfold/runtime.hpp>

#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

// n + i k of a made-up polymer with one band, at 1730 per cm.
std::complex<double> polymer(double micrometres) {
  const double x = 1e4 / micrometres;
  return std::sqrt(2.2 + 4e4 / std::complex(1730 * 1730 - x * x, -30 * x));
}

int main() {
  const pairfold::Runtime runtime;
  constexpr int count = 3501;
  constexpr double thickness = 2;  // um
  const pairfold::UniformGrid wavelengths{2.5, 0.002, count};
  const auto wavelength = [&](int i) { return wavelengths.start + i * wavelengths.step; };
  std::vector<double> absorbance(count);
  for (int i = 0; i < count; ++i) {
    absorbance[i] =
        4 * M_PI * polymer(wavelength(i)).imag() * thickness / wavelength(i) / std::log(10);
  }

  pairfold::KramersKronigPlan plan(Kokkos::DefaultHostExecutionSpace{}, wavelengths,
                                   {pairfold::AxisUnit::um});
  std::vector<double> k(count);
  std::vector<double> n(count);
  std::vector<double> uncertainty(count);
  plan.extinction(pairfold::Attenuation::absorbance, {absorbance.data(), count}, thickness * 1e-6,
                  {k.data(), count});
  pairfold::KramersKronigOptions options;
  options.anchor = {0.589, polymer(0.589).real()};  // from a refractometer
  plan.real_part({k.data(), count}, {n.data(), count}, {uncertainty.data(), count}, options);

  bool right = true;
  for (int i = 1540; i <= 1740; i += 40) {
    const double exact = polymer(wavelength(i)).real();
    std::printf("%.2f um: k = %.4f, n = %.4f +- %.0e (exactly %.4f)\n", wavelength(i), k[i], n[i],
                uncertainty[i], exact);
    right = right && std::abs(n[i] - exact) < 3e-4;
  }
  return right ? 0 : 1;
}
