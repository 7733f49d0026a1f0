// A plan on one execution space: it makes the traces of each pass, and folds their echoes.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <tuple>

#include <pairfold/detail/gather_rows.hpp>

#include "beamforming/imaging/echo_kernel.hpp"
#include "beamforming/signal/channel_checks.hpp"
#include "beamforming/signal/demodulator.hpp"
#include "beamforming/signal/fourier_traces.hpp"

namespace pairfold::bf {

/// With lengths in samples.
template <class Real, class ExecutionSpace>
const Element<Real>* scale_elements(const ExecutionSpace& space, Arena& arena,
                                    Span<const Element<double>, 1> elements, double scale) {
  const auto scaled = arena.take<Element<Real>>(elements.size());
  detail::for_each(
      "pairfold::beamform::elements", space, elements.size(), KOKKOS_LAMBDA(std::int64_t e) {
        for (int d = 0; d < 3; ++d) {
          scaled(e).position[d] = static_cast<Real>(scale * elements(e).position[d]);
          scaled(e).normal[d] = static_cast<Real>(elements(e).normal[d]);
        }
      });
  return scaled.data();
}

template <class ExecutionSpace>
class Beamformer {
 public:
  Beamformer(const ExecutionSpace& space, const Acquisition& acquisition,
             const std::vector<Wavefront>& fronts, const SortedPixels& pixels,
             const BeamformingSettings& settings)
      : space_(space),
        settings_(settings),
        sampling_(acquisition.sampling),
        samples_(acquisition.samples),
        channels_(acquisition.channels()),
        sound_speed_(acquisition.sound_speed),
        geometry_(space, acquisition, fronts, pixels, settings.f_number),
        tables_(space) {}

  ~Beamformer() { backends::wait(space_); }
  Beamformer(const Beamformer&) = delete;
  Beamformer& operator=(const Beamformer&) = delete;

  /// `image` is [pixel, frame, part], with one part or two.
  template <class Real>
  void run(const ChannelData<Real>& data, const Span<Real, 3>& image,
           const SolverOptions& options) {
    const detail::Call call("pairfold::beamform");
    const std::int64_t waves = geometry_.waves.size();
    const auto checked_run = [&](const auto& given) {
      const auto values = data.rank() == 3 && waves == 1 ? given.transposed(2, 3) : given;
      require_channel_data(call, space_, "data", values, {samples_, channels_, waves, call.any},
                           options);
      call.require_array(space_, "image", image.layer(2, 0),
                         {geometry_.pixels.count(), values.extent(3)});
      beamform(call, values, image, detail::with_workspace(options, workspace_));
    };
    std::visit(checked_run, data.values());
  }

 private:
  using Shape = backends::ShapeFor<ExecutionSpace>;

  /// What the first call that needs it makes.
  template <class Real>
  struct Made {
    std::map<Interpolation, Taps<Real>> taps;
    std::optional<Demodulator<ExecutionSpace, Real>> demodulator;
    std::array<std::optional<FourierTraces<ExecutionSpace, Real>>, 2> fourier;  // of RF and of IQ
    std::map<double, const Element<Real>*> elements;  // by samples per metre
  };

  /// Taps reach two rows beyond the record, and rounding one more. A lone frame reads four at once.
  static constexpr int time_margin = 4;

  template <class Sample, class Real>
  void beamform(const detail::Call& call, const Span<const Sample, 4>& data,
                const Span<Real, 3>& image, const Options& options) {
    const bool complex = image.extent(2) == 2;
    if (is_iq<Sample> && !complex) call.fail("IQ data needs a complex image");
    if (is_iq<Sample> && sampling_.centre_frequency == 0) {
      call.fail("IQ data needs its centre_frequency, at which it was mixed down");
    }
    if (!is_iq<Sample>) check_folding(call, sampling_, settings_.band.has_value());
    const Interpolation rule = settings_.interpolation == Interpolation::automatic
                                   ? quickest_interpolation(sampling_, is_iq<Sample>, complex)
                                   : settings_.interpolation;
    if (!complex && settings_.fold != Fold::sum) {
      call.fail("the coherence factor and delay-multiply-and-sum need a complex image");
    }
    Arena arena(space_, options);
    if (rule == Interpolation::fourier && samples_ > 0) {
      auto& fourier = fourier_traces<Real>(call, is_iq<Sample>);
      const auto passes = passes_of<Real>(arena, fourier.length(), fourier_margin, 2, image);
      return sum<Real>(call, arena, passes, fourier.prepare(arena, passes[0].traces),
                       clock_of(fourier.length(), is_iq<Sample>, fourier.carrier_bin()), image,
                       [&](const auto& pass) { fourier.run(pass.of(data), pass.traces); });
    }

    const auto sum_in_time = [&](int margin, const auto& fill) {
      sum<Real>(call, arena, passes_of<Real>(arena, samples_, margin, complex ? 2 : 1, image),
                time_taps<Real>(rule), clock_of(samples_, complex, 0), image,
                [&](const auto& pass) { fill(pass.of(data), pass.traces); });
    };
    if constexpr (!is_iq<Sample>) {
      if (complex) {
        auto& demodulator = made<Real>().demodulator;
        if (!demodulator) {
          demodulator.emplace(space_, tables_, sampling_, demodulation_cutoff(call, sampling_),
                              samples_);
        }
        return sum_in_time(reflected_samples, [&](const auto& rf, const auto& traces) {
          demodulator->run(call, rf, traces);
        });
      }
      if (sampling_.is_bandpass()) {
        call.fail(
            "the RF is bandpass-sampled, so a real image needs automatic interpolation or the "
            "Fourier sum");
      }
    }
    // The Fourier sum, which `automatic` stands in for, has no term at frequency 0.
    const bool levels = !is_iq<Sample> && settings_.interpolation == Interpolation::automatic;
    sum_in_time(time_margin, [&](const auto& records, const auto& traces) {
      copy_to_traces(space_, records, traces);
      if (levels) launch_on_records<Shape>(call, space_, RemoveOffsets<Real, Shape>{{traces}});
    });
  }

  template <class Real>
  Passes<ExecutionSpace, Real> passes_of(Arena& arena, std::int64_t length, int margin, int parts,
                                         const Span<Real, 3>& image) const {
    const Traces<Real> shape{static_cast<int>(length), margin, static_cast<int>(channels_), parts};
    const std::int64_t waves = geometry_.waves.size();
    if (settings_.fold == Fold::sum) return {arena, shape, waves, image.extent(1)};
    // The other folds keep more totals, which an image cannot carry from one pass to the next.
    return {arena, shape, waves, image.extent(1), FrameLanes<Shape, Real>::few, waves};
  }

  /// `fill` writes a pass's traces.
  template <class Real>
  void sum(const detail::Call& call, Arena& arena, const Passes<ExecutionSpace, Real>& passes,
           const Taps<Real>& taps, const Clock& clock, const Span<Real, 3>& image,
           const std::function<void(const typename Passes<ExecutionSpace, Real>::Pass&)>& fill) {
    if (image.size() == 0) return;
    const Element<Real>*& elements = made<Real>().elements[clock.samples_per_metre];
    if (elements == nullptr) {
      elements = scale_elements<Real>(space_, tables_, geometry_.elements, clock.samples_per_metre);
    }
    const Options whole = arena.stage(0, 1);
    const auto round_robin =
        detail::RoundRobin::among(whole.communicator, geometry_.ranges.extent(0));
    for (std::int64_t number = 0; number < passes.count(); ++number) {
      const auto pass = passes[number];
      const Traces<Real>& traces = pass.traces;
      fill(pass);
      Span<const int, 2> channels = geometry_.channels;
      if (channels.size() > 0) channels = channels.slice(0, pass.first_wave, traces.waves);
      const EchoKernel<Real, Shape> kernel{
          {taps, traces, settings_.fold, static_cast<Real>(clock.turns_per_sample)},
          geometry_.ranges,
          {geometry_.pixels.tiles, geometry_.bounds, geometry_.waves.data() + pass.first_wave,
           clock},
          {elements, channels, Aperture<Real>(settings_)},
          {image.slice(1, pass.first_frame, traces.frames), geometry_.pixels.order,
           pass.first_wave > 0}};
      const std::int64_t terms = tile_pixels * channels_ * traces.lanes * traces.waves;
      detail::launch_teams<Shape>(call, space_, {round_robin, terms, kernel.scratch_bytes()},
                                  kernel, arena.part(number, passes.count()).progress);
    }
    detail::gather_rows(space_, detail::RawRows(image),
                        {round_robin, tile_pixels, geometry_.pixels.order}, whole);
  }

  /// For traces that cover the record in `length` samples, shifted down by some of its bins.
  Clock clock_of(std::int64_t length, bool mixed, std::int64_t bins) const {
    const auto samples = static_cast<double>(std::max<std::int64_t>(length, 1));
    const double ratio = samples / static_cast<double>(std::max<std::int64_t>(samples_, 1));
    const double rate = ratio * sampling_.sampling_frequency;
    const double mixer = mixed ? sampling_.centre_frequency : 0;
    return {rate / sound_speed_, rate * sampling_.start_time,
            ratio * static_cast<double>(samples_ - 2),
            mixer / rate + static_cast<double>(bins) / samples, mixer * sampling_.start_time};
  }

  template <class Real>
  Taps<Real> time_taps(Interpolation rule) {
    if (rule == Interpolation::linear && settings_.fold == Fold::sum) return {2};
    Taps<Real>& taps = made<Real>().taps[rule];
    if (taps.count == 0) {
      const TapTable table = taps_in_time(rule);
      taps = table.at(tables_.upload_as<Real>(table.coefficients).data());
    }
    return taps;
  }

  template <class Real>
  FourierTraces<ExecutionSpace, Real>& fourier_traces(const detail::Call& call, bool iq) {
    auto& fourier = made<Real>().fourier[iq ? 1 : 0];
    if (!fourier) {
      fourier.emplace(space_, samples_, bins_in_band(call, sampling_, samples_, settings_.band, iq),
                      iq,
                      settings_.interpolation == Interpolation::automatic ? automatic_tolerance
                                                                          : settings_.tolerance);
    }
    return *fourier;
  }

  template <class Real>
  Made<Real>& made() {
    return std::get<Made<Real>>(made_);
  }

  ExecutionSpace space_;
  BeamformingSettings settings_;
  Sampling sampling_;
  std::int64_t samples_;
  std::int64_t channels_;
  double sound_speed_;
  Geometry<ExecutionSpace> geometry_;
  Arena tables_;
  std::tuple<Made<float>, Made<double>> made_;
  Workspace workspace_;
};

}  // namespace pairfold::bf
