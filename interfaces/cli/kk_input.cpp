#include "kk_input.hpp"

#include "frequency_grid.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <limits>

namespace pairfold::cli {
namespace {

using io::format_number;
using io::Quantity;

/// From here on the direct sum takes seconds, so x is made even if only rounding is in the way.
constexpr std::size_t most_rows_as_printed = 50'000;

/// A direct sum this large takes two cores a quarter of an hour.
constexpr double most_pairs = 1e12;

/// No fraction of the light is this large, and nearly every percentage reaches it somewhere.
constexpr double least_percentage = 2;

[[noreturn]] void refuse(const io::Table& spectrum, const std::string& cause) {
  throw Error(spectrum.file().string() + ": " + cause);
}

bool is_attenuation(Quantity quantity) {
  return quantity == Quantity::absorbance || quantity == Quantity::transmittance;
}

void choose_unit(const io::Table& spectrum, const KkArguments& arguments, KkJob& job) {
  const std::optional<io::Unit> stated = io::unit_in(spectrum.names().front());
  job.unit = arguments.x_unit.value_or(stated.value_or(io::Unit{"cm-1"}));
  if (!stated || stated->name == job.unit.name) return;
  if (stated->size > 0 || is_wavelength(stated->base) != is_wavelength(job.unit.base)) {
    job.warnings.push_back("x is read in " + job.unit.name + ", though the file says " +
                           stated->name);
  }
}

void choose_quantity(const io::Table& spectrum, const KkArguments& arguments, KkJob& job) {
  std::optional<Quantity> chosen = arguments.input;
  for (std::size_t column = 1; column < spectrum.columns(); ++column) {
    const std::string& label = spectrum.names()[column];
    const std::optional<Quantity> stated = io::quantity_in(label);
    if (!stated || stated == chosen) continue;
    if (arguments.input && stated != Quantity::other) {
      job.warnings.push_back('"' + label + "\" is read as " + io::name_of(*chosen));
    } else if (!arguments.input && (chosen || stated == Quantity::other)) {
      refuse(spectrum, "it is unclear how to read \"" + label + "\"; say so with --input");
    } else if (!arguments.input) {
      chosen = stated;
    }
  }
  if (!chosen && arguments.thickness) {
    refuse(spectrum,
           "the file does not say what it holds; give --input absorbance or "
           "--input transmittance");
  }
  job.quantity = chosen.value_or(Quantity::k);
}

void check_options(const io::Table& spectrum, const KkArguments& arguments, KkJob& job) {
  const std::string holds = "the values are " + io::name_of(job.quantity);
  if (is_attenuation(job.quantity) != arguments.thickness.has_value()) {
    refuse(spectrum, holds + (arguments.thickness ? ", which takes no --thickness"
                                                  : "; give --thickness, as in 12.5um"));
  }
  const bool gives_real_part =
      is_attenuation(job.quantity) || job.quantity == Quantity::k || job.quantity == Quantity::eps2;
  if (arguments.anchor && !gives_real_part) refuse(spectrum, holds + ", which takes no --anchor");
  if (!arguments.thickness) return;
  if (job.unit.size == 0) refuse(spectrum, "--thickness needs the unit of x; give --x-unit");
  job.thickness = is_wavelength(job.unit.base) ? *arguments.thickness / job.unit.size
                                               : *arguments.thickness * job.unit.size;
}

void read_output_points(const KkArguments& arguments, KkJob& job) {
  if (arguments.at.empty()) return;
  if (arguments.rule == KramersKronigRule::corrected) throw Error("--at needs --rule linear");
  const io::Table points = io::read_table(arguments.at);
  check_row_count(points);
  check_signs(points, job.unit);
  job.output_points = points.select({0}).values();
}

void choose_axis(const io::Table& spectrum, const KkArguments& arguments, KkJob& job) {
  check_axis(spectrum, job.unit);
  job.x = spectrum.select({0}).values();
  const bool own_points = job.output_points.empty();
  const bool corrected = arguments.rule == KramersKronigRule::corrected;
  if (corrected || (own_points && spectrum.rows() > most_rows_as_printed)) {
    if (auto even = even_axis(spectrum, job.unit)) {
      const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-12 * std::abs(a); };
      if (!corrected && !std::equal(job.x.begin(), job.x.end(), even->begin(), same)) {
        job.warnings.emplace_back("x is taken as evenly spaced, which it is but for rounding");
      }
      job.x = std::move(*even);
      return;
    }
    if (corrected) refuse_uneven(spectrum, job.unit);
  }
  const double pairs = static_cast<double>(spectrum.rows() * (spectrum.columns() - 1)) *
                       static_cast<double>(own_points ? spectrum.rows() : job.output_points.size());
  const bool far_field =
      arguments.tolerance >= (arguments.precision == Precision::Float ? 1e-5 : 1e-12);
  if (pairs > most_pairs && !far_field) {
    refuse(spectrum,
           "the direct sum over " + format_number(pairs, 3) +
               " pairs of points is over the limit of " + format_number(most_pairs) +
               "; give a --tolerance such as 1e-8, even steps in frequency, or fewer points");
  }
}

/// One column's values on their way to the solver.
struct Column {
  const io::Table& spectrum;
  std::size_t index;
  std::vector<double> values;

  double largest() const { return *std::max_element(values.begin(), values.end()); }

  [[noreturn]] void refuse_row(std::size_t row, const std::string& rule) const {
    throw Error(spectrum.where(row) + ": " + rule + ", but is " +
                format_number(spectrum(row, index)));
  }
};

void make_fractions(Column& column, KkJob& job) {
  const bool stated = io::says_percent(column.spectrum.names()[column.index]);
  if (!stated && column.largest() < least_percentage) return;
  if (!stated) {
    job.warnings.push_back("the " + io::name_of(job.quantity) + " reaches " +
                           format_number(column.largest(), 4) + ", so it is read as a percentage");
  }
  for (double& value : column.values) value /= 100;
}

// Where a band lets no light through, noise takes the transmittance to 0 and below. How far below
// shows the size of the noise, and no smaller value means anything.
void raise_saturated(Column& column, KkJob& job) {
  std::vector<double>& values = column.values;
  const auto lowest = std::min_element(values.begin(), values.end());
  if (*lowest > 0) return;
  double least_positive = column.largest();
  for (const double value : values) {
    if (value > 0) least_positive = std::min(least_positive, value);
  }
  const double noise = std::max(-*lowest, least_positive);
  const std::size_t row = lowest - values.begin();
  if (column.largest() <= -*lowest) column.refuse_row(row, "the transmittance must be above 0");
  const auto below = [noise](double value) { return value < noise; };
  job.warnings.push_back(column.spectrum.where(row) + ": the transmittance is not above 0; the " +
                         std::to_string(std::count_if(values.begin(), values.end(), below)) +
                         " values below " + format_number(100 * noise, 3) +
                         "% are raised to that, so k is too low there");
  std::replace_if(values.begin(), values.end(), below, noise);
}

void check_values(Column& column, KkJob& job) {
  const Quantity quantity = job.quantity;
  if (quantity == Quantity::transmittance || quantity == Quantity::reflectance) {
    make_fractions(column, job);
  }
  if (quantity == Quantity::transmittance) raise_saturated(column, job);
  if (quantity == Quantity::absorbance && column.largest() > 10) {
    job.warnings.push_back("an absorbance of " + format_number(column.largest(), 4) +
                           " is more than instruments measure; is it a percent transmittance?");
  }
  const bool imaginary = quantity == Quantity::k || quantity == Quantity::eps2;
  for (std::size_t row = 0; row < column.values.size(); ++row) {
    const double value = column.values[row];
    if (imaginary && job.x[row] == 0 && value != 0) {
      column.refuse_row(row, io::name_of(quantity) + " must be 0 at x = 0");
    }
    if (quantity == Quantity::reflectance && (value <= 0 || value >= 1)) {
      column.refuse_row(row, "the reflectance must be above 0 and below 100%");
    }
  }
}

}  // namespace

KkJob prepare_kk(const io::Table& spectrum, const KkArguments& arguments) {
  KkJob job;
  choose_unit(spectrum, arguments, job);
  choose_quantity(spectrum, arguments, job);
  check_options(spectrum, arguments, job);
  read_output_points(arguments, job);
  choose_axis(spectrum, arguments, job);
  for (std::size_t index = 1; index < spectrum.columns(); ++index) {
    const io::Table one = spectrum.select({index});
    require_in_range(arguments.precision, one);
    Column column{spectrum, index, one.values()};
    check_values(column, job);
    job.values.insert(job.values.end(), column.values.begin(), column.values.end());
  }
  return job;
}

}  // namespace pairfold::cli
