#include "kk_output.hpp"

#include <pairfold/error.hpp>
#include <pairfold/io/number.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pairfold::cli {
namespace {

using io::Quantity;

// The last few points are always uncertain, so a warning needs a tenth of them.
constexpr double notable_uncertainty = 0.01;
constexpr std::size_t notable_share = 10;

std::string axis_label(const io::Unit& unit) {
  if (unit.size == 0) return unit.name;
  const char* kind = is_wavelength(unit.base)     ? "wavelength"
                     : unit.base == AxisUnit::eV  ? "energy"
                     : unit.base == AxisUnit::THz ? "frequency"
                                                  : "wavenumber";
  return kind + (" (" + unit.name + ')');
}

}  // namespace

KkOutput::KkOutput(const KkArguments& arguments, const KkJob& job, std::vector<double> x,
                   KkResult result)
    : x_(std::move(x)),
      x_label_(axis_label(job.unit)),
      own_points_(job.output_points.empty()),
      with_uncertainty_(arguments.uncertainty) {
  const bool permittivity = job.quantity == Quantity::eps1 || job.quantity == Quantity::eps2;
  const std::string imaginary = permittivity ? "eps2" : "k";
  const std::string real = permittivity ? "eps1" : "n";
  const bool from_real = job.quantity == Quantity::n || job.quantity == Quantity::eps1;
  integrated_ = job.quantity == Quantity::reflectance ? "phase" : from_real ? imaginary : real;
  uncertainty_ = {integrated_ + "_uncertainty", std::move(result.uncertainty)};

  const auto add = [&](const std::string& name, std::vector<double>& values) {
    const auto bad = std::find_if(values.begin(), values.end(),
                                  [](double value) { return !std::isfinite(value); });
    if (bad != values.end()) {
      throw Error(arguments.spectrum.string() + ": " + name + " is not finite at x = " +
                  io::format_number(x_[(bad - values.begin()) % x_.size()]) +
                  "; the input is too large");
    }
    if (!values.empty()) parts_.push_back({name, std::move(values)});
  };
  add(imaginary, result.imaginary);
  add(real, result.real);
  add("phase", result.phase);
}

io::Table KkOutput::table() const {
  std::vector<std::string> names{"x"};
  std::vector<const double*> columns{x_.data()};
  for (std::size_t b = 0; b < spectra(); ++b) {
    const auto add = [&](const Part& part) {
      names.push_back(spectra() == 1 ? part.name : part.name + '_' + std::to_string(b + 1));
      columns.push_back(&part.values[b * x_.size()]);
    };
    std::for_each(parts_.begin(), parts_.end(), add);
    if (with_uncertainty_) add(uncertainty_);
  }
  std::vector<double> values;
  values.reserve(columns.size() * x_.size());
  for (std::size_t row = 0; row < x_.size(); ++row) {
    for (const double* column : columns) values.push_back(column[row]);
  }
  return {std::move(names), std::move(values)};
}

std::vector<io::Panel> KkOutput::panels(const io::Table& spectrum) const {
  const auto [lowest, highest] = std::minmax_element(x_.begin(), x_.end());
  const auto style = own_points_ ? io::Series::Style::line : io::Series::Style::dots;
  std::vector<io::Panel> panels;
  for (const Part& part : parts_) {
    io::Panel panel{spectrum.file().filename().string(), x_label_, part.name, {}};
    panel.log_x = *lowest > 0 && *highest > 100 * *lowest;
    for (std::size_t b = 0; b < spectra(); ++b) {
      const std::string& name = spectrum.names()[b + 1];
      const std::string label = name.empty() ? std::to_string(b + 1) : name;
      const double* y = &part.values[b * x_.size()];
      panel.series.push_back({spectra() > 1 ? label : "", x_, {y, y + x_.size()}, style});
    }
    panels.push_back(std::move(panel));
  }
  return panels;
}

std::string KkOutput::range_warning() const {
  const std::vector<double>& values = uncertainty_.values;
  for (std::size_t b = 0; b < spectra(); ++b) {
    const double* first = &values[b * x_.size()];
    const auto notable = static_cast<std::size_t>(std::count_if(
        first, first + x_.size(), [](double value) { return value > notable_uncertainty; }));
    if (notable * notable_share < x_.size()) continue;
    return "the unmeasured range could change " + integrated_ +
           (spectra() > 1 ? '_' + std::to_string(b + 1) : "") + " by over " +
           io::format_number(notable_uncertainty) + " at " + std::to_string(notable) + " of " +
           std::to_string(x_.size()) + " points, and by up to " +
           io::format_number(*std::max_element(first, first + x_.size()), 2) +
           (with_uncertainty_ ? "" : "; --uncertainty shows where");
  }
  return {};
}

}  // namespace pairfold::cli
