#include <pairfold/io/paradis.hpp>

#include <pairfold/io/input_file.hpp>
#include "paradis_words.hpp"

#include <algorithm>
#include <cmath>

namespace pairfold::io {
namespace {

using detail::ParadisSettings;

constexpr const char* anisotropic = "asks for anisotropic elasticity, but pairfold's is isotropic";

/// The Lamé constants of a stiffness that a file states, and the name that it has there.
struct Stiffness {
  const char* name;
  double lambda;
  double mu;
};

// Files round their constants to a few digits.
bool agree(double a, double b, double scale) { return std::abs(a - b) <= 1e-3 * std::abs(scale); }

// A restart file lists the constants that are not in use as 0, or as -1.
std::optional<Stiffness> stiffness_in(const ParadisSettings& settings) {
  std::optional<Stiffness> stiffness;
  const auto constant = [&](const char* name) {
    const double value = settings.number(name).value_or(0);
    return value == -1 ? 0 : value;
  };
  for (const char* name : {"C11", "C12", "C13", "C33", "C44"}) {
    if (constant(name) == 0 || stiffness) continue;
    stiffness = {name, constant("C12"), constant("C44")};
    const double c11 = constant("C11");
    const auto absent_or = [&](const char* other, double value) {
      return constant(other) == 0 || agree(constant(other), value, c11);
    };
    if (!agree(c11, stiffness->lambda + 2 * stiffness->mu, stiffness->mu) ||
        !absent_or("C13", stiffness->lambda) || !absent_or("C33", c11)) {
      settings.refuse(name, anisotropic);
    }
  }

  constexpr const char* name = "elasticConstantMatrix";
  const std::vector<double> c = settings.numbers(name, 36).value_or(std::vector<double>());
  if (std::all_of(c.begin(), c.end(), [](double value) { return value == 0; })) return stiffness;
  const double lambda = c[1];
  const double mu = c[35];
  for (std::size_t row = 0; row < 6; ++row) {
    for (std::size_t column = 0; column < 6; ++column) {
      const double diagonal = row != column ? 0 : row < 3 ? 2 * mu : mu;
      const double isotropic = diagonal + (row < 3 && column < 3 ? lambda : 0);
      if (!agree(c[6 * row + column], isotropic, mu)) settings.refuse(name, anisotropic);
    }
  }
  return Stiffness{name, lambda, mu};
}

void adopt_stiffness(const ParadisSettings& settings, ParadisControl& control) {
  const std::optional<Stiffness> stiffness = stiffness_in(settings);
  if (!stiffness) return;
  const auto [name, lambda, mu] = *stiffness;
  const double nu = lambda / (2 * (lambda + mu));
  if (!(mu > 0 && nu > -1 && nu <= 0.5)) settings.refuse(name, "belongs to no stable material");
  if (!agree(control.mu.value_or(mu), mu, mu) || !agree(control.nu.value_or(nu), nu, 1)) {
    settings.refuse(name, "does not agree with shearModulus and pois");
  }
  control.mu = control.mu.value_or(mu);
  control.nu = control.nu.value_or(nu);
}

// useLabFrame needs no care: the nodes, the Burgers vectors and the load are all in that frame, and
// an isotropic solid is the same in any.
void refuse_other_physics(const ParadisSettings& settings, const ParadisControl& control) {
  const auto is_on = [&](const char* name) { return settings.number(name).value_or(0) != 0; };
  if (is_on("fmEnableAnisotropy")) settings.refuse("fmEnableAnisotropy", anisotropic);
  constexpr const char* inclusions = "asks for inclusions, whose stress pairfold does not add";
  if (is_on("enableInclusions")) settings.refuse("enableInclusions", inclusions);
  if (settings.has_text("inclusionFile") && settings.number("enableInclusions") != 0.0) {
    settings.refuse("inclusionFile", inclusions);
  }
  if (settings.has_text("ecFile") && !(control.mu && control.nu)) {
    settings.refuse("ecFile", "keeps the elastic constants elsewhere; add shearModulus and pois");
  }
}

}  // namespace

ParadisControl read_paradis_control(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  detail::ParadisWords words(text, path);
  const ParadisSettings settings(words);
  if (!words.peek().empty()) fail(path, "this is a .data file, not a .ctrl file");

  ParadisControl control{settings.number("shearModulus"), settings.number("pois"),
                         settings.number("rc")};
  adopt_stiffness(settings, control);
  refuse_other_physics(settings, control);
  if (control.mu && *control.mu <= 0) settings.refuse("shearModulus", "must be above 0");
  if (control.nu && (*control.nu <= -1 || *control.nu > 0.5)) {
    settings.refuse("pois", "must be above -1 and at most 0.5");
  }
  // ParaDiS's own mark for a radius that has not been set.
  if (control.core && *control.core < 0) control.core.reset();
  if (settings.number("Ecore").value_or(-1) >= 0) control.core_energy = settings.number("Ecore");

  if (const auto given = settings.numbers("appliedStress", 6)) {
    const std::vector<double>& s = *given;  // xx, yy, zz, yz, xz, xy
    control.applied_stress = {s[0], s[1], s[2], s[5], s[3], s[4]};
  }
  control.periodic = {settings.number("xBoundType").value_or(0) == 0,
                      settings.number("yBoundType").value_or(0) == 0,
                      settings.number("zBoundType").value_or(0) == 0};
  return control;
}

}  // namespace pairfold::io
