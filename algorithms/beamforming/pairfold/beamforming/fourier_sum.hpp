// Sums over frequencies, on spectra and delays that the caller supplies.
#pragma once

#include <memory>

#include <pairfold/error.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/uniform_grid.hpp>

namespace pairfold {

/// The options of `delay_and_sum`, and of its plan's calls.
struct DelayAndSumOptions : SolverOptions {
  /// The time t0 of the record's first sample, in the unit of the delays.
  double start_time = 0;
};

/// Delay-and-sum in the frequency domain, for any frequencies:
///
///     image[p] = sum_e weights[p, e] sum_k spectra[k, e] exp(2 pi i f[k] (delays[p, e] - t0))
///
/// @param spectra      K x E, for K frequencies and E channels
/// @param frequencies  K values, in cycles per unit of time
/// @param delays       P x E, for P pixels
/// @param weights      P x E, or `{}` for ones
/// @param image        P values
void delay_and_sum(const Space& space, Span<const Complex<double>, 2> spectra,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<const double, 2> weights, Span<Complex<double>, 1> image,
                   const DelayAndSumOptions& options = {});
void delay_and_sum(const Space& space, Span<const Complex<float>, 2> spectra,
                   Span<const float, 1> frequencies, Span<const float, 2> delays,
                   Span<const float, 2> weights, Span<Complex<float>, 1> image,
                   const DelayAndSumOptions& options = {});

/// What is fixed for the life of a plan.
struct DelayAndSumSettings {
  /// A bound on the relative error of each term of the sum. With 0, only rounding is left.
  double tolerance = 0;
};

/// `delay_and_sum` for evenly spaced frequencies, by an oversampled FFT of each channel and a short
/// interpolation. The time grows as E (K log K + P), rather than as E K P.
///
/// A plan keeps its tables and temporary memory, so a repeated call allocates nothing. Use it from
/// one thread at a time, and destroy it before Kokkos stops.
class DelayAndSumPlan {
 public:
  DelayAndSumPlan(const Space& space, UniformGrid frequencies,
                  const DelayAndSumSettings& settings = {});

  ~DelayAndSumPlan();
  DelayAndSumPlan(DelayAndSumPlan&&) noexcept;
  DelayAndSumPlan& operator=(DelayAndSumPlan&&) noexcept;

  void sum(Span<const Complex<double>, 2> spectra, Span<const double, 2> delays,
           Span<const double, 2> weights, Span<Complex<double>, 1> image,
           const DelayAndSumOptions& options = {});
  void sum(Span<const Complex<float>, 2> spectra, Span<const float, 2> delays,
           Span<const float, 2> weights, Span<Complex<float>, 1> image,
           const DelayAndSumOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What `phase_product` makes of each phase.
enum class PhaseFactor {
  linear,       ///< 2 pi i f tau
  exponential,  ///< exp(2 pi i f tau)
};

/// The options of `phase_product`.
struct PhaseProductOptions : SolverOptions {
  PhaseFactor factor = PhaseFactor::linear;
  /// Multiply `product` by the result, instead of overwriting it.
  bool multiply_into = false;
};

/// One frame times a phase factor for every pixel, without replicating the frame:
///
///     product[k, e, p] = frame[k, e] factor(f[k] delays[p, e])
///
/// @param frame        K x E, real or complex
/// @param frequencies  K values
/// @param delays       P x E
/// @param product      K x E x P, written in the order of its memory
void phase_product(const Space& space, Span<const Complex<double>, 2> frame,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<Complex<double>, 3> product, const PhaseProductOptions& options = {});
void phase_product(const Space& space, Span<const Complex<float>, 2> frame,
                   Span<const float, 1> frequencies, Span<const float, 2> delays,
                   Span<Complex<float>, 3> product, const PhaseProductOptions& options = {});
void phase_product(const Space& space, Span<const double, 2> frame,
                   Span<const double, 1> frequencies, Span<const double, 2> delays,
                   Span<Complex<double>, 3> product, const PhaseProductOptions& options = {});
void phase_product(const Space& space, Span<const float, 2> frame, Span<const float, 1> frequencies,
                   Span<const float, 2> delays, Span<Complex<float>, 3> product,
                   const PhaseProductOptions& options = {});

}  // namespace pairfold
