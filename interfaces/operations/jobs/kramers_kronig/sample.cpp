#include "sample.hpp"

#include <pairfold/io/spectrum.hpp>
#include <pairfold/io/text.hpp>

#include <complex>

namespace pairfold::operations {
namespace {

[[noreturn]] void refuse_thickness_alone(const Request& request) {
  const Language language = request.language();
  const char* const without = language == Language::command  ? "--no-reflection"
                              : language == Language::python ? "reflection=False"
                                                             : "reflection false";
  request.refuse("thickness",
                 "does not say what the sample reflects; give `substrate` with its index, a file "
                 "or a crystal's name, `substrate` none for a free-standing film, or " +
                     std::string(without) + " for a solution against its solvent");
}

std::vector<std::complex<double>> given_index(Request& request, const char* name,
                                              std::size_t count) {
  const Array& given = request.array(name);
  if (given.on_device() || given.size() != static_cast<std::int64_t>(count)) {
    request.refuse(name, "must be one number, or one for each x, in host memory");
  }
  std::vector<std::complex<double>> index(count);
  if (is_complex(given.type)) {
    const Array values = converted(given, Type::complex128);
    std::copy_n(static_cast<const std::complex<double>*>(values.data), count, index.begin());
  } else {
    const std::vector<double> values = doubles_of(given);
    std::copy(values.begin(), values.end(), index.begin());
  }
  return index;
}

}  // namespace

bool needs_inversion(Request& request, io::Quantity quantity) {
  const OpticalSampleOptions given = optical_sample_table().read(request);
  if (given.has_substrate && given.reflection == false) {
    request.refuse("substrate", "has no effect where the reflection is left out");
  }
  if (given.has_substrate || given.has_crystal) return true;
  if (given.has_thickness && given.reflection != false) refuse_thickness_alone(request);
  if (given.has_thickness && !given.thickness)
    request.refuse("thickness", "can be fitted only with `substrate`");
  const bool is_mirror = quantity == io::Quantity::reflectance;
  if (is_mirror && (given.angle || request.has("anchor"))) return true;
  for (const char* name :
       {"angle", "polarisation", "anchor_k", "step_tolerance", "max_iterations"}) {
    if (!request.has(name)) continue;
    request.refuse(name, is_mirror ? "has an effect on a reflectance only with `angle` or `anchor`"
                                   : "has no effect on " + io::name_of(quantity));
  }
  return false;
}

Inversion::Inversion(Request& request, SpectralPlan& plan, Attenuation kind, const Axis& rows)
    : request_(request), plan_(plan), kind_(kind) {
  const OpticalSampleOptions given = optical_sample_table().read(request);
  const TransformOptions transform = transform_table().read(request);
  options_ = static_cast<const InversionOptions&>(given);
  options_.anchor = transform.anchor;
  options_.low_tail = transform.low_tail;
  options_.high_tail = transform.high_tail;
  options_.allow_gain = transform.allow_gain;
  uncertainty_ = transform.uncertainty;
  if (request.has("at_infinity")) options_.at_infinity = transform.at_infinity;

  if (given.has_thickness) {
    if (!given.has_substrate) request.refuse("thickness", "needs `substrate`, which may be none");
    plan.require_unit_for(request, "thickness");
    FilmSample film = static_cast<const FilmSample&>(given);
    film.substrate = medium("substrate", rows);
    sample_ = film;
  } else if (given.has_crystal) {
    sample_ = AtrSample{medium("crystal", rows), given.angle.value_or(AtrSample{}.angle),
                        given.s_share, given.bounces};
  } else {
    if (kind != Attenuation::reflectance)
      request.fail("give `thickness` and `substrate`, or `crystal`");
    if (options_.at_infinity)
      request.refuse("at_infinity", "has no effect on a reflectance; give `anchor`");
    if (request.has("anchor_k") && !options_.anchor) request.refuse("anchor_k", "needs `anchor`");
    sample_ = BulkSample{given.angle.value_or(0), given.s_share};
  }
  if (is_bulk() || options_.anchor || options_.at_infinity) return;
  request.fail(
      "what a sample reflects depends on its n, which no spectrum of it fixes; give `anchor`, "
      "or `at_infinity` with its n in the visible");
}

OpticalMedium Inversion::medium(const char* name, const Axis& rows) const {
  const bool is_crystal = std::string_view(name) == "crystal";
  std::vector<std::complex<double>> index;
  if (request_.has_text(name)) {
    const std::string& text = request_.text(name);
    const std::string word = io::lower_case(text);
    if (word == "none" && !is_crystal) return 1.0;
    plan_.require_unit_for(request_, name);
    const std::array crystals{"diamond", "ge", "znse", "si"};
    const auto* const found = std::find(crystals.begin(), crystals.end(), word);
    if (found != crystals.end()) return static_cast<Crystal>(found - crystals.begin());
    if (std::error_code error; !std::filesystem::exists(text, error)) {
      request_.refuse(name, "is " + io::in_quotes(text) + " but must be a number, a file, " +
                                (is_crystal ? "" : "none, ") + "diamond, ge, znse or si");
    }
    index = io::read_index(text, plan_.axis, plan_.unit);
  } else if (request_.array(name).size() == 1) {
    const double n = request_.number(name);
    if (n >= 1 && std::isfinite(n)) return n;
    request_.refuse(name, "is " + io::format_number(n) + " but must be an index of at least 1");
  } else if (rows.reordered()) {
    const auto in_rows = given_index(request_, name, rows.point_of_row.size());
    for (const std::size_t row : rows.row_of_point) index.push_back(in_rows[row]);
  } else {
    index = given_index(request_, name, plan_.axis.size());
  }
  std::vector<double> n;
  std::vector<double> k;
  for (const std::complex<double> value : index) {
    n.push_back(value.real());
    k.push_back(value.imag());
  }
  if (is_crystal) return TabulatedIndex{request_.arena().upload(n)};
  return TabulatedIndex{request_.arena().upload(n), request_.arena().upload(k)};
}

void Inversion::present(const InversionReport& report) const {
  const std::vector<InversionOutcome>& spectra = report.spectra;
  request_.set("converged", member_array(spectra, &InversionOutcome::converged));
  request_.set("iterations", member_array(spectra, &InversionOutcome::iterations));
  const auto* const film = std::get_if<FilmSample>(&sample_);
  if (film != nullptr && !film->thickness && !spectra.empty()) {
    request_.set("thickness", member_array(spectra, &InversionOutcome::thickness));
    const auto [least, most] = std::minmax_element(
        spectra.begin(), spectra.end(), [](auto& a, auto& b) { return a.thickness < b.thickness; });
    const auto um = [](auto outcome) { return io::format_number(1e6 * outcome->thickness, 5); };
    request_.note("the fitted thickness is " + um(least) +
                  (least == most ? "" : " to " + um(most)) + " um");
  }
  request_.note("the integral", plan_.tolerance, report);
  SpectralPlan::judge(request_, report.verdict, static_cast<std::int64_t>(spectra.size()));
}

}  // namespace pairfold::operations
