#include "acquisition.hpp"
#include "beamforming_options.hpp"
#include "flow.hpp"
#include "operations/operations.hpp"

namespace pairfold::operations {
namespace {

struct ImagingPlan {
  BeamformingPlan plan;
  std::int64_t pixels;
  Acquisition acquisition;
  Fold fold;
};

/// Reads the array as it is stored, since int16 and complex data have kernels of their own.
template <class Real, int Rank>
ChannelData<Real> channel_data_in(Request& request, const char* name) {
  const Type type = request.array(name).type;
  if (type == Type::int16) return request.input<std::int16_t, Rank>(name);
  if (is_complex(type)) return request.input<Complex<Real>, Rank>(name);
  return request.input<Real, Rank>(name);
}

ImagingPlan imaging_plan(Request& request, const std::vector<double>& pixels,
                         std::int64_t columns) {
  const BeamformingSettings settings = beamforming_table().read(request);
  const Acquisition acquisition = acquisition_in(request.record("acquisition"));
  const std::int64_t count = columns == 0 ? 0 : static_cast<std::int64_t>(pixels.size()) / columns;
  return {{request.space(), acquisition, {pixels.data(), {count, columns}}, settings},
          count,
          acquisition,
          settings.fold};
}

void make_imaging_plan(Request& request) {
  const std::int64_t columns = request.array("pixels", 2).extents[1];
  request.keep(imaging_plan(request, request.rows("pixels", columns), columns));
}

struct Picture {
  ImageOptions options;
  CompressionOptions compression;
  FlowOptions flow;

  explicit Picture(Request& request)
      : options(image_table().read(request)),
        compression(compression_table().read(request)),
        flow(flow_table().read(request)) {
    const auto refuse_given = [&](const std::string& name, const std::string& results) {
      if (request.has(name)) request.refuse(name, "has an effect only on the `result` " + results);
    };
    for (const Option& option : compression_table().options()) {
      if (options.result != ImageOptions::Result::db) refuse_given(option.name, "db");
    }
    for (const Option& option : flow_table().options()) {
      if (!options.is_flow()) refuse_given(option.name, "velocity or power");
    }
    for (const char* name : {"lag", "smoothing"}) {
      if (options.result == ImageOptions::Result::power) refuse_given(name, "velocity");
    }
  }
};

/// The result has these extents, and then an axis of frames if the data has one.
void form_image(Request& request, ImagingPlan& held, const Picture& picture,
                std::vector<std::int64_t> extents) {
  const Array& given = request.array("data");
  const std::size_t rank = given.extents.size();
  const std::size_t frame_axis = held.acquisition.waves.size() > 1 || rank > 3 ? 3 : 2;
  const std::int64_t frames = rank > frame_axis ? given.extents[frame_axis] : 1;
  if (picture.options.is_flow() && held.fold != Fold::sum) {
    request.fail(
        "Doppler needs the `fold` sum, since the others mix the flow's echoes with the tissue's");
  }
  request.in_precision_of({"data"}, [&](auto real) {
    using Real = decltype(real);
    const ChannelData<Real> data = rank <= 2   ? channel_data_in<Real, 2>(request, "data")
                                   : rank == 3 ? channel_data_in<Real, 3>(request, "data")
                                               : channel_data_in<Real, 4>(request, "data");
    const auto beamform = [&](const auto& image) {
      request.judge(held.plan.beamform(data, image, request.ready()));
    };
    if (!picture.options.analytic)
      return beamform(request.output<Real>("image", held.pixels, frames));
    if (picture.options.result == ImageOptions::Result::image) {
      return beamform(request.output<Complex<Real>>("image", held.pixels, frames));
    }
    const auto analytic = request.arena().take<Complex<Real>>(held.pixels, frames);
    beamform(analytic);
    if (picture.options.is_flow()) {
      const bool is_power = picture.options.result == ImageOptions::Result::power;
      return map_flow<Real>(request, analytic, extents, held.acquisition, picture.flow,
                            {is_power ? nullptr : "image", is_power ? "image" : nullptr});
    }
    const auto levels = request.output<Real>("image", held.pixels, frames);
    envelope(request.space(), analytic, levels);
    if (picture.options.result == ImageOptions::Result::envelope) return;
    request.require_finite("the image");
    log_compress(request.space(), levels, levels, picture.compression);
    request.set("dynamic_range", scalar(picture.compression.dynamic_range));
  });
  if (picture.options.is_flow()) return;
  request.require_finite("the image");
  if (rank > frame_axis) extents.push_back(frames);
  reshape(request.result("image"), std::move(extents), request.language());
}

void beamform_frames(Request& request) {
  ImagingPlan& held = request.plan<ImagingPlan>();
  form_image(request, held, Picture(request), {held.pixels});
}

void beamform_on_grid(Request& request) {
  constexpr double most_pixels = 1 << 28;
  const Picture picture(request);
  const std::vector<double> x = request.numbers("x");
  const std::vector<double> z = request.numbers("z");
  const std::vector<double> y = request.has("y") ? request.numbers("y") : std::vector<double>{0};
  std::vector<std::int64_t> extents{static_cast<std::int64_t>(z.size()),
                                    static_cast<std::int64_t>(x.size())};
  if (y.size() != 1) extents.push_back(static_cast<std::int64_t>(y.size()));
  double count = 1;
  for (const std::int64_t extent : extents) count *= static_cast<double>(extent);
  if (count > most_pixels) {
    request.fail((y.size() == 1 ? "`x` and `z` give over " : "`x`, `y` and `z` give over ") +
                 io::format_number(most_pixels) + " pixels");
  }
  // In the order of the language's arrays, so that the image needs no transposing.
  const bool z_fastest = request.language() == Language::matlab;
  std::vector<double> pixels;
  pixels.reserve(3 * x.size() * y.size() * z.size());
  for (const double slow : z_fastest ? y : z) {
    for (const double across : x) {
      for (const double fast : z_fastest ? z : y) {
        pixels.insert(pixels.end(), {across, z_fastest ? slow : fast, z_fastest ? fast : slow});
      }
    }
  }
  ImagingPlan plan = imaging_plan(request, pixels, 3);
  form_image(request, plan, picture, extents);
}

void demodulate_frames(Request& request) {
  const Sampling sampling = sampling_table().read(request);
  const DemodulationOptions options = demodulation_table().read(request);
  request.in_precision_of({"rf"}, [&](auto real) {
    using Real = decltype(real);
    const std::vector<std::int64_t> shape = request.array("rf", 3).extents;
    const ChannelData<Real> rf = channel_data_in<Real, 3>(request, "rf");
    const std::int64_t kept = (shape[0] + options.decimation - 1) / options.decimation;
    demodulate(request.space(), rf, sampling,
               request.output<Complex<Real>>("iq", kept, shape[1], shape[2]),
               request.ready(options));
  });
}

void compress_frames(Request& request) {
  const CompressionOptions options = compression_table().read(request);
  request.in_precision_of({"image"}, [&](auto real) {
    using Real = decltype(real);
    const Array image = request.array("image", 2);
    const auto decibels = request.output<Real>("decibels", image.extents[0], image.extents[1]);
    Span<const Real, 2> amplitude = decibels;
    if (is_complex(image.type)) {
      envelope(request.space(), request.input<Complex<Real>, 2>("image"), decibels,
               request.ready());
    } else {
      amplitude = request.input<Real, 2>("image");
    }
    log_compress(request.space(), amplitude, decibels, request.ready(options));
  });
}

void sum_spectra(Request& request) {
  const DelayAndSumOptions options = fourier_sum_table().read(request);
  request.in_precision_of({"spectra", "frequencies", "delays", "weights"}, [&](auto real) {
    using Real = decltype(real);
    const auto spectra = request.input<Complex<Real>, 2>("spectra");
    const auto frequencies = request.input<Real, 1>("frequencies");
    const auto delays = request.input<Real, 2>("delays");
    const auto weights = request.optional_input<Real, 2>("weights");
    delay_and_sum(request.space(), spectra, frequencies, delays, weights,
                  request.output<Complex<Real>>("image", delays.extent(0)), request.ready(options));
  });
}

}  // namespace

Operations beamforming_operations() {
  const auto precision = precision_table();
  return {
      {"BeamformingPlan", {make_imaging_plan, beamforming_table().options()}},
      {"BeamformingPlan/beamform",
       {beamform_frames, options_in(image_table(), compression_table(), flow_table(), precision)}},
      {"beamform",
       {beamform_on_grid, options_in(beamforming_table(), image_table(), compression_table(),
                                     flow_table(), precision)}},
      {"demodulate",
       {demodulate_frames, options_in(sampling_table(), demodulation_table(), precision)}},
      {"log_compress", {compress_frames, options_in(compression_table(), precision)}},
      {"delay_and_sum", {sum_spectra, options_in(fourier_sum_table(), precision)}}};
}

}  // namespace pairfold::operations
