#include "experiment.hpp"

#include <complex>

#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/constants.hpp>

namespace pairfold::kk {
namespace {

using detail::number_text;

class ExperimentMaker {
 public:
  ExperimentMaker(const detail::Call& call, const Space& space, const Grid& grid,
                  const InversionOptions& options, Experiment& experiment)
      : call_(call), space_(space), grid_(grid), options_(options), made_(experiment) {}

  void operator()(const FilmSample& film) const {
    if (made_.kind == Attenuation::reflectance) call_.fail("a film is measured in transmission");
    set_background();
    made_.medium = checked_medium("substrate", film.substrate);
    made_.back_face = film.back_face;
    made_.substrate_thickness = film.substrate_thickness;
    call_.require("substrate_thickness", film.substrate_thickness, film.substrate_thickness > 0,
                  "above 0");
    bool resolved = true;
    if (film.thickness) {
      call_.require("thickness", *film.thickness, *film.thickness > 0, "above 0");
      made_.thickness = *film.thickness;
      resolved = 4 * fringe_count(made_, made_.thickness) <= made_.nodes.count - 1;
    } else if (!film.fringes.value_or(true)) {
      call_.fail("a thickness cannot be fitted without fringes");
    }
    made_.geometry =
        film.fringes.value_or(resolved) ? Geometry::film : Geometry::film_without_fringes;
  }

  void operator()(const AtrSample& atr) const {
    made_.geometry = Geometry::atr;
    set_background();
    set_light(atr.angle, atr.s_share);
    call_.require("bounces", atr.bounces, atr.bounces > 0 && atr.bounces <= 100,
                  "above 0 and at most 100");
    made_.bounces = atr.bounces;
    const Medium& crystal = made_.medium = checked_medium("crystal", atr.crystal);
    if (crystal.table.k.size() > 0) call_.fail("a crystal takes no k");
    if (crystal.table.n.size() > 0) return;
    const double critical = crystal.n(0, made_.highest) * made_.sin_angle;
    if (made_.background < critical) return;
    call_.fail("the reflection is not total: the sample's n of " + number_text(made_.background) +
               " is not below " + number_text(critical) +
               ", the crystal's times the sine of the angle");
  }

  void operator()(const BulkSample& bulk) const {
    if (made_.kind == Attenuation::transmittance) {
      call_.fail("a bulk sample is measured in reflection");
    }
    if (options_.at_infinity) call_.fail("a bulk sample takes an anchor, but no at_infinity");
    if (options_.baseline != Baseline::none) call_.fail("a bulk sample takes no baseline");
    set_light(bulk.angle, bulk.s_share);
    if (options_.anchor) return set_known_reflection(*options_.anchor, options_.anchor_k);
    if (options_.anchor_k != 0) call_.fail("anchor_k needs an anchor");
    if (made_.is_mostly_p() && bulk.angle > 45) {
      call_.fail(
          "p-polarised light past 45 degrees needs an anchor, since two values of n, on either "
          "side of Brewster's angle, reflect alike");
    }
  }

 private:
  double anchor_pole(Anchor anchor) const {
    return grid_.pole_at(anchor.x, "pairfold::kramers_kronig: anchor.x");
  }

  void set_background() const {
    if (options_.anchor.has_value() == options_.at_infinity.has_value()) {
      call_.fail("a film and ATR need either an anchor or at_infinity");
    }
    if (options_.anchor_k != 0) call_.fail("only a bulk sample takes anchor_k");
    made_.background = options_.anchor ? options_.anchor->value : *options_.at_infinity;
    call_.require(options_.anchor ? "anchor.value" : "at_infinity", made_.background,
                  made_.background > 0, "above 0");
    if (options_.anchor) made_.anchor_pole = anchor_pole(*options_.anchor);
    made_.baseline_terms = static_cast<int>(options_.baseline);
  }

  void set_light(double angle, double s_share) const {
    call_.require("angle", angle, angle >= 0 && angle < 90, "at least 0 and below 90");
    call_.require("s_share", s_share, s_share >= 0 && s_share <= 1, "from 0 to 1");
    made_.sin_angle = std::sin(angle * detail::pi / 180);
    made_.cos_angle = std::cos(angle * detail::pi / 180);
    made_.s_share = s_share;
  }

  void set_known_reflection(Anchor anchor, double k) const {
    call_.require("anchor.value", anchor.value, anchor.value > 0, "above 0");
    call_.require("anchor_k", k, k >= 0, "at least 0");
    const std::complex<double> index(anchor.value, k);
    const std::complex<double> q = std::sqrt(index * index - made_.sin_angle * made_.sin_angle);
    const std::complex<double> r = (q - made_.cos_angle) / (q + made_.cos_angle);
    call_.require("anchor.value", anchor.value, std::abs(r) > 1e-6, "other than air's 1");
    const double pole = anchor_pole(anchor);
    made_.known = {grid_.place_of(pole), pole, anchor.value, k, std::log(std::abs(r)),
                   std::abs(std::arg(r))};
  }

  Medium checked_medium(const std::string& name, const OpticalMedium& given) const {
    if (const auto* crystal = std::get_if<Crystal>(&given)) return {0, *crystal};
    if (const auto* n = std::get_if<double>(&given)) {
      call_.require(name.c_str(), *n, *n >= 1, "at least 1");
      return {*n};
    }
    const auto& table = std::get<TabulatedIndex>(given);
    const bool has_k = !detail::left_out(table.k);
    return {1,
            {},
            {checked_column(name + ".n", table.n),
             has_k ? checked_column(name + ".k", table.k) : table.k}};
  }

  Span<const double, 1> checked_column(const std::string& name,
                                       Span<const double, 1> column) const {
    const std::int64_t count = grid_.count();
    space_.visit([&](const auto& instance) {
      detail::require_input(call_, instance, name.c_str(), column, {count}, options_);
      if (!options_.check_finite) return;
      detail::require_each(call_, instance, name.c_str(), column, detail::InRange{0}, "is below 0");
    });
    return grid_.reversed() ? column.slice(0, count - 1, count, -1) : column;
  }

  const detail::Call& call_;
  const Space& space_;
  const Grid& grid_;
  const InversionOptions& options_;
  Experiment& made_;
};

}  // namespace

Experiment checked_experiment(const detail::Call& call, const Space& space, const Grid& grid,
                              const Layout& layout, const OpticalSample& sample, Attenuation kind,
                              const InversionOptions& options) {
  call.require("step_tolerance", options.step_tolerance, options.step_tolerance > 0, "above 0");
  call.require("max_iterations", options.max_iterations, options.max_iterations > 0, "above 0");
  Experiment experiment;
  experiment.kind = kind;
  experiment.nodes = layout.nodes;
  experiment.rule = layout.rule;
  experiment.by_fft = layout.by_fft;
  experiment.wavenumber_scale = grid.wavenumber_scale();
  experiment.lowest = grid.first() * grid.wavenumber_scale();
  experiment.highest = grid.last() * grid.wavenumber_scale();
  experiment.unit = grid.unit();
  experiment.free_tails = {options.low_tail.shape == Tail::Shape::automatic,
                           options.high_tail.shape == Tail::Shape::automatic};
  std::visit(ExperimentMaker(call, space, grid, options, experiment), sample);
  if (experiment.fits()) {
    call.require("the number of points", static_cast<double>(grid.count()), grid.count() >= 32,
                 "at least 32 to fit a thickness, a baseline or a reflectance's tails");
  }
  return experiment;
}

KramersKronigOptions transform_options(const Experiment& experiment,
                                       const InversionOptions& options) {
  if (experiment.is_bulk()) return {{}, 1, {}, options.low_tail, options.high_tail};
  // A taper would put a logarithmic dip into n at each end, and from there into k.
  const auto or_power = [](Tail tail, double exponent) {
    return tail.shape == Tail::Shape::automatic ? Tail::power(exponent) : tail;
  };
  return {{},
          experiment.background,
          options.anchor,
          or_power(options.low_tail, low_tail_power),
          or_power(options.high_tail, high_tail_power)};
}

}  // namespace pairfold::kk
