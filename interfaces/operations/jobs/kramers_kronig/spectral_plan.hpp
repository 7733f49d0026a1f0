// What the one-step Kramers-Kronig operations share with the methods of a plan.
#pragma once

#include "kramers_kronig_options.hpp"
#include "operations/request.hpp"

namespace pairfold::operations {

/// The part that an integral gives.
enum class Part { real, imaginary, phase };

/// Refuses an axis without a unit.
io::Unit required_unit(const Request& request, const std::optional<io::Unit>& unit);

/// Refuses the options that do not bear on this part.
TransformOptions options_for(Request& request, Part part);

struct SpectralPlan {
  SpectralPlan(const Request& request, const std::vector<double>& x, AxisSettings settings,
               const io::Unit& axis_unit);

  /// Refuses an option that needs the size of the unit of x, if only its kind is known.
  void require_unit_for(const Request& request, const char* option) const;

  /// Spectra are rows.
  template <class Real>
  void integrate(Request& request, Part part, Span<const Real, 2> input, Span<Real, 2> output,
                 Span<Real, 2> uncertainty, const TransformOptions& options) {
    const KramersKronigOptions& ready = request.ready(options);
    const KramersKronigReport report =
        part == Part::real        ? plan.real_part(input, output, uncertainty, ready)
        : part == Part::imaginary ? plan.imaginary_part(input, output, uncertainty, ready)
                                  : plan.phase(input, output, uncertainty, ready);
    request.note("the integral", tolerance, report);
    judge(request, report.verdict, input.extent(0));
  }

  static void judge(Request& request, Verdict verdict, std::int64_t spectra);

  KramersKronigPlan plan;
  std::vector<double> axis;
  io::Unit unit;
  std::int64_t outputs;
  double tolerance;
};

}  // namespace pairfold::operations
