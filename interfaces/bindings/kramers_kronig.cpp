// Spectra are rows here. The scripts reshape a single one.
#include <pairfold/kramers_kronig.hpp>

#include "operations.hpp"

namespace pairfold::bindings {
namespace {

struct SpectralPlan {
  KramersKronigPlan plan;
  std::int64_t outputs;
};

Span<const double, 1> on_host(const std::vector<double>& values) {
  return {values.data(), {static_cast<std::int64_t>(values.size())}};
}

void make_spectral_plan(Request& request) {
  KramersKronigSettings settings;
  request.read("unit", settings.unit,
               {{"per_cm", AxisUnit::per_cm},
                {"um", AxisUnit::um},
                {"nm", AxisUnit::nm},
                {"eV", AxisUnit::eV},
                {"THz", AxisUnit::THz}});
  request.read(
      "rule", settings.rule,
      {{"linear", KramersKronigRule::linear}, {"corrected", KramersKronigRule::corrected}});
  request.read("allow_fft", settings.allow_fft);
  request.read("tolerance", settings.tolerance);
  const std::vector<double> x = request.numbers("x");
  std::vector<double> points;
  request.read("output_points", points);
  if (request.has("output_points") && points.empty()) request.refuse("output_points", "is empty");
  settings.output_points = on_host(points);
  request.keep(SpectralPlan{{Device{}, on_host(x), settings},
                            static_cast<std::int64_t>(points.empty() ? x.size() : points.size())});
}

Tail tail_in(Request& request, const std::string& name) {
  if (!request.has(name)) return {};
  if (!request.has_text(name)) return Tail::power(request.number(name));
  return request.choice<Tail>(name, {{"automatic", {}}, {"taper", Tail::taper()}});
}

/// `transform(plan, input, output, uncertainty, options)` calls one of the plan's three transforms.
template <class Transform>
void transform_spectra(Request& request, const char* name, const Transform& transform) {
  KramersKronigOptions options;
  request.read("at_infinity", options.at_infinity);
  if (request.has("anchor")) {
    const std::vector<double> anchor = request.numbers("anchor", 2);
    options.anchor = Anchor{anchor[0], anchor[1]};
  }
  options.low_tail = tail_in(request, "low_tail");
  options.high_tail = tail_in(request, "high_tail");
  bool uncertain = false;
  request.read("uncertainty", uncertain);
  SpectralPlan& kept = request.plan<SpectralPlan>();
  request.in_precision_of({name}, [&](auto real) {
    using Real = decltype(real);
    const auto input = request.input<Real, 2>(name);
    const auto output = request.output<Real>("values", input.extent(0), kept.outputs);
    const auto uncertainty =
        uncertain ? request.output<Real>("uncertainty", input.extent(0), kept.outputs)
                  : Span<Real, 2>{};
    transform(kept.plan, input, output, uncertainty, request.ready(options));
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
    plan.refractive_index(reflectance, phase, n, k, request.ready());
  });
}

void extinction_of_film(Request& request) {
  const auto kind = request.choice<Attenuation>(
      "kind",
      {{"absorbance", Attenuation::absorbance}, {"transmittance", Attenuation::transmittance}});
  const double thickness = request.number("thickness");
  KramersKronigPlan& plan = request.plan<SpectralPlan>().plan;
  request.in_precision_of({"measured"}, [&](auto real) {
    using Real = decltype(real);
    const auto measured = request.input<Real, 2>("measured");
    plan.extinction(kind, measured, thickness,
                    request.output<Real>("k", measured.extent(0), measured.extent(1)),
                    request.ready());
  });
}

}  // namespace

Operations kramers_kronig_operations() {
  return {{"KramersKronigPlan", make_spectral_plan},
          {"KramersKronigPlan/real_part",
           [](Request& r) {
             transform_spectra(r, "imaginary",
                               [](auto& plan, const auto&... all) { plan.real_part(all...); });
           }},
          {"KramersKronigPlan/imaginary_part",
           [](Request& r) {
             transform_spectra(r, "real",
                               [](auto& plan, const auto&... all) { plan.imaginary_part(all...); });
           }},
          {"KramersKronigPlan/phase",
           [](Request& r) {
             transform_spectra(r, "reflectance",
                               [](auto& plan, const auto&... all) { plan.phase(all...); });
           }},
          {"KramersKronigPlan/refractive_index", index_from_reflectance},
          {"KramersKronigPlan/extinction", extinction_of_film}};
}

}  // namespace pairfold::bindings
