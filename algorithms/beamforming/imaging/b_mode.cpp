// From a beamformed image to its brightness.
#include <pairfold/beamforming.hpp>

#include <pairfold/arena.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/math.hpp>

#include "beamforming/names.hpp"

namespace pairfold {
namespace bf {
namespace {

template <class Body>
struct Swapped {
  Body body;

  PAIRFOLD_INLINE void operator()(std::int64_t frame, std::int64_t pixel) const {
    body(pixel, frame);
  }
};

/// Runs body(pixel, frame) in the order of an image's memory.
template <class ExecutionSpace, class T, class Body>
void for_each_value(const detail::Call& call, const ExecutionSpace& space, const Span<T, 2>& image,
                    const Body& body) {
  if (is_faster(image, 1, 0)) {
    detail::for_each_cell<32>(call.name(), space, image.extent(0), image.extent(1), body);
  } else {
    detail::for_each_cell<32>(call.name(), space, image.extent(1), image.extent(0),
                              Swapped<Body>{body});
  }
}

template <class ExecutionSpace, class Real>
void detect(const ExecutionSpace& space, const Span<const Complex<Real>, 2>& image,
            const Span<Real, 2>& amplitude, const SolverOptions& options) {
  const detail::Call call("pairfold::envelope");
  detail::require_input(call, space, "image", image, {call.any, call.any}, options);
  call.require_array(space, "amplitude", amplitude, {image.extent(0), image.extent(1)});
  for_each_value(
      call, space, amplitude, KOKKOS_LAMBDA(std::int64_t p, std::int64_t frame) {
        const Real x = image(p, frame).real();
        const Real y = image(p, frame).imag();
        const Real size = larger(std::abs(x), std::abs(y));
        const Real scale = size > 0 ? size : 1;  // squares alone could overflow
        amplitude(p, frame) = scale * std::sqrt(norm2(Vec<Real, 2>{x, y} / scale));
      });
  call.report_after(space, options.progress, 1, 1);
}

/// peaks(group, frame) is the largest size in one of so many runs of a frame's values.
template <class ExecutionSpace, class Real>
void find_peaks(const ExecutionSpace& space, Span<const Real, 2> values, Span<Real, 2> peaks) {
  const std::int64_t run = divide_up(values.extent(0), peaks.extent(0));
  detail::for_each(
      "pairfold::log_compress::peaks", space, peaks.size(), KOKKOS_LAMBDA(std::int64_t item) {
        const std::int64_t group = item / peaks.extent(1);
        const std::int64_t frame = item % peaks.extent(1);
        Real peak = 0;
        for (std::int64_t p = group * run; p < smaller(group * run + run, values.extent(0)); ++p) {
          peak = larger(peak, std::abs(values(p, frame)));
        }
        peaks(group, frame) = peak;
      });
}

template <class ExecutionSpace, class Real>
void compress(const ExecutionSpace& space, const Span<const Real, 2>& amplitude,
              const Span<Real, 2>& decibels, const CompressionOptions& options) {
  const detail::Call call("pairfold::log_compress");
  const auto reference = static_cast<Real>(options.reference);
  const auto lowest = static_cast<Real>(-options.dynamic_range);
  call.require("dynamic_range", -lowest, lowest < 0, "above 0");
  call.require("reference", reference, reference >= 0, "0 or more");
  detail::require_input(call, space, "amplitude", amplitude, {call.any, call.any}, options);
  call.require_array(space, "decibels", decibels, {amplitude.extent(0), amplitude.extent(1)});

  Arena arena(space, options);
  const auto peaks = arena.take<Real>(1, amplitude.extent(1));
  if (reference == 0) {
    const auto groups = static_cast<std::int64_t>(std::sqrt(amplitude.extent(0))) + 1;
    const auto partial = arena.take<Real>(groups, amplitude.extent(1));
    find_peaks<ExecutionSpace, Real>(space, amplitude, partial);
    find_peaks<ExecutionSpace, Real>(space, partial, peaks);
  } else {
    detail::for_each(
        "pairfold::log_compress::reference", space, peaks.size(),
        KOKKOS_LAMBDA(std::int64_t frame) { peaks(0, frame) = reference; });
  }
  for_each_value(
      call, space, decibels, KOKKOS_LAMBDA(std::int64_t p, std::int64_t frame) {
        const Real top = peaks(0, frame);
        const Real level = static_cast<Real>(8.6858896380650366) *  // 20 / ln 10
                           pairfold::log(std::abs(amplitude(p, frame)) / (top > 0 ? top : 1));
        decibels(p, frame) = smaller(larger(level, lowest), Real{0});
      });
  call.report_after(space, options.progress, 1, 1);
}

}  // namespace
}  // namespace bf

void envelope(const Space& space, Images<const Complex<double>> image, Images<double> amplitude,
              const SolverOptions& options) {
  detail::together(space, options,
                   [&](const auto& on) { bf::detect(on, image, amplitude, options); });
}

void envelope(const Space& space, Images<const Complex<float>> image, Images<float> amplitude,
              const SolverOptions& options) {
  detail::together(space, options,
                   [&](const auto& on) { bf::detect(on, image, amplitude, options); });
}

void log_compress(const Space& space, Images<const double> amplitude, Images<double> decibels,
                  const CompressionOptions& options) {
  detail::together(space, options,
                   [&](const auto& on) { bf::compress(on, amplitude, decibels, options); });
}

void log_compress(const Space& space, Images<const float> amplitude, Images<float> decibels,
                  const CompressionOptions& options) {
  detail::together(space, options,
                   [&](const auto& on) { bf::compress(on, amplitude, decibels, options); });
}

}  // namespace pairfold
