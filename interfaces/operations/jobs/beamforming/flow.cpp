#include "flow.hpp"

#include <pairfold/io/text.hpp>

#include "acquisition.hpp"
#include "operations/operations.hpp"

namespace pairfold::operations {

const OptionTable<FlowOptions>& flow_table() {
  using O = FlowOptions;
  static const auto table =
      OptionTable<O>()
          .choice("clutter_filter", &O::clutter_filter, {"polynomial", "svd", "none"},
                  "What is taken off the frames as the echo of tissue")
          .add("clutter_rank", &O::clutter_rank, {0, most_ensemble_frames},
               "How many polynomials or singular vectors that is; svd needs it")
          .otherwise("a polynomial for every 16 frames, and at least 2")
          .only("with a `clutter_filter`",
                [](const O& o) { return o.clutter_filter != ClutterFilter::none; })
          .add("lag", &O::lag, {1, most_ensemble_frames},
               "The frames between the two that a velocity compares")
          .add("smoothing", &O::smoothing, {1, 99},
               "The odd width in pixels of the window that averages a velocity")
          .add("ensemble", &O::ensemble, {1, most_ensemble_frames},
               "The frames in each map of flow")
          .otherwise("all");
  return table;
}

template <class Real>
void map_flow(Request& request, Span<const Complex<Real>, 2> image,
              const std::vector<std::int64_t>& extents, const Acquisition& acquisition,
              const FlowOptions& options, const FlowResults& names) {
  const std::int64_t frames = options.ensemble.value_or(image.extent(1));
  const std::int64_t maps = options.ensemble ? image.extent(1) / frames : 1;
  if (maps == 0)
    request.refuse("ensemble", "is more than the " + io::counted(image.extent(1), "frame"));
  if (frames > most_ensemble_frames) {
    request.fail("there are " + io::counted(frames, "frame") +
                 ", but a map of flow takes at most " + std::to_string(most_ensemble_frames) +
                 "; give `ensemble`");
  }
  if (const std::int64_t left = image.extent(1) - maps * frames; left > 0) {
    request.note("the maps leave out the last " + io::counted(left, "frame"));
  }
  if (options.smoothing % 2 == 0) request.refuse("smoothing", "must be odd");
  if (options.smoothing > 1 && extents.size() < 2) {
    request.refuse("smoothing", "needs an image on a grid, with an axis for z and one for x");
  }
  FlowOptions chosen = request.ready(options);
  if (request.language() == Language::matlab) {
    std::copy(extents.rbegin(), extents.rend(), chosen.grid.begin());
  } else {
    std::copy(extents.begin(), extents.end(), chosen.grid.begin());
  }
  chosen.progress = {};

  const auto output = [&](const char* name) {
    return name == nullptr ? Span<Real, 2>{} : request.output<Real>(name, image.extent(0), maps);
  };
  const Span<Real, 2> velocity = output(names.velocity);
  const Span<Real, 2> power = output(names.power);
  for (std::int64_t map = 0; map < maps; ++map) {
    doppler(request.space(), image.slice(1, map * frames, frames), acquisition,
            velocity.layer(1, map), power.layer(1, map), chosen);
  }
  request.require_finite("the flow");
  std::vector<std::int64_t> shape = extents;
  if (options.ensemble) shape.push_back(maps);
  for (const char* name : {names.velocity, names.power}) {
    if (name != nullptr) reshape(request.result(name), shape, request.language());
  }
}

template void map_flow(Request&, Span<const Complex<float>, 2>, const std::vector<std::int64_t>&,
                       const Acquisition&, const FlowOptions&, const FlowResults&);
template void map_flow(Request&, Span<const Complex<double>, 2>, const std::vector<std::int64_t>&,
                       const Acquisition&, const FlowOptions&, const FlowResults&);

namespace {

/// As [pixel, frame], with the pixels in the order of the language.
Array pixels_by_frames(Request& request, const Array& image) {
  const std::size_t last = image.extents.size() - 1;
  std::int64_t pixels = 1;
  std::int64_t step = 1;
  for (std::size_t k = 0; k < last; ++k) {
    const std::size_t axis = request.language() == Language::matlab ? k : last - 1 - k;
    if (pixels == 1) step = image.strides[axis];
    if (image.extents[axis] > 1 && image.size() > 0 && image.strides[axis] != step * pixels) {
      if (image.on_device()) request.refuse("image", "is on a GPU, so it must be contiguous");
      return pixels_by_frames(request, converted(image, image.type));
    }
    pixels *= image.extents[axis];
  }
  Array flat = image;
  flat.extents = {pixels, image.extents[last]};
  flat.strides = {step, image.strides[last]};
  return flat;
}

void find_flow(Request& request) {
  const FlowOptions options = flow_table().read(request);
  const Acquisition acquisition = acquisition_in(request.record("acquisition"));
  const Array& image = request.array("image");
  if (!is_complex(image.type) || image.extents.size() < 2 || image.extents.size() > 4) {
    request.refuse("image",
                   "must be complex, with one to three axes of pixels and then one of frames");
  }
  request.in_precision_of({"image"}, [&](auto real) {
    using Real = decltype(real);
    // Power alone needs no frame rate.
    map_flow<Real>(request,
                   request.input<Complex<Real>, 2>("image", pixels_by_frames(request, image)),
                   {image.extents.begin(), image.extents.end() - 1}, acquisition, options,
                   {acquisition.frame_rate == 0 ? nullptr : "velocity", "power"});
  });
}

}  // namespace

Operations flow_operations() {
  return {{"doppler", {find_flow, options_in(flow_table(), precision_table())}}};
}

}  // namespace pairfold::operations
