// Results here always have an axis of frames. The scripts drop it where the data had none.
#include <pairfold/beamforming.hpp>

#include "acquisition.hpp"

namespace pairfold::bindings {
namespace {

struct ImagingPlan {
  BeamformingPlan plan;
  std::int64_t pixels;
  bool compounds;
};

/// Reads the array as it is stored, since int16 and complex data have kernels of their own.
template <class Real, int Rank>
ChannelData<Real> channel_data_in(Request& request, const char* name) {
  const Type type = request.array(name).type;
  if (type == Type::int16) return request.input<std::int16_t, Rank>(name);
  if (is_complex(type)) return request.input<Complex<Real>, Rank>(name);
  return request.input<Real, Rank>(name);
}

/// The extent of an axis that may have been left out.
std::int64_t extent_or_one(const Array& array, std::size_t axis) {
  return axis < array.extents.size() ? array.extents[axis] : 1;
}

void make_imaging_plan(Request& request) {
  BeamformingSettings settings;
  request.read("f_number", settings.f_number);
  request.read("interpolation", settings.interpolation,
               {{"nearest", Interpolation::nearest},
                {"linear", Interpolation::linear},
                {"cubic", Interpolation::cubic},
                {"fourier", Interpolation::fourier}});
  request.read("window", settings.window,
               {{"boxcar", Window::boxcar}, {"hann", Window::hann}, {"tukey", Window::tukey}});
  request.read("taper", settings.taper);
  request.read("tolerance", settings.tolerance);
  if (request.has("band")) {
    const std::vector<double> band = request.numbers("band", 2);
    settings.band = Band{band[0], band[1]};
  }
  const Acquisition acquisition = acquisition_in(request.record("acquisition"));
  const std::vector<std::int64_t> shape = request.array("pixels", 2).extents;
  const std::vector<double> pixels = request.rows("pixels", shape[1]);
  request.keep(ImagingPlan{{Device{}, acquisition, {pixels.data(), {shape[0], shape[1]}}, settings},
                           shape[0],
                           acquisition.waves.size() > 1});
}

void beamform_frames(Request& request) {
  ImagingPlan& held = request.plan<ImagingPlan>();
  bool analytic = true;
  request.read("analytic", analytic);
  const Array& given = request.array("data");
  const std::size_t rank = given.extents.size();
  const std::size_t frame_axis = held.compounds || rank > 3 ? 3 : 2;
  const std::int64_t frames = extent_or_one(given, frame_axis);
  request.set("has_frames", scalar(rank > frame_axis));
  request.in_precision_of({"data"}, [&](auto real) {
    using Real = decltype(real);
    const ChannelData<Real> data = rank <= 2   ? channel_data_in<Real, 2>(request, "data")
                                   : rank == 3 ? channel_data_in<Real, 3>(request, "data")
                                               : channel_data_in<Real, 4>(request, "data");
    if (analytic) {
      held.plan.beamform(data, request.output<Complex<Real>>("image", held.pixels, frames),
                         request.ready());
    } else {
      held.plan.beamform(data, request.output<Real>("image", held.pixels, frames), request.ready());
    }
  });
}

void demodulate_frames(Request& request) {
  const Sampling sampling = sampling_in(request);
  DemodulationOptions options;
  if (request.has("decimation"))
    options.decimation = static_cast<int>(request.whole("decimation", 1, most_record_samples));
  request.in_precision_of({"rf"}, [&](auto real) {
    using Real = decltype(real);
    const std::vector<std::int64_t> shape = request.array("rf", 3).extents;
    const ChannelData<Real> rf = channel_data_in<Real, 3>(request, "rf");
    const std::int64_t kept = (shape[0] + options.decimation - 1) / options.decimation;
    demodulate(Device{}, rf, sampling,
               request.output<Complex<Real>>("iq", kept, shape[1], shape[2]),
               request.ready(options));
  });
}

void compress_frames(Request& request) {
  CompressionOptions options;
  request.read("dynamic_range", options.dynamic_range);
  request.read("reference", options.reference);
  request.in_precision_of({"image"}, [&](auto real) {
    using Real = decltype(real);
    const Array image = request.array("image", 2);
    const auto decibels = request.output<Real>("decibels", image.extents[0], image.extents[1]);
    Span<const Real, 2> amplitude = decibels;
    if (is_complex(image.type)) {
      envelope(Device{}, request.input<Complex<Real>, 2>("image"), decibels, request.ready());
    } else {
      amplitude = request.input<Real, 2>("image");
    }
    log_compress(Device{}, amplitude, decibels, request.ready(options));
  });
}

void sum_spectra(Request& request) {
  DelayAndSumOptions options;
  request.read("start_time", options.start_time);
  request.in_precision_of({"spectra", "frequencies", "delays", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto spectra = request.input<Complex<Real>, 2>("spectra");
    const auto frequencies = request.input<Real, 1>("frequencies");
    const auto delays = request.input<Real, 2>("delays");
    const auto weights = request.optional_input<Real, 2>("weights");
    delay_and_sum(Device{}, spectra, frequencies, delays, weights,
                  request.output<Complex<Real>>("image", delays.extent(0)), request.ready(options));
  });
}

}  // namespace

Operations beamforming_operations() {
  Operations all{{"BeamformingPlan", make_imaging_plan},
                 {"BeamformingPlan/beamform", beamform_frames},
                 {"demodulate", demodulate_frames},
                 {"log_compress", compress_frames},
                 {"delay_and_sum", sum_spectra}};
  all.merge(acquisition_operations());
  return all;
}

}  // namespace pairfold::bindings
