// n and k from measured spectra, by iterating a Fresnel model around the transform.
#pragma once

#include <functional>

#include "experiment.hpp"

namespace pairfold::kk {

/// A plan's transforms, from the first array into the second, which may be the same.
struct Transforms {
  using In = Span<const double, 2>;
  using Out = Span<double, 2>;

  std::function<void(In, Out)> forward;
  std::function<void(In, Out)> adjoint;
  /// The forward one with its uncertainty, unless that is empty, and its verdict on the range.
  std::function<KramersKronigReport(In, Out, Out)> judged;
};

/// OpticalConstants, with rising frequencies.
template <class Real>
struct Results {
  Span<Real, 2> n;
  Span<Real, 2> k;
  Span<Real, 2> predicted;
  Span<Real, 2> residual;
  Span<Real, 2> baseline;
  Span<Real, 2> phase;
  Span<Real, 2> uncertainty;
};

/// The options have a workspace, which the transforms share.
template <class Real>
InversionReport invert_spectra(const detail::Call& call, const Space& space,
                               const Experiment& experiment, const Transforms& transforms,
                               Span<const Real, 2> measured, const Results<Real>& results,
                               const InversionOptions& options);

}  // namespace pairfold::kk
