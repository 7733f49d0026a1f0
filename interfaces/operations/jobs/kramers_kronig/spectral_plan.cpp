// A Kramers-Kronig plan and its methods. Spectra are rows here; the scripts reshape a single one.
#include "spectral_plan.hpp"

#include "operations/operations.hpp"
#include "sample.hpp"
#include "spectrum_axis.hpp"

namespace pairfold::operations {
namespace {

Span<const double, 1> on_host(const std::vector<double>& values) {
  return {values.data(), {static_cast<std::int64_t>(values.size())}};
}

KramersKronigPlan plan_for(const Request& request, const std::vector<double>& x,
                           AxisSettings& settings, const io::Unit& unit) {
  if (request.has("output_points") && settings.points.empty()) {
    request.refuse("output_points", "is empty");
  }
  check_points(request, "output_points", settings.points, unit);
  settings.unit = unit.base;
  if (unit.size > 0) settings.unit_size = unit.size;
  settings.output_points = on_host(settings.points);
  return {request.space(), on_host(x), settings};
}

void make_spectral_plan(Request& request) {
  const AxisSettings settings = axis_table().read(request);
  const io::Unit unit = required_unit(request, settings.axis_unit);
  request.keep(SpectralPlan(request, request.numbers("x"), settings, unit));
}

void transform_spectra(Request& request, Part part, const char* name) {
  const TransformOptions options = options_for(request, part);
  SpectralPlan& kept = request.plan<SpectralPlan>();
  request.in_precision_of({name}, [&](auto real) {
    using Real = decltype(real);
    const auto input = request.input<Real, 2>(name);
    const auto output = request.output<Real>("values", input.extent(0), kept.outputs);
    const auto uncertainty =
        options.uncertainty ? request.output<Real>("uncertainty", input.extent(0), kept.outputs)
                            : Span<Real, 2>{};
    kept.integrate(request, part, input, output, uncertainty, options);
    request.require_finite("the result");
  });
}

void index_from_reflectance(Request& request) {
  request.in_precision_of({"reflectance", "phase"}, [&](auto real) {
    using Real = decltype(real);
    const auto reflectance = request.input<Real, 2>("reflectance");
    const auto phase = request.input<Real, 2>("phase");
    const auto [count, points] = reflectance.extents();
    const auto n = request.output<Real>("n", count, points);
    const auto k = request.output<Real>("k", count, points);
    KramersKronigPlan& plan = request.plan<SpectralPlan>().plan;
    SpectralPlan::judge(request, plan.refractive_index(reflectance, phase, n, k, request.ready()),
                        count);
  });
}

void extinction_of_film(Request& request) {
  const std::string& kind = request.text("kind");
  if (kind != "absorbance" && kind != "transmittance") {
    request.refuse("kind", "is \"" + kind + "\" but must be absorbance or transmittance");
  }
  SpectralPlan& kept = request.plan<SpectralPlan>();
  kept.require_unit_for(request, "thickness");
  const double thickness = request.number("thickness");
  request.in_precision_of({"measured"}, [&](auto real) {
    using Real = decltype(real);
    const auto measured = request.input<Real, 2>("measured");
    Verdict verdict = kept.plan.extinction(
        kind == "absorbance" ? Attenuation::absorbance : Attenuation::transmittance, measured,
        thickness, request.output<Real>("k", measured.extent(0), measured.extent(1)),
        request.ready());
    SpectralPlan::judge(request, std::move(verdict), measured.extent(0));
  });
}

void invert_spectra(Request& request) {
  const std::string& word = request.text("kind");
  const std::vector<std::string> kinds{"absorbance", "transmittance", "reflectance"};
  const auto found = std::find(kinds.begin(), kinds.end(), word);
  if (found == kinds.end()) {
    request.refuse("kind",
                   "is \"" + word + "\" but must be absorbance, transmittance or reflectance");
  }
  SpectralPlan& kept = request.plan<SpectralPlan>();
  const Inversion inversion(request, kept, static_cast<Attenuation>(found - kinds.begin()));
  request.in_precision_of({"measured"}, [&](auto real) {
    using Real = decltype(real);
    const auto measured = request.input<Real, 2>("measured");
    inversion.run<Real>(measured, [&](const char* name) {
      return request.output<Real>(name, measured.extent(0), measured.extent(1));
    });
  });
}

}  // namespace

io::Unit required_unit(const Request& request, const std::optional<io::Unit>& unit) {
  if (unit) return *unit;
  request.refuse("x",
                 "has no unit, and a wavelength taken for a frequency would mirror the result; "
                 "give `unit`, such as cm-1, um, nm, eV or THz");
}

TransformOptions options_for(Request& request, Part part) {
  TransformOptions options = transform_table().read(request);
  if (part == Part::real) return options;
  if (options.anchor) request.refuse("anchor", "has an effect only where n or eps1 is the result");
  if (!request.has("at_infinity")) return options;
  if (part == Part::phase) request.refuse("at_infinity", "has no effect on a reflectance");
  const auto is_constant = [](Tail tail) {
    return tail.shape != Tail::Shape::taper && tail.exponent == 0;
  };
  if (is_constant(options.low_tail) && is_constant(options.high_tail)) {
    request.refuse("at_infinity",
                   "has no effect on k unless a tail decays to it, as with a `high_tail` of -2");
  }
  return options;
}

SpectralPlan::SpectralPlan(const Request& request, const std::vector<double>& x,
                           AxisSettings settings, const io::Unit& axis_unit)
    : plan(plan_for(request, x, settings, axis_unit)),
      axis(x),
      unit(axis_unit),
      outputs(
          static_cast<std::int64_t>(settings.points.empty() ? x.size() : settings.points.size())),
      tolerance(settings.tolerance) {}

void SpectralPlan::require_unit_for(const Request& request, const char* option) const {
  if (unit.size == 0) request.refuse(option, "needs the unit of x; give `unit`");
}

void SpectralPlan::judge(Request& request, Verdict verdict, std::int64_t spectra) {
  if (spectra > 1) {
    verdict.reason.insert(
        0, "spectrum " + std::to_string(verdict.row + 1) + " of " + std::to_string(spectra) + ": ");
  }
  request.judge(std::move(verdict));
}

Operations spectral_plan_operations() {
  const OptionList precision = precision_table().options();
  const OptionList transform = options_in(transform_table(), precision_table());
  return {{"KramersKronigPlan", {make_spectral_plan, axis_table().options()}},
          {"KramersKronigPlan/real_part",
           {[](Request& r) { transform_spectra(r, Part::real, "imaginary"); }, transform}},
          {"KramersKronigPlan/imaginary_part",
           {[](Request& r) { transform_spectra(r, Part::imaginary, "real"); },
            without(transform, {"anchor"})}},
          {"KramersKronigPlan/phase",
           {[](Request& r) { transform_spectra(r, Part::phase, "reflectance"); },
            without(transform, {"anchor", "at_infinity"})}},
          {"KramersKronigPlan/refractive_index", {index_from_reflectance, precision}},
          {"KramersKronigPlan/invert",
           {invert_spectra,
            without(options_in(optical_sample_table(), transform_table(), precision_table()),
                    {"reflection"})}},
          {"KramersKronigPlan/extinction", {extinction_of_film, precision}}};
}

}  // namespace pairfold::operations
