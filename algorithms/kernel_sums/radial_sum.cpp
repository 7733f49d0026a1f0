#include <pairfold/detail/formula_step.hpp>
#include <pairfold/detail/padded_points.hpp>
#include <pairfold/far_field.hpp>

#include "points.hpp"

namespace pairfold {
namespace {

template <class Real>
struct GaussianProfile {
  backends::Decay<Real> decay;
  double sigma;

  explicit GaussianProfile(double width) : decay(1 / (2 * width * width)), sigma(width) {}
  double softening() const { return 2 * sigma; }
  PAIRFOLD_INLINE Real operator()(Real r2) const { return decay(-r2); }
};

template <class Real>
struct LaplaceProfile {
  backends::Decay<Real> decay;

  explicit LaplaceProfile(double width) : decay(1 / width) {}
  static double softening() { return 0; }
  PAIRFOLD_INLINE Real operator()(Real r2) const { return decay(-std::sqrt(r2)); }
};

template <class Real>
struct CoulombProfile {
  static double softening() { return 0; }
  PAIRFOLD_INLINE Real operator()(Real r2) const {
    const Real inverse = pairfold::rsqrt(r2);
    return r2 == 0 ? 0 : inverse;
  }
};

template <class Profile>
struct Radial {
  static constexpr bool linear_in_weight = true;
  Profile profile;

  double softening() const { return profile.softening(); }

  template <class Real, int D>
  PAIRFOLD_INLINE Real operator()(const Vec<Real, D>& x, const Weighted<Real, D>& y) const {
    return y.weight * profile(norm2(x - y.point));
  }
};

template <class Real>
struct RadialArrays {
  Span<const Real, 2> targets;
  Span<const Real, 2> sources;
  Span<const Real, 1> weights;
  Span<Real, 1> sums;
};

template <class Real>
struct WeightOrOne {
  Span<const Real, 1> weights;

  PAIRFOLD_INLINE Real operator()(Index j) const { return weights.size() > 0 ? weights(j) : 1; }
};

struct HasSign {
  int sign;

  template <class Real>
  KOKKOS_FUNCTION bool operator()(Real x) const {
    return !(static_cast<Real>(sign) * x < 0);
  }
};

/// Every kernel is positive, so weights of one sign give sums of that sign. The far field's error
/// takes the smallest across 0, where 0 itself is nearer the truth.
template <class ExecutionSpace, class Real>
void keep_sign_of_weights(const ExecutionSpace& space, Span<const Real, 1> weights,
                          Span<Real, 1> sums) {
  for (const HasSign rule : {HasSign{1}, HasSign{-1}}) {
    if (detail::first_breach(space, weights, rule) < weights.size()) continue;
    detail::for_each(
        "pairfold::radial_sum::sign", space, sums.size(), KOKKOS_LAMBDA(std::int64_t i) {
          if (!rule(sums(i))) sums(i) = 0;
        });
    return;
  }
}

template <class ExecutionSpace, class Profile, class Real>
Approximation sum_in_space(const detail::Call& call, const ExecutionSpace& space,
                           const Profile& profile, const RadialArrays<Real>& arrays,
                           const RadialSumOptions& options) {
  Arena arena(space, options);
  const auto targets = detail::padded(space, arena, arrays.targets);
  const auto sources = detail::packed(
      space, arena,
      weighted(detail::padded(space, arena, arrays.sources),
               computed(arrays.sources.extent(0), WeightOrOne<Real>{arrays.weights})));
  detail::far_field::Terms terms{options.tolerance};
  terms.period = detail::far_field::period_of(options.period);
  const Approximation report =
      detail::approximate_within(call, space, Radial<Profile>{profile}, targets, sources,
                                 arrays.sums, terms, options.plan, arena.stage(0, 1));
  if (report.method == Approximation::Method::far_field) {
    keep_sign_of_weights(space, arrays.weights, arrays.sums);
  }
  return report;
}

/// In any number of dimensions.
template <class Real>
Approximation sum_as_formula(const detail::Call& call, const Space& space, RadialKernel kernel,
                             const RadialArrays<Real>& arrays, const Options& options) {
  const std::string width = formula::literal(kernel.width);
  std::string text =
      kernel.kind == RadialKernel::Kind::gaussian  ? "exp(-sqdist(x, y) / (2 * " + width + "^2))"
      : kernel.kind == RadialKernel::Kind::laplace ? "exp(-norm(x - y) / " + width + ")"
                                                   : "rsqrt(sqdist(x, y))";
  std::vector<Variable> variables = kernel_sums::point_variables(arrays.targets.extent(1));
  std::vector<Columns<const Real>> given{arrays.targets, arrays.sources};
  if (arrays.weights.size() > 0) {
    text += " * w";
    variables.push_back({"w", Variable::Role::source});
    given.emplace_back(arrays.weights);
  }
  return formula::reduce_within<Real>(call, space, Formula(text, variables), given, arrays.sums, {},
                                      {{options}});
}

template <class ExecutionSpace, class Real>
Approximation sum_radial(const ExecutionSpace& space, RadialKernel kernel,
                         const RadialArrays<Real>& arrays, const RadialSumOptions& options) {
  const detail::Call call("pairfold::radial_sum");
  constexpr double most = kernel_sums::most_length<Real>;
  call.require("the kernel's width", kernel.width, kernel.width >= 1 / most && kernel.width <= most,
               "within a factor of 1e15 of 1 in float, or 1e150 in double");
  call.require_tolerance(options.tolerance);
  kernel_sums::require_points(call, space, arrays.targets, arrays.sources, options);
  if (!detail::left_out(arrays.weights)) {
    detail::require_input(call, space, "weights", arrays.weights, {arrays.sources.extent(0)},
                          options);
  }
  call.require_array(space, "sums", arrays.sums, {arrays.targets.extent(0)});
  const std::int64_t axes = arrays.targets.extent(1);
  for (std::int64_t d = axes > 3 ? 0 : axes; d < 3; ++d) {
    call.require("period", options.period[d], options.period[d] == 0,
                 "0 past the points' last coordinate, and in more than three dimensions");
  }

  if (axes > 3) return sum_as_formula(call, space, kernel, arrays, options);
  const auto sum = [&](const auto& profile) {
    return sum_in_space(call, space, profile, arrays, options);
  };
  if (kernel.kind == RadialKernel::Kind::gaussian) return sum(GaussianProfile<Real>(kernel.width));
  if (kernel.kind == RadialKernel::Kind::laplace) return sum(LaplaceProfile<Real>(kernel.width));
  return sum(CoulombProfile<Real>{});
}

}  // namespace

Approximation radial_sum(const Space& space, RadialKernel kernel, Span<const double, 2> targets,
                         Span<const double, 2> sources, Span<const double, 1> weights,
                         Span<double, 1> sums, const RadialSumOptions& options) {
  const RadialArrays<double> arrays{targets, sources, weights, sums};
  return detail::together(space, options, [&](const auto& instance) {
    return sum_radial(instance, kernel, arrays, options);
  });
}

Approximation radial_sum(const Space& space, RadialKernel kernel, Span<const float, 2> targets,
                         Span<const float, 2> sources, Span<const float, 1> weights,
                         Span<float, 1> sums, const RadialSumOptions& options) {
  const RadialArrays<float> arrays{targets, sources, weights, sums};
  return detail::together(space, options, [&](const auto& instance) {
    return sum_radial(instance, kernel, arrays, options);
  });
}

}  // namespace pairfold
