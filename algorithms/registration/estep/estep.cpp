// Chooses the route of every E-step: a registration's, and that of `cpd_estep`.
#include "estep.hpp"

#include <algorithm>
#include <limits>

#include <pairfold/detail/far_field/interface.hpp>

#include "posterior.hpp"
#include "routes.hpp"

namespace pairfold {
namespace registration {
namespace {

bool far_field_may_pay(std::int64_t dimensions, std::int64_t fixed, std::int64_t moving,
                       double tolerance) {
  return dimensions <= 3 && tolerance >= 1e-12 && fixed * moving > 2000 * (fixed + moving) &&
         std::max(fixed, moving) <= detail::far_field::most_points;
}

bool boxes_tell_near_from_far(const Scene& scene) {
  return scene.moved.extent(1) <= most_near_dimensions;
}

template <class Real>
EStepResult checked_estep(const Space& space, const EStepArrays<Real>& arrays, double sigma2,
                          const EStepOptions& options) {
  const detail::Call call("pairfold::cpd_estep");
  const double w = options.outliers;
  const std::int64_t fixed = arrays.fixed.extent(0);
  const std::int64_t moving = arrays.moving.extent(0);
  const std::int64_t dimensions = arrays.fixed.extent(1);
  call.require("sigma2", sigma2, sigma2 >= std::numeric_limits<double>::min(), "above 0");
  call.require_share("outliers", w);
  call.require_tolerance(options.tolerance);
  space.visit([&](const auto& instance) {
    require_point_sets(call, instance, arrays.fixed, arrays.weights, arrays.moving, options);
    call.require_array(instance, "p1", arrays.p1, {moving});
    call.require_array(instance, "pt1", arrays.pt1, {fixed});
    call.require_array(instance, "px", arrays.px, {moving, dimensions});
  });

  const double ratio =
      static_cast<double>(moving) / static_cast<double>(std::max<std::int64_t>(fixed, 1));
  const EStepCall<Real> step{
      call, space, arrays, {sigma2, log_outlier_term(dimensions, sigma2, w, ratio)}, options};
  if (far_field_may_pay(dimensions, fixed, moving, options.tolerance)) {
    if (const auto far = estep_far(step)) return *far;
  }
  return estep_all_pairs(step);
}

}  // namespace

std::vector<Expectation> EStep::expect_if_far(Executor& executor, const Scene& scene,
                                              Matrices residuals) {
  if (!tries_far_field(scene.fixed, {scene.moved.layer(0, 0), scene.masses}, scene.tolerance))
    return {};
  if (const auto far = expect_far(executor, scene, residuals.layer(0, 0))) return {*far};
  tries_far_field_ = false;  // sigma shrinks, which only makes it costlier
  return {};
}

std::vector<Expectation> EStep::expect(Executor& executor, const Scene& scene, Matrices residuals) {
  if (auto far = expect_if_far(executor, scene, residuals); !far.empty()) return far;
  if (!boxes_tell_near_from_far(scene)) return expect_dense(executor, scene, residuals);
  std::vector<Expectation> expected = expect_near(executor, scene, nearest_, residuals);
  nearest_.remembered = true;
  return expected;
}

bool EStep::tries_far_field(const Cloud& fixed, const Cloud& moving, double tolerance) const {
  return tries_far_field_ &&
         far_field_may_pay(fixed.features.extent(0), fixed.size(), moving.size(), tolerance);
}

void EStep::match(Executor& executor, const Scene& scene, const Matches& matches) const {
  if (!boxes_tell_near_from_far(scene)) return match_dense(executor, scene, matches);
  match_near(executor, scene, nearest_, matches);
}

}  // namespace registration

EStepResult cpd_estep(const Space& space, Span<const double, 2> fixed,
                      Span<const double, 1> weights, Span<const double, 2> moving, double sigma2,
                      Span<double, 1> p1, Span<double, 1> pt1, Span<double, 2> px,
                      const EStepOptions& options) {
  const registration::EStepArrays<double> arrays{fixed, weights, moving, p1, pt1, px};
  return detail::together(
      options, [&] { return registration::checked_estep(space, arrays, sigma2, options); });
}

EStepResult cpd_estep(const Space& space, Span<const float, 2> fixed, Span<const float, 1> weights,
                      Span<const float, 2> moving, double sigma2, Span<float, 1> p1,
                      Span<float, 1> pt1, Span<float, 2> px, const EStepOptions& options) {
  const registration::EStepArrays<float> arrays{fixed, weights, moving, p1, pt1, px};
  return detail::together(
      options, [&] { return registration::checked_estep(space, arrays, sigma2, options); });
}

}  // namespace pairfold
