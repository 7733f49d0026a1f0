// From a request's options to an inversion, and from its report to results.
#pragma once

#include <functional>

#include "sample_options.hpp"
#include "spectral_plan.hpp"
#include "spectrum_axis.hpp"

namespace pairfold::operations {

/// Whether the options describe a sample whose spectrum one transform cannot invert. If not, it
/// refuses those that only an iteration takes.
bool needs_inversion(Request& request, io::Quantity quantity);

class Inversion {
 public:
  /// `rows` says where the caller's rows lie on the plan's axis, if they were out of order.
  Inversion(Request& request, SpectralPlan& plan, Attenuation kind, const Axis& rows = {});

  bool is_bulk() const { return std::holds_alternative<BulkSample>(sample_); }

  /// Spectra are rows. `output` makes the result of a name.
  template <class Real>
  void run(Span<const Real, 2> measured,
           const std::function<Span<Real, 2>(const char*)>& output) const {
    const auto output_if = [&](bool wanted, const char* name) {
      return wanted ? output(name) : Span<Real, 2>{};
    };
    const OpticalConstants<Real> results{output("n"),
                                         output("k"),
                                         output("predicted"),
                                         output("residual"),
                                         output_if(options_.baseline != Baseline::none, "baseline"),
                                         output_if(is_bulk(), "phase"),
                                         output_if(uncertainty_, "uncertainty")};
    present(plan_.plan.invert(sample_, kind_, measured, results, request_.ready(options_)));
  }

 private:
  OpticalMedium medium(const char* name, const Axis& rows) const;
  void present(const InversionReport& report) const;

  Request& request_;
  SpectralPlan& plan_;
  Attenuation kind_;
  OpticalSample sample_;
  InversionOptions options_;
  bool uncertainty_ = false;
};

}  // namespace pairfold::operations
