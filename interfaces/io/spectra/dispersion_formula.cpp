#include "spectrum_formats.hpp"

#include <cmath>

namespace pairfold::io::detail {

double dispersion_formula(int number, std::vector<double> coefficients, double um) {
  constexpr std::size_t most = 17;
  if (coefficients.size() > most) return NAN;
  coefficients.resize(most);
  const std::vector<double>& c = coefficients;
  const double square = um * um;
  // An absent term has a factor of 0, and may have a pole anywhere.
  const auto term = [](double factor, double shape) { return factor == 0 ? 0 : factor * shape; };
  const auto sum_from = [&](std::size_t first, auto shape) {
    double sum = c[0];
    for (std::size_t i = first; i < most; i += 2) sum += term(c[i], shape(c[i + 1]));
    return sum;
  };
  const auto power = [=](double exponent) { return std::pow(um, exponent); };
  const auto resonance = [&](std::size_t i) {
    return term(c[i], power(c[i + 1]) / (square - std::pow(c[i + 2], c[i + 3])));
  };
  switch (number) {
    case 1:  // Sellmeier
      return std::sqrt(1 + sum_from(1, [=](double at) { return square / (square - at * at); }));
    case 2:  // The same, with its wavelengths squared
      return std::sqrt(1 + sum_from(1, [=](double at) { return square / (square - at); }));
    case 3:
      return std::sqrt(sum_from(1, power));
    case 4:
      return std::sqrt(sum_from(9, power) + resonance(1) + resonance(5));
    case 5:  // Cauchy
      return sum_from(1, power);
    case 6:  // Gases
      return 1 + sum_from(1, [=](double at) { return 1 / (at - 1 / square); });
    case 7: {  // Herzberger
      const double pole = 1 / (square - 0.028);
      return c[0] + pole * (c[1] + pole * c[2]) + square * (c[3] + square * (c[4] + square * c[5]));
    }
    case 8: {  // Lorentz and Lorenz
      const double ratio = c[0] + term(c[1], square / (square - c[2])) + c[3] * square;
      return std::sqrt((1 + 2 * ratio) / (1 - ratio));
    }
    case 9: {
      const double shift = um - c[4];
      return std::sqrt(c[0] + term(c[1], 1 / (square - c[2])) +
                       term(c[3], shift / (shift * shift + c[5])));
    }
    default:
      return NAN;
  }
}

}  // namespace pairfold::io::detail
