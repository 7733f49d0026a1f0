#include <pairfold/kramers_kronig.hpp>

#include <pairfold/detail/on_space.hpp>

#include "solver.hpp"

namespace pairfold {
namespace {

using kk::Given;

std::vector<double> copy_points(const char* name, Span<const double, 1> points) {
  kk::require_point_count(name, points.extent(0));
  if (points.size() > 0 && !points.reach().host) {
    throw Error(std::string("pairfold::KramersKronigPlan: ") + name + " must be in host memory");
  }
  std::vector<double> copy(points.size());
  for (std::int64_t i = 0; i < points.size(); ++i) copy[i] = points(i);
  return copy;
}

std::optional<std::vector<double>> checked_poles(const detail::Call& call, const kk::Grid& grid,
                                                 const KramersKronigSettings& settings) {
  const bool corrected = settings.rule == KramersKronigRule::corrected;
  if (corrected && !grid.uniform()) call.fail("the corrected rule needs even steps in frequency");
  if (detail::left_out(settings.output_points)) return {};
  if (corrected) call.fail("the corrected rule takes no output_points");
  if (grid.count() == 0) call.fail("there are output_points, but x is empty");
  std::vector<double> poles = copy_points("output_points", settings.output_points);
  for (double& x : poles) x = grid.pole_at(x, "pairfold::KramersKronigPlan: an output point");
  return poles;
}

}  // namespace

struct KramersKronigPlan::State : detail::OnSpace<kk::Solver> {
  using OnSpace::OnSpace;

  static auto make(const Space& space, kk::Grid grid, const KramersKronigSettings& settings) {
    const detail::Call call("pairfold::KramersKronigPlan");
    call.require_tolerance(settings.tolerance);
    call.require("unit_size", settings.unit_size, settings.unit_size > 0, "above 0");
    grid.set_unit_size(settings.unit_size);
    const auto poles = checked_poles(call, grid, settings);
    return std::make_unique<State>(space, std::move(grid), poles, settings);
  }

  template <class Real>
  KramersKronigReport transform(Given given, Span<const Real, 2> input, Span<Real, 2> output,
                                Span<Real, 2> uncertainty, const KramersKronigOptions& options) {
    return visit(options, [&](auto& on) {
      return on.transform(given, input, output, uncertainty, options);
    });
  }
};

KramersKronigPlan::KramersKronigPlan(const Space& space, Span<const double, 1> x,
                                     const KramersKronigSettings& settings)
    : state_(State::make(space, kk::Grid(copy_points("x", x), settings.unit), settings)) {}

KramersKronigPlan::KramersKronigPlan(const Space& space, UniformGrid x,
                                     const KramersKronigSettings& settings)
    : state_(State::make(space, kk::Grid(x, settings.unit), settings)) {}

KramersKronigPlan::~KramersKronigPlan() = default;
KramersKronigPlan::KramersKronigPlan(KramersKronigPlan&&) noexcept = default;
KramersKronigPlan& KramersKronigPlan::operator=(KramersKronigPlan&&) noexcept = default;

bool KramersKronigPlan::uses_fft() const {
  return state_->visit({}, [](const auto& on) { return on.uses_fft(); });
}

KramersKronigReport KramersKronigPlan::real_part(Spectra<const double> imaginary,
                                                 Spectra<double> real, Spectra<double> uncertainty,
                                                 const KramersKronigOptions& options) {
  return state_->transform(Given::imaginary_part, imaginary, real, uncertainty, options);
}

KramersKronigReport KramersKronigPlan::real_part(Spectra<const float> imaginary,
                                                 Spectra<float> real, Spectra<float> uncertainty,
                                                 const KramersKronigOptions& options) {
  return state_->transform(Given::imaginary_part, imaginary, real, uncertainty, options);
}

KramersKronigReport KramersKronigPlan::imaginary_part(Spectra<const double> real,
                                                      Spectra<double> imaginary,
                                                      Spectra<double> uncertainty,
                                                      const KramersKronigOptions& options) {
  return state_->transform(Given::real_part, real, imaginary, uncertainty, options);
}

KramersKronigReport KramersKronigPlan::imaginary_part(Spectra<const float> real,
                                                      Spectra<float> imaginary,
                                                      Spectra<float> uncertainty,
                                                      const KramersKronigOptions& options) {
  return state_->transform(Given::real_part, real, imaginary, uncertainty, options);
}

KramersKronigReport KramersKronigPlan::phase(Spectra<const double> reflectance,
                                             Spectra<double> phase, Spectra<double> uncertainty,
                                             const KramersKronigOptions& options) {
  return state_->transform(Given::reflectance, reflectance, phase, uncertainty, options);
}

KramersKronigReport KramersKronigPlan::phase(Spectra<const float> reflectance, Spectra<float> phase,
                                             Spectra<float> uncertainty,
                                             const KramersKronigOptions& options) {
  return state_->transform(Given::reflectance, reflectance, phase, uncertainty, options);
}

Verdict KramersKronigPlan::refractive_index(Spectra<const double> reflectance,
                                            Spectra<const double> phase, Spectra<double> n,
                                            Spectra<double> k, const SolverOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.refractive_index(reflectance, phase, n, k, options); });
}

Verdict KramersKronigPlan::refractive_index(Spectra<const float> reflectance,
                                            Spectra<const float> phase, Spectra<float> n,
                                            Spectra<float> k, const SolverOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.refractive_index(reflectance, phase, n, k, options); });
}

Verdict KramersKronigPlan::extinction(Attenuation kind, Spectra<const double> measured,
                                      double thickness, Spectra<double> k,
                                      const SolverOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.extinction(kind, measured, thickness, k, options); });
}

Verdict KramersKronigPlan::extinction(Attenuation kind, Spectra<const float> measured,
                                      double thickness, Spectra<float> k,
                                      const SolverOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.extinction(kind, measured, thickness, k, options); });
}

InversionReport KramersKronigPlan::invert(const OpticalSample& sample, Attenuation kind,
                                          Spectra<const double> measured,
                                          const OpticalConstants<double>& results,
                                          const InversionOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.invert(sample, kind, measured, results, options); });
}

InversionReport KramersKronigPlan::invert(const OpticalSample& sample, Attenuation kind,
                                          Spectra<const float> measured,
                                          const OpticalConstants<float>& results,
                                          const InversionOptions& options) {
  return state_->visit(
      options, [&](auto& on) { return on.invert(sample, kind, measured, results, options); });
}

}  // namespace pairfold
