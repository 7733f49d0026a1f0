#include <pairfold/beamforming.hpp>

#include <pairfold/detail/on_space.hpp>

#include "beamformer.hpp"
#include "beamforming/acquisition/coverage.hpp"

namespace pairfold {
namespace {

/// An image with a last axis for its real part, and its imaginary one if it has that.
template <class Real, class Value>
Span<Real, 3> by_parts(const Span<Value, 2>& image) {
  constexpr std::int64_t parts = std::is_same_v<Value, Real> ? 1 : 2;
  return {reinterpret_cast<Real*>(image.data()),
          {image.extent(0), image.extent(1), parts},
          {parts * image.stride(0), parts * image.stride(1), 1},
          image.reach()};
}

}  // namespace

struct BeamformingPlan::State : detail::OnSpace<bf::Beamformer> {
  using OnSpace::OnSpace;

  double f_number = 0;
  Verdict verdict;
};

BeamformingPlan::BeamformingPlan(const Space& space, const Acquisition& acquisition,
                                 Span<const double, 2> pixels,
                                 const BeamformingSettings& settings) {
  const detail::Call call("pairfold::BeamformingPlan");
  bf::check_scene(call, acquisition, pixels, settings);
  BeamformingSettings chosen = settings;
  chosen.f_number = bf::receive_f_number(acquisition, settings);
  const bf::SortedPixels sorted = bf::sort_pixels(call, pixels);
  const bf::Transmits transmits = bf::transmits_of(acquisition);
  state_ = std::make_unique<State>(space, acquisition, transmits.fronts, sorted, chosen);
  state_->f_number = chosen.f_number;
  const Verdict coverage = bf::judge_coverage(acquisition, transmits.fronts, pixels, chosen);
  state_->verdict = coverage.is_sound() ? transmits.verdict : coverage;
}

BeamformingPlan::~BeamformingPlan() = default;
BeamformingPlan::BeamformingPlan(BeamformingPlan&&) noexcept = default;
BeamformingPlan& BeamformingPlan::operator=(BeamformingPlan&&) noexcept = default;

double BeamformingPlan::f_number() const { return state_->f_number; }

Verdict BeamformingPlan::beamform(const ChannelData<double>& data, Images<Complex<double>> image,
                                  const SolverOptions& options) {
  state_->visit(options, [&](auto& on) { on.run(data, by_parts<double>(image), options); });
  return state_->verdict;
}

Verdict BeamformingPlan::beamform(const ChannelData<float>& data, Images<Complex<float>> image,
                                  const SolverOptions& options) {
  state_->visit(options, [&](auto& on) { on.run(data, by_parts<float>(image), options); });
  return state_->verdict;
}

Verdict BeamformingPlan::beamform(const ChannelData<double>& data, Images<double> image,
                                  const SolverOptions& options) {
  state_->visit(options, [&](auto& on) { on.run(data, by_parts<double>(image), options); });
  return state_->verdict;
}

Verdict BeamformingPlan::beamform(const ChannelData<float>& data, Images<float> image,
                                  const SolverOptions& options) {
  state_->visit(options, [&](auto& on) { on.run(data, by_parts<float>(image), options); });
  return state_->verdict;
}

}  // namespace pairfold
