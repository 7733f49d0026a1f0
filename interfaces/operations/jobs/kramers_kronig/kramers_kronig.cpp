// Optical constants from a spectrum in one step. Spectra are columns here, as in a file.
#include <pairfold/io/spectrum.hpp>

#include "operations/operations.hpp"
#include "operations/records.hpp"
#include "sample.hpp"
#include "spectrum_values.hpp"

namespace pairfold::operations {
namespace {

using io::Quantity;

/// What a spectrum's file says of it.
struct Stated {
  std::optional<io::Unit> unit;
  std::optional<Quantity> quantity;
  std::optional<Anchor> anchor;
};

Stated stated_in(Request& request) {
  Stated stated;
  if (!request.has("stated")) return stated;
  Arguments& given = request.record("stated");
  if (given.has("unit")) stated.unit = unit_in(given, "unit");
  const bool other = given.has("quantity") && given.text("quantity") == "other";
  stated.quantity = other ? Quantity::other : measurement_table().read(given).quantity;
  stated.anchor = transform_table().read(given).anchor;
  return stated;
}

io::Unit choose_unit(Request& request, const AxisSettings& settings, const Stated& stated) {
  io::Unit unit = required_unit(request, settings.axis_unit ? settings.axis_unit : stated.unit);
  if (!stated.unit || stated.unit->name == unit.name) return unit;
  const bool same_kind = is_wavelength(stated.unit->base) == is_wavelength(unit.base);
  if (same_kind && unit.size == 0) return *stated.unit;
  if (stated.unit->size > 0 || !same_kind) {
    request.judge(Verdict::uncertain("x is read in " + unit.name + ", though the file says " +
                                     stated.unit->name));
  }
  return unit;
}

bool is_attenuation(Quantity quantity) {
  return quantity == Quantity::absorbance || quantity == Quantity::transmittance;
}

/// Gives `atr` for such a spectrum that does not say how it is measured.
Quantity choose_quantity(const Request& request, const Measurement& measurement,
                         const Stated& stated) {
  const bool on_crystal = request.has("crystal");
  const bool says_atr = measurement.quantity == Quantity::atr;
  if (says_atr && !on_crystal) request.fail("an ATR spectrum needs its `crystal`");
  const std::optional<Quantity> known =
      measurement.quantity && !says_atr ? measurement.quantity : stated.quantity;
  if (known == Quantity::other) {
    request.refuse("values",
                   "has labels that name none of k, n, eps2, eps1, absorbance, "
                   "transmittance and reflectance, or several; say which it is with `quantity`");
  }
  if (on_crystal) {
    if (!known || *known >= Quantity::absorbance) return known.value_or(Quantity::atr);
    request.fail("the values are " + io::name_of(*known) + ", which takes no `crystal`");
  }
  const bool has_thickness = request.has("thickness");
  if (!known && has_thickness) {
    request.refuse("values",
                   "does not say what it holds; give `quantity` absorbance or "
                   "`quantity` transmittance");
  }
  const Quantity quantity = known.value_or(Quantity::k);
  if (is_attenuation(quantity) != has_thickness) {
    request.fail("the values are " + io::name_of(quantity) +
                 (has_thickness ? ", which takes no `thickness`"
                                : "; give `thickness`, the film's, or `crystal` for ATR"));
  }
  return quantity;
}

Part part_from(Quantity quantity) {
  if (quantity == Quantity::reflectance) return Part::phase;
  return quantity == Quantity::n || quantity == Quantity::eps1 ? Part::imaginary : Part::real;
}

/// Takes out the rounding of an even axis where that is needed, and refuses a sum of hours.
void settle_axis(Request& request, Axis& axis, const AxisSettings& settings, const io::Unit& unit,
                 std::int64_t spectra, bool in_float, bool iterates) {
  constexpr std::size_t most_points_as_printed = 50'000;  // past which a direct sum takes seconds
  constexpr double most_pairs = 1e12;                     // a quarter of an hour on two cores
  const std::size_t points = axis.x.size();
  if (points == 0) return;
  if (points == 1) request.refuse_row("x", 0, "a spectrum needs at least 2 rows with different x");
  const bool corrected = settings.rule == KramersKronigRule::corrected;
  const bool own_points = settings.points.empty();
  const bool is_long = iterates || points > most_points_as_printed;
  if (corrected || (own_points && settings.allow_fft && is_long)) {
    std::optional<std::vector<double>> even = even_axis(axis, unit);
    if (corrected && !even) refuse_uneven(request, axis, unit);
    const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
    if (even && !corrected && !std::equal(even->begin(), even->end(), axis.x.begin(), same)) {
      request.note("x is taken as evenly spaced, which it is but for rounding");
    }
    if (even) axis.x = std::move(*even);
    if (even && settings.allow_fft) return;
  }
  const double transforms = iterates ? 30 : 1;
  const double pairs = transforms * static_cast<double>(spectra) * static_cast<double>(points) *
                       static_cast<double>(own_points ? points : settings.points.size());
  if (pairs <= most_pairs || settings.tolerance >= (in_float ? 1e-5 : 1e-12)) return;
  if (points <= most_points_as_printed && own_points && even_axis(axis, unit)) return;
  request.fail("the direct sum over " + io::format_number(pairs, 3) +
               " pairs of points is over the limit of " + io::format_number(most_pairs) +
               "; give a `tolerance` such as 1e-8, even steps in frequency, or fewer points");
}

Array transposed(Array array) {
  std::reverse(array.extents.begin(), array.extents.end());
  std::reverse(array.strides.begin(), array.strides.end());
  return array;
}

/// Gives each of the caller's rows the result at its point.
Array in_given_rows(const Array& at_points, const Axis& axis) {
  const std::vector<double> values = doubles_of(at_points);
  const std::int64_t columns = at_points.extents[1];
  std::vector<double> rows;
  for (const std::size_t point : axis.point_of_row) {
    const double* first = values.data() + point * columns;
    rows.insert(rows.end(), first, first + columns);
  }
  return converted(rows_of(std::move(rows), columns), at_points.type);
}

class Spectrum {
 public:
  /// `values` is the argument `name`, with a column for each spectrum.
  Spectrum(Request& request, const char* name, Array values, const Measurement& measurement,
           const Stated& stated)
      : request_(request),
        name_(name),
        values_(std::move(values)),
        settings_(axis_table().read(request)),
        unit_(choose_unit(request, settings_, stated)),
        quantity_(choose_quantity(request, measurement, stated)),
        iterates_(needs_inversion(request, quantity_)),
        options_(iterates_ ? TransformOptions{} : options_for(request, part_from(quantity_))) {
    const bool is_free = !options_.anchor && !request.has("at_infinity");
    if (is_free && stated.quantity.value_or(Quantity::k) == quantity_)
      options_.anchor = stated.anchor;
    std::vector<double> x = request.numbers("x");
    if (static_cast<std::int64_t>(x.size()) != values_.extents[0]) {
      request.refuse(name, "has " + std::to_string(values_.extents[0]) +
                               " values in each spectrum, but x has " + std::to_string(x.size()));
    }
    check_points(request, "x", x, unit_);
    axis_ = axis_of(std::move(x));
  }

  /// With `whole`, the results include the part that was given.
  template <class Real>
  void transform(bool whole) {
    const std::int64_t spectra = values_.extents[1];
    if (whole || axis_.reordered()) clean();
    settle_axis(request_, axis_, settings_, unit_, spectra, sizeof(Real) == 4, iterates_);
    SpectralPlan plan(request_, axis_.x, settings_, unit_);
    iterates_ ? invert<Real>(plan) : integrate<Real>(plan, whole);
    request_.set("axis_label", io::axis_label(unit_));
    if (!settings_.points.empty() || !axis_.reordered()) return;
    for (const char* name : names_)
      request_.set(name, in_given_rows(request_.fetched(name), axis_));
  }

 private:
  template <class Real>
  Span<Real, 2> result_on(const SpectralPlan& plan, const char* name) {
    names_.push_back(name);
    return request_.output<Real>(name, plan.outputs, values_.extents[1]).transposed();
  }

  template <class Real>
  void invert(SpectralPlan& plan) {
    if (!settings_.points.empty()) {
      request_.refuse(
          "output_points",
          "cannot be given for a film, ATR, or a reflectance with an `angle` or an `anchor`");
    }
    const Attenuation kind = quantity_ == Quantity::absorbance      ? Attenuation::absorbance
                             : quantity_ == Quantity::transmittance ? Attenuation::transmittance
                                                                    : Attenuation::reflectance;
    const Inversion inversion(request_, plan, kind, axis_);
    inversion.run<Real>(request_.input<Real, 2>(name_, values_).transposed(),
                        [&](const char* name) { return result_on<Real>(plan, name); });
    request_.set("sought", inversion.is_bulk() ? "phase" : "n");
  }

  template <class Real>
  void integrate(SpectralPlan& plan, bool whole) {
    const std::int64_t spectra = values_.extents[1];
    const auto points = static_cast<std::int64_t>(axis_.x.size());
    const bool own_points = settings_.points.empty();
    const auto result = [&](const char* name) { return result_on<Real>(plan, name); };
    const auto given_back = [&](const char* name) {
      names_.push_back(name);
      request_.set(name, values_);
    };

    Span<const Real, 2> input = request_.input<Real, 2>(name_, values_).transposed();
    if (is_attenuation(quantity_)) {
      const auto k = own_points ? result("k") : request_.arena().take<Real>(spectra, points);
      const bool absorbance = quantity_ == Quantity::absorbance;
      plan.require_unit_for(request_, "thickness");
      const double thickness = request_.number("thickness");
      const Attenuation kind = absorbance ? Attenuation::absorbance : Attenuation::transmittance;
      SpectralPlan::judge(
          request_, plan.plan.extinction(kind, input, thickness, k, request_.ready()), spectra);
      input = k;
    }
    const Part part = part_from(quantity_);
    const bool permittivity = quantity_ == Quantity::eps1 || quantity_ == Quantity::eps2;
    const char* const real = permittivity ? "eps1" : "n";
    const char* const imaginary = permittivity ? "eps2" : "k";
    const char* const sought = part == Part::phase  ? "phase"
                               : part == Part::real ? real
                                                    : imaginary;
    const auto output = result(sought);
    plan.integrate(request_, part, input, output,
                   options_.uncertainty ? result("uncertainty") : Span<Real, 2>{}, options_);
    if (own_points && part == Part::phase) {
      const auto k = result("k");
      Verdict verdict = plan.plan.refractive_index(input, output, result("n"), k, request_.ready());
      if (!options_.allow_gain) SpectralPlan::judge(request_, std::move(verdict), spectra);
    } else if (own_points && whole && !is_attenuation(quantity_)) {
      given_back(part == Part::real ? imaginary : real);
    }
    request_.require_finite(sought);
    if (whole && part == Part::real && !permittivity) judge_index();
    request_.set("sought", sought);
  }

  /// Only here is a real part known to be n itself, and neither a permittivity nor a change in n.
  void judge_index() {
    if (options_.allow_gain ||
        (options_.anchor ? options_.anchor->value : options_.at_infinity) <= 0)
      return;
    const Array& result = request_.fetched("n");
    const std::vector<double> n = doubles_of(result);
    const std::int64_t spectra = result.extents[1];
    for (std::int64_t b = 0; b < spectra; ++b) {
      std::int64_t negative = 0;
      double lowest = 0;
      for (std::int64_t point = 0; point < result.extents[0]; ++point) {
        const double value = n[point * spectra + b];
        negative += value < -0.1 ? 1 : 0;
        lowest = std::min(lowest, value);
      }
      if (100 * negative <= result.extents[0]) continue;  // an end's few points may stray
      const std::string reason =
          "n falls to " + io::format_number(lowest, 2) +
          ", which no passive medium gives; check that the values are k and not `quantity` eps2, "
          "and give an `anchor` if the range leaves out bands";
      return SpectralPlan::judge(request_, Verdict::wrong(reason, b), spectra);
    }
  }

  void clean() {
    request_.require_real_on_host(name_, values_);
    std::vector<double> values = on_axis(request_, axis_, doubles_of(values_));
    if (quantity_ == Quantity::atr) quantity_ = recognise_atr(request_, name_, values);
    clean_values(request_, axis_, quantity_, values);
    const auto points = static_cast<std::int64_t>(axis_.x.size());
    const Array cleaned = array_of(std::move(values), {points, values_.extents[1]});
    values_ = values_.type == Type::float32 ? converted(cleaned, Type::float32) : cleaned;
  }

  Request& request_;
  const char* name_;
  Array values_;
  AxisSettings settings_;
  io::Unit unit_;
  Quantity quantity_;
  bool iterates_;
  TransformOptions options_;
  Axis axis_;
  std::vector<const char*> names_;
};

void optical_constants(Request& request) {
  const Measurement measurement = measurement_table().read(request);
  Spectrum spectrum(request, "values", request.array("values", 2), measurement, stated_in(request));
  request.in_precision_of({"values"}, [&](auto real) { spectrum.transform<decltype(real)>(true); });
}

/// Its spectra are rows, as a plan's are.
void index_from_extinction(Request& request) {
  Spectrum spectrum(request, "k", transposed(request.array("k", 2)), {}, {});
  request.in_precision_of({"k"}, [&](auto real) { spectrum.transform<decltype(real)>(false); });
  if (request.has("uncertainty")) request.refuse("uncertainty", "is not an option here");
  request.set("n", transposed(request.result("n")));
}

void load_spectrum(Request& request) {
  const auto columns =
      request.has("columns") ? request.texts("columns") : std::vector<std::string>{};
  const std::optional<Quantity> wanted = measurement_table().read(request).quantity;
  const std::vector<double> range = range_table().read(request);
  const io::Spectrum spectrum = io::read_spectrum(request.text("path"), columns, wanted, range);
  request.set("names", spectrum.table.names());
  request.set("values", rows_of(spectrum.table.values(), spectrum.table.columns()));
  request.set("stated", std::vector<Record>{statement_of(spectrum)});
  request.set("notes", spectrum.notes);
}

}  // namespace

Operations kramers_kronig_operations() {
  return {
      {"optical_constants",
       {optical_constants, options_in(measurement_table(), optical_sample_table(), axis_table(),
                                      transform_table(), precision_table())}},
      {"kramers_kronig",
       {index_from_extinction,
        without(options_in(axis_table(), transform_table(), precision_table()), {"uncertainty"})}},
      {"read_spectrum", {load_spectrum, options_in(measurement_table(), range_table())}}};
}

}  // namespace pairfold::operations
