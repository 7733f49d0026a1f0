// A plan on one execution space. It checks each call's arrays and puts them in the grid's order.
#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "checks.hpp"
#include "grid.hpp"
#include "integrator.hpp"
#include "kramers_kronig/inversion/inversion.hpp"
#include "optics.hpp"
#include "saturation.hpp"

namespace pairfold::kk {

template <class ExecutionSpace>
class Solver {
 public:
  /// No `poles` means the grid's own nodes.
  Solver(const ExecutionSpace& space, Grid grid, const std::optional<std::vector<double>>& poles,
         const KramersKronigSettings& settings)
      : space_(space),
        tables_(space),
        grid_(std::move(grid)),
        own_points_(!poles),
        nodes_(tables_.upload(grid_.nodes())),
        highest_reach_(tables_.upload(grid_.highest_reach())),
        lowest_reach_(tables_.upload(grid_.lowest_reach())),
        judged_poles_(tables_.upload(judged_among(poles))) {
    const auto count = static_cast<Index>(grid_.count());
    const auto stored_or_even = [&](const auto& table, double offset, Index size) {
      return Frequencies{grid_.uniform() ? nullptr : table.data(), grid_.first() + offset, size};
    };
    const Frequencies nodes = stored_or_even(nodes_, 0, count);
    const Reaches reaches{stored_or_even(highest_reach_, (1 + reach_half_widths) / 2, count - 1),
                          stored_or_even(lowest_reach_, (1 - reach_half_widths) / 2, count - 1)};
    layout_ = {nodes,
               reaches,
               nodes,
               {judged_poles_.data(), 0, static_cast<Index>(judged_poles_.size())},
               settings.rule,
               settings.allow_fft && grid_.uniform() && own_points_,
               settings.tolerance};
    if (own_points_) return;
    poles_ = tables_.upload(*poles);
    layout_.poles = {poles_.data(), 0, static_cast<Index>(poles->size())};
    pole_at_zero_ = std::find(poles->begin(), poles->end(), 0.0) != poles->end();
  }

  ~Solver() { backends::wait(space_); }  // kernels may still be reading the tables
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  bool uses_fft() const { return layout_.by_fft; }

  template <class Real>
  KramersKronigReport transform(Given given, Span<const Real, 2> input, Span<Real, 2> output,
                                Span<Real, 2> uncertainty, const KramersKronigOptions& options) {
    const detail::Call call("pairfold::kramers_kronig");
    const auto [input_name, output_name] = array_names(given);
    const std::int64_t batch = input.extent(0);
    const std::optional<AnchorPole> anchor = checked_anchor(call, options);
    const bool below_grid = grid_.first() > 0 && (pole_at_zero_ || (anchor && anchor->pole == 0));
    const Problem problem =
        checked_problem(call, given, layout_.rule, layout_.nodes.count, below_grid, options);
    require_spectra(call, input_name, input, options);
    call.require_array(space_, output_name, output, {batch, layout_.poles.count});
    if (!detail::left_out(uncertainty)) {
      call.require_array(space_, "uncertainty", uncertainty, {batch, layout_.poles.count});
    }
    if (output.size() == 0) return {};
    if (options.check_finite && given == Given::reflectance) require_reflectance(call, input);
    if (options.check_finite && given == Given::imaginary_part) require_odd(call, rising(input));

    const auto inner = detail::with_workspace(options, workspace_);
    Arena arena(space_, inner);
    input = rising(input);
    if (given == Given::reflectance) {
      input = log_amplitude(space_, input, arena.take<Real>(batch, grid_.count()));
    }
    auto& integrator = integrator_in<Real>();
    return integrator.run(
        call, integrator.ends.of(problem, anchor), input, own_points_ ? rising(output) : output,
        own_points_ ? rising(uncertainty) : uncertainty, options.allow_gain, inner);
  }

  template <class Real>
  InversionReport invert(const OpticalSample& sample, Attenuation kind,
                         Span<const Real, 2> measured, const OpticalConstants<Real>& results,
                         const InversionOptions& options) {
    const detail::Call call("pairfold::kramers_kronig");
    if (!own_points_) call.fail("invert takes no output_points");
    require_spectra(call, "measured", measured, options);
    const Results<Real> rising_results = checked_results(call, results, measured.extent(0));
    if (!detail::left_out(results.phase) && !std::holds_alternative<BulkSample>(sample)) {
      call.fail("only a bulk sample has a phase");
    }
    if (grid_.count() == 0) return {};
    const Experiment experiment =
        checked_experiment(call, space_, grid_, layout_, sample, kind, options);
    if (options.check_finite && kind != Attenuation::absorbance) require_positive(call, measured);

    const KramersKronigOptions forward = transform_options(experiment, options);
    const std::optional<AnchorPole> anchor = checked_anchor(call, forward);
    const bool below_grid = grid_.first() > 0 && anchor && anchor->pole == 0;
    const auto problem = [&](Given given, const KramersKronigOptions& these) {
      return checked_problem(call, given, layout_.rule, layout_.nodes.count, below_grid, these);
    };
    const bool is_bulk = experiment.is_bulk();
    auto& integrator = integrator_in<double>();
    const Ends<double>& ends = integrator.ends.of(
        problem(is_bulk ? Given::reflectance : Given::imaginary_part, forward), anchor);
    if (!adjoint_ends_) adjoint_ends_.emplace(space_, layout_);
    const Ends<double>& adjoint_ends =
        adjoint_ends_->of(problem(is_bulk ? Given::imaginary_part : Given::real_part,
                                  {{}, 0, {}, Tail::taper(), Tail::taper()}),
                          {});

    const auto inner = detail::with_workspace(options, workspace_);
    const Options quiet{inner.workspace};
    const Transforms transforms{
        [&](auto f, auto g) { integrator.apply(call, ends, f, g, quiet); },
        [&](auto f, auto g) { integrator.apply(call, adjoint_ends, f, g, quiet); },
        [&](auto f, auto g, auto uncertainty) {
          return integrator.run(call, ends, f, g, uncertainty, true, quiet);
        }};
    return invert_spectra(call, space_, experiment, transforms, rising(measured), rising_results,
                          inner);
  }

  template <class Real>
  Verdict refractive_index(Span<const Real, 2> reflectance, Span<const Real, 2> phase,
                           Span<Real, 2> n, Span<Real, 2> k, const SolverOptions& options) {
    const detail::Call call("pairfold::kramers_kronig");
    const std::initializer_list<std::int64_t> shape{reflectance.extent(0), grid_.count()};
    require_spectra(call, "reflectance", reflectance, options);
    detail::require_input(call, space_, "phase", phase, shape, options);
    call.require_array(space_, "n", n, shape);
    call.require_array(space_, "k", k, shape);
    if (options.check_finite) require_reflectance(call, reflectance);
    convert_to_index(space_, reflectance, phase, n, k);
    const auto inner = detail::with_workspace(options, workspace_);
    Arena arena(space_, inner);
    const auto findings = arena.take<Findings>(k.extent(0));
    find_signs<ExecutionSpace, Real>(space_, k, findings);
    return judge_sign(arena.download(findings), "k", Given::reflectance);
  }

  template <class Real>
  Verdict extinction(Attenuation kind, Span<const Real, 2> measured, double thickness,
                     Span<Real, 2> k, const SolverOptions& options) {
    const detail::Call call("pairfold::kramers_kronig");
    call.require("thickness", thickness, thickness > 0, "above 0");
    require_spectra(call, "measured", measured, options);
    call.require_array(space_, "k", k, {measured.extent(0), grid_.count()});
    if (kind == Attenuation::reflectance) call.fail("extinction takes no reflectance");
    if (options.check_finite && kind != Attenuation::absorbance) require_positive(call, measured);
    if (measured.size() == 0) return {};
    const auto inner = detail::with_workspace(options, workspace_);
    Arena arena(space_, inner);
    const double scale = grid_.wavenumber_scale();
    // First, since k may be the same array.
    const auto saturation =
        find_saturation(space_, arena, kind, rising(measured), layout_.nodes, scale);
    convert_to_extinction(space_, kind, layout_.nodes, thickness * scale, rising(measured),
                          rising(k));
    return judge_saturation(arena.download(saturation), grid_.unit());
  }

 private:
  template <class Real>
  Integrator<ExecutionSpace, Real>& integrator_in() {
    auto& integrator = std::get<std::optional<Integrator<ExecutionSpace, Real>>>(integrators_);
    if (!integrator) integrator.emplace(space_, layout_);
    return *integrator;
  }

  template <class Real>
  Results<Real> checked_results(const detail::Call& call, const OpticalConstants<Real>& given,
                                std::int64_t batch) const {
    const auto required = [&](const char* name, Span<Real, 2> array) {
      call.require_array(space_, name, array, {batch, grid_.count()});
      return rising(array);
    };
    const auto optional = [&](const char* name, Span<Real, 2> array) {
      return detail::left_out(array) ? array : required(name, array);
    };
    return {required("n", given.n),
            required("k", given.k),
            optional("predicted", given.predicted),
            optional("residual", given.residual),
            optional("baseline", given.baseline),
            optional("phase", given.phase),
            optional("uncertainty", given.uncertainty)};
  }

  std::vector<double> judged_among(const std::optional<std::vector<double>>& poles) const {
    if (poles) {
      return judged_poles(static_cast<std::int64_t>(poles->size()),
                          [&](std::int64_t i) { return (*poles)[i]; });
    }
    return judged_poles(grid_.count(), [&](std::int64_t i) {
      return grid_.uniform() ? grid_.first() + static_cast<double>(i) : grid_.nodes()[i];
    });
  }

  static std::pair<const char*, const char*> array_names(Given given) {
    if (given == Given::reflectance) return {"reflectance", "phase"};
    if (given == Given::real_part) return {"real", "imaginary"};
    return {"imaginary", "real"};
  }

  template <class T>
  Span<T, 2> rising(const Span<T, 2>& array) const {
    return grid_.reversed() ? array.slice(1, array.extent(1) - 1, array.extent(1), -1) : array;
  }

  std::optional<AnchorPole> checked_anchor(const detail::Call& call,
                                           const KramersKronigOptions& options) const {
    if (!options.anchor || grid_.count() == 0) return {};
    const double pole = grid_.pole_at(options.anchor->x, "pairfold::kramers_kronig: anchor.x");
    const double slack = 1e-14 * grid_.last();
    const bool inside = pole >= grid_.first() - slack && pole <= grid_.last() + slack;
    call.require("anchor.x", options.anchor->x, inside || layout_.rule == KramersKronigRule::linear,
                 "inside the axis for the corrected rule");
    return AnchorPole{pole, options.anchor->value};
  }

  template <class Real>
  void require_spectra(const detail::Call& call, const char* name, Span<const Real, 2> spectra,
                       const SolverOptions& options) const {
    detail::require_input(call, space_, name, spectra, {detail::Call::any, grid_.count()}, options);
  }

  template <class Real>
  void require_positive(const detail::Call& call, Span<const Real, 2> measured) const {
    detail::require_each(call, space_, "measured", measured,
                         detail::InRange::positive(backends::infinity<double>), "is not above 0");
  }

  template <class Real>
  void require_reflectance(const detail::Call& call, Span<const Real, 2> reflectance) const {
    detail::require_each(call, space_, "reflectance", reflectance,
                         detail::InRange::positive(most_reflectance), "is not between 0 and 1");
  }

  template <class Real>
  void require_odd(const detail::Call& call, Span<const Real, 2> imaginary) const {
    if (grid_.first() > 0) return;
    const auto at_zero = imaginary.layer(1, 0);
    const std::int64_t b = detail::first_breach(space_, at_zero, detail::InRange{0, 0});
    if (b >= at_zero.size()) return;
    call.fail("imaginary must be 0 at zero frequency, but is not in spectrum " + std::to_string(b));
  }

  ExecutionSpace space_;
  Arena tables_;
  Grid grid_;
  bool own_points_;
  bool pole_at_zero_ = false;
  Span<double, 1> nodes_;
  Span<double, 1> highest_reach_;
  Span<double, 1> lowest_reach_;
  Span<double, 1> judged_poles_;
  Span<double, 1> poles_;
  Layout layout_{};
  Workspace workspace_;
  std::tuple<std::optional<Integrator<ExecutionSpace, float>>,
             std::optional<Integrator<ExecutionSpace, double>>>
      integrators_;
  std::optional<EndTable<ExecutionSpace, double>> adjoint_ends_;
};

}  // namespace pairfold::kk
