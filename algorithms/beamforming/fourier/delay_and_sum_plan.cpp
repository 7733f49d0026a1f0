// With f[k] = f[centre] + (k - centre) step, a channel's sum is a carrier times a periodic signal,
// which an FFT gives on a fine grid.
#include <pairfold/beamforming.hpp>

#include <optional>
#include <tuple>

#include <pairfold/detail/on_space.hpp>
#include <pairfold/math.hpp>

#include "beamforming/signal/oversampler.hpp"
#include "delayed_sum.hpp"

namespace pairfold {
namespace bf {

/// Reads one channel's fine signal at the delays of a few pixels.
template <class Real, class Shape>
struct ReadSignals {
  static constexpr int lanes = Shape::run(32);

  const Complex<Real>* signals;
  int length;
  Taps<Real> taps;
  Span<const Real, 2> delays;
  std::int64_t first_channel;
  std::int64_t first_pixel;
  double start_time;
  double step;
  double carrier;
  Span<Complex<Real>, 2> echoes;

  PAIRFOLD_FLATTEN KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const std::int64_t pixels = echoes.extent(1);
    const std::int64_t e = item / divide_up(pixels, lanes);
    const std::int64_t first = item % divide_up(pixels, lanes) * lanes;
    Real delay[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      delay[lane] = delays(first_pixel + smaller(first + lane, pixels - 1), first_channel + e);
    });

    int sample[lanes];
    Real fraction[lanes];
    Real turns[lanes];
    backends::for_each_lane<lanes>([&](int lane) {
      const double time = delay[lane] - start_time;
      const double period = step * time - std::rint(step * time);
      const double position = (std::abs(period) <= 0.5 ? period + 1 : 1) * length + taps.bias();
      const int whole = static_cast<int>(position);
      sample[lane] = whole - taps.lead() - (whole - taps.lead() < length ? 0 : length);
      fraction[lane] = static_cast<Real>(position - whole);
      turns[lane] = static_cast<Real>(carrier * time - std::rint(carrier * time));
    });

    const Complex<Real>* const signal = signals + e * length;
    Real weights[lanes == 1 ? 1 : most_taps][lanes];
    constexpr int width = backends::pack_width<Shape, Real>;
    for (int tap = 0; lanes > 1 && tap < taps.count; ++tap) {
      taps.template weigh<lanes, width>(tap, fraction, weights[tap]);
    }
    Real real[lanes];
    Real imaginary[lanes];
    for (int lane = 0; lane < lanes; ++lane) {
      Complex<Real> sum = 0;
      for (int tap = 0, at = sample[lane]; tap < taps.count; ++tap, ++at) {
        if (lanes == 1) taps.template weigh<1, 1>(tap, fraction, weights[0]);
        if (at == length) at = 0;
        sum += weights[lanes == 1 ? 0 : tap][lane] * signal[at];
      }
      real[lane] = sum.real();
      imaginary[lane] = sum.imag();
    }
    Complex<Real>* const out = &echoes(e, first);
    const std::int64_t count = smaller<std::int64_t>(lanes, pixels - first);
    backends::for_each_independent(0, lanes == 1 ? 1 : count, [&](std::int64_t lane) {
      const SinCos<Real> phase = sincos_turns(turns[lane]);
      out[lane].real() = phase.cos * real[lane] - phase.sin * imaginary[lane];
      out[lane].imag() = phase.cos * imaginary[lane] + phase.sin * real[lane];
    });
  }
};

template <class ExecutionSpace>
class UniformSum {
 public:
  UniformSum(const ExecutionSpace& space, const UniformGrid& frequencies, double tolerance)
      : space_(space), frequencies_(frequencies), tolerance_(tolerance) {
    const detail::Call call("pairfold::DelayAndSumPlan");
    call.require("frequencies.start", frequencies.start, true, "finite");
    call.require("frequencies.step", frequencies.step, true, "finite");
    call.require("frequencies.count", static_cast<double>(frequencies.count),
                 frequencies.count >= 0 && frequencies.count <= most_record_samples,
                 "from 0 to 4194304");
    call.require_tolerance(tolerance);
  }

  ~UniformSum() { backends::wait(space_); }
  UniformSum(const UniformSum&) = delete;
  UniformSum& operator=(const UniformSum&) = delete;

  template <class Real>
  void run(const DelayedSum<Real>& arrays, const DelayAndSumOptions& given) {
    using Reader = ReadSignals<Real, backends::ShapeFor<ExecutionSpace>>;
    const detail::Call call("pairfold::delay_and_sum");
    arrays.check(call, space_, frequencies_.count, given);
    const std::int64_t channels = arrays.spectra.extent(1);
    const std::int64_t pixels = arrays.image.size();
    const auto& sampler = sampler_for<Real>(channels);
    const double carrier =
        frequencies_.start + static_cast<double>(sampler.centre()) * frequencies_.step;

    const auto options = detail::with_workspace(given, workspace_);
    Arena arena(space_, options);
    const std::int64_t strip = std::min(pixels, pixels_per_strip(sampler.batch()));
    const auto spare = arena.take<Complex<Real>>(sampler.buffer_size());
    const auto signals = arena.take<Complex<Real>>(sampler.buffer_size());
    const auto kept = arena.take<Complex<Real>>(sampler.batch(), strip);

    const std::int64_t batches = std::max<std::int64_t>(divide_up(channels, sampler.batch()), 1);
    for (std::int64_t batch = 0; batch < batches; ++batch) {
      const std::int64_t e = batch * sampler.batch();
      const std::int64_t count = std::min(sampler.batch(), channels - e);
      sampler.run({arrays.spectra.slice(1, e, count)}, spare.data(), signals.data());
      for (std::int64_t p = 0; p < pixels; p += strip) {
        const std::int64_t width = std::min(strip, pixels - p);
        const Span<Complex<Real>, 2> echoes(kept.data(), {count, width}, kept.reach());
        detail::for_each(
            call.name(), space_, count * divide_up(width, Reader::lanes),
            Reader{signals.data(), static_cast<int>(sampler.length()), sampler.taps(),
                   arrays.delays, e, p, given.start_time, frequencies_.step, carrier, echoes});
        add_channels(space_, arrays, echoes, e, p);
        call.report_after(space_, options.progress, batch * pixels + p + width, batches * pixels);
      }
    }
  }

 private:
  template <class Real>
  struct Made {
    std::int64_t channels = -1;
    std::optional<Oversampler<ExecutionSpace, Real>> sampler;
  };

  template <class Real>
  const Oversampler<ExecutionSpace, Real>& sampler_for(std::int64_t channels) {
    auto& made = std::get<Made<Real>>(made_);
    if (!made.sampler || made.channels != channels) {
      const double tolerance = std::max(tolerance_, tightest_tolerance<Real>);
      const Gridding gridding = design_gridding(frequencies_.count, tolerance, true);
      const std::int64_t fit = (std::int64_t{8} << 20) / (gridding.length * sizeof(Complex<Real>));
      made.sampler.emplace(space_, gridding, even_batch(channels, fit));
      made.channels = channels;
    }
    return *made.sampler;
  }

  ExecutionSpace space_;
  UniformGrid frequencies_;
  double tolerance_;
  Workspace workspace_;
  std::tuple<Made<float>, Made<double>> made_;
};

}  // namespace bf

struct DelayAndSumPlan::State : detail::OnSpace<bf::UniformSum> {
  using OnSpace::OnSpace;
};

DelayAndSumPlan::DelayAndSumPlan(const Space& space, UniformGrid frequencies,
                                 const DelayAndSumSettings& settings)
    : state_(std::make_unique<State>(space, frequencies, settings.tolerance)) {}

DelayAndSumPlan::~DelayAndSumPlan() = default;
DelayAndSumPlan::DelayAndSumPlan(DelayAndSumPlan&&) noexcept = default;
DelayAndSumPlan& DelayAndSumPlan::operator=(DelayAndSumPlan&&) noexcept = default;

void DelayAndSumPlan::sum(Span<const Complex<double>, 2> spectra, Span<const double, 2> delays,
                          Span<const double, 2> weights, Span<Complex<double>, 1> image,
                          const DelayAndSumOptions& options) {
  state_->visit(options, [&](auto& on) {
    on.run(bf::DelayedSum<double>{spectra, delays, weights, image}, options);
  });
}

void DelayAndSumPlan::sum(Span<const Complex<float>, 2> spectra, Span<const float, 2> delays,
                          Span<const float, 2> weights, Span<Complex<float>, 1> image,
                          const DelayAndSumOptions& options) {
  state_->visit(options, [&](auto& on) {
    on.run(bf::DelayedSum<float>{spectra, delays, weights, image}, options);
  });
}

}  // namespace pairfold
