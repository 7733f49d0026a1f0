#include "beamform.hpp"
#include "device_array.hpp"

#include <pairfold/runtime.hpp>

namespace pairfold::cli::ultrasound {
namespace {

template <class T>
using Flat = Kokkos::View<T*, Device::memory_space>;

constexpr Reach on_device = Reach::of<Device::memory_space>();

template <class T>
Flat<T> uploaded(const io::NpyArray& array) {
  Flat<T> values("pairfold::cli::array", array.values.size());
  const auto host = Kokkos::create_mirror_view(values);
  for (std::size_t i = 0; i < array.values.size(); ++i) {
    host(i) = array.values[i];
    if constexpr (!std::is_arithmetic_v<T>) host(i).imag() = array.imaginary[i];
  }
  Kokkos::deep_copy(values, host);
  return values;
}

/// Some frames of the grid's pixels.
template <class T>
struct Stack {
  Flat<T> values;
  Span<T, 2> images;

  Stack(std::int64_t pixels, std::int64_t frames)
      : values("pairfold::cli::image", pixels * frames),
        images(values.data(), {pixels, frames}, on_device) {}

  io::NpyArray to_host(Precision precision) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
    io::NpyArray array;
    array.values.resize(host.size());
    array.imaginary.resize(std::is_arithmetic_v<T> ? 0 : host.size());
    for (std::size_t i = 0; i < host.size(); ++i) {
      const Complex<double> value(host(i));
      if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) {
        throw Error("the image is not finite; " + overflow_advice(precision));
      }
      array.values[i] = value.real();
      if (!array.imaginary.empty()) array.imaginary[i] = value.imag();
    }
    return array;
  }
};

template <class Real>
class Imaging {
 public:
  Imaging(const Recording& recording, const Arguments& arguments)
      : recording_(recording), arguments_(arguments) {
    if (recording.is_iq()) {
      iq_ = uploaded<Complex<Real>>(recording.data);
    } else {
      rf_ = uploaded<Real>(recording.data);
    }
    for (std::size_t j = 0; j < arguments.z.count; ++j) {
      for (std::size_t i = 0; i < arguments.x.count; ++i) {
        pixels_.insert(pixels_.end(), {arguments.x[i], arguments.y, arguments.z[j]});
      }
    }
  }

  Outputs run(BeamformingSettings settings, bool complex_image) const {
    const Precision precision = arguments_.precision;
    const bool writes = !arguments_.output.empty() || arguments_.plot.empty();
    auto frames = static_cast<std::int64_t>(writes ? recording_.frames() : 1);
    Outputs outputs;
    if (!complex_image) {
      if (arguments_.result == Result::image) {
        outputs.result = image<Real>(settings, frames).to_host(precision);
        if (arguments_.plot.empty()) return outputs;
        frames = 1;
      }
      // A real image has no envelope of its own. The Fourier sum has, and leaves the band whole.
      settings.interpolation = Interpolation::fourier;
    }

    const auto analytic = image<Complex<Real>>(settings, frames);
    if (complex_image && arguments_.result == Result::image) {
      outputs.result = analytic.to_host(precision);
      if (arguments_.plot.empty()) return outputs;
    }
    const Stack<Real> levels(pixel_count(), frames);
    envelope(Device(), analytic.images, levels.images);
    if (arguments_.result == Result::envelope) outputs.result = levels.to_host(precision);
    CompressionOptions compression;
    compression.dynamic_range = arguments_.dynamic_range;
    log_compress(Device(), levels.images, levels.images, compression);
    io::NpyArray decibels = levels.to_host(precision);
    for (std::int64_t p = 0; p < pixel_count(); ++p) {
      outputs.first_frame.push_back(decibels.values[p * frames]);
    }
    if (arguments_.result == Result::decibels) outputs.result = std::move(decibels);
    return outputs;
  }

 private:
  std::int64_t pixel_count() const { return static_cast<std::int64_t>(pixels_.size()) / 3; }

  /// Of the first few frames.
  template <class T>
  Span<T, 4> channels(const Flat<T>& values, std::int64_t frames) const {
    typename Span<T, 4>::Sizes extents{};
    std::copy_n(recording_.data.shape.begin(), 4, extents.begin());
    const auto strides = Span<T, 4>(values.data(), extents).strides();
    extents[3] = frames;
    return {values.data(), extents, strides, on_device};
  }

  template <class Value>
  Stack<Value> image(const BeamformingSettings& settings, std::int64_t frames) const {
    ProgressLine progress("beamform");
    BeamformingPlan plan(Device(), recording_.acquisition, {pixels_.data(), {pixel_count(), 3}},
                         settings);
    Stack<Value> stack(pixel_count(), frames);
    plan.beamform(recording_.is_iq() ? ChannelData<Real>(channels(iq_, frames))
                                     : ChannelData<Real>(channels(rf_, frames)),
                  stack.images, options_with(progress));
    return stack;
  }

  const Recording& recording_;
  const Arguments& arguments_;
  Flat<Real> rf_;
  Flat<Complex<Real>> iq_;
  std::vector<double> pixels_;
};

}  // namespace

Outputs solve(const Recording& recording, const Arguments& arguments,
              const BeamformingSettings& settings, bool complex_image) {
  const Runtime runtime;
  Outputs outputs = arguments.precision == Precision::Float
                        ? Imaging<float>(recording, arguments).run(settings, complex_image)
                        : Imaging<double>(recording, arguments).run(settings, complex_image);
  outputs.result.shape = {arguments.z.count, arguments.x.count};
  if (recording.has_frame_axis) outputs.result.shape.push_back(recording.frames());
  return outputs;
}

}  // namespace pairfold::cli::ultrasound
