#pragma once

#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include <pairfold/approximation.hpp>
#include <pairfold/error.hpp>
#include <pairfold/kramers_kronig/samples.hpp>
#include <pairfold/kramers_kronig/terms.hpp>
#include <pairfold/options.hpp>
#include <pairfold/space.hpp>
#include <pairfold/span.hpp>
#include <pairfold/verdict.hpp>

namespace pairfold {

/// One spectrum of N values, or B spectra as the rows of a B x N array: any View or Span.
template <class T>
class Spectra : public Span<T, 2> {
 public:
  Spectra() = default;

  /// One spectrum in host memory.
  Spectra(T* values, std::int64_t count) : Span<T, 2>(values, {1, count}) {}

  template <class Array, std::enable_if_t<std::is_convertible_v<Array, Span<T, 2>>, int> = 0>
  Spectra(const Array& many) : Span<T, 2>(many) {}  // NOLINT(*explicit*)

  template <class Array, std::enable_if_t<std::is_convertible_v<Array, Span<T, 1>>, char> = 0>
  Spectra(const Array& one) : Span<T, 2>(as_row(one)) {}  // NOLINT(*explicit*)

 private:
  static Span<T, 2> as_row(const Span<T, 1>& one) {
    return {one.data(), {1, one.extent(0)}, {0, one.stride(0)}, one.reach()};
  }
};

/// What is fixed for the life of a plan.
struct KramersKronigSettings {
  AxisUnit unit = AxisUnit::per_cm;
  KramersKronigRule rule = KramersKronigRule::linear;

  /// Where results are wanted, if not at the axis's own points: in host memory, in the axis's unit
  /// and in any order, inside its range or not. Only for the linear rule.
  Span<const double, 1> output_points = {};

  /// False takes the direct sum even where an FFT could give its result.
  bool allow_fft = true;

  /// Above 0, the linear rule's sum may be approximated by the far field where no FFT applies: to
  /// within this share of the largest change in a result across the spectrum. Calls then fence.
  double tolerance = 0;

  /// The axis is in this multiple of `unit`: 1000 with `eV` is keV.
  double unit_size = 1;
};

/// What may change from one transform to the next.
struct KramersKronigOptions : SolverOptions {
  /// The real part far above the highest frequency: n_inf, or epsilon_inf.
  double at_infinity = 1;

  /// For `real_part`, in place of `at_infinity`: shifts each result by a constant to this value.
  std::optional<Anchor> anchor = {};

  /// Below the lowest frequency and above the highest. Those of a real part apply to its distance
  /// from `at_infinity`.
  Tail low_tail = {};
  Tail high_tail = {};

  /// For a difference of spectra, or a medium that amplifies: k may be far below 0.
  bool allow_gain = false;
};

/// How a transform went. It is wrong if k is far below 0, and uncertain if the unmeasured range
/// could move a tenth of a result by over 0.01. The verdict's row is the spectrum's.
struct KramersKronigReport : Approximation {
  Verdict verdict = {};
};

/// A polynomial in frequency that is added to the absorbance.
enum class Baseline { none, constant, linear, quadratic };

struct InversionOptions : SolverOptions {
  /// A known n at one point. A film and ATR need this or `at_infinity`. For a bulk sample it is
  /// optional, and fixes the phase that the unmeasured range adds.
  std::optional<Anchor> anchor = {};
  /// For a bulk sample: k at the anchor.
  double anchor_k = 0;
  /// For a film and ATR: n far above the highest frequency.
  std::optional<double> at_infinity = {};

  /// Of k, which by default goes as frequency below the axis and as its power -3 above, like an
  /// insulator's, and falls sooner if the end cuts a narrow band. For a bulk sample, of the
  /// reflectance.
  Tail low_tail = {};
  Tail high_tail = {};

  /// For a film and ATR: fitted so that k is 0 where the sample is transparent.
  Baseline baseline = Baseline::none;

  /// A spectrum has converged when a step would change no k, or no ln |r|, by more than this.
  double step_tolerance = 1e-6;
  int max_iterations = 500;

  /// k may be far below 0.
  bool allow_gain = false;
};

/// The arrays that an inversion fills, each of the measurement's shape. Only n and k are required.
template <class Real>
struct OpticalConstants {
  Spectra<Real> n;
  Spectra<Real> k;
  Spectra<Real> predicted = {};    ///< From n, k and the baseline, in the measurement's own terms.
  Spectra<Real> residual = {};     ///< Measured less predicted.
  Spectra<Real> baseline = {};     ///< As an absorbance.
  Spectra<Real> phase = {};        ///< For a bulk sample: of its reflection of s-polarised light.
  Spectra<Real> uncertainty = {};  ///< How far the unmeasured range could move n, or that phase.
};

/// How an inversion went for one spectrum.
struct InversionOutcome {
  bool converged = false;
  int iterations = 0;
  double thickness = 0;  ///< A film's, in metres, as given or as fitted.
};

/// It is wrong if a spectrum has not converged, is saturated or not reproduced, or has a k far
/// below 0, and partly wrong if others are sound. The verdict's row is the first such spectrum.
struct InversionReport : KramersKronigReport {
  std::vector<InversionOutcome> spectra = {};
};

/// The Kramers-Kronig relations between the real part n and the imaginary part k of a refractive
/// index, or of a permittivity, for spectra that share an axis. With x and w frequencies,
///
///     n(w) - n_inf = (1/pi) PV int k(x) [1/(x - w) + 1/(x + w)] dx
///     k(w) = -(1/pi) PV int (n(x) - n_inf) [1/(x - w) - 1/(x + w)] dx
///
/// An input has a value for each point of the axis, and an output one for each output point. An
/// output may be the input's own array. `uncertainty`, if given, receives an estimate of how far
/// the unmeasured range could move each result. A call that returns a verdict fences for it.
///
/// A plan keeps its tables and temporary memory, so a repeated call allocates nothing. Use it from
/// one thread at a time, and destroy it before Kokkos stops.
class KramersKronigPlan {
 public:
  /// The axis `x` is in host memory, and is copied. It only rises or only falls, and is never
  /// negative. It has no points, or from 2 to `most_spectrum_points`.
  KramersKronigPlan(const Space& space, Span<const double, 1> x,
                    const KramersKronigSettings& settings = {});
  KramersKronigPlan(const Space& space, UniformGrid x, const KramersKronigSettings& settings = {});

  ~KramersKronigPlan();
  KramersKronigPlan(KramersKronigPlan&&) noexcept;
  KramersKronigPlan& operator=(KramersKronigPlan&&) noexcept;

  /// Whether the sums are convolutions, which are exact and take N log N steps.
  bool uses_fft() const;

  /// n from k, or epsilon_1 from epsilon_2. At zero frequency the imaginary part must be 0, which
  /// `check_finite` tests too.
  KramersKronigReport real_part(Spectra<const double> imaginary, Spectra<double> real,
                                Spectra<double> uncertainty = {},
                                const KramersKronigOptions& options = {});
  KramersKronigReport real_part(Spectra<const float> imaginary, Spectra<float> real,
                                Spectra<float> uncertainty = {},
                                const KramersKronigOptions& options = {});

  /// k from n, or epsilon_2 from epsilon_1.
  KramersKronigReport imaginary_part(Spectra<const double> real, Spectra<double> imaginary,
                                     Spectra<double> uncertainty = {},
                                     const KramersKronigOptions& options = {});
  KramersKronigReport imaginary_part(Spectra<const float> real, Spectra<float> imaginary,
                                     Spectra<float> uncertainty = {},
                                     const KramersKronigOptions& options = {});

  /// The phase in radians of r = sqrt(R) exp(i phase), from the reflectance R of a thick sample in
  /// vacuum at normal incidence: the imaginary part of ln r from its real part. R is above 0, and
  /// below 1 but for noise of up to 0.1, which `check_finite` tests too.
  KramersKronigReport phase(Spectra<const double> reflectance, Spectra<double> phase,
                            Spectra<double> uncertainty = {},
                            const KramersKronigOptions& options = {});
  KramersKronigReport phase(Spectra<const float> reflectance, Spectra<float> phase,
                            Spectra<float> uncertainty = {},
                            const KramersKronigOptions& options = {});

  /// n + i k = (1 + r) / (1 - r), at the axis's own points. It is wrong if k is far below 0.
  Verdict refractive_index(Spectra<const double> reflectance, Spectra<const double> phase,
                           Spectra<double> n, Spectra<double> k, const SolverOptions& options = {});
  Verdict refractive_index(Spectra<const float> reflectance, Spectra<const float> phase,
                           Spectra<float> n, Spectra<float> k, const SolverOptions& options = {});

  /// k = -ln(T) wavelength / (4 pi thickness) at the axis's own points, and 0 at zero frequency.
  /// The thickness is in metres. A transmittance T is above 0, which `check_finite` tests too. It
  /// is uncertain if a band has saturated the instrument.
  Verdict extinction(Attenuation kind, Spectra<const double> measured, double thickness,
                     Spectra<double> k, const SolverOptions& options = {});
  Verdict extinction(Attenuation kind, Spectra<const float> measured, double thickness,
                     Spectra<float> k, const SolverOptions& options = {});

  /// The causal n + i k with which Fresnel's equations for the sample give the measured spectra.
  /// Each spectrum iterates by itself, in double, and the host waits only between steps. A fraction
  /// is above 0, which `check_finite` tests too. The plan has no `output_points`.
  InversionReport invert(const OpticalSample& sample, Attenuation kind,
                         Spectra<const double> measured, const OpticalConstants<double>& results,
                         const InversionOptions& options = {});
  InversionReport invert(const OpticalSample& sample, Attenuation kind,
                         Spectra<const float> measured, const OpticalConstants<float>& results,
                         const InversionOptions& options = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pairfold
