#include <pairfold/io/paradis.hpp>

#include <pairfold/io/detail/input_file.hpp>
#include <pairfold/io/detail/paradis_words.hpp>

namespace pairfold::io {

ParadisControl read_paradis_control(const std::filesystem::path& path) {
  const std::string text = detail::read_bytes(path);
  detail::ParadisWords words(text, path);
  const detail::ParadisSettings settings(words);
  if (!words.peek().empty()) detail::fail(path, "this is a .data file, not a .ctrl file");

  ParadisControl control{settings.number("shearModulus"), settings.number("pois"),
                         settings.number("rc")};
  if (control.mu && *control.mu <= 0) settings.refuse("shearModulus", "must be above 0");
  if (control.nu && (*control.nu <= -1 || *control.nu > 0.5)) {
    settings.refuse("pois", "must be above -1 and at most 0.5");
  }
  // ParaDiS's own mark for a radius that has not been set.
  if (control.core && *control.core < 0) control.core.reset();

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
