// A plan on one execution space: it makes traces of each wave and pass, and sums their echoes.
#pragma once

#include <array>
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
    const auto waves = static_cast<std::int64_t>(geometry_.waves.size());
    const auto checked_run = [&](const auto& given) {
      const auto values = data.rank() == 3 && waves == 1 ? given.transposed(2, 3) : given;
      require_channel_data(call, space_, "data", values,
                           {samples_, geometry_.elements.size(), waves, call.any}, options);
      call.require_array(space_, "image", image.layer(2, 0),
                         {geometry_.pixels.count(), values.extent(3)});
      beamform(call, values, image, detail::with_workspace(options, workspace_));
    };
    std::visit(checked_run, data.values());
  }

 private:
  template <class Real>
  struct Interpolators {
    Taps<Real> cubic;
    std::array<std::optional<FourierTraces<ExecutionSpace, Real>>, 2> fourier;  // of RF and of IQ
  };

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
    Arena arena(space_, options);
    if (rule == Interpolation::fourier && samples_ > 0) {
      const auto& fourier = fourier_traces<Real>(call, is_iq<Sample>);
      const auto& sampler = fourier.sampler();
      const auto spare = arena.take<Complex<Real>>(sampler.buffer_size());
      const auto results = arena.take<Complex<Real>>(sampler.buffer_size());
      sum<Real>(call, arena, sampler.taps(), sampler.length(), 2,
                clock_of(sampler.length(), is_iq<Sample>, fourier.carrier_bin()), image,
                [&](std::int64_t wave, std::int64_t frame, const Traces<Real>& traces) {
                  fourier.run(slice(data, wave, frame, traces.frames), spare, results, traces);
                });
      return;
    }

    const auto sum_in_time = [&](const auto& fill) {
      sum<Real>(call, arena, time_taps<Real>(rule), samples_, complex ? 2 : 1,
                clock_of(samples_, complex, 0), image,
                [&](std::int64_t wave, std::int64_t frame, const Traces<Real>& traces) {
                  fill(slice(data, wave, frame, traces.frames), traces);
                  // Taps reach two rows beyond the record, and rounding one more.
                  clear_rows(space_, traces, -3, 3);
                  clear_rows(space_, traces, traces.samples, 3);
                });
    };
    if constexpr (!is_iq<Sample>) {
      if (complex) {
        const Demodulator<ExecutionSpace, Real> demodulator(space_, arena, sampling_,
                                                            demodulation_cutoff(call, sampling_),
                                                            samples_, data.extent(1));
        return sum_in_time(
            [&](const auto& rf, const auto& traces) { demodulator.run(rf, traces); });
      }
      if (sampling_.is_bandpass()) {
        call.fail(
            "the RF is bandpass-sampled, so a real image needs automatic interpolation or the "
            "Fourier sum");
      }
      if (settings_.interpolation == Interpolation::automatic) {
        // The Fourier sum, which this stands in for, has no term at frequency 0.
        Real* const offsets = arena.take<Real>(data.extent(1), most_frames<Real>).data();
        return sum_in_time([&](const auto& rf, const auto& traces) {
          find_offsets(space_, rf, 0, offsets);
          copy_to_traces(space_, rf, traces, offsets);
        });
      }
    }
    sum_in_time(
        [&](const auto& records, const auto& traces) { copy_to_traces(space_, records, traces); });
  }

  /// `fill(wave, first frame, traces)` writes the rows that the taps can reach.
  template <class Real>
  void sum(const detail::Call& call, Arena& arena, const Taps<Real>& taps, std::int64_t length,
           int parts, const Clock& clock, const Span<Real, 3>& image,
           const std::function<void(std::int64_t, std::int64_t, const Traces<Real>&)>& fill) {
    using Shape = backends::ShapeFor<ExecutionSpace>;
    if (image.size() == 0) return;
    const std::int64_t channels = geometry_.elements.size();
    const auto waves = static_cast<std::int64_t>(geometry_.waves.size());
    const Passes<ExecutionSpace, Real> passes(arena, length, channels, parts, image.extent(1));
    const Element<Real>* const elements =
        scale_elements<Real>(space_, arena, geometry_.elements, clock.samples_per_metre);
    const Options whole = arena.stage(0, 1);
    const auto round_robin =
        detail::RoundRobin::among(whole.communicator, geometry_.ranges.extent(0));
    for (std::int64_t pass = 0; pass < passes.count(); ++pass) {
      const Traces<Real> traces = passes[pass];
      const std::int64_t frame = passes.first_frame(pass);
      const Span<Real, 3> frames = image.slice(1, frame, traces.frames);
      clear_rows(space_, traces, -traces.spare_rows, std::max(taps.count, 2));
      for (std::int64_t wave = 0; wave < waves; ++wave) {
        fill(wave, frame, traces);
        const EchoKernel<Real, Shape> kernel{geometry_.pixels,
                                             geometry_.ranges,
                                             elements,
                                             geometry_.waves[wave],
                                             Aperture<Real>(settings_),
                                             clock,
                                             taps,
                                             traces,
                                             frames,
                                             wave > 0};
        detail::launch_teams<Shape>(
            call, space_,
            {round_robin, tile_pixels * channels * traces.lanes, kernel.scratch_bytes()}, kernel,
            arena.part(pass * waves + wave, passes.count() * waves).progress);
      }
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
    if (rule == Interpolation::nearest) return {1};
    if (rule != Interpolation::cubic) return {2};
    Taps<Real>& cubic = std::get<Interpolators<Real>>(interpolators_).cubic;
    if (cubic.count == 0) {
      const TapTable table = catmull_rom();
      cubic = table.at(tables_.upload_as<Real>(table.coefficients).data());
    }
    return cubic;
  }

  template <class Real>
  const FourierTraces<ExecutionSpace, Real>& fourier_traces(const detail::Call& call, bool iq) {
    auto& made = std::get<Interpolators<Real>>(interpolators_).fourier[iq ? 1 : 0];
    if (!made) {
      made.emplace(space_, samples_, geometry_.elements.size(),
                   bins_in_band(call, sampling_, samples_, settings_.band, iq), iq,
                   settings_.interpolation == Interpolation::automatic ? automatic_tolerance
                                                                       : settings_.tolerance);
    }
    return *made;
  }

  ExecutionSpace space_;
  BeamformingSettings settings_;
  Sampling sampling_;
  std::int64_t samples_;
  double sound_speed_;
  Geometry<ExecutionSpace> geometry_;
  Arena tables_;
  std::tuple<Interpolators<float>, Interpolators<double>> interpolators_;
  Workspace workspace_;
};

}  // namespace pairfold::bf
