#include <pairfold/beamforming.hpp>

#include <string>
#include <utility>

#include <pairfold/arena.hpp>
#include <pairfold/backends/batch.hpp>
#include <pairfold/detail/checks.hpp>
#include <pairfold/detail/constants.hpp>
#include <pairfold/math.hpp>

#include "clutter_basis.hpp"
#include "ensemble_kernels.hpp"

namespace pairfold {
namespace bf {
namespace {

/// The pixels that are rearranged at a time: enough for all cores, and otherwise few enough for the
/// cache.
template <class ExecutionSpace>
std::int64_t strip_of(std::int64_t pixels, std::int64_t pixel_bytes) {
  const std::int64_t bytes =
      std::min(backends::batch_bytes<ExecutionSpace> / 8, std::int64_t{1} << 28);
  return std::min(pixels, std::max<std::int64_t>(bytes / pixel_bytes, 4096));
}

/// The sum over the pixels of x x^H, where x has a pixel's frames. It is found in double, since
/// tissue may be a thousand times stronger than blood.
template <class ExecutionSpace, class Real>
std::vector<Course> covariance_of(const ExecutionSpace& space, Span<const Complex<Real>, 2> image,
                                  const Options& options) {
  const std::int64_t frames = image.extent(1);
  const std::int64_t size = 2 * frames;
  const std::int64_t strip = strip_of<ExecutionSpace>(image.extent(0), size * sizeof(double));
  const std::int64_t slices =
      std::min(divide_up(std::int64_t{1} << 18, size * size), divide_up(strip, 64));
  Arena arena(space, options);
  const auto values = arena.take<double>(strip, size);
  const auto grams = arena.take<double>(slices, size, size);
  for (std::int64_t first = 0; first < image.extent(0); first += strip) {
    const std::int64_t count = std::min(strip, image.extent(0) - first);
    detail::for_each_cell<64>(
        "pairfold::doppler::widen", space, count, frames,
        KOKKOS_LAMBDA(std::int64_t p, std::int64_t f) {
          values(p, 2 * f) = image(first + p, f).real();
          values(p, 2 * f + 1) = image(first + p, f).imag();
        });
    const AddToGram<backends::run_length<ExecutionSpace, 16>,
                    backends::run_length<ExecutionSpace, 64>>
        add{values.slice(0, 0, count), grams, first > 0};
    detail::for_each("pairfold::doppler::gram", space, slices * add.blocks(), add);
  }
  const auto sums = arena.take<Complex<double>>(frames, frames);
  detail::for_each(
      "pairfold::doppler::covariance", space, frames * frames, KOKKOS_LAMBDA(std::int64_t item) {
        const std::int64_t f = item / frames;
        const std::int64_t g = item % frames;
        double parts[2][2] = {};
        for (int k = 0; k < 4; ++k) {
          const std::int64_t i = 2 * f + k / 2;
          const std::int64_t j = 2 * g + k % 2;
          for (std::int64_t s = 0; s < slices; ++s)
            parts[k / 2][k % 2] += grams(s, smaller(i, j), larger(i, j));
        }
        sums(f, g) = Complex<double>(parts[0][0] + parts[1][1], parts[1][0] - parts[0][1]);
      });
  const auto flat = arena.download(sums);
  std::vector<Course> rows(frames);
  for (std::size_t i = 0; i < flat.size(); ++i)
    rows[i / frames].emplace_back(flat[i].real(), flat[i].imag());
  return rows;
}

/// Each course u gives the two real rows of u and i u.
template <class Real>
Span<Real, 2> upload_basis(Arena& arena, const std::vector<Course>& basis, std::int64_t frames) {
  std::vector<Real> rows;
  for (const Course& course : basis) {
    for (const std::complex<double> turn : {std::complex(1.0, 0.0), std::complex(0.0, 1.0)}) {
      for (const std::complex<double>& value : course) {
        rows.push_back(static_cast<Real>((turn * value).real()));
        rows.push_back(static_cast<Real>((turn * value).imag()));
      }
    }
  }
  return arena.upload(rows.data(), arena.take<Real>(2 * basis.size(), 2 * frames));
}

/// By a Hamming window along one axis of a grid, which is mirrored at its ends.
template <class ExecutionSpace>
void smooth_along(const ExecutionSpace& space, Span<const Complex<double>, 1> from,
                  Span<Complex<double>, 1> to, std::int64_t extent, std::int64_t stride,
                  int width) {
  detail::for_each(
      "pairfold::doppler::smooth", space, to.size(), KOKKOS_LAMBDA(std::int64_t p) {
        const std::int64_t own = p / stride % extent;
        Complex<double> sum = 0;
        for (int k = 0; k < width; ++k) {
          const std::int64_t at = (own + k - width / 2 + 2 * extent * width) % (2 * extent);
          const double weight = 0.54 - 0.46 * sincos_turns(k / (width - 1.0)).cos;
          sum += weight * from(p + (smaller(at, 2 * extent - 1 - at) - own) * stride);
        }
        to(p) = sum;
      });
}

int clutter_rank_of(const detail::Call& call, const DopplerOptions& options, std::int64_t frames) {
  if (options.clutter_filter == ClutterFilter::none) return 0;
  if (options.clutter_filter == ClutterFilter::svd && !options.clutter_rank) {
    call.fail("the SVD filter needs clutter_rank, the number of singular vectors that are tissue");
  }
  const int rank = options.clutter_rank.value_or(std::max<int>(frames / 16, 2));
  call.require("clutter_rank", rank, rank >= 0, "0 or more");
  return rank;
}

void check_ensemble(const detail::Call& call, const DopplerOptions& options, std::int64_t pixels,
                    std::int64_t frames, int rank, bool correlates) {
  call.require("the number of frames", static_cast<double>(frames), frames <= most_ensemble_frames,
               "at most 1024");
  call.require("lag", options.lag, options.lag >= 1, "1 or more");
  // With one degree of freedom left, every pixel would have the same phase.
  const std::int64_t least = std::int64_t{rank} + 1 + (correlates ? options.lag : 0);
  if (frames < least) {
    call.fail("the ensemble has " + std::to_string(frames) + (frames == 1 ? " frame" : " frames") +
              ", but with a clutter_rank of " + std::to_string(rank) + " it needs " +
              std::to_string(least));
  }
  call.require("smoothing", options.smoothing,
               options.smoothing >= 1 && options.smoothing <= 99 && options.smoothing % 2 == 1,
               "odd, and from 1 to 99");
  double cells = 1;
  for (const std::int64_t extent : options.grid)
    cells *= static_cast<double>(std::max<std::int64_t>(extent, 0));
  if (options.smoothing > 1 && cells != static_cast<double>(pixels)) {
    call.fail("smoothing needs the extents of the grid, whose product is the " +
              std::to_string(pixels) + " pixels");
  }
}

template <class ExecutionSpace, class Real>
void estimate_flow(const ExecutionSpace& space, Span<const Complex<Real>, 2> image,
                   const Acquisition& acquisition, Span<Real, 1> velocity, Span<Real, 1> power,
                   const DopplerOptions& options) {
  const detail::Call call("pairfold::doppler");
  detail::require_input(call, space, "image", image, {call.any, call.any}, options);
  const std::int64_t pixels = image.extent(0);
  const std::int64_t frames = image.extent(1);
  const bool correlates = velocity.size() > 0;
  if (correlates) call.require_array(space, "velocity", velocity, {pixels});
  if (power.size() > 0) call.require_array(space, "power", power, {pixels});
  const int rank = clutter_rank_of(call, options, frames);
  check_ensemble(call, options, pixels, frames, rank, correlates);
  const double per_radian =
      correlates ? nyquist_velocity(acquisition, options.lag) / detail::pi : 0;
  if (pixels == 0) return call.report_after(space, options.progress, 1, 1);

  Arena arena(space, options);
  const auto basis = upload_basis<Real>(
      arena,
      options.clutter_filter == ClutterFilter::svd && rank > 0
          ? leading_eigenvectors(covariance_of(space, image, arena.silent_stage()), rank)
          : polynomial_basis(static_cast<int>(frames), rank),
      frames);
  constexpr int run = backends::run_length<ExecutionSpace, 64>;
  const std::int64_t rows = 2 * (frames + rank);
  const std::int64_t strip = strip_of<ExecutionSpace>(pixels, rows * sizeof(Real));
  // An odd number of cache lines, or the rows would compete for one set.
  const auto work = arena.take<Real>(rows, (divide_up(strip, 16) | 1) * 16);
  auto correlation = arena.take<Complex<double>>(correlates ? pixels : 0);
  for (std::int64_t first = 0; first < pixels; first += strip) {
    const std::int64_t count = std::min(strip, pixels - first);
    detail::for_each(
        call.name(), space, divide_up(count, run),
        FilterAndCorrelate<Real, run>{image.slice(0, first, count), basis, work, options.lag,
                                      correlates ? correlation.data() + first : nullptr,
                                      power.size() > 0 ? power.slice(0, first, count) : power});
    call.report_after(space, options.progress, first + count, pixels);
  }
  if (!correlates) return;

  auto smoothed = arena.take<Complex<double>>(options.smoothing > 1 ? pixels : 0);
  std::int64_t stride = pixels;
  for (const std::int64_t extent : options.grid) {
    if (options.smoothing == 1 || extent == 1) continue;
    stride /= extent;
    smooth_along(space, correlation, smoothed, extent, stride, options.smoothing);
    std::swap(correlation, smoothed);
  }
  detail::for_each(
      "pairfold::doppler::velocity", space, pixels, KOKKOS_LAMBDA(std::int64_t p) {
        velocity(p) = static_cast<Real>(per_radian *
                                        std::atan2(correlation(p).imag(), correlation(p).real()));
      });
}

}  // namespace
}  // namespace bf

double nyquist_velocity(const Acquisition& acquisition, int lag) {
  const detail::Call call("pairfold::doppler");
  const double frequency = acquisition.sampling.centre_frequency;
  if (acquisition.frame_rate == 0)
    call.fail("a velocity needs the acquisition's frame_rate, or its prf");
  call.require("frame_rate", acquisition.frame_rate, acquisition.frame_rate > 0, "above 0");
  call.require("centre_frequency", frequency, frequency > 0, "above 0 for a velocity");
  call.require("sound_speed", acquisition.sound_speed, acquisition.sound_speed > 0, "above 0");
  call.require("lag", lag, lag >= 1, "1 or more");
  return acquisition.sound_speed * acquisition.frame_rate / (4 * frequency * lag);
}

void doppler(const Space& space, Span<const Complex<double>, 2> image,
             const Acquisition& acquisition, Span<double, 1> velocity, Span<double, 1> power,
             const DopplerOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    bf::estimate_flow(on, image, acquisition, velocity, power, options);
  });
}

void doppler(const Space& space, Span<const Complex<float>, 2> image,
             const Acquisition& acquisition, Span<float, 1> velocity, Span<float, 1> power,
             const DopplerOptions& options) {
  detail::together(space, options, [&](const auto& on) {
    bf::estimate_flow(on, image, acquisition, velocity, power, options);
  });
}

}  // namespace pairfold
